"""Taking a crux into an arena of its own."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse

from arena.arguments.queries.consequences import cruxes_of
from arena.base.markdown_export import escaped
from arena.base.refusals import or_not_found
from arena.base.text import shorten
from arena.engine import Access, Procedure, installed, spec
from arena.reading.history import open_arena
from arena.setup.views.start import starting


@login_required
def take_up(request: HttpRequest, arena: int, crux: str, mechanism: str) -> HttpResponse:
    """The start screen, with the crux as its question, and the same people and audience."""
    access, chosen = open_arena(request.user, arena), installed.mechanism(mechanism)
    found = or_not_found(next((c for c in cruxes_of(access) if c.crux.label == crux), None))
    earlier = f"[{escaped(access.arena.question)}]({access.arena.get_absolute_url()})"
    changes = {
        "question": shorten(found.crux.said.words, spec.MOST_QUESTION),
        "background": f"This tests a crux of {earlier}, which it settles only if it asks the "
        f"same words. {found.crux.in_words}",
        "subjects": (found.ref,),
        "audience": access.terms.audience,
        "lab": access.terms.lab,
    }
    like = installed.starting_terms(chosen).model_copy(update=changes)
    return starting(request, chosen, like, preset=_seats(access, chosen.procedure))


def _seats(access: Access, procedure: Procedure) -> dict[str, int]:
    """People keep a role of the same name. The parties fill one that has a seat for each side."""
    held = [
        seat
        for seat in access.state.seats
        if seat.is_accepted and access.identities.sees_seat(seat) and not seat.blind
    ]
    parties = [seat for seat in held if access.procedure.role(seat.role).is_party]
    preset: dict[str, int] = {}
    for role in (role for role in procedure.roles if not (role.presides or role.joins_in)):
        same = [seat for seat in held if seat.role == role.key]
        seats = same or (parties if role.argues and role.seats.min > 1 else [])
        preset |= {f"seat-{role.key}-{n}": s.holder_id or 0 for n, s in enumerate(seats, 1)}
    return preset
