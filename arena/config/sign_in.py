"""Reads the `CRUX_OIDC_*` variables, and names the one that is wrong."""

import os
import re

from django.core.exceptions import ImproperlyConfigured

from arena.base.addresses import is_private_channel
from arena.people.issuers import ORCID, Issuer

VARIABLE = re.compile(r"CRUX_OIDC_([A-Z][A-Z0-9]{0,29})_(?:ISSUER|CLIENT_ID|SECRET|LABEL)")
DISCOVERY = "/.well-known/openid-configuration"


def issuers() -> dict[str, Issuer]:
    """By name, which is NAME in lower case."""
    found: dict[str, Issuer] = {}
    for variable in sorted(os.environ):
        if not variable.startswith("CRUX_OIDC_") or not _given(variable):
            continue
        if not (named := VARIABLE.fullmatch(variable)):
            raise ImproperlyConfigured(
                f"{variable} must be CRUX_OIDC_NAME_ISSUER, _CLIENT_ID, _SECRET or _LABEL, "
                "with a NAME of capital letters and digits."
            )
        issuer = _issuer(named[1], variable)
        if twin := next((o for o in found.values() if o.url == issuer.url and o != issuer), None):
            raise ImproperlyConfigured(
                f"CRUX_OIDC_{named[1]}_ISSUER is the same as CRUX_OIDC_{twin.name.upper()}_ISSUER."
            )
        found[issuer.name] = issuer
    return found


def _issuer(name: str, because: str) -> Issuer:
    def read(part: str, default: str = "") -> str:
        if not (value := _given(f"CRUX_OIDC_{name}_{part}") or default):
            raise ImproperlyConfigured(
                f"{because} is set, so CRUX_OIDC_{name}_{part} is needed too."
            )
        return value

    is_orcid = name.lower() == ORCID
    url = read("ISSUER", "https://orcid.org" if is_orcid else "")
    url = url.rstrip("/").removesuffix(DISCOVERY)

    if not (re.fullmatch(r"[^\s?#@]{1,200}", url) and is_private_channel(url)):
        raise ImproperlyConfigured(
            f"CRUX_OIDC_{name}_ISSUER must be an https address of up to 200 characters, "
            "with no query, such as https://login.example.org/realms/staff."
        )
    label = read("LABEL", name if is_orcid else name.capitalize())
    return Issuer(name.lower(), label, url, read("CLIENT_ID"), read("SECRET"))


def _given(variable: str) -> str:
    return os.environ.get(variable, "").strip()
