"""The demo's skills: one settled, one before its jury, and one unrated."""

from datetime import timedelta
from typing import Any

from arena.base import clock
from arena.demo.accounts import user
from arena.engine import Arena, answering, convening, ruling_on, seating
from arena.setup.actions import seats
from arena.setup.actions.proposing import open_arena
from arena.tools.rehearsal import accept_all
from benchmarks.skills.actions import dispatch, dividends, gold, skills
from benchmarks.skills.fields import lines_of
from benchmarks.skills.reading import gold as reading
from benchmarks.skills.reading import manifests
from governance.actions import voting

NOTICE = "Scripted illustration. No model or person gave these answers, or judged them."
FAMILY, TASKS = "Fact checker", 10
REVIEWERS = ("reviewer", "second_reviewer")
# By owner: a name, family, description and instructions.
SKILLS = {
    "author": (
        "check-the-arithmetic",
        FAMILY,
        "Checks whether a stated risk follows from a trial’s counts.",
        "Work out each arm’s risk. Keep relative and absolute changes apart. Then compare.",
    ),
    "theorist": (
        "quick-verdict",
        FAMILY,
        "Says at a glance whether a claim is plausible.",
        "Trust the first impression.",
    ),
    "skeptic": (
        "citation-spot-check",
        "Citation auditor",
        "Checks that a cited paper says what it is cited for.",
        "Find the passage that is relied on, and quote it. If there is none, say so.",
    ),
}
VERDICTS = {
    "calibration": ("1.1", "It was right about as often as it was sure."),
    "reuse": ("1", "Too early to say."),
    "gaming": ("0", "I saw none."),
    "self_dealing": ("0", "I saw none."),
}


def after() -> None:
    now = clock.now()
    with clock.set_to(now - timedelta(days=20)):
        _register("author", "skeptic")
        review = _review_the_tasks()
    with clock.set_to(now - timedelta(days=12)), ruling_on(review):
        pass
    with clock.set_to(now - timedelta(days=3)):
        _judge(_answered())
        reason = "For reviews that others have gone on citing. This is an example."
        dividends.award(actor=user("clerk"), person=user("reviewer").pk, amount=25, reason=reason)
    with clock.set_to(now - timedelta(minutes=15)):
        _register("theorist")  # Only now, so that the lot could not fall on it before.
        _leave_to_a_visitor(_answered())


def _register(*owners: str) -> None:
    for owner in owners:
        name, family, description, instructions = SKILLS[owner]
        source = f"---\nname: {name}\ndescription: {description}\n---\n{instructions}"
        given = [manifests.read(source.encode())]
        skills.register(actor=user(owner), given=given, family=family, public=True)


def _task(number: int) -> dict[str, Any]:
    """Every third passes a relative fall off as an absolute one."""
    treated, tricky = 45 - 2 * number, number % 3 == 0
    fall = f"{100 - 2 * treated} percentage points" if tricky else f"{100 - 2 * treated}%"
    trial = (
        f"In a made-up trial, {treated} of 500 treated people had a stroke, and 50 of 500 controls."
    )
    claim = f"Claim: treatment cut the risk by {fall}."
    return {
        "task": claim,
        "context": trial,
        "answer": "no" if tricky else "yes",
        "adversarial": tricky,
    }


def _say(arena: Arena, but: Any = None, **values: Any) -> None:
    """Everyone who owes the open phase says this."""
    stage = arena.stages.get(closed_at=None)
    for turn in list(stage.turns.exclude(seat__holder=but).select_related("seat__holder")):
        assert turn.seat.holder is not None
        answering.submit(
            actor=turn.seat.holder, arena=arena, phase=stage.phase, given={None: values}
        )


def _review_the_tasks() -> Arena:
    given = gold.NewSet(
        name="Risks in made-up trials",
        family=FAMILY,
        instructions="Say whether the claim follows from the counts.",
        labels=["yes", "no"],
        editor=user("chair").pk,
    )
    tasks = reading.checked({f"Task {n}": _task(n) for n in range(15)})
    review = gold.create(actor=user("expert"), given=given, tasks=tasks).review
    assert review is not None
    accept_all(review)
    for seat, key in zip(list(review.seats.filter(state="open")), REVIEWERS, strict=True):
        seats.swap_seat(
            actor=user("chair"), arena=review, seat=seat.key, occupant=seating.Occupant(user(key))
        )
    accept_all(review)
    open_arena(actor=user("chair"), arena=review, override="For the demo.")
    card = {
        "review": "Scripted: each answer follows from its counts.",
        "scores": dict.fromkeys((line.label for line in review.procedure.rubric), 4),
        "recommendation": "accept",
        "confidence": 4,
    }
    _say(
        review, abstract="Scripted: claims about risk, some of which confuse relative and absolute."
    )
    for said in (card, {"note": "Both accept."}, {"rebuttal": "Nothing to add."}, card):
        _say(review, **said)
    _say(review, decision="accept", rationale="Scripted: the answers are right.")
    sitting = review.proposals_about.get().arena
    assert sitting is not None
    for seat in sitting.seats.filter(role="senator"):
        assert seat.holder is not None
        voting.cast(actor=seat.holder, arena=sitting, ballot={"choice": "yes"})
    return review


def _answered() -> Arena:
    benchmark = dispatch.start(
        actor=user("administrator"), budget=dispatch.Budget(tasks=TASKS), notice=NOTICE
    )
    for attempt in dispatch.owed(benchmark.runner):
        sent = dispatch.hand_over(actor=benchmark.runner, attempt=attempt)
        reply = dispatch.SkillReply(answer="yes", confidence=95, reasoning="It looks plausible.")
        if sent.skill == SKILLS["author"][0] and "points" in sent.task:
            reply = dispatch.SkillReply(
                answer="no", confidence=90, reasoning="That fall is relative, and not absolute."
            )
        dispatch.answer(actor=benchmark.runner, attempt=sent.id, reply=reply)
    return benchmark.arena


def _judge(arena: Arena) -> None:
    first, *others = lines_of(arena.procedure.rubric)
    bands = {first: "strong_pass", **dict.fromkeys(others, "pass")}
    _say(arena, bands=bands, reason="It caught every trap, though it shows little of its working.")
    reasons = {f"{key}_reason": reason for key, (_, reason) in VERDICTS.items()}
    _say(arena, **{key: value for key, (value, _) in VERDICTS.items()}, **reasons)
    _say(arena, signature="sign")
    _say(arena, lesson="It should give both arms’ risks, so that a reader can check it.")


def _leave_to_a_visitor(arena: Arena) -> None:
    """The lot may not have fallen on an account that they can switch to."""
    visitor = user("juror_1")
    with ruling_on(arena) as locked:
        if not locked.seats.filter(holder=visitor).exists():
            convening.replace(locked, "juror", visitor)
    bands = dict.fromkeys(lines_of(arena.procedure.rubric), "fail")
    _say(arena, but=visitor, bands=bands, reason="It agrees with everything, and is sure of it.")
