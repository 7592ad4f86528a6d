"""How Crux differs from allauth's defaults."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = {
        **DefaultAccountAdapter.error_messages,
        "email_password_mismatch": "That email address and password do not match an account.",
        "too_many_login_attempts": "Too many failed attempts. Try again in five minutes.",
    }

    def add_message(self, request: Any, level: int, template: str = "", *a: Any, **k: Any) -> None:
        """The masthead already shows who is signed in."""
        if "logged_" not in template:
            super().add_message(request, level, template, *a, **k)
