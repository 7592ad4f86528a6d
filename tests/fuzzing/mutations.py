"""Valid input, slightly spoilt. It gets much further into a reader than noise does."""

import copy
import re

ODD_TEXT = [
    *("", " ", "\n", "\x00", "\ud800", "\ufeff", "\u202e", "²", "٣", "İ", "ß", "é" * 300, "😀"),
    *("0", "-1", "1/0", "0.5", "1,000", "1e999", "1e-999", "NaN", "inf", "9" * 30, "9" * 5000),
    *("0000-00-00", "0001-01-01", "9999-12-31", "9999-12-31T23:59:59-23:59", "%", "..", "/"),
    *('"', "'", "\\", "{", "}", "[", "]", "(", ")", "<", "$", "$$", "#", "@", "|", ",", ";", ":"),
    *("=", "*", "`", "---", "\t", "\r", "{0}", "&a", "*a", "http://[", "doi:", "pmid:0"),
    *("[" * 2000, "{" * 2000, "> " * 2000),
]
ODD_VALUES = [
    *(None, True, False, 0, 1, -1, 2, 0.5, 1e-320, 1e308, 2**31, 2**63, -(2**63) - 1, 10**400),
    *([], {}, [[]], [None], [{}], [""], [1], {"": ""}, {"1": None}, {"x": []}),
]
PIECES = re.compile(r"\w+|\s+|.", re.DOTALL)


def spoil_text(random, text):
    """Drop, repeat, swap or replace a few words, marks or lines."""
    for _ in range(random.randint(1, 3)):
        lines = random.random() < 0.2
        pieces = (text.splitlines(keepends=True) if lines else PIECES.findall(text)) or [""]
        at, odd = random.randrange(len(pieces)), random.choice(ODD_TEXT)
        one, other = pieces[at], random.choice(pieces)
        pieces[at] = random.choice(["", one * 2, other, odd, odd, odd + one, one + odd])
        text = "".join(pieces[: at + 1] if random.random() < 0.05 else pieces)
    return text


def spoil_bytes(random, content):
    spoilt = bytearray(content)
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(spoilt) + 1)
        width = random.choice([0, 1, 1, 1, 2, 4])
        spoilt[at : at + width] = random.choice([b"\0", b"\xff", random.randbytes(1)]) * (
            width if random.random() < 0.8 else random.randrange(4)
        )
    return bytes(spoilt)


def spoil_file(random, text):
    """Mostly as text in UTF-8, and now and then in another encoding, or byte by byte."""
    if random.random() < 0.1:
        return spoil_bytes(random, text.encode(random.choice(["utf-8", "utf-16"])))
    return spoil_text(random, text).encode(errors="surrogatepass")


def spoil_value(random, value):
    """Change one part, at any depth, of what JSON can hold."""
    whole = [copy.deepcopy(value)]
    places = list(_places(whole))
    holder, key = random.choice(places[1:] or places)
    old, chance = holder[key], random.random()
    if chance < 0.15 and holder is not whole:
        del holder[key]
    elif chance < 0.3:
        other, name = random.choice(places)
        holder[key] = copy.deepcopy(other[name])
    elif chance < 0.4 and isinstance(holder, dict):
        holder[random.choice(ODD_TEXT)] = holder.pop(key)
    elif chance < 0.6 and isinstance(old, str):
        holder[key] = spoil_text(random, old)
    else:
        alike = isinstance(old, str) and random.random() < 0.7
        holder[key] = copy.deepcopy(random.choice(ODD_TEXT if alike else ODD_VALUES))
    return whole[0]


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])
