"""Importing, approving, reading and rotating gold tasks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import ceil
from random import Random

from django.db import transaction
from django.db.models import Q

from arena.base import clock, text
from arena.base.digests import digest, random_key
from arena.base.refusals import Invalid, Refusal, or_not_found
from arena.engine import AUDIENCE, Access, Arena, spec
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.access import administrator, in_good_standing
from arena.people.models import User
from arena.people.queries import members
from benchmarks.skills import access as policy
from benchmarks.skills import grading, perturbing
from benchmarks.skills.actions.reviews import send_to_review
from benchmarks.skills.actions.skills import full_member
from benchmarks.skills.models import CYCLE, Exposure, GoldSet, Skill, Task
from benchmarks.skills.queries import families, records
from benchmarks.skills.queries.gold import gold_set, owed_origins
from benchmarks.skills.reading import gold as reading
from benchmarks.skills.reading.gold import Gold
from governance.actions.journal import Mandate, minute

MOST_INSTRUCTIONS, MOST_LABELS = 5000, 50
ROTATED_PERCENT = 10
LIVE, PROPOSED, RETIRED = Task.State.LIVE, Task.State.PROPOSED, Task.State.RETIRED


@dataclass(frozen=True, kw_only=True)
class NewSet:
    name: str
    family: str
    instructions: str
    editor: int
    labels: Sequence[str] = ()
    request_key: str = field(default_factory=random_key)


@transaction.atomic
def create(*, actor: User, given: NewSet, tasks: Sequence[Gold]) -> GoldSet:
    """Its first batch goes to a peer review, whose outcome is held for the Senate."""
    User.objects.select_for_update(no_key=True).get(pk=full_member(actor).pk)
    if actor.is_agent:
        raise Refusal("no-agents", "A curator must be a person.")
    if sent := actor.gold_sets.filter(request_key=given.request_key).first():
        return sent
    editor = members().filter(pk=given.editor, owner=None).exclude(pk=actor.pk).first()
    if editor is None:
        raise Invalid("editor", "Choose another person, to run its peer review.")
    gold = GoldSet.objects.create(
        name=text.checked(text.one_line(given.name), field="name", most=120, missing="Name it."),
        family=families.named(given.family),
        curator=actor,
        request_key=given.request_key,
        instructions=text.checked(
            given.instructions,
            field="instructions",
            most=MOST_INSTRUCTIONS,
            missing="Say what a skill must do with each task.",
        ),
        labels=_labels(given.labels),
    )
    put_in(gold, tasks)
    hard, sealed = sum(t.adversarial for t in tasks), digest([[t.prompt, t.answer] for t in tasks])
    gold.review = send_to_review(
        by=actor,
        editor=editor,
        author=actor,
        question=f"Gold set {gold.pk}: {gold.name}",
        background=(
            f"The first batch has {len(tasks):,} tasks, of which {hard:,} are adversarial. Its "
            f"digest is `{sealed}`.\n\nThe editor and reviewers can [read "
            f"it]({gold.get_absolute_url()}). "
            "That is logged, and no skill of theirs will be sent these tasks. Quote none of "
            "them here."
        ),
        stakes=spec.Stakes(requires_senate=True),
        # Its log of exposures names whoever reads it.
        blinding="open",
    )
    gold.save(update_fields=["review"])
    return gold


@transaction.atomic
def add_batch(*, actor: User, gold: int, tasks: Sequence[Gold]) -> GoldSet:
    found = _curated(actor, gold)
    put_in(found, tasks)
    return found


@transaction.atomic
def change_curator(*, actor: User, gold: int, curator: int) -> None:
    """Whoever has curated it counts as having seen all of it."""
    in_good_standing(administrator(actor))
    GoldSet.objects.select_for_update(no_key=True).filter(pk=gold).first()
    found, person = gold_set(actor, gold), members().filter(pk=curator, owner=None).first()
    if person is None or person == found.curator:
        raise Invalid("curator", "Choose another person.")
    under_way = found.benchmarks.filter(ended_at=None)
    sits = Q(arena__in=under_way.values("arena")) & ~Q(role=AUDIENCE)
    if (
        under_way.filter(version__skill__owner=person).exists()
        or person.seats.filter(sits).exists()
    ):
        raise Invalid("curator", "They are involved in something that is under way. Try later.")
    expose(found.tasks.all(), found.curator, "curating", with_answer=True)
    GoldSet.objects.filter(pk=gold).update(curator=person)
    minute(f"{{person}} now curates gold set {gold}.", Mandate("", actor), person)
    notify(
        [person],
        None,
        Notice.Kind.OFFICE,
        "You now curate a gold set",
        path=found.get_absolute_url(),
    )


def follow_review(gold: GoldSet, review: Arena) -> None:
    """The caller holds the review's lock."""
    state = GoldSet.State.PENDING
    if records.is_accepted(review):
        state = GoldSet.State.APPROVED
    elif (
        review.status in Arena.ENDED_EMPTY
        or not Access(gold.curator, review).outcomes.why_not_irreversible()
    ):
        state = GoldSet.State.REJECTED
    if state != gold.state:
        gold.state = state
        gold.rotates_at = clock.now() + CYCLE if state == GoldSet.State.APPROVED else None
        gold.save(update_fields=["state", "rotates_at"])
        said = f"Your gold set is {gold.get_state_display().lower()}"
        notify([gold.curator], None, Notice.Kind.OUTCOME, said, path=gold.get_absolute_url())


