"""A report's references, numbered in the order in which it first cites them."""

from collections.abc import Iterator
from urllib.parse import urljoin

from arena.base.text import listing, sentence
from arena.engine import Access
from arena.evidence.citations import Citation
from arena.evidence.works import family_name
from arena.reading import overview
from arena.reading.overview import EvidenceLine
from arena.reports.document import TextParagraph, TextRun, line, slanted, strong

MOST_AUTHORS = 6


class ReferenceList:
    def __init__(self, access: Access, last_stage: int, address: str) -> None:
        self.address = address
        in_turns = (
            (overview.role_of(access, turn), cited)
            for turn, cited in overview.cited_turns(access)
            if turn.stage.number <= last_stage
        )
        self.sources = overview.evidence_in([*in_turns, *overview.cited_in_replies(access)])
        self._by_ref = {
            ref: one for one in self.sources for ref in (one.citation.ref, *one.citation.work.refs)
        }
        self._order: list[EvidenceLine] = []

    def cite(self, ref: str) -> TextRun | None:
        """None for what was only mentioned, and never entered as evidence."""
        if (source := self._by_ref.get(ref)) is None:
            return None
        if source not in self._order:
            self._order.append(source)
        number = self._order.index(source) + 1
        return TextRun(f"[{number}]", cites=number)

    @property
    def citations(self) -> list[Citation]:
        """Those that the report's own text never came to stand last."""
        for source in self.sources:
            self.cite(source.citation.ref)
        return [source.citation for source in self._order]

    def blocks(self) -> Iterator[TextParagraph]:
        for number, (cited, source) in enumerate(zip(self.citations, self._order, strict=True), 1):
            work, marks = cited.work, listing(mark.words for mark in cited.marks)
            runs = line(
                _spaced(_authors(work.authors) or cited.label),
                _spaced(
                    cited.name if cited.name not in (cited.identifier.label, cited.label) else ""
                ),
                slanted(f"{work.venue} " if work.venue else ""),
                f"({work.year}). " if work.year else "",
                TextRun(_where(cited), link=urljoin(self.address, cited.identifier.url)),
                ". ",
                strong(_spaced(marks.capitalize())),
                _use(source),
            )
            yield TextParagraph(runs, "note", marker=f"{number}.", reference=number)


def _where(cited: Citation) -> str:
    return "In this site’s library" if cited.identifier.kind == "source" else cited.identifier.label


def _spaced(text: str) -> str:
    return f"{sentence(text)} " if text else ""


def _authors(names: tuple[str, ...]) -> str:
    def short(name: str) -> str:
        given = name.partition(",")[2].replace("-", " ").replace(".", " ").split()
        initials = "".join(part if part.isupper() else part[0] for part in given)
        return f"{family_name(name)} {initials}".strip()

    return ", ".join([*map(short, names[:MOST_AUTHORS]), *["et al."] * (len(names) > MOST_AUTHORS)])


def _use(source: EvidenceLine) -> str:
    said = [*source.designs, *(one.stance_label for one in source.stances)]
    about = f": {', '.join(said).lower()}" if said else ""
    return f"Cited by the {listing(source.cited_by)}{about}."
