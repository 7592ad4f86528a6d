from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from arena.base.hooks import Hook
from arena.base.steps import sent
from arena.people import access, actions, queries
from arena.people.forms import ProfileForm
from arena.people.models import User

# Upper packages add what they have to say about a person.
PROFILE_PANELS = Hook[Callable[[HttpRequest, User], str]]()


@login_required
def own_profile(request: HttpRequest) -> HttpResponse:
    actor = access.member(request.user)
    initial = {
        "name": actor.name,
        "affiliations": "\n".join(actor.affiliations),
        "orcid": actor.orcid,
        "time_zone": actor.time_zone,
    }
    form = ProfileForm(sent(request), initial=initial)
    if form.is_valid():
        with form.showing_refusal():
            actions.update_profile(actor=actor, **form.cleaned_data)
            messages.success(request, "Your profile is saved.")
            return redirect("profile")
    context = {"form": form, "resets": queries.reset_history(actor)}
    return render(request, "people/profile.html", context)


@login_required
@require_safe
def person(request: HttpRequest, person: int) -> HttpResponse:
    shown = get_object_or_404(queries.members(), pk=person)
    panels = [panel(request, shown) for panel in PROFILE_PANELS]
    context = {"person": shown, "panels": panels, "proven": queries.has_proven_orcid(shown)}
    return render(request, "people/person.html", context)
