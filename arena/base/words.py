"""Words as every search compares them: whatever their case, accents, spelling or ending."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii
from Stemmer import Stemmer

from arena.base.text import visible

LONGEST_WORD = 60
UNSAID = re.compile(r"[\u0300-\u036f]|</?su[bp]>|(?<=\w)['’ʼ`]s\b")
# Those that are no plain letter with an accent, such as ø and ł.
LATIN = re.compile("[\u00c0-\u024f]")
# Chinese and Japanese have no spaces, so each of their characters is a word.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(f"[{UNSPACED}]|\\d+|[α-ω]+|[^\\W\\d_α-ω{UNSPACED}]+")
GREEK = {
    chr(code): unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda")
    for code in range(ord("α"), ord("ω") + 1)
}
# As in Abeta, TNFalpha, NFkappaB and betaamyloid.
SPELT_OUT = re.compile(
    r"(.{0,5}?)(alpha|beta|gamma|delta|epsilon|kappa)([a-z]?)|()(beta)(amyloid|catenin|blockers?)"
)
# British and American spellings, each made one of the two.
SPELLINGS = [
    (re.compile(pattern), same)
    for pattern, same in (
        (r"(?<=..)our(?=$|s$|ed|ing|al|abl|it|ful|less|hood|igen|ist)", "or"),
        (r"(?<=...)([iy])z(?=e|ing|ation|abl)", r"\1s"),
        (r"(?<=[^aeiou])ae(?=[^aeious]|sth|sar|si)|^ae(?=tio|sth)", "e"),
        (
            r"^oe(?=[ds])|(?<=^f)oe(?=t)|(?<=rrh)oe|(?<=pn)oe|(?<=^c)oe(?=li)|(?<=[mh])oe(?=dem)",
            "e",
        ),
        (r"(?<=..[tb])re(s?)$", r"er\1"),
        (r"(?<=..[tb])red$", "ered"),
        (r"(?<=..)ogue(s?)$", r"og\1"),
        (r"^(defen|offen|licen|practi)c(?=e|ing)", r"\1s"),
        (r"(?<=..[yeo])sis$", "ses"),
        (r"sulph", "sulf"),
        (r"^leuc(?=o)", "leuk"),
        (r"^grey", "gray"),
        (r"^ageing", "aging"),
        (r"^programme(s?)$", r"program\1"),
        (r"^aluminium", "aluminum"),
    )
]


def folded(text: str) -> str:
    bare = UNSAID.sub("", unicodedata.normalize("NFKD", visible(text, "\u200c\u200d")).casefold())
    return LATIN.sub(lambda letter: anyascii(letter[0]) if letter[0].isalpha() else " ", bare)


def words_in(text: str) -> list[str]:
    """In order. Letters, digits and Greek letters are parted, so IL6 is IL-6 and Aβ is A beta."""
    return [part for word in WORD.findall(folded(text)) for part in _parts(word[:LONGEST_WORD])]


@lru_cache(maxsize=50_000)
def _parts(word: str) -> tuple[str, ...]:
    if word[0] in GREEK and len(word) <= 3:
        return tuple(GREEK[letter] for letter in word)
    joined = SPELT_OUT.fullmatch(word)
    return tuple(filter(None, joined.groups())) if joined else (word,)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    for pattern, same in SPELLINGS:
        word = pattern.sub(same, word)
    return str(Stemmer("english", 0).stemWord(word))  # One cannot be shared between threads.
