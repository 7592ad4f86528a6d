"""Whether words that are in a paper were cut from it in a way that changes what they say.

Each function gives the text that should not have been left out, or "" if the cut is fair.
"""

import re

from arena.evidence.papers.paper import RAISED_DIGITS

# How far either side of a cut is looked at.
NEAR = 60
# An ellipsis hides a negation that is in the same clause, and within this many words.
NEGATION_REACH = 6

NEGATION = (
    r"\b(?:not(?! only)|no|non|none of|never|neither|nor|without|cannot|\w+n['’]t"
    r"|fail(?:s|ed)? to|unable to|(?:lack|absence) of)\b"
)
TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
UNITS = "one|two|three|four|five|six|seven|eight|nine"
PREFIXES = (
    "a|ab|an|anti|contra|counter|de|dis|dys|fe|hyper|hypo|il|im|in|ir|micro|milli|mis|nano|non"
    f"|over|post|pre|sub|un|under|wo|{TENS}"
)
DASH = "[-‐‑‒–−]"
# In each pattern, ¦ is the cut. No paper holds the character that stands for it.
CUT = "\0"


def _patterns(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{one})" for one in patterns).replace("¦", CUT), re.IGNORECASE)


IN_A_NUMBER = (
    r"[\d.,]*\d¦[.,·]?\d[\d.,]*",
    r"[\d.,]*\d[.,·]¦\d[\d.,]*",
    r"(?<![\w)%\]])\.¦\d+",
    r"(?<![\d.,])\d{1,3}[ \u00a0\u2009\u202f]?¦[ \u00a0\u2009\u202f]?\d{3}(?![\d.])",
    rf"\d+¦(?:\^|[⁻⁺-]?[{RAISED_DIGITS}]+)",
    rf"[\d.]*\d ?{DASH} ?¦[\d.]*\d",
    rf"[\d.]*\d¦ ?{DASH} ?[\d.]*\d",
    r"\d+/¦\d+|\d+¦/\d+",
)
BAD_START = _patterns(
    *IN_A_NUMBER,
    rf"(?<!\w)(?:{DASH}|[+<>≤≥⩽⩾±]=?|− )¦\.?\d",
    rf"(?<== ){DASH} ¦\.?\d",
    rf"\b(?:{PREFIXES})(?:{DASH} ?)?¦[^\W\d]",
)
# With a space after it, a sign belongs to a number only if little else was left out.
LOOSE_START = _patterns(
    r"[<>≤≥⩽⩾]=? ¦\.?\d", rf"{NEGATION} (?:\w+ly )?(?:significant |an? |be |been )?¦"
)
BAD_END = _patterns(
    *IN_A_NUMBER,
    rf"\w¦(?:n['’]t|not|less\w*|teen|ty|{DASH}free)\b",
    r"n¦['’]t\b",
    r"\d ?[kcdmµμnp]¦(?:g|l|m|mol)\b",
    r"\b(?:no|not|non|nor)¦[^\W\d]+",
    rf"\b(?:{TENS})¦{DASH}(?:{UNITS})\b",
    r"\w¦[+−⁺⁻](?![\w/])",
    r"\b(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should)¦ not\b(?! only)",
)
FIGURE = re.compile(r"\s*([-−+]?\d+(?:[.,]\d+)*)")
ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|(?<=not),[^,.;]*,")
CLAUSE_END = re.compile(r"[,;:.](?:\s|$)|\n|\b(?:but|whereas|while|although|and)\b", re.IGNORECASE)


def lost_before(text: str, start: int, *, loosely: bool = True) -> str:
    found = _across(BAD_START, text, start) or (loosely and _across(LOOSE_START, text, start))
    return found[0].partition(CUT)[0].strip() if found else ""


def lost_after(text: str, end: int) -> str:
    found = _across(BAD_END, text, end)
    return found[0].partition(CUT)[2].strip() if found else ""


def lost_between(text: str, end: int, start: int) -> str:
    """Of what an ellipsis stands for."""
    gap = text[end:start]
    if not gap.strip():
        # Nothing is left out, but “1 … 5” is not 15.
        return lost_after(text, end) if not gap else ""
    clause = CLAUSE_END.split(ASIDE.sub("", gap))[-1]
    near = " ".join(clause.split()[-NEGATION_REACH:])
    if negation := re.search(NEGATION, near, re.IGNORECASE):
        return negation[0]
    # “Mortality was … 20%” puts one number in the place of another.
    if (replaced := FIGURE.match(gap)) and FIGURE.match(text, start):
        return replaced[1]
    # If the clause that was left out is whole, its “not” has gone with it.
    after = lost_after(text, end)
    short = len(gap.split()) <= 3
    return (after if after != "not" else "") or lost_before(text, start, loosely=short)


def _across(pattern: re.Pattern[str], text: str, cut: int) -> re.Match[str] | None:
    return pattern.search(text[max(cut - NEAR, 0) : cut] + CUT + text[cut : cut + NEAR])
