"""An issuer is an OpenID Connect provider that people may sign in with.

The settings import this, so it needs no models.
"""

from dataclasses import dataclass, field

ORCID = "orcid"


@dataclass(frozen=True)
class Issuer:
    name: str
    label: str
    url: str
    client_id: str
    secret: str = field(repr=False)


@dataclass(frozen=True)
class VouchedIdentity:
    """Someone an issuer has vouched for. Their name and address only fill in a form."""

    # The issuer's address, so that pointing a name at another issuer hands over no account.
    issuer: str
    subject: str
    name: str = ""
    email: str = ""
