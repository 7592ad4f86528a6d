"""What has happened since: a crux was tested elsewhere, or a source under a point was retracted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser

from arena.arguments.fields.choices import OfferedStatement
from arena.arguments.models import Crux
from arena.arguments.queries.findings import WordedCrux, crux_report
from arena.arguments.queries.offering import offered
from arena.arguments.queries.reading import argument_of
from arena.arguments.queries.statements import ArgumentStatement, ArgumentView
from arena.base.text import one_line, shorten
from arena.engine import Access, Arena, Outcome, scopes, spec
from arena.evidence.identifiers import Identifier
from arena.evidence.works import WITHDRAWN, SourceStanding
from arena.knowledge.models import Alert, Inquiry
from arena.methods.arguments import OBJECTIONS, PointStatus
from arena.people.access import Viewer
from arena.reading.history import open_arena


@dataclass(frozen=True)
class CruxTest:
    arena: int
    kind: str
    question: str
    # None until it is final, and then if it did not say.
    holds: bool | None
    decision: str
    # Whether it asks the crux in its own words.
    is_the_same: bool


@dataclass(frozen=True)
class Consequence:
    # What happened, and where.
    news: str
    test: CruxTest | None
    falls: tuple[OfferedStatement, ...]
    # Those that keep other sources, or that it bears on without deciding them.
    weakened: tuple[OfferedStatement, ...]
    # What each side said that it would then believe.
    beliefs: tuple[str, ...]
    # The identifier of a source that was retracted.
    source: str = ""


@dataclass(frozen=True)
class OpenCrux:
    id: int
    arena: int
    claim: str
    crux: WordedCrux
    tests: tuple[CruxTest, ...]

    @property
    def ref(self) -> str:
        return f"crux:{self.id}"

    @property
    def is_settled(self) -> bool:
        return any(test.holds is not None for test in self.tests)


def tested_by(arena: Arena, crux: OfferedStatement) -> CruxTest:
    """Only the crux's own words can settle it. Others might mean the opposite."""
    is_the_same = _gist(arena.question) == _gist(shorten(crux.words, spec.MOST_QUESTION))
    outcome = arena.outcomes.last() if arena.decided_at else None
    is_final = outcome is not None and outcome.state == Outcome.State.FINAL
    settled = (
        (figures.settles for figures in arena.outcome_figures()) if is_final and is_the_same else ()
    )
    return CruxTest(
        arena=arena.pk,
        kind=arena.procedure.words.arena,
        question=arena.question,
        holds=next((holds for holds in settled if holds is not None), None),
        decision=outcome.decision if outcome and is_final else "",
        is_the_same=is_the_same,
    )


def _gist(words: str) -> str:
    return one_line(words).casefold().rstrip(".?")


def cruxes_of(access: Access) -> list[OpenCrux]:
    """In their rank, each with the arenas that test it and that the viewer may see."""
    ranked = Crux.objects.filter(arena=access.arena) if access.arena.decided_at else []
    rows = {row.label: row for row in ranked}
    if not rows or not (report := crux_report(access)):
        return []
    viewer = access.member.account or AnonymousUser()
    seen = scopes.visible_arenas(viewer).exclude(pk__in=scopes.blinded_in(viewer))
    tested = Crux.tested_in.through.objects.filter(crux__arena=access.arena, arena__in=seen)
    links = list(
        tested.exclude(arena__status__in=Arena.ENDED_EMPTY).select_related("arena").order_by("pk")
    )
    return [
        OpenCrux(
            row.pk,
            access.arena.pk,
            access.arena.question,
            crux,
            tuple(tested_by(link.arena, crux.said) for link in links if link.crux_id == row.pk),
        )
        for crux in report.ranked
        if (row := rows.get(crux.label)) and not crux.said.is_gone
    ]


