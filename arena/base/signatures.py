"""Personal addresses that are worked out from the site's secret key, and so need no storing."""

from django.utils.crypto import constant_time_compare, salted_hmac

# Without those that are taken for each other: 0 and O, 1 and I.
LEGIBLE = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"


def signed_key(purpose: str, key: str) -> str:
    return f"{key}-{salted_hmac(f'crux {purpose}', key, algorithm='sha256').hexdigest()[:32]}"


def unsigned_key(purpose: str, signed: str) -> str:
    """The key, or nothing if the signature is wrong."""
    key = signed.rpartition("-")[0]
    return key if constant_time_compare(signed_key(purpose, key), signed) else ""


def short_code(purpose: str, value: str) -> str:
    """Forty bits, for a person to type."""
    signature = salted_hmac(f"crux {purpose}", value, algorithm="sha256").digest()
    return "".join(LEGIBLE[byte % len(LEGIBLE)] for byte in signature[:8])
