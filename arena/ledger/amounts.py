"""Amounts are whole thousandths of a token, since SQLite's decimals lose digits."""

from decimal import Decimal

from arena.base.refusals import Invalid
from arena.base.tables import DECIMAL, THOUSANDS

PER_TOKEN = 1000
MOST_TOKENS = 10**9


def thousandths(tokens: Decimal | int, field: str = "tokens") -> int:
    if not (Decimal(tokens).is_finite() and 0 < tokens <= MOST_TOKENS):
        raise Invalid(field, f"Give more than 0 tokens, and at most {MOST_TOKENS:,}.")
    if (amount := tokens * PER_TOKEN) != int(amount) or not amount:
        raise Invalid(field, "A token divides into thousandths, and no further.")
    return int(amount)


def typed(given: object, field: str = "tokens") -> int:
    """As someone wrote it, with a decimal point or comma."""
    if THOUSANDS.fullmatch(text := str(given).strip()):
        raise Invalid(field, f"“{text}” could be thousands or a decimal. Drop the comma.")
    if not DECIMAL.fullmatch(text):
        raise Invalid(field, "Give a number, such as 25 or 2.5.")
    return thousandths(Decimal(text.replace(",", ".")), field)


def written(amount: int) -> str:
    whole, part = divmod(abs(amount), PER_TOKEN)
    return f"{'−' * (amount < 0)}{whole:,}.{part:03}".rstrip("0").rstrip(".")


def split(amount: int, shares: int) -> list[int]:
    """Equal to within a thousandth, and adding up exactly."""
    each, over = divmod(amount, shares)
    return [each + (place < over) for place in range(shares)]
