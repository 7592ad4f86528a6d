"""A forgotten password, by allauth's code.

A link would rest on the site's key and the password's hash. A backup has both, and so could forge
one for anybody. A code is random, and works only in the browser that asked for it.
"""

from typing import Any

from allauth.account import views as allauth
from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from arena.people.forms import RESET_ASKED, CodeResetForm

ask_for_code = rate_limit(action="reset_password_from_key")(allauth.confirm_password_reset_code)


def start(request: HttpRequest) -> HttpResponse:
    if not settings.SENDS_EMAIL:
        return render(request, "people/forgotten.html")
    response: HttpResponse = allauth.password_reset(request)
    return response


class NewPasswordView(allauth.CompletePasswordResetView):  # type: ignore[misc]
    form_class = CodeResetForm

    def form_valid(self, form: CodeResetForm) -> Any:
        form.address, form.password_then = self.request.session[RESET_ASKED]
        if self.request.user.is_authenticated:
            logout(self.request)
        return super().form_valid(form)
