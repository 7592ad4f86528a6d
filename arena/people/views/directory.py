"""The list of members, where administrators invite people and issue reset links."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from arena.base.paging import page_of
from arena.people import access, actions, queries
from arena.people.models import Link
from arena.people.views import fresh_links

MANAGED_HERE = [Link.Purpose.INVITATION, Link.Purpose.RESET]


@login_required
@require_safe
def directory(request: HttpRequest) -> HttpResponse:
    context: dict[str, object] = {"page": page_of(request, queries.members(), 100)}
    if access.member(request.user).is_superuser:
        addresses = fresh_links.addresses(request)
        links = queries.unused_links().filter(purpose__in=MANAGED_HERE).select_related("account")
        context["links"] = [(link, addresses.get(link.pk)) for link in links.order_by("-pk")]
        context["links_are_local"] = fresh_links.are_local(request)
    return render(request, "people/directory.html", context)


@login_required
@require_POST
def invite(request: HttpRequest) -> HttpResponse:
    note = request.POST.get("note", "")
    return _showing(request, actions.invite_member(actor=access.member(request.user), note=note))


@login_required
@require_POST
def issue_reset(request: HttpRequest, person: int) -> HttpResponse:
    account = get_object_or_404(queries.members(), pk=person)
    actor = access.member(request.user)
    return _showing(request, actions.issue_reset_link(actor=actor, account=account))


@login_required
@require_POST
def revoke(request: HttpRequest, link: int) -> HttpResponse:
    actor = access.member(request.user)
    actions.revoke_link(
        actor=actor, link=get_object_or_404(Link, pk=link, purpose__in=MANAGED_HERE)
    )
    messages.success(request, "The link is revoked.")
    return redirect("people" if actor.is_superuser else "profile")


def _showing(request: HttpRequest, issued: actions.IssuedLink) -> HttpResponse:
    response = redirect("people")
    fresh_links.keep(request, response, [issued])
    return response
