"""Plain text on its way in, and small pieces of English on the way out."""

import re
from collections.abc import Iterable
from contextlib import suppress
from string import ascii_uppercase

from arena.base.refusals import Invalid

# PostgreSQL cannot store NUL, and the other controls would act on a terminal.
CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
NO_WIDTH = "\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
LINE_ENDS = re.compile(r"\r\n?|[\x0b\x0c]")
PLAIN_WORD = re.compile(r"a (?=[a-z])|[a-z]{2,}[ ,]")


def with_newlines(text: str) -> str:
    return LINE_ENDS.sub("\n", text)


def plain(text: str) -> str:
    """The text with one kind of line end and no control characters."""
    return CONTROLS.sub("", with_newlines(text))


def visible(text: str, also: str = "") -> str:
    """Without the characters of no width that come along when text is copied."""
    return re.sub(f"[{NO_WIDTH}{also}]", "", text)


def one_line(text: str) -> str:
    return " ".join(plain(text).split())


def lines(text: str) -> list[str]:
    return [line for line in map(one_line, plain(text).split("\n")) if line]


def too_long(text: str, most: int) -> str | None:
    if len(text) <= most:
        return None
    return f"This is {len(text):,} characters long, and the limit is {most:,}."


def checked(text: str, *, field: str, most: int, missing: str | None = None) -> str:
    """Text that an action may store. `missing` is the complaint if it must not be empty."""
    text = plain(text).strip()
    problem = too_long(text, most) if text else missing
    if problem:
        raise Invalid(field, problem)
    return text


def decode(content: bytes) -> str:
    """A text file as editors save them: as its byte order mark says, UTF-8, or Windows-1252."""
    with suppress(UnicodeDecodeError):
        return content.decode("utf-8-sig")
    from bs4 import UnicodeDammit  # It is slow to import, and few files need it.

    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def shorten(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def sentence(text: str) -> str:
    """With a full stop, unless it has one."""
    text = text.strip()
    return text if not text or text.rstrip('”’")')[-1:] in tuple(".?!…:") else f"{text}."


def capitalised(text: str) -> str:
    """A point may be the end of a sentence. "mRNA", "p53" and "d = 0.6" stay as they are."""
    return text[0].upper() + text[1:] if PLAIN_WORD.match(text) else text


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(words: Iterable[str], last: str = "and") -> str:
    *others, final = list(words) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def letters(position: int) -> str:
    """A to Z, then AA."""
    ahead, letter = divmod(position, len(ascii_uppercase))
    return (letters(ahead - 1) if ahead else "") + ascii_uppercase[letter]


def matching(names: Iterable[str]) -> re.Pattern[str]:
    """Finds any of them as whole words, in any case and however they are spaced."""
    longest_first = sorted(names, key=len, reverse=True)
    either = "|".join(r"\s+".join(map(re.escape, name.split())) for name in longest_first)
    return re.compile(rf"(?<![^\W_])(?:{either or '(?!)'})(?![^\W_])", re.IGNORECASE)


MOST_REASON = 1000


def reason_given(reason: str, *, missing: str | None = None) -> str:
    return checked(reason, field="reason", most=MOST_REASON, missing=missing)
