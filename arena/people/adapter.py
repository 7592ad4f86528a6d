"""How Crux differs from allauth's defaults."""

from typing import Any

from allauth.account import app_settings
from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from cryptography.fernet import InvalidToken
from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse

from arena.base import clock
from arena.base.refusals import Refusal
from arena.base.signatures import cipher
from arena.people import actions
from arena.people.actions.addresses import WRONG_CODE
from arena.people.models import User
from arena.people.views import providers
from arena.people.views.addresses import remember_confirmed
from arena.people.views.entrance import sign_in

SIGNED_IN_AT = "signed_in_at"


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = {
        **DefaultAccountAdapter.error_messages,
        "email_password_mismatch": "That email address and password do not match an account.",
        "too_many_login_attempts": "Too many failed attempts. Try again in five minutes.",
        "incorrect_code": WRONG_CODE,
        "duplicate_email": "That address is already on your account.",
        "max_email_addresses": "An account can have %d addresses. Remove one first.",
    }

    def add_message(self, request: Any, level: int, template: str = "", *a: Any, **k: Any) -> None:
        """The masthead shows who is signed in, and the next page that codes are new or sent."""
        if not any(word in template for word in ("logged_", "codes_generated", "_sent")):
            super().add_message(request, level, template, *a, **k)

    def get_login_stages(self) -> list[str]:
        """An account with no confirmed address still signs in, and is asked on every page."""
        return [one for one in super().get_login_stages() if "EmailVerification" not in one]

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """As it is set up, allauth mails only these two codes."""
        if template_prefix.endswith("password_reset_code"):
            to, seconds = "choose a new password", app_settings.PASSWORD_RESET_BY_CODE_TIMEOUT
        else:
            to, seconds = "confirm this address", app_settings.EMAIL_VERIFICATION_BY_CODE_TIMEOUT
        actions.mail_code(email, context["code"], to=to, minutes=seconds // 60)

    def send_confirmation_mail(self, request: HttpRequest, sending: Any, signup: bool) -> None:
        if not ratelimit.consume(request, action="address_code", key=sending.email_address.email):
            raise ImmediateHttpResponse(ratelimit.respond_429(request))
        super().send_confirmation_mail(request, sending, signup)

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        try:
            actions.confirm_address(actor=email_address.user, address=email_address.email)
        except Refusal as refusal:
            messages.error(request, refusal.message)
            return False
        remember_confirmed(request, email_address.email)
        messages.success(request, f"{email_address.email} is confirmed.")
        return True

    def can_delete_email(self, email_address: EmailAddress) -> bool:
        """An account that has lost its address signs in by one of the others."""
        return bool(email_address.user.has_address and super().can_delete_email(email_address))

    def get_email_verification_redirect_url(self, email_address: EmailAddress) -> str:
        return reverse("account_email")

    def set_password(self, user: User, password: str) -> None:
        actions.change_password(actor=user, password=password, end_access=False)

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
