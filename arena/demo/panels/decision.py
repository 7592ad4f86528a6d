"""A group that has decided which of three hypotheses to take on."""

from datetime import timedelta
from decimal import Decimal

from arena.base import clock
from arena.demo.accounts import user
from arena.demo.panels.playing import Play
from arena.experiments.actions import planning, results
from arena.experiments.queries.origins import ExperimentOrigin
from arena.knowledge.models import Inquiry

DEBATES = ("1_amyloid", "2_vitamin_d", "3_ego_depletion")
REPLICATION = "A replication of ego depletion with no rest between the tasks"
CRITERIA = [
    ("Importance", 40, "How much would the answer change what doctors, or other researchers, do?"),
    ("Learning", 30, "How far could one year of our work move belief?"),
    ("Feasibility", 30, "Can four people do it well, with no trial of their own?"),
]
FIRST_DRAFT = [
    (name, weight, asks) for (name, _, asks), weight in zip(CRITERIA, (60, 20, 20), strict=True)
]
# By person and option, a score on each criterion.
FIRST = {
    "chair": [(5, 4, 3), (4, 2, 2), (2, 3, 5)],
    "theorist": [(5, 4, 5), (3, 3, 2), (2, 2, 4)],
    "skeptic": [(4, 3, 1), (3, 2, 2), (3, 5, 5)],
    "expert": [(5, 4, 3), (4, 3, 2), (3, 3, 5)],
}
AGAIN = FIRST | {
    "theorist": [(5, 4, 3), (3, 3, 2), (2, 3, 4)],
    "skeptic": [(4, 3, 2), (3, 2, 2), (3, 4, 5)],
}
REMARKS = {
    "skeptic": "I gave amyloid a 1 for feasibility. To test unblinding we need each patient’s "
    "data, and the sponsors hold them.",
    "theorist": "I had assumed that those data were open. If we must apply, 5 is too high.",
    "expert": "An application can be turned down, but we could begin from the published "
    "subgroups. On ego depletion, large replications exist, so one more would move few people.",
}


def play() -> None:
    inquiries = [Inquiry.objects.get(arena__request_key=key) for key in DEBATES]
    _plan_a_replication(inquiries[2].hypothesis_id)
    group = Play(
        "choose",
        {"member": ["theorist", "skeptic", "expert"]},
        question="Which of these three questions should our group take on next year?",
        items=[inquiry.arena.question for inquiry in inquiries],
        details=[{"subject": f"hypothesis:{inquiry.hypothesis_id}"} for inquiry in inquiries],
    )
    _draft(group, FIRST_DRAFT)
    change = "At 60, importance decides it before we have scored. Give the other two more."
    group.answer("skeptic", assent="change", reason=change)
    for key in ("theorist", "expert"):
        group.answer(key, assent="accept")
    _draft(group, CRITERIA)
    for key in ("theorist", "skeptic", "expert"):
        group.answer(key, assent="accept")
    _score(group, FIRST)
    for key, remark in REMARKS.items():
        group.answer(key, remark=remark)
    group.finish(*FIRST)
    _score(group, AGAIN)
    group.answer(
        "chair",
        taken=[1],
        rationale="It ranks first, and its answer would change what patients are offered. The risk "
        "is access to the trial data, so we apply now and look again in six months.",
        review_on=str(clock.now().date() + timedelta(days=182)),
    )
    for key in ("theorist", "expert"):
        group.answer(key, stance="support")
    group.answer(
        "skeptic",
        stance="dissent",
        reason="Everything rests on data that we may never get. I would take on ego depletion, "
        "which we can finish by ourselves.",
    )


def _plan_a_replication(hypothesis: int) -> None:
    plan = planning.Plan(
        REPLICATION,
        "Twelve laboratories randomise 1,800 people to a hard or an easy first task. The second "
        "task starts within a minute.\n\n*Model-written illustration. No such study is planned, "
        "and its cost is invented.*",
        "The pooled effect is above d = 0.2, and its interval excludes 0.1.",
        "public",
        cost=Decimal(150_000),
        currency="USD",
        weeks=30,
    )
    planned = planning.propose(
        actor=user("skeptic"), origin=ExperimentOrigin(hypothesis), plan=plan
    )
    for key, made in (
        ("theorist", results.NewCommitment("for", "No effect even without rest.", 55, 80, 15)),
        ("skeptic", results.NewCommitment("against", "An effect above 0.2.", 6, 45, 2)),
    ):
        results.commit(actor=user(key), experiment=planned.pk, version=1, commitment=made)


def _draft(group: Play, criteria: list[tuple[str, int, str]]) -> None:
    rows = [{"name": name, "weight": weight, "meaning": asks} for name, weight, asks in criteria]
    group.answer("chair", criteria=rows)


def _score(group: Play, sheets: dict[str, list[tuple[int, int, int]]]) -> None:
    names = [name for name, _, _ in CRITERIA]
    for key, sheet in sheets.items():
        scores = (dict(zip(names, row, strict=True)) for row in sheet)
        group.answer(key, {item: {"scores": own} for item, own in enumerate(scores, 1)})
