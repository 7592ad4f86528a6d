"""The addresses that a room hands to phones, and their QR codes."""

from dataclasses import dataclass
from datetime import timedelta

import qrcode
from django.conf import settings
from django.core import signing
from django.http import HttpRequest
from django.urls import reverse
from django.utils.safestring import SafeString
from qrcode.image.svg import SvgPathImage

from arena.base.addresses import absolute
from arena.base.digests import digest
from arena.base.refusals import NotFound
from arena.engine import Access
from arena.people.models import User

SEPARATOR = "-"


@dataclass(frozen=True)
class SignedLink:
    """It names an account in an arena. Nothing is stored, since its secret is a signature."""

    route: str
    lasts: timedelta
    # Whether it ends when that account next signs in, as following it does.
    is_for_one_use: bool = True

    def path(self, arena: int, person: User) -> str:
        signed = self._signer(person).sign(f"{arena}.{person.pk}")
        return reverse(self.route, args=[signed.replace(".", SEPARATOR).replace(":", SEPARATOR)])

    def read(self, secret: str) -> tuple[int, User]:
        try:
            arena, account, at, signature = secret.split(SEPARATOR, 3)
            person = User.objects.get(pk=int(account), is_active=True)
            self._signer(person).unsign(f"{arena}.{account}:{at}:{signature}", self.lasts)
        except (ValueError, User.DoesNotExist, signing.BadSignature):
            raise NotFound from None
        return int(arena), person

    def _signer(self, person: User) -> signing.TimestampSigner:
        used = str(person.last_login) if self.is_for_one_use else ""
        return signing.TimestampSigner(salt=digest([self.route, person.password, used]))


TO_A_SEAT = SignedLink("take_room_seat", timedelta(days=7))
TO_THE_REMOTE = SignedLink("pair_remote", timedelta(minutes=5))
TO_KEEP = SignedLink("keep_part", timedelta(days=90), is_for_one_use=False)


def to_keep(access: Access) -> str:
    """For a guest, once it is over. No password is asked for on a local network."""
    guest = access.person
    if guest and guest.guest_of and access.arena.is_over and not settings.ROOM_URL:
        return TO_KEEP.path(access.arena.pk, guest)
    return ""


def for_phones(request: HttpRequest, path: str) -> str:
    room_url: str = settings.ROOM_URL
    return room_url + path if room_url else absolute(request, path)


def qr_code(url: str) -> SafeString:
    """The drawing holds only a path, and none of the address as text."""
    drawn = qrcode.make(url, image_factory=SvgPathImage, border=3)
    return SafeString(drawn.to_string(encoding="unicode"))
