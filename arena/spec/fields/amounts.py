"""Sums of money, as people write them. They are kept exactly, to a hundredth."""

import re
from decimal import Decimal
from random import Random
from typing import Annotated, Any

from pydantic import BeforeValidator

from arena.base.text import shorten
from arena.spec.fields.base import FIELD_TYPES, Field, FieldContext, FieldError

MOST_AMOUNT = 10**12
CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₹]|[A-Z]{3}(?![A-Za-z])|(?i:euros?|dollars?|pounds?|kr\.?))?"
AMOUNT = re.compile(
    rf"""(?P<before>{CURRENCY})\ ?
    (?P<whole>[0-9]{{1,13}}
      | [1-9][0-9]{{0,2}}(?P<groups>[,.'’\ ])[0-9]{{3}}(?:(?P=groups)[0-9]{{3}}){{0,3}}
      | [1-9][0-9]?(?:,[0-9]{{2}}){{1,4}},[0-9]{{3}})
    (?:(?P<point>[.,])(?:(?P<part>[0-9]{{1,2}})|[-–]))?
    \ ?(?P<times>[kK]|M|(?i:million|thousand))?\ ?(?P<after>{CURRENCY})""",
    re.VERBOSE,
)
# As a spreadsheet saves a narrow column. With few digits, it may have rounded the amount.
EXPONENT = re.compile(r"[0-9][.,][0-9]{5,15}[eE]\+?[01]?[0-9]")
TIMES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6}
SYMBOLS = {"€": "EUR", "£": "GBP", "₹": "INR"}


def hundredths(value: Any) -> int:
    """From 120000, $12,500.50, 12.500,50 € or 1.2M."""
    if EXPONENT.fullmatch(str(value)):
        value = float(str(value).replace(",", "."))
    found, written = _parts(value), shorten(str(value).strip())
    if found is None or (found["point"] and found["point"] == found["groups"]):
        raise FieldError(f"“{written}” is not an amount, such as 120000 or 12,500.50.")
    is_scaled = found["times"] and found["groups"] in (",", ".") and not found["point"]
    if is_scaled or (isinstance(value, float) and found["groups"]):
        raise FieldError(f"“{written}” could have thousands or decimals. Write it out in full.")
    digits = re.sub(r"\D", "", found["whole"]) + (found["part"] or "").ljust(2, "0")
    amount = int(digits) * TIMES.get((found["times"] or "").lower(), 1)
    if amount > 100 * MOST_AMOUNT:
        raise FieldError(f"“{written}” is over the limit of {MOST_AMOUNT:,}.")
    return amount


def from_hundredths(amount: int) -> int | Decimal:
    return Decimal(amount).scaleb(-2) if amount % 100 else amount // 100


def exact(value: Any) -> int | Decimal:
    return from_hundredths(hundredths(value))


def stored(value: Any) -> int | str:
    """JSON has no exact decimals, so an amount that is not whole is kept as "12500.50"."""
    amount = exact(value)
    return amount if isinstance(amount, int) else str(amount)


def currency_of(written: str) -> str:
    """A sign such as $ stands for several currencies, so its codes are not told apart from it."""
    found = _parts(written)
    named = (found["before"] or found["after"]) if found else ""
    return SYMBOLS.get(named, named if named in SYMBOLS.values() else "$" * ("$" in named))


def _parts(value: Any) -> re.Match[str] | None:
    return AMOUNT.fullmatch(" ".join(str(value).split()))


def _checked(value: Any) -> int | Decimal:
    try:
        return exact(value)
    except FieldError as error:
        raise ValueError(str(error).removesuffix(".")) from None


Money = Annotated[int | Decimal, BeforeValidator(_checked)]


@FIELD_TYPES.add
class Amount(Field):
    type: str = "amount"

    is_score = True
    takes = {"type": "number", "minimum": 0, "maximum": MOST_AMOUNT}

    def clean(self, value: Any, context: FieldContext) -> int | str | None:
        return None if value in (None, "") else stored(value)

    def describe(self, value: int | str, context: FieldContext) -> str:
        return f"{exact(value):,}"

    def sample(self, random: Random, words: str, context: FieldContext) -> int | None:
        return None if self.needs else random.randint(1, 9) * 1000
