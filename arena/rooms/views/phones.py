"""The page of everyone in the room but the chair: one card, which follows the timetable."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from arena.arguments import actions as replying
from arena.arguments.fields.ratings import QUESTIONS
from arena.base.refusals import NotFound, Refusal
from arena.engine import Access, Arena, answering, speakers
from arena.people.access import member
from arena.people.models import User
from arena.rooms import access as policy
from arena.rooms import links
from arena.rooms.actions import noting, questions
from arena.rooms.queries import now, phones
from arena.rooms.queries.lines import MOVES, every_line, own_letters
from arena.rooms.queries.results import findings_of
from arena.rooms.views.frame import answer, live_page

STEPS = 10


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, arena: int) -> HttpResponse:
    access = policy.open_room(request.user, arena)
    if request.method == "POST":
        actor, act = member(request.user), ACTS.get(request.POST.get("do", ""), _unknown)
        return answer(request, lambda: act(actor, access.arena, request.POST))
    if not policy.is_present(access):
        return redirect("room_summary", arena)
    card, is_at_front = phones.card_for(access), policy.is_at_the_front(access)
    context = {"card": card, "presides": access.member.presides if is_at_front else False}
    context |= DETAILS[card.kind](access, card) if card.kind in DETAILS else {}
    return live_page(request, access, "phone", "front" if is_at_front else "audience", **context)


def _scale(access: Access, card: phones.PhoneCard) -> dict[str, Any]:
    own = _own_values(access, card)
    asked = own["field"]
    span = asked.max - asked.min
    values = sorted({asked.min + span * step // STEPS for step in range(STEPS + 1)})
    return own | {"values": values}


def _own_values(access: Access, card: phones.PhoneCard) -> dict[str, Any]:
    assert card.phase is not None
    asked = card.phase.fields[0]
    return {"field": asked, "chosen": (card.given or {}).get(asked.key)}


def _ratings(access: Access, card: phones.PhoneCard) -> dict[str, Any]:
    given = _own_values(access, card)["chosen"] or {}
    cruxes = [
        (
            crux,
            [
                (f"{crux.label}-{key}", words, given.get(crux.label, {}).get(key))
                for key, words in QUESTIONS.items()
            ],
        )
        for crux in card.offered
    ]
    return {"cruxes": cruxes, "values": range(0, 101, 100 // STEPS)}


def _notes(access: Access, card: phones.PhoneCard) -> dict[str, Any]:
    own, known = own_letters(access), speakers(access.state)
    lines = sorted(every_line(access).values(), key=lambda one: one.order, reverse=True)
    floor = access.state.phase.floor if access.state.phase else ()
    speaking = [letter for letter in known if known[letter].role.key in floor]
    for_others = policy.takes_notes(access)
    return {
        "speakers": known.values() if for_others else (),
        "speaking": speaking[0] if len(speaking) == 1 else "",
        "targets": [
            one for one in lines if one.takes_replies and (for_others or one.speaker not in own)
        ],
        "waiting": [
            one for one in lines if not one.is_confirmed and (for_others or one.speaker in own)
        ],
        "moves": MOVES.items(),
    }


def _over(access: Access, card: phones.PhoneCard) -> dict[str, Any]:
    is_revealed = now.room_of(access).is_revealed
    return {"findings": findings_of(access) if is_revealed else None, "keep": links.to_keep(access)}


DETAILS: dict[str, Callable[[Access, phones.PhoneCard], dict[str, Any]]] = {
    "scale": _scale,
    "marked_points": _own_values,
    "nominations": _own_values,
    "crux_ratings": _ratings,
    "notes": _notes,
    "questions": lambda access, _: {"voted": " ".join(phones.voted_for(access))},
    "over": _over,
}


def _answer(actor: User, arena: Arena, sent: QueryDict) -> str:
    phase = next((one for one in arena.procedure.phases if one.key == sent.get("phase")), None)
    if phase is None or phase.fields[0].type not in READERS:
        raise NotFound
    given = {phase.fields[0].key: READERS[phase.fields[0].type](sent)}
    try:
        answering.submit(actor=actor, arena=arena, phase=phase.key, given={None: given})
    except Refusal as refusal:
        if refusal.code == "closed":
            raise Refusal("closed", f"“{phase.label}” closed before your answer came.") from None
        raise
    return "Your answer is in." + " You can change it until the time is up." * (
        not phase.is_permanent
    )


READERS: dict[str, Callable[[QueryDict], Any]] = {
    "scale": lambda sent: sent.get("value", ""),
    "marked_points": lambda sent: sent.getlist("point"),
    "nominations": lambda sent: [
        *({"text": words} for words in sent.getlist("observation") if words.strip()),
        *({"crux": label} for label in sent.getlist("point")),
    ],
    "crux_ratings": lambda sent: {
        label: {key: sent.get(f"{label}-{key}", "") for key in QUESTIONS}
        for label in sent.getlist("crux")
    },
}


def _ask(actor: User, arena: Arena, sent: QueryDict) -> str:
    is_held = questions.ask(actor=actor, arena=arena, words=sent.get("text", ""))
    return "Your question is with the chair." if is_held else "Your question is on the list."


def _vote(actor: User, arena: Arena, sent: QueryDict) -> str:
    access = Access(actor, arena)
    access.require(policy.why_not_take_part(access))
    replying.vote(actor=actor, arena=arena, question=sent.get("question", ""))
    return ""


def _note(actor: User, arena: Arena, sent: QueryDict) -> str:
    about = {name: sent.get(name, "") for name in ("speaker", "to", "move")}
    noting.note(actor=actor, arena=arena, words=sent.get("text", ""), **about)
    return "Noted."


def _confirm(actor: User, arena: Arena, sent: QueryDict) -> str:
    noting.confirm(actor=actor, arena=arena, line=sent.get("line", ""), words=sent.get("text"))
    return "Confirmed."


def _drop(actor: User, arena: Arena, sent: QueryDict) -> str:
    noting.drop(actor=actor, arena=arena, line=sent.get("line", ""))
    return "Dropped."


def _unknown(actor: User, arena: Arena, sent: QueryDict) -> str:
    raise NotFound


ACTS = {
    "answer": _answer,
    "ask": _ask,
    "vote": _vote,
    "note": _note,
    "confirm": _confirm,
    "drop": _drop,
}
