"""How Crux differs from allauth's defaults."""

from typing import Any

from allauth.account import app_settings
from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from cryptography.fernet import InvalidToken
from django.http import HttpRequest
from django.urls import reverse

from arena.base import clock
from arena.base.refusals import Refusal
from arena.base.signatures import cipher
from arena.people.views import providers
from arena.people.views.entrance import sign_in

SIGNED_IN_AT = "signed_in_at"


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = {
        **DefaultAccountAdapter.error_messages,
        "email_password_mismatch": "That email address and password do not match an account.",
        "too_many_login_attempts": "Too many failed attempts. Try again in five minutes.",
    }

    def add_message(self, request: Any, level: int, template: str = "", *a: Any, **k: Any) -> None:
        """The masthead already shows who is signed in, and the page of codes that they are new."""
        if "logged_" not in template and "codes_generated" not in template:
            super().add_message(request, level, template, *a, **k)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("mfa_index")

    def login(self, request: HttpRequest, user: Any) -> None:
        super().login(request, user)
        request.session[SIGNED_IN_AT] = clock.now().timestamp()

    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        """Having just signed in is proof enough, and is all that some accounts can give."""
        age = clock.now().timestamp() - self.request.session.get(SIGNED_IN_AT, 0)
        if age < app_settings.REAUTHENTICATION_TIMEOUT:
            return False
        if not self.get_reauthentication_methods(self.request.user):
            message = "To show that it is you, sign out and in again. Then come back here."
            raise Refusal("sign-in-again", message)
        return True


class SecondFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = {
        **DefaultMFAAdapter.error_messages,
        "incorrect_code": "That code is wrong, or has been used. Try the next one.",
    }

    def get_totp_issuer(self) -> str:
        return f"Crux at {self.request.get_host().partition(':')[0]}"

    def encrypt(self, text: str) -> str:
        return cipher("second factor").encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return cipher("second factor").decrypt(encrypted_text).decode()
        except InvalidToken:
            message = (
                "Your codes cannot be checked, because the site’s secret key has changed. "
                "Ask its operator to restore the key, or to run `crux reset-two-factor`."
            )
            raise Refusal("key-changed", message) from None


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    """allauth talks to the provider. What follows is for Crux's own actions, and keeps no token."""

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        identity, state = sociallogin.identity, sociallogin.state
        if state["process"] == "connect":
            raise ImmediateHttpResponse(providers.connected(request, identity))
        onward = state.get("next", "")
        if sociallogin.is_existing:
            raise ImmediateHttpResponse(sign_in(request, sociallogin.user, onward))
        raise ImmediateHttpResponse(providers.unknown(request, identity, state["data"], onward))

    def on_authentication_error(self, request: HttpRequest, provider: Any, **why: Any) -> None:
        issuer = provider.issuer
        if "state" not in why["extra_context"]:
            response = providers.stale(request, issuer)
        elif why["error"] == "cancelled":
            response = providers.cancelled(request, issuer)
        else:
            fault = why["exception"] or f"It answered {request.GET.get('error', '')[:60]!r}."
            response = providers.failed(request, issuer, fault)
        raise ImmediateHttpResponse(response)