def open_cruxes(viewer: Viewer, arenas: Iterable[int] | None, most: int) -> list[OpenCrux]:
    """The unsettled ones that close most: of these arenas, or of all that are on a hypothesis."""
    rows = Crux.objects.filter(closes__isnull=False).order_by("-closes", "pk")
    among = Inquiry.objects.values("arena") if arenas is None else arenas
    if not (rows := rows.filter(arena__in=among)).exists():
        return []
    seen = scopes.visible_arenas(viewer).exclude(pk__in=scopes.blinded_in(viewer))
    rows = rows.filter(arena__in=seen.filter(outcomes__state__in=Outcome.STANDING))
    found: list[OpenCrux] = []
    by_arena: dict[int, dict[int, OpenCrux]] = {}
    for row in rows.iterator():
        if row.arena_id not in by_arena:
            by_arena[row.arena_id] = {
                one.id: one for one in cruxes_of(open_arena(viewer, row.arena_id))
            }
        if (crux := by_arena[row.arena_id].get(row.pk)) and not crux.is_settled:
            found.append(crux)
        if len(found) == most:
            break
    return found


def consequences(access: Access, cruxes: list[OpenCrux]) -> list[Consequence]:
    return [*_of_tests(access, cruxes), *_of_retractions(access)]


def _of_tests(access: Access, cruxes: list[OpenCrux]) -> Iterator[Consequence]:
    argument = argument_of(access)
    for crux, test in ((one.crux, test) for one in cruxes for test in one.tests):
        if test.holds is None:
            continue
        point = argument.statements.get(crux.about)
        touched = _touched(argument, point, test.holds) if point else []
        # An observation was only said to fell its point by failing.
        is_decisive = crux.about == crux.label or not test.holds
        said = tuple(offered(access, one) for one in touched)
        way = "shown" if test.holds else "refuted"
        yield Consequence(
            news=f"A crux has been {way}: “{crux.said.words}”",
            test=test,
            falls=said if is_decisive else (),
            weakened=() if is_decisive else said,
            beliefs=tuple(filter(None, [crux.would(test.holds)])),
        )


def _touched(
    argument: ArgumentView, point: ArgumentStatement, holds: bool
) -> list[ArgumentStatement]:
    """Itself if it fails. If it holds, what it objects to and what objects to it."""
    against = [reply for reply in argument.under(point.label) if reply.move in OBJECTIONS]
    target = [argument.statements[point.to]] if point.move in OBJECTIONS else []
    falling = [*target, *against] if holds else [point]
    return [one for one in falling if one.status != PointStatus.WITHDRAWN]


def _of_retractions(access: Access) -> Iterator[Consequence]:
    """Only what was said before the news. Afterwards, people cite a paper for being retracted."""
    argument = argument_of(access)
    claims = [one for one in argument.claims if one.status != PointStatus.WITHDRAWN]
    flagged = access.state.source_cache.flagged_sources if any(c.sources for c in claims) else {}
    if not (
        gone := {ref for one in claims for ref in one.sources if flagged.get(ref) in WITHDRAWN}
    ):
        return
    report, names = crux_report(access), {r: n for one in claims for r, n in one.source_names}
    alerts = Alert.objects.filter(arena=access.arena, standing__in=WITHDRAWN)
    for alert in {alert.ref: alert for alert in alerts.reverse()}.values():
        entry = access.state.source_cache.entry(alert.ref)
        same = gone & {alert.ref, *(entry.work.refs if entry else ())}
        earlier = (one for one in claims if one.at < alert.at)
        if not (resting := [one for one in earlier if _rests_on(argument, one, same)]):
            continue
        falls = [one for one in resting if gone >= set(one.sources)]
        # A crux that only tests the point is not refuted by the loss of its source.
        rated = (
            c for c in (report.ranked if report else ()) if c.label in [f.label for f in falls]
        )
        source = Identifier.from_ref(alert.ref).label
        yield Consequence(
            news=f"{names.get(alert.ref, source)} has been {SourceStanding(alert.standing).label}",
            test=None,
            falls=tuple(offered(access, one) for one in falls),
            weakened=tuple(offered(access, one) for one in resting if one not in falls),
            beliefs=tuple(f"if {c.label} failed, {s}" for c in rated if (s := c.would(False))),
            source=source,
        )


def _rests_on(argument: ArgumentView, said: ArgumentStatement, refs: set[str]) -> bool:
    """Not if it names the work to find fault with it."""
    is_its_target = said.move in OBJECTIONS and refs & {*argument.statements[said.to].sources}
    return bool(refs & {*said.sources}) and not is_its_target and "retract" not in said.text.lower()
