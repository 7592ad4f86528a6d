"""Committing oneself before an experiment, reporting its result, and answering for both."""

from dataclasses import asdict, dataclass

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.core.validators import URLValidator
from django.db import transaction

from arena.base import clock, text
from arena.base.refusals import Invalid, NotFound, Refusal
from arena.base.storage import uploads
from arena.engine import Access
from arena.evidence import files
from arena.evidence.citations import refs_in
from arena.experiments import access as policy
from arena.experiments.actions.announcing import announce
from arena.experiments.actions.planning import committed, locked, tell
from arena.experiments.models import Commitment, Experiment, ExperimentResult, LaterBelief
from arena.experiments.queries import reading
from arena.knowledge.actions import sharing
from arena.people.models import User

MOST_WORDS, MOST_SUMMARY, MOST_ADDRESS, MOST_COMMITMENTS = 1_000, 10_000, 600, 200
Finding = ExperimentResult.Finding


@dataclass(frozen=True)
class NewCommitment:
    side: str
    would_change: str
    likely: int
    if_positive: int
    if_negative: int


@dataclass(frozen=True)
class ReportedResult:
    finding: str
    summary: str
    data_at: str = ""
    file: UploadedFile | None = None
    reason: str = ""


@transaction.atomic
def commit(*, actor: User, experiment: int, version: int, commitment: NewCommitment) -> None:
    """`version` is that of the design which they read. It replaces any earlier one of theirs."""
    row = locked(actor, experiment)
    Access.require(policy.why_not_commit(actor, row))
    if version != row.version:
        raise Refusal("stale", "The design has changed since you opened this. Read it again.")
    if commitment.side not in Commitment.Side.values:
        raise Invalid("side", f"Choose {text.listing(Commitment.Side.values, 'or')}.")
    for name in ("likely", "if_positive", "if_negative"):
        _percentage(name, getattr(commitment, name))
    missing = "Say what result would change your mind."
    words = text.checked(
        commitment.would_change, field="would_change", most=MOST_WORDS, missing=missing
    )
    given = {**asdict(commitment), "would_change": words}
    standing = row.commitments.filter(replaced_at=None)
    if standing.filter(person=actor, **given).exists():
        return
    if standing.exclude(person=actor).count() >= MOST_COMMITMENTS:
        raise Refusal("full", f"An experiment takes {MOST_COMMITMENTS} commitments at most.")
    standing.filter(person=actor).update(replaced_at=clock.now())
    row.commitments.create(
        person=actor, version=row.version, audience=row.audience, lab=row.lab, **given
    )


@transaction.atomic
def show_commitment(*, actor: User, experiment: int) -> None:
    """To the experiment's audience as that is now."""
    row = locked(actor, experiment)
    if not row.commitments.filter(person=actor).update(audience=row.audience, lab=row.lab):
        raise NotFound


@transaction.atomic
def report(*, actor: User, experiment: int, result: ReportedResult) -> None:
    """A second report corrects the first, which is kept. It keeps its data unless given more."""
    row = locked(actor, experiment)
    Access.require(policy.why_not_report(actor, row))
    earlier = row.results.last()
    made = _checked(ExperimentResult(experiment=row, by=actor), result, earlier)
    if earlier and _said(earlier) == _said(made):
        return
    made.reason = text.reason_given(
        result.reason, missing="Say why it is corrected." if earlier else None
    )
    if result.file:
        uploads.save(made.path, result.file)
    made.save()
    row.state = Experiment.State.REPORTED
    row.save(update_fields=["state"])
    sharing.look_up_sources(made.summary, actor)
    if made.finding != Finding.INCONCLUSIVE and not (earlier and earlier.finding == made.finding):
        tell(row, committed(row), f"The result is {made.finding}, so say where it leaves you")
    announce(row)


def _checked(
    made: ExperimentResult, given: ReportedResult, earlier: ExperimentResult | None
) -> ExperimentResult:
    if given.finding not in Finding.values:
        raise Invalid("finding", f"Choose {text.listing(Finding.values, 'or')}.")
    made.finding = given.finding
    made.summary = text.checked(
        given.summary, field="summary", most=MOST_SUMMARY, missing="Say what was found."
    )
    made.data_at = text.checked(text.one_line(given.data_at), field="data_at", most=MOST_ADDRESS)
    if made.data_at and not refs_in(made.data_at):
        try:
            URLValidator(["http", "https"])(made.data_at)
        except ValidationError:
            raise Invalid("data_at", "Give a DOI, a dataset’s number, or a web address.") from None
    if given.file:
        made.digest = files.checked_digest(given.file)
        made.file_name = text.one_line(given.file.name or "")[-200:] or "data"
    elif earlier:
        made.digest, made.file_name = earlier.digest, earlier.file_name
    if not (made.digest or made.data_at):
        raise Invalid("data_at", "Attach the data, or say where they are.")
    return made


def _said(result: ExperimentResult) -> tuple[str, ...]:
    return result.finding, result.summary, result.data_at, result.digest


@transaction.atomic
def answer(*, actor: User, experiment: int, belief: int, reason: str = "") -> None:
    found = reading.experiment(actor, locked(actor, experiment).pk)
    Access.require(why_not_answer(found))
    assert found.own is not None and found.own.promised is not None
    is_far = abs(_percentage("belief", belief) - found.own.promised) > reading.MOST_UNEXPLAINED
    missing = f"You said that you would go to {found.own.promised}%. Say why you have not."
    said = text.reason_given(reason, missing=missing if is_far else None)
    if not (last := found.own.answer) or (last.belief, last.reason) != (belief, said):
        LaterBelief.objects.create(
            commitment=found.own.row, finding=found.own.finding, belief=belief, reason=said
        )


def why_not_answer(found: reading.ExperimentView) -> Refusal | None:
    if found.own is None:
        return Refusal("not-committed", "You made no commitment on this design.")
    if found.own.promised is None:
        return Refusal("no-result", "Only a positive or a negative result calls commitments in.")
    return None


def _percentage(field: str, number: int) -> int:
    if not 0 <= number <= 100:
        raise Invalid(field, "Give a whole percentage, from 0 to 100.")
    return number
