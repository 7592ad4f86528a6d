from collections.abc import Callable
from typing import Any

from django.contrib.auth import get_user
from django.contrib.auth.middleware import AuthenticationMiddleware
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from arena.base import rates
from arena.base.views import problem, too_many
from arena.people import queries
from arena.people.models import User

Handler = Callable[[HttpRequest], HttpResponse]

WITHOUT_SECOND_FACTOR = {
    *("manual", "manual_page", "manual_file"),
    *("mfa_index", "mfa_activate_totp", "account_reauthenticate", "account_logout"),
    *("account_reset_password", "mfa_add_webauthn", "confirm_address", "link", "health"),
    *("account_confirm_password_reset_code", "account_complete_password_reset"),
}
# Setting one up takes a confirmed address. Once there is one, a password must not change it.
TO_CONFIRM_AN_ADDRESS = {"account_email", "account_email_verification_sent"}


class ViewerMiddleware(AuthenticationMiddleware):
    """Every request asks who it is from, and the policy is slower through Django's lazy proxy."""

    def process_request(self, request: HttpRequest) -> None:
        super().process_request(request)
        request.user = get_user(request)


def viewer_time_zone(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with timezone.override(getattr(request.user, "time_zone", "") or None):
            return get_response(request)

    return middleware


def limit_rates(get_response: Handler) -> Handler:
    """The API goes by its token, and so counts an account's requests itself."""

    def middleware(request: HttpRequest) -> HttpResponse:
        is_api = request.path.startswith("/api/")
        account = request.user if isinstance(request.user, User) and not is_api else None
        has_token = is_api and "Authorization" in request.headers
        address = rates.address_of(request)
        try:
            if account and request.method in ("GET", "HEAD"):
                rates.count_read(account.principal)
            elif account:
                rates.count_page_write(account.principal)
            rates.count_request(address, signed_out=not (account or has_token))
        except rates.TooMany as refusal:
            return too_many(request, refusal)
        return get_response(request)

    return middleware


class SecondFactorMiddleware(MiddlewareMixin):
    """Someone who must have a second factor can do nothing else until they have set it up."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        if not (isinstance(request.user, User) and queries.owes_second_factor(request.user)):
            return None
        page = request.resolver_match and request.resolver_match.view_name
        # The API goes by its token, never by this session.
        if page in WITHOUT_SECOND_FACTOR or request.path.startswith("/api/"):
            return None
        if page in TO_CONFIRM_AN_ADDRESS and request.user.must_confirm_address:
            return None
        if request.method == "GET" and "HX-Request" not in request.headers:
            return redirect("mfa_index")
        message = "Nothing was saved. Set it up from your profile, then send this again."
        return problem(request, "You need two-factor sign-in", message, 403)
