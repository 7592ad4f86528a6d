"""Personal addresses that are worked out from the site's secret key, and so need no storing."""

from django.utils.crypto import constant_time_compare, salted_hmac


def signed_key(purpose: str, key: str) -> str:
    return f"{key}-{salted_hmac(f'crux {purpose}', key, algorithm='sha256').hexdigest()[:32]}"


def unsigned_key(purpose: str, signed: str) -> str:
    """The key, or nothing if the signature is wrong."""
    key = signed.rpartition("-")[0]
    return key if constant_time_compare(signed_key(purpose, key), signed) else ""
