"""One version of an arena's report. Each outcome that the arena has had is a version."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from django.urls import reverse

from arena.arguments.queries.findings import CruxReport, crux_report
from arena.arguments.queries.reading import argument_of
from arena.base.refusals import NotFound
from arena.base.text import capitalised, listing, sentence
from arena.engine import Access, Outcome
from arena.evidence.citations import Citation
from arena.reading.gist import OutcomeGist, gist_of
from arena.reading.transcript import outcome_cards
from arena.reports import document as doc
from arena.reports.document import DocumentBlock, PaperDocument
from arena.reports.queries import argument, delphi, method, notices, people, results  # noqa: F401
from arena.reports.queries.prose import quoted
from arena.reports.queries.references import ReferenceList

MOST_IN_BYLINE = 12


@dataclass(frozen=True)
class CitableReport:
    arena: int
    version: int
    latest: int
    document: PaperDocument
    kind: str
    decision: str
    crux: str
    # The summary, in plain words.
    abstract: str
    contributors: list[people.Contributor]
    references: list[Citation]
    publisher: str
    # The address of the version before, if there is one.
    replaces: str

    @property
    def authors(self) -> list[people.Contributor]:
        """An agent cannot answer for a paper, so it is no author."""
        return [one for one in self.contributors if not one.is_agent]

    @property
    def number(self) -> str:
        return f"{self.arena}, version {self.version}"


def report_of(access: Access, version: int, absolute: Callable[[str], str]) -> CitableReport:
    """`access` is a spectator's, and `absolute` makes a path of this site into an address."""
    arena, outcomes = access.arena, list(access.arena.outcomes.all())
    if not 0 < version <= len(outcomes):
        raise NotFound

    def address_of(number: int) -> str:
        return absolute(reverse("cited_report", args=[arena.pk, number]))

    outcome, is_latest, address = (
        outcomes[version - 1],
        version == len(outcomes),
        address_of(version),
    )
    stages = [stage for stage in access.state.stages if stage.opened_at <= outcome.at]
    if own := [one.stage.number for one in access.state.results if one.outcome_id == outcome.pk]:
        stages = [stage for stage in stages if stage.number <= max(own)]
    last = stages[-1].number if stages else 0
    # Two counts, with and without someone who was recused, would show which answers were theirs.
    has_working = is_latest or not access.state.roles_that_lost_a_voice
    cards = outcome_cards(access, outcome) if has_working else []
    is_as_argued = is_latest or not _went_on(access, outcome)
    cruxes = crux_report(access) if is_as_argued else None
    references, named = ReferenceList(access, last, address), people.contributors(access, last)
    summary = _summary(gist_of(access, outcome, with_working=has_working), cruxes)
    record = absolute(reverse("export", args=[arena.pk, "json"])) + "?for=audience"
    blocks = [
        *_section("Summary", (doc.paragraph(doc.strong(f"{k}. "), v) for k, v in summary.items())),
        *([doc.paragraph(arena.notice, style="note")] if arena.notice else []),
        *_section("Background", quoted(access.terms.background, references)),
        *(argument.crux(cruxes) if cruxes else ()),
        *(argument.points(access, references) if is_as_argued else _argued_on()),
        *_section("Results", results.blocks(cards, references)),
        *_section(
            "Reasons", results.reasons(access, outcome, last, references) if has_working else ()
        ),
        *method.blocks(access, outcome, stages, cards),
        *people.blocks(access, named),
        *method.verifying(access, outcome, record),
        *_section("References", references.blocks()),
    ]
    since = (
        *notices.of_the_outcome(access, outcome, "" if is_latest else address_of(len(outcomes))),
        *notices.of_sources(references),
        *notices.of_corrections(access, outcome),
    )
    names = [one.name for one in named]
    names += ["others whose names are withheld"] * bool(names and people.withheld_roles(access))
    byline = f"{names[0]} and others" if len(names) > MOST_IN_BYLINE else ""
    return CitableReport(
        arena=arena.pk,
        version=version,
        latest=len(outcomes),
        document=PaperDocument(
            title=arena.question,
            above=f"{arena.procedure.label} · {doc.day(outcome.at)} · Version {version}",
            byline=byline or listing(names),
            address=address,
            at=outcome.at,
            blocks=tuple(_numbered(blocks)),
            notices=since,
        ),
        kind=arena.procedure.label,
        decision=outcome.decision,
        crux=cruxes.best.said.words if cruxes and cruxes.best else "",
        abstract=" ".join(f"{label}: {words}" for label, words in summary.items()),
        contributors=named,
        references=references.citations,
        publisher=f"Crux, {urlsplit(address).hostname}",
        replaces=address_of(version - 1) if version > 1 else "",
    )


def _went_on(access: Access, outcome: Outcome) -> bool:
    said = (one.at > outcome.at for one in argument_of(access).statements.values())
    later = (stage for stage in access.state.stages if stage.opened_at > outcome.at)
    return any(said) or any(access.procedure.phase(stage.phase).asks for stage in later)


def _argued_on() -> Iterator[DocumentBlock]:
    yield doc.heading("The argument")
    yield doc.paragraph("It went on after this version. The latest version has all of it.")


def _summary(gist: OutcomeGist, cruxes: CruxReport | None) -> dict[str, str]:
    crux = cruxes.best.said.words if cruxes and cruxes.best else ""
    said = {
        "Outcome": sentence(gist.decided),
        "Winner": sentence(gist.winner),
        "Why": gist.why,
        "Next": gist.next,
        "What would settle it": capitalised(sentence(crux)),
    }
    return {label: words for label, words in said.items() if words}


def _section(title: str, blocks: Iterable[DocumentBlock]) -> list[DocumentBlock]:
    return [doc.heading(title), *found] if (found := list(blocks)) else []


def _numbered(blocks: list[DocumentBlock]) -> Iterator[DocumentBlock]:
    seen = {"figure": 0, "table": 0}
    for block in blocks:
        if isinstance(block, doc.DataTable | doc.DrawnFigure) and block.caption:
            seen[block.kind] += 1
            number = doc.strong(f"{block.kind.capitalize()} {seen[block.kind]}. ")
            yield replace(block, caption=doc.line(number, block.caption))
        else:
            yield block
