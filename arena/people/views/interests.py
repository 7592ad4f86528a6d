"""A person's own declared interests."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from arena.base.forms import whole_number
from arena.base.steps import sent
from arena.people import access, actions, queries
from arena.people.forms import InterestForm


@login_required
def page(request: HttpRequest) -> HttpResponse:
    actor = access.member(request.user)
    if "end" in request.POST:
        actions.end_interest(actor=actor, interest=whole_number(request, "end") or 0)
        return redirect("interests")
    form = InterestForm(sent(request))
    if form.is_valid():
        with form.showing_refusal():
            actions.declare_interest(actor=actor, **form.cleaned_data)
            messages.success(request, "It is declared.")
            return redirect("interests")
    context = {"form": form, "interests": queries.interests_of(actor)}
    return render(request, "people/interests.html", context, status=422 if form.is_bound else 200)
