"""Inviting a list of people: read it, show a verdict for each row, then invite all or none."""

from collections import Counter
from dataclasses import astuple
from typing import Any

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from arena.base import tables
from arena.base.addresses import absolute
from arena.base.refusals import Invalid
from arena.officers.admin.site import in_office, site
from arena.officers.forms.clerking import RosterForm
from arena.people.access import member
from arena.people.views import fresh_links
from arena.process.access import Access
from arena.setup.actions.invitations import Invited, invite_to_arena, invite_to_site
from arena.setup.queries import roster_files, rosters
from arena.setup.queries.roster_files import RosterRow
from arena.spec import AUDIENCE

SALT = "roster"


@site.page("arenas/<int:arena>/invite/", "invite")
@site.page("invite/", "invite_members")
def invite(request: HttpRequest, arena: int | None = None) -> HttpResponse:
    access = None if arena is None else in_office(request, arena)
    _verdicts(request, access, [], AUDIENCE)  # Refuses whoever may not invite.
    roles = [*access.procedure.roles, access.procedure.role(AUDIENCE)] if access else []
    form = RosterForm(request.POST or None, request.FILES or None, roles)
    context: dict[str, Any] = {"form": form, "arena": access and access.arena}
    if form.is_valid():
        role, reason = form.cleaned_data.get("role", ""), form.cleaned_data["reason"]
        with form.showing_refusal():
            entries, previewed = _entries(request, form)
            verdicts = _verdicts(request, access, entries, role)
            context |= {
                "verdicts": sorted(verdicts, key=lambda verdict: verdict.kind != "fault"),
                "counts": Counter(verdict.kind for verdict in verdicts),
                "duplicates": [v.entry.email for v in verdicts if v.kind == "duplicate"],
                "roster": signing.dumps(
                    [role, list(map(astuple, entries))], salt=SALT, compress=True
                ),
            }
            if previewed and "confirm" in request.POST:
                return _done(request, access, _invite(request, access, entries, role, reason))
    return render(request, "admin/invite.html", context, status=422 if form.errors else 200)


def _entries(request: HttpRequest, form: RosterForm) -> tuple[list[RosterRow], bool]:
    """The list, and whether it is just as it was previewed. A browser sends a file only once."""
    file, pasted = form.cleaned_data["file"], form.cleaned_data["people"]
    if file and pasted.strip():
        raise Invalid("file", "Give either a pasted list or a file, and not both.")
    try:
        role, rows = signing.loads(request.POST.get("roster", ""), salt=SALT)
    except signing.BadSignature:
        role, rows = None, []
    entries = earlier = [RosterRow(*row) for row in rows]
    if file or pasted.strip() or not earlier:
        entries = roster_files.read(file.read(tables.MOST_BYTES + 1) if file else pasted.encode())
    return entries, (role, earlier) == (form.cleaned_data.get("role", ""), entries)


def _verdicts(
    request: HttpRequest, access: Access | None, entries: list[RosterRow], role: str
) -> list[rosters.RosterVerdict]:
    if access:
        return rosters.for_this_arena(access, entries, role)
    return rosters.for_the_site(member(request.user), entries)


def _invite(
    request: HttpRequest, access: Access | None, entries: list[RosterRow], role: str, reason: str
) -> list[Invited]:
    given: dict[str, Any] = {"actor": member(request.user), "entries": entries, "reason": reason}
    return (
        invite_to_arena(arena=access.arena, role=role, **given)
        if access
        else invite_to_site(**given)
    )


def _done(request: HttpRequest, access: Access | None, invited: list[Invited]) -> HttpResponse:
    """Where Crux can send the links itself, nobody else ever sees them."""
    links = [(one.email, absolute(request, one.link.path)) for one in invited]
    context = {
        "arena": access and access.arena,
        "invited": len(invited),
        "links": ""
        if settings.SENDS_EMAIL or not links
        else tables.write(["email", "link"], links),
        "links_are_local": fresh_links.are_local(request),
    }
    return render(request, "admin/invited.html", context)
