"""Two meetings of a journal club: one that is over, and one that a visitor can chair or join.

In both, scripts play the speakers and a dozen guests. What they say is model-written.
"""

from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

from django.db.models import QuerySet

from arena.arguments import actions as replying
from arena.arguments.rules.ranking import ASKED
from arena.base import clock
from arena.base.refusals import Refusal
from arena.demo.accounts import user
from arena.engine import AUDIENCE, Access, Arena, Phase, Stage, answering, speakers
from arena.people.models import Lab, User
from arena.rooms.actions import chairing, joining, noting, questions, starting
from arena.rooms.models import RoomGuest
from arena.rooms.queries.phones import to_mark

KEY = "demo-room"
CLAIM = "Holding a “power pose” for two minutes raises testosterone"
NOTICE = "Model-written illustration. Its speakers and most of its guests are scripts."
GUESTS, SECONDS_APART = 12, 4


@dataclass(frozen=True)
class ScriptedLine:
    speaker: str
    words: str
    to: str = ""
    move: str = ""


LINES = {
    "case": [
        ScriptedLine(
            "P", "In the first study, testosterone rose after two minutes of expansive poses"
        ),
        ScriptedLine(
            "P", "People who pose feel more powerful, and that has been found again and again"
        ),
    ],
    "objections": [
        ScriptedLine(
            "S",
            "That study had 42 people. One with 200 found no change in hormones",
            "P1",
            "undercut",
        ),
        ScriptedLine("S", "People can guess what the pose is for, and report what is expected"),
    ],
    "response": [
        ScriptedLine(
            "P",
            "The larger study used longer poses, which may have been uncomfortable",
            "P1.1",
            "rebut",
        ),
        ScriptedLine("P", "Self-reports alone cannot rule that out", "S1", "concede"),
    ],
}
QUESTIONS = [
    "Did either study control for the time of day?",
    "Could the effect come from slumping, and not from the open pose?",
    "Were the experimenters blind to the pose?",
]
OBSERVATIONS = {
    "P": "A preregistered trial, with blind assays, would find higher testosterone",
    "S": "Feelings of power would rise even when the purpose of the pose is disguised",
}
# Of each crux in turn: how likely it is, and the claim if it holds and if it fails.
RATINGS = {"P": [(70, 90, 20), (80, 70, 60)], "S": [(10, 70, 0), (40, 10, 10)]}


def play() -> None:
    chair, lab = user("chair"), Lab.objects.earliest("pk")
    _start(Arena.Audience.PUBLIC)
    arena = _start(Arena.Audience.LAB, lab.pk)
    chairing.press(actor=chair, arena=arena, button="next")
    while stage := arena.stages.filter(closed_at=None).first():
        _play(arena, stage, steps=None)
        if arena.stages.filter(pk=stage.pk, closed_at=None).exists():
            chairing.press(actor=chair, arena=arena, button="next", stage=stage.number)
    chairing.press(actor=chair, arena=arena, button="reveal")
    noting.cite(actor=chair, arena=arena, point="P1", sources="PMID 20855902")
    noting.cite(actor=chair, arena=arena, point="P1.1", sources="PMID 25810452")


def _meetings() -> QuerySet[Arena]:
    return Arena.objects.filter(room__isnull=False, request_key__startswith=KEY)


def open_meeting() -> Arena | None:
    return _meetings().exclude(status__in=Arena.OVER).first()


def _start(audience: str, lab: int | None = None) -> Arena:
    key = f"{KEY}-{_meetings().count()}"
    named = {"presenter": ["Demo Presenter"], "skeptic": ["Demo Skeptic"]}
    plan = starting.MeetingPlan(
        claim=CLAIM, speakers=named, audience=audience, lab=lab, notice=NOTICE, request_key=key
    )
    arena = starting.start(actor=user("chair"), plan=plan)
    for number in range(GUESTS):
        joining.join_as_guest(code=arena.room.code, phone=f"{KEY}-{number}")
    return arena


def play_along() -> None:
    """The scripts follow whoever chairs, a step every few seconds. Then a new meeting waits."""
    if (arena := open_meeting()) is None and _meetings().exists():
        _start(Arena.Audience.PUBLIC)
    if arena and (stage := arena.stages.filter(closed_at=None).first()):
        steps = int((clock.now() - stage.opened_at).total_seconds() / SECONDS_APART) + 1
        if steps <= GUESTS:
            with suppress(Refusal):  # The chair has paused, or has moved on.
                _play(arena, stage, steps)


def _play(arena: Arena, stage: Stage, steps: int | None) -> None:
    """So many of the phase's steps, or all. One that has been taken changes nothing."""
    arena.refresh_from_db()
    phase, access = arena.procedure.phase(stage.phase), Access(user("chair"), arena)
    held = {letter: one.seat.holder for letter, one in speakers(access.state).items()}
    cast = {n: one for n, one in held.items() if one and one.guest_of and not one.last_login}
    scripted = RoomGuest.objects.filter(room=arena.pk, account__last_login=None).select_related(
        "account"
    )
    guests = [one.account for one in scripted if one.account not in held.values()][:GUESTS]
    for line in LINES.get(phase.key, [])[:steps]:
        if line.speaker in cast:
            noting.note(
                actor=cast[line.speaker], arena=arena, words=line.words, to=line.to, move=line.move
            )
    for number, words in enumerate(QUESTIONS[:steps] if phase.key == "objections" else []):
        if not questions.ask(actor=guests[number], arena=arena, words=words):
            asked = arena.comments.filter(author=guests[number]).latest("pk")
            for guest in guests[: 7 - 2 * number]:
                replying.vote(actor=guest, arena=arena, question=asked.thread["label"])
    if phase.is_ongoing:
        return
    answered = set(stage.contributions.values_list("author", flat=True))
    asked_now = {one: letter for letter, one in cast.items() if "presenter" in phase.who}
    asked_now |= dict.fromkeys(guests[: steps and 3 * steps] if AUDIENCE in phase.who else [], "")
    for person, letter in asked_now.items():
        if person.pk not in answered:
            given = {phase.fields[0].key: _answer(Access(person, arena), phase, person, letter)}
            answering.submit(actor=person, arena=arena, phase=phase.key, given={None: given})


def _answer(access: Access, phase: Phase, person: User, letter: str) -> Any:
    random = Random(person.name)
    before = random.choice([30, 40, 50, 50, 60, 60, 70, 80])
    match phase.key:
        case "first_convictions":
            return before
        case "final_convictions":
            return max(0, before - random.choice([-10, 0, 20, 20, 30, 30, 40]))
        case "nominations":
            return [{"text": OBSERVATIONS[letter]}] if letter in OBSERVATIONS else []
        case "persuaded":
            offered = to_mark(access, phase).statements
            return [
                one.label
                for one in offered
                if random.random() < (0.7 if one.colour == "rust" else 0.3)
            ]
    usual = RATINGS.get(letter) or [(random.choice([20, 30]), 80, 10), (60, 30, 20)]
    labels = map(str, access.state.still_open(phase) or ())
    return {label: dict(zip(ASKED, usual[n % 2], strict=True)) for n, label in enumerate(labels)}
