"""The sources for and against a hypothesis, each counted once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from arena.engine import answers
from arena.evidence.citations import NOT_A_TEST, Citation, with_entries
from arena.evidence.claims import term
from arena.evidence.designs import DESIGNS
from arena.evidence.source_cache import SourceCache
from arena.knowledge.models import Cited, Inquiry

MIXED = "mixed"
STANCES = {"supports": "For", "contradicts": "Against", "null_result": "Found nothing"}
SIDES = {**STANCES, MIXED: "Read differently"}
ROWS = {**DESIGNS, MIXED: "design not agreed"}
# A shorter title, such as "Reply to the editor", can be that of many works.
TELLING_TITLE_WORDS = 5


@dataclass(frozen=True)
class Evidence:
    """Where its citers differ, a source's stance or design is `MIXED`."""

    sides: dict[str, list[Citation]]
    # Retracted, not found, or taken back by a correction.
    uncounted: list[Citation]
    # By ref: the row in which it was first cited with a stance.
    cited_in: dict[str, Cited]
    # Cited for neither side, and withdrawn. An argument may still speak of one.
    withdrawn_context: list[Citation]

    @property
    def by_side(self) -> list[tuple[str, list[Citation]]]:
        listed = [(SIDES[stance], cited) for stance, cited in self.sides.items()]
        return [
            (side, cited) for side, cited in [*listed, ("Not counted", self.uncounted)] if cited
        ]

    def count(self, stance: str, design: str | None = None) -> int:
        return sum(design in (None, citation.design) for citation in self.sides[stance])

    @property
    def totals(self) -> list[int]:
        return [self.count(stance) for stance in SIDES]

    @property
    def by_design(self) -> list[tuple[str, list[int]]]:
        rows = [(label, [self.count(s, design) for s in SIDES]) for design, label in ROWS.items()]
        return [(label, counts) for label, counts in rows if any(counts)]


def evidence(inquiries: Iterable[Inquiry]) -> Evidence:
    rows = Cited.objects.filter(arena__in=[inquiry.arena_id for inquiry in inquiries])
    admitted = [row for row in rows if "rejected" not in row.verdicts]
    weighed = [row for row in admitted if row.stance in STANCES or NOT_A_TEST in row.verdicts]
    source_cache = SourceCache(*sorted({row.arena_id for row in rows}))
    counted, uncounted = [], []
    for paper in papers_in(with_entries((row.citation for row in weighed), source_cache)):
        standing = [citation for citation in paper if citation.counts]
        if standing and not any(citation.is_withdrawn for citation in paper):
            counted.append(_agreed(standing))
        else:
            uncounted.append(answers.merged(sorted(paper, key=lambda c: not c.is_withdrawn)))
    counted.sort(key=lambda citation: list(ROWS).index(citation.design))
    sides = {side: [c for c in counted if c.stance == side] for side in SIDES}
    cited_in = {row.ref: row for row in reversed(weighed)}
    rest = with_entries((row.citation for row in admitted if row.ref not in cited_in), source_cache)
    listed = {ref for citation in uncounted for ref in citation.work.refs}
    withdrawn = [one for one in rest if one.is_withdrawn and listed.isdisjoint(one.work.refs)]
    return Evidence(sides, uncounted, cited_in, list(map(answers.merged, papers_in(withdrawn))))


def papers_in(citations: list[Citation]) -> list[list[Citation]]:
    """Until a look-up joins a PMID with its DOI, their title does."""
    papers: list[list[Citation]] = []
    by_title: dict[str, list[Citation]] = {}
    for group in answers.grouped(citations):
        title = term(answers.merged(group).work.title)
        twin = by_title.get(title)
        if twin and not _kinds(twin) & _kinds(group):
            twin += group
            continue
        papers.append(group)
        if len(title.split()) >= TELLING_TITLE_WORDS:
            by_title[title] = group
    return papers


def _kinds(citations: list[Citation]) -> set[str]:
    return {ref.partition(":")[0] for citation in citations for ref in citation.work.refs}


def _agreed(citations: list[Citation]) -> Citation:
    stances, designs = {c.stance for c in citations}, {c.design for c in citations}
    return replace(
        answers.merged(citations),
        stance=stances.pop() if len(stances) == 1 else MIXED,
        design=designs.pop() if len(designs) == 1 else MIXED,
    )
