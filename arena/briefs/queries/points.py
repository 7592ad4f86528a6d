"""What is agreed, what is disputed, and the open cruxes, each with the point behind it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.urls import reverse

from arena.arguments.queries.consequences import CruxTest, OpenCrux, cruxes_of
from arena.arguments.queries.findings import AgreementLine, WordedCrux, agreement, crux_report
from arena.arguments.queries.offering import offered
from arena.arguments.queries.reading import argument_of
from arena.engine import Access, Comment, Outcome
from arena.evidence.works import WITHDRAWN
from arena.experiments.queries import ExperimentView
from arena.reading.history import history_of


@dataclass(frozen=True)
class BriefLine:
    words: str
    address: str
    # What the link says, such as "T1", and its colour.
    label: str
    colour: str = "grey"
    note: str = ""
    # What a reader should know before relying on it.
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True)
class BriefCrux:
    crux: WordedCrux
    arena: int
    # None until its debate has ended.
    id: int | None
    doubts: tuple[str, ...]
    tests: tuple[CruxTest, ...] = ()
    experiments: tuple[ExperimentView, ...] = ()


def provisional(access: Access) -> tuple[str, ...]:
    outcome = access.state.outcome if access.arena.is_over else None
    if outcome is None:
        return ("under way",)
    is_final = outcome.state == Outcome.State.FINAL and not access.outcomes.why_not_irreversible()
    return () if is_final else ("provisional",)


def agreed_and_disputed(access: Access, *, dated: bool) -> tuple[list[BriefLine], list[BriefLine]]:
    """What was merely given up is neither."""
    if access.procedure.replies is None:
        return [], []
    found = agreement(access)
    conceded = (line for line in found.given_way if line.note != "withdrawn")
    unanswered = (line for line in found.unanswered if "." not in line.said.label)
    ended = access.arena.decided_at
    when = f", {ended:%b %Y}" if dated and ended else ""
    return (
        [_line(access, line, when) for line in (*found.accepted, *conceded)],
        [_line(access, line, when) for line in (*found.disputed, *unanswered)],
    )


def _line(access: Access, line: AgreementLine, when: str = "") -> BriefLine:
    said, history = line.said, history_of(access)
    statement = argument_of(access).statements[said.label]
    flagged = history.source_cache.flagged_sources
    corrected = {
        comment.about.key
        for group in history.comments_on.values()
        for comment in group
        if comment.kind == Comment.Kind.CORRECTION and comment.about
    }
    doubts = {
        "cites a retracted source": any(flagged.get(ref) in WITHDRAWN for ref in statement.sources),
        "its turn was corrected": not statement.key and statement.turn in corrected,
    }
    return BriefLine(
        said.words,
        reverse("point", args=[access.arena.pk, said.label]),
        said.label,
        said.colour,
        f"{line.note or 'never answered'}{when}",
        (*provisional(access), *(words for words, holds in doubts.items() if holds)),
    )


def point_citing(access: Access, refs: Iterable[str]) -> BriefLine | None:
    """The first point that rests on a source, and has not been withdrawn."""
    wanted = set(refs)
    for one in argument_of(access).points:
        if wanted & {*one.sources} and not (
            one.is_gone or one.is_sealed or one.standing == "withdrawn"
        ):
            return _line(access, AgreementLine(offered(access, one), one.standing))
    return None


def open_cruxes_in(access: Access, experiments: list[ExperimentView]) -> Iterator[BriefCrux]:
    doubts, arena = provisional(access), access.arena.pk
    if not access.arena.decided_at:
        report = crux_report(access)
        ranked = (one for one in (report.ranked if report else ()) if not one.said.is_gone)
        yield from (
            BriefCrux(one, arena, None, doubts) for one in ranked if one.figures.brings_closer
        )
    for one in ranked_cruxes(access):
        if one.crux.figures.brings_closer and not one.is_settled:
            own = tuple(found for found in experiments if found.row.crux_id == one.id)
            yield BriefCrux(one.crux, arena, one.id, doubts, one.tests, own)


def ranked_cruxes(access: Access) -> list[OpenCrux]:
    outcome = access.state.outcome
    return cruxes_of(access) if outcome and outcome.stands else []
