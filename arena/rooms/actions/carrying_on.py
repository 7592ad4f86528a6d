"""A written debate that goes on from a room's points."""

from arena.arguments.queries.findings import crux_report
from arena.arguments.queries.reading import argument_of
from arena.base import clock
from arena.base.markdown_export import escaped
from arena.base.point_marks import written
from arena.base.refusals import Invalid, NotFound, Refusal
from arena.base.text import shorten
from arena.engine import (
    Access,
    Arena,
    Procedure,
    Terms,
    facts,
    installed,
    models,
    reactions,
    speakers,
    spec,
    subjects,
)
from arena.methods.arguments import PointStatus
from arena.people.models import User
from arena.rooms.access import open_room
from arena.rooms.models import RoomGuest
from arena.rooms.queries.lines import later_citations

KIND = "room"
MOST_BACKGROUND = 9000


def terms_from(access: Access, mechanism: models.Mechanism) -> Terms:
    """The same claim and audience, with what was said in the room as the background."""
    if not access.arena.is_over:
        raise Refusal("not-over", "It can be carried on in writing once the meeting is over.")
    argument, report = argument_of(access), crux_report(access)
    lines = [f"This goes on from [a meeting](/rooms/{access.arena.pk}/summary/).", ""]
    lines += [access.terms.background, ""] * bool(access.terms.background)
    if report and report.best:
        lines += [f"Its crux: {escaped(report.best.said.words)}", ""]
    for point in argument.points:
        said = (pair for pair in argument.walk(point) if pair[1].text and not pair[1].is_gone)
        lines += [f"{'  ' * depth}- **{one.deed}:** {one.text}" for depth, one in said]
    changes = {
        "question": access.arena.question,
        "background": shorten("\n".join(lines), MOST_BACKGROUND),
        "subjects": (f"{KIND}:{access.arena.pk}",),
        "audience": access.terms.audience,
        "lab": access.terms.lab,
    }
    return installed.starting_terms(mechanism).model_copy(update=changes)


def same_speakers(access: Access, procedure: Procedure) -> dict[str, int]:
    """For the start screen: the parties who have accounts, or have claimed their parts."""
    claimed = dict(
        RoomGuest.objects.filter(room=access.arena.pk).values_list("account", "claimed_by")
    )
    held = {one.role.ref: one.seat.holder_id or 0 for one in speakers(access.state).values()}
    parties = (role for role in procedure.roles if role.is_party and role.ref in held)
    people = {role.key: claimed.get(held[role.ref], held[role.ref]) for role in parties}
    return {f"seat-{role}-1": person for role, person in people.items() if person}


@reactions.on(facts.Proposed)
def proposed(arena: Arena, fact: facts.Proposed, by: User | None) -> None:
    """A meeting that its proposer may not read does not exist."""
    for room in subjects.ids_of(KIND, arena.terms.subjects) if fact.version == 1 else []:
        try:
            open_room(arena.proposer, room)
        except NotFound:
            raise Invalid("subjects", f"There is no meeting {room} that you may see.") from None


@reactions.on(facts.Accepted)
def seated(arena: Arena, fact: facts.Accepted, by: User | None) -> None:
    """Each side's first turn is drafted from the points that it made aloud."""
    role = arena.procedure.role(fact.role)
    phases = (p for p in arena.procedure.phases if fact.role in p.who and spec.has_points(p))
    named = subjects.ids_of(KIND, arena.terms.subjects)
    if not (named and by and role.is_party and (phase := next(phases, None))):
        return
    # Only the proposer's own choice counts, since an amendment is someone else's.
    first = subjects.ids_of(KIND, arena.versions.get(number=1).terms.subjects)
    room = Arena.objects.filter(pk__in=first).first()
    if room is None or arena.contributions.filter(role=role.key, stage__phase=phase.key).exists():
        return
    field = next(one for one in phase.fields if isinstance(one, spec.Argument))
    if points := _points_of(Access(arena.proposer, room), role)[: field.points]:
        drafted = {"form": {field.key: "\n\n".join(points)}, "saved_at": clock.now()}
        arena.drafts.get_or_create(author=by, phase=phase.key, defaults=drafted)


def _points_of(access: Access, role: spec.Role) -> list[str]:
    if not access.visibility.sees_arena:
        return []
    side = {letter for letter, one in speakers(access.state).items() if one.role.ref == role.ref}
    kept = (one for one in argument_of(access).points if one.status != PointStatus.WITHDRAWN)
    cited = later_citations(access)
    return [
        " ".join([written(point.text), *(card.text for card in cited.get(point.label, []))])
        for point in kept
        if point.speaker in side and not point.is_gone
    ]
