"""A citation: a source, what it says about the claim, and what kind of study it is."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from django.utils.safestring import SafeString

from arena.base import markup
from arena.base.text import shorten
from arena.evidence.identifiers import Identifier, mentions

STANCES = {
    "supports": "supports",
    "contradicts": "contradicts",
    "null_result": "null result",
    "context": "context",
}
DESIGNS = {
    "meta_analysis": "meta-analysis",
    "systematic_review": "systematic review",
    "randomised_trial": "randomised trial",
    "secondary_analysis": "secondary analysis",
    "replication": "replication",
    "experiment": "laboratory experiment",
    "cohort": "cohort study",
    "case_control": "case-control study",
    "cross_sectional": "cross-sectional study",
    "case_series": "case report or series",
    "genetic": "genetic study",
    "animal": "animal study",
    "in_vitro": "in vitro study",
    "computational": "model or simulation",
    "dataset": "dataset",
    "review": "review or opinion",
    "other": "other design",
}


@dataclass(frozen=True)
class Citation:
    ref: str
    stance: str = ""
    design: str = ""
    title: str = ""
    label: str = ""

    @property
    def identifier(self) -> Identifier:
        return Identifier.from_ref(self.ref)

    @property
    def stance_label(self) -> str:
        return STANCES.get(self.stance, "")

    @property
    def design_label(self) -> str:
        return DESIGNS.get(self.design, "")


def render_cited(
    text: str, citations: Iterable[Citation] = (), *, inline: bool = False
) -> SafeString:
    """Prose in which each identifier is a link, under the short label its author gave it."""
    labels = tuple((citation.ref, citation.label) for citation in citations if citation.label)
    return _render(text, labels, inline)


@lru_cache(maxsize=2048)
def _render(text: str, labels: tuple[tuple[str, str], ...], inline: bool) -> SafeString:
    named = dict(labels)

    def chips(stretch: str) -> Iterator[markup.Chip]:
        for mention in mentions(stretch):
            source = mention.identifier
            label = named.get(source.ref) or shorten(source.label)
            yield markup.Chip(mention.start, mention.end, source.url, label)

    return markup.render(text, chips, inline=inline)
