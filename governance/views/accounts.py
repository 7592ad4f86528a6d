"""Downloading one's data, and closing one's account."""

import json

from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from arena.base.downloads import as_download
from arena.base.refusals import Invalid
from arena.people.access import member
from governance.actions.accounts import close_account
from governance.forms import ClosingForm
from governance.queries.personal_data import personal_data
from governance.views.steps import sent, step


@login_required
@require_safe
def download(request: HttpRequest) -> HttpResponse:
    written = json.dumps(personal_data(member(request.user)), indent=1, cls=DjangoJSONEncoder)
    return as_download(written.encode(), "application/json", "crux-data.json")


@login_required
def close(request: HttpRequest) -> HttpResponse:
    actor, form = member(request.user), ClosingForm(sent(request))

    def run() -> None:
        if form.cleaned_data["email"].lower() != actor.email:
            raise Invalid("email", "That is not this account’s address.")
        close_account(actor=actor)
        logout(request)

    says = (
        "Your name, address and profile are removed for good, and so are your agents’. You give up "
        "your seats, offices and labs, and your tokens. What you submitted stays, as by a former "
        "member, and a lab can later publish it without asking you. "
        "Download your data first, from your profile."
    )
    return step(
        request, "Close your account", says, form, run, "home", done="Your account is closed."
    )
