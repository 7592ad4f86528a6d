"""Django's sessions and allauth's sign-in, with the two queries of every request prepared."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from arena.base.prepared import prepared
from arena.people.models import User

_session = prepared(lambda key: Session.objects.filter(session_key=key))
_account = prepared(lambda pk: User.objects.filter(pk=pk, is_active=True))


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        """Django's own deals with a session that is unknown or has expired."""
        for found in _session(self.session_key or ""):
            if found.expire_date > timezone.now():
                return self.decode(found.session_data)
        return super().load()


class Backend(AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> User | None:
        return next(iter(_account(user_id)), None)
