"""An arena's citations, and verdicts on them."""

from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Schema

from arena.evidence.citations import VERDICTS
from arena.people.api.operations import In, Operations, Page, Paging, Scope
from arena.process.actions import comments
from arena.reading import evidence
from arena.web.api.chairing import perform
from arena.web.api.shapes import ARENA, entering

operation = Operations()


class CheckIn(In):
    contribution: str
    source: str = Field(description="The citation's ref.")
    verdict: str = Field(description=f"One of: {', '.join(VERDICTS)}.")
    text: str = ""


class CitationOut(Schema):
    contribution: str
    citation: dict[str, str]
    title: str
    found: bool
    marks: list[str] = Field(description="Such as retracted, not found, title differs or verified.")
    quotations: list[dict[str, str]] = Field(
        description="The check of its `quote`, if any, then of those in the turn’s text."
    )
    open_to: list[str] = Field(description="The verdicts that you may give.")


@operation(f"GET {ARENA}/citations", "citations.list", Scope.READ, Page[CitationOut])
def listing(request: HttpRequest, arena: int, paging: Query[Paging]) -> Any:
    """Each citation in the turns that you may read."""
    return paging.of(
        [
            CitationOut(
                contribution=cited.contribution,
                citation=cited.citation.stored(),
                title=cited.citation.work.title,
                found=bool(cited.citation.entry and cited.citation.entry.found_by),
                marks=[mark.words for mark in cited.citation.marks],
                quotations=[check.stored() for check in cited.citation.checks],
                open_to=cited.open_to,
            )
            for cited in evidence.citations(entering(request, arena))
        ]
    )


@operation(f"POST {ARENA}/citations/checks", "citations.check", Scope.PARTICIPATE)
def check(request: HttpRequest, arena: int, body: CheckIn) -> None:
    """Verify or dispute a citation, report on its analysis, or admit or reject it."""
    perform(request, arena, comments.check_citation, **body.model_dump())
