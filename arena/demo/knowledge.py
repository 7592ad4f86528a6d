"""The demo's retracted source, and its artifacts."""

from contextlib import suppress
from datetime import UTC, datetime

from arena.base.refusals import Refusal
from arena.demo.accounts import BY_KEY
from arena.evidence import library
from arena.evidence.models import Name, Source
from arena.evidence.works import SourceStanding, work
from arena.knowledge.access import visible_citations
from arena.knowledge.actions import artifacts, hypotheses, sources
from arena.knowledge.models import Inquiry, Tier
from arena.knowledge.queries.hypotheses import standing

LABEL = "\n\n*Model-written illustration.*"
# Nature retracted it in June 2024. The demo knows that without calling any service.
RETRACTED = work(
    title="A specific amyloid-β protein assembly in the brain impairs memory",
    authors=["Lesné, Sylvain", "Koh, Ming Teng", "Kotilinek, Linda"],
    date=2006,
    venue="Nature",
    refs=["pmid:16541076", "doi:10.1038/nature04533"],
    standing=SourceStanding.RETRACTED,
)


def before() -> None:
    library.want(RETRACTED.refs[:1])
    library.learn(Name.objects.get(ref=RETRACTED.refs[0]), RETRACTED, "the demo’s own list")
    Source.objects.update(troubled_at=datetime(2024, 7, 1, tzinfo=UTC))  # Before the debates.


def clear_sources() -> None:
    """The demo cannot wait for look-ups, so its citation reviewer stands in for them."""
    reviewer = BY_KEY["spectator"].user()
    for inquiry in Inquiry.objects.exclude(outcome=None):
        for cited in visible_citations(reviewer).filter(arena=inquiry.arena_id, stance="supports"):
            if cited.ref not in RETRACTED.refs:
                sources.vouch(actor=reviewer, key=cited.citation.identifier.key)
        with suppress(Refusal):
            if standing(reviewer, inquiry.hypothesis_id).tier == Tier.PROPOSED:
                hypotheses.promote(actor=reviewer, hypothesis=inquiry.hypothesis_id)


def after() -> None:
    clear_sources()
    expert, hypothesis = BY_KEY["expert"].user(), Inquiry.objects.earliest("pk").hypothesis_id

    def make(kind: str, title: str, text: str) -> int:
        content = artifacts.Content(title, text + LABEL, "public")
        return artifacts.create(actor=expert, kind=kind, content=content).pk

    gap = make(
        "knowledge_gap",
        "Whether the benefit of clearing plaque grows after 18 months",
        "The blinded phases of PMID:36449413 and PMID:37459141 both ended at about 18 months.",
    )
    analysis = make(
        "analysis",
        "The relative slowing on the CDR-SB with lecanemab",
        "From the means in PMID:36449413: $(1.66 - 1.21) / 1.66 \\approx 27\\%$.",
    )
    artifacts.link(actor=expert, artifact=gap, relation="derives_from", to=f"artifact:{analysis}")
    for artifact, relation in ((gap, "derives_from"), (analysis, "supports")):
        artifacts.link(
            actor=expert, artifact=artifact, relation=relation, to=f"hypothesis:{hypothesis}"
        )
    artifacts.report_replication(
        actor=BY_KEY["spectator"].user(),
        artifact=analysis,
        version=1,
        verdict="reproduced",
        report="The same two means give 27.1%.",
    )