def read(*, actor: User, gold: GoldSet, tasks: Iterable[Task]) -> list[Task]:
    """The way to their answers for a curator or a reviewer."""
    if not (occasion := policy.reads_gold(actor, gold)):
        raise Refusal("not-yours", "Only its curator, and its peer review, read its tasks.")
    return expose(tasks, actor, occasion, with_answer=True)


def expose(
    tasks: Iterable[Task],
    person: User,
    occasion: str,
    *,
    with_answer: bool,
    skill: Skill | None = None,
) -> list[Task]:
    shown, day = list(tasks), clock.now().date()
    if with_answer and owed_origins(person) & {task.origin for task in shown}:
        raise Refusal("own-case", "A skill that you run has some of these tasks to answer first.")
    logged = {"person": person, "occasion": occasion, "with_answer": with_answer, "skill": skill}
    Exposure.objects.bulk_create(
        (Exposure(task=t, day=day, **logged) for t in shown), ignore_conflicts=True
    )
    return shown


@transaction.atomic
def rotate(gold: int) -> None:
    """Draft perturbed versions of a tenth of the tasks that were passed in the last cycle."""
    found, now = GoldSet.objects.select_for_update(no_key=True).get(pk=gold), clock.now()
    if found.rotates_at is None or found.rotates_at > now:
        return
    # Where answers are in a skill's own words, only a jury can say that it passed.
    passed = Q(attempts__matches=True)
    if not found.labels:
        passed |= Q(attempts__benchmark__passed=True, attempts__answer__gt="")
    recent = passed & Q(attempts__closed_at__gte=found.rotates_at - CYCLE)
    pool = list(found.tasks.filter(recent, state=LIVE).exclude(children__state=PROPOSED).distinct())
    random, done = Random(), found.tasks.exclude(parent=None).count()
    chosen = random.sample(pool, ceil(len(pool) * ROTATED_PERCENT / 100))
    for turn, task in enumerate(chosen, done):
        kind, prompt = perturbing.perturbed(task.prompt, turn, random)
        kept = {name: getattr(task, name) for name in ("batch", "key", "answer", "origin")}
        found.tasks.create(
            **kept,
            prompt=prompt,
            adversarial=task.adversarial or kind != perturbing.COSMETIC,
            state=PROPOSED,
            parent=task,
            perturbation=kind,
        )
    found.rotates_at = now + CYCLE
    found.save(update_fields=["rotates_at"])
    if chosen:
        said = f"Confirm the rotation of {text.count(len(chosen), 'gold task')}"
        notify([found.curator], None, Notice.Kind.OFFICE, said, path=found.get_absolute_url())


