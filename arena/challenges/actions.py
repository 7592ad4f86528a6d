"""Escrow, scores and artifacts. The caller holds the arena's lock, and has asked the policy."""

from django.urls import reverse

from arena.base.refusals import Invalid
from arena.challenges import queries, stored
from arena.challenges.models import Scoring
from arena.engine import Access, Arena, Contribution, Item, facts, record
from arena.knowledge.actions import artifacts
from arena.knowledge.models import Artifact
from arena.ledger import books
from arena.ledger.amounts import written
from arena.ledger.models import Transfer
from arena.ledger.statements import paid_into
from arena.methods.prizes import in_proportion
from arena.reading.outcome_status import is_beyond_recall

# By a submission's kind. Any other is a design.
KINDS = {
    "dataset": Artifact.Kind.DATASET,
    "analysis": Artifact.Kind.ANALYSIS,
    **dict.fromkeys(["method", "invention"], Artifact.Kind.METHOD),
    **dict.fromkeys(["experiment", "run_plan", "execution_proposal"], Artifact.Kind.PROTOCOL),
}


class Refunded(facts.Fact, kind="refunded", says="{tokens} tokens went back to the funders."):
    tokens: str


def take_pledge(arena: Arena, answer: Contribution, amount: int) -> None:
    wallet, to = books.wallet(answer.author_id), {books.pledges(arena.pk): amount}
    memo = f"Pledged, arena {arena.pk}"
    books.move(f"pledge:{answer.key}", Transfer.Kind.DEPOSIT, wallet, to, memo, answer.author)


def refund_if_due(arena: Arena) -> None:
    """Whatever no payout has claimed, once no outcome can. Until one is paid, a recount could."""
    escrow = books.pledges(arena.pk)
    ended_empty = arena.status in Arena.ENDED_EMPTY
    payout = arena.events.filter(kind=facts.PayoutMoved.kind).last()
    unpaid = payout is not None and payout.values["state"] == "proposed"
    if (left := books.balance(escrow)) and not unpaid and (ended_empty or is_beyond_recall(arena)):
        back, memo = in_proportion(left, paid_into(escrow)), f"Refunded, arena {arena.pk}"
        books.move(
            f"refund:{arena.pk}:{arena.sequence}", Transfer.Kind.RETURN, escrow, back, memo, None
        )
        record(arena, Refunded(written(left)), by=None)


def refuse_published_answers(key: str, digest: str) -> None:
    """Once it is submitted everyone has it, so the answers' own check would come too late."""
    if stored.could_be_answers(digest):
        raise Invalid(
            key,
            "This looks like the hidden answers, and everyone would get it: the rows to predict "
            "have their answers. Leave those blank. If all are for training, rename that column.",
        )


def keep_scores(arena: Arena, answer: Contribution, digest: str) -> None:
    phase = arena.procedure.phase(answer.stage.phase)
    setup = queries.scoring_setup(Access(answer.author, arena), phase)
    scored = stored.score(setup.key, digest, setup.metric, setup.seed)
    public, hidden = ([one.value, *one.resampled] for one in (scored.public, scored.hidden))
    Scoring.objects.create(arena=arena, contribution=answer, public=public, hidden=hidden)


def file_submission(arena: Arena, answer: Contribution) -> None:
    """Each version points at the sealed one, and copies none of it, so that can still be erased."""
    title = f"Submission to bounty {arena.pk}"
    content = artifacts.Content(title, _pointer(arena, answer), Artifact.Audience.PRIVATE)
    _keep(answer, content)


def publish_submission(arena: Arena, entry: Item) -> None:
    answer = entry.contribution
    assert answer is not None
    content = artifacts.Content(
        f"{entry.name} of bounty {arena.pk}",
        f"{_pointer(arena, answer)} It passed the safety screen.",
        Artifact.Audience.PRIVATE if arena.is_private else arena.audience,
    )
    _keep(answer, content)


def _keep(answer: Contribution, content: artifacts.Content) -> None:
    kind = KINDS.get(answer.values.get("kind", ""), Artifact.Kind.DESIGN)
    artifacts.keep(answer.author, f"submission:{answer.turn.seat.key}", kind, content)


def _pointer(arena: Arena, answer: Contribution) -> str:
    link = f"[Read it]({reverse('submission', args=[arena.pk, answer.key])})"
    return f"{link}. The record seals this version as `{answer.digest[:16]}`."
