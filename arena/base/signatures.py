"""Secrets that rest on the site's key, which is not in the database."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet
from django.utils.crypto import constant_time_compare, salted_hmac

# Without those that are taken for each other: 0 and O, 1 and I.
LEGIBLE = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"


def signed_key(purpose: str, key: str) -> str:
    return f"{key}-{salted_hmac(f'crux {purpose}', key, algorithm='sha256').hexdigest()[:32]}"


def unsigned_key(purpose: str, signed: str) -> str:
    """The key, or nothing if the signature is wrong."""
    key = signed.rpartition("-")[0]
    return key if constant_time_compare(signed_key(purpose, key), signed) else ""


def short_code(purpose: str, value: str, length: int) -> str:
    """Five bits to a character, which a person can type."""
    signature = salted_hmac(f"crux {purpose}", value, algorithm="sha256").digest()
    return "".join(LEGIBLE[byte % len(LEGIBLE)] for byte in signature[:length])


def cipher(purpose: str) -> Fernet:
    key = salted_hmac(f"crux {purpose}", "", algorithm="sha256").digest()
    return Fernet(urlsafe_b64encode(key))