@transaction.atomic
def confirm(
    *, actor: User, gold: int, task: int, prompt: str | None = None, answer: str | None = None
) -> None:
    """The perturbed version, as the curator has mended it, takes its original's place."""
    found = _curated(actor, gold)
    draft = _task(found, task)
    if draft.state != PROPOSED or draft.parent is None:
        raise Refusal("moved-on", "This is not waiting to be confirmed.")
    draft.prompt = text.checked(
        draft.prompt if prompt is None else prompt,
        field="prompt",
        most=2 * reading.MOST_PROMPT,
        missing="Give the task.",
    )
    said = text.checked(
        draft.answer if answer is None else answer,
        field="answer",
        most=reading.MOST_ANSWER,
        missing="Give its answer.",
    )
    draft.answer, draft.state = as_label(found, said), LIVE
    draft.fingerprint = reading.fingerprint(draft.prompt)
    if found.tasks.filter(fingerprint=draft.fingerprint).exists():
        raise Invalid("prompt", "The set has had a task with just these words.")
    draft.save()
    found.tasks.filter(pk=draft.parent.pk).update(state=RETIRED)
    _require_adversarial_share(found)


@transaction.atomic
def retire(*, actor: User, gold: int, task: int) -> None:
    """Take a faulty task out of use, or turn a perturbed version down."""
    found = _curated(actor, gold)
    found.tasks.filter(pk=_task(found, task).pk).update(state=RETIRED)
    _require_adversarial_share(found)


def as_label(gold: GoldSet, answer: str) -> str:
    """As the set spells it, where the set has labels."""
    spelled: dict[str, str] = {grading.folded(label): label for label in gold.labels}
    if spelled and grading.folded(answer) not in spelled:
        labels = text.listing(gold.labels, "or")
        raise Invalid("answer", f"The answer must be {labels}, and not “{text.shorten(answer)}”.")
    return spelled.get(grading.folded(answer), answer)


def _curated(actor: User, gold: int) -> GoldSet:
    GoldSet.objects.select_for_update(no_key=True).filter(pk=gold).first()
    found = gold_set(actor, gold)
    Access.require(policy.why_not_curate(actor, found))
    return found


def _task(gold: GoldSet, task: int) -> Task:
    return or_not_found(gold.tasks.filter(pk=task).first())


def put_in(gold: GoldSet, tasks: Sequence[Gold]) -> None:
    """As its next batch. The caller has asked the policy."""
    known, made = set(gold.tasks.values_list("fingerprint", flat=True)), []
    gold.batches += 1
    for one in tasks:
        if (mark := reading.fingerprint(one.prompt)) in known:
            raise one.fault("the set already has this task")
        try:
            answer = as_label(gold, one.answer)
        except Refusal as refusal:
            raise one.fault(f"t{refusal.message[1:-1]}") from None
        same = {"key": one.key, "prompt": one.prompt, "adversarial": one.adversarial}
        made.append(
            Task(
                gold=gold, batch=gold.batches, answer=answer, fingerprint=mark, origin=mark, **same
            )
        )
    Task.objects.bulk_create(made, batch_size=500)
    gold.save(update_fields=["batches"])


def _labels(given: Sequence[str]) -> list[str]:
    labels = [line for line in map(text.one_line, given) if line]
    if labels and not 2 <= len(set(map(grading.folded, labels))) == len(labels) <= MOST_LABELS:
        raise Invalid("labels", f"Give none, or from 2 to {MOST_LABELS} that are all different.")
    return [text.checked(label, field="labels", most=120) for label in labels]


def _require_adversarial_share(gold: GoldSet) -> None:
    live = list(gold.tasks.filter(state=LIVE).values_list("adversarial", flat=True))
    if sum(live) < reading.fewest_adversarial(len(live)):
        raise Refusal("too-few", "Under 20% of the set would be adversarial. Add a batch first.")
