"""Django's sessions and allauth's sign-in, with the two queries of every request in plain SQL."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils import timezone

from arena.base import plain_sql
from arena.base.digests import digest
from arena.people.models import NO_ADDRESS, User


class StoredKey(str):
    """A session's key as the database has it. No cookie is ever one, whatever it spells."""


def stored_key(key: str | None) -> StoredKey:
    """Only a digest is stored, so a copy of the database signs nobody in."""
    return key if isinstance(key, StoredKey) else StoredKey(digest(key)[:40])


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for found in plain_sql.rows(Session, "session_key = %s", stored_key(self.session_key)):
            if found.expire_date > timezone.now():
                return self.decode(found.session_data)
        self.flush()
        return {}

    def exists(self, session_key: str) -> bool:
        return super().exists(stored_key(session_key))

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        session = super().create_model_instance(data)
        session.session_key = stored_key(session.session_key)
        return session

    def delete(self, session_key: str | None = None) -> None:
        super().delete(stored_key(session_key or self.session_key))


class Backend(AuthenticationBackend):  # type: ignore[misc]
    def authenticate(self, request: HttpRequest | None, **credentials: Any) -> User | None:
        """allauth stops at whoever has confirmed an address, and not at those who lost it."""
        found: User | None = super().authenticate(request, **credentials)
        displaced = User.objects.filter(
            emailaddress__email=credentials.get("email", "").lower(),
            email__endswith=NO_ADDRESS,
            is_active=True,
        )
        password = credentials.get("password", "")
        return found or next((one for one in displaced if one.check_password(password)), None)

    def get_user(self, user_id: int) -> User | None:
        return next(iter(plain_sql.rows(User, "id = %s AND is_active", user_id)), None)
