"""An arena's citations with the verdicts on them, its files, and what its judges were shown."""

from dataclasses import dataclass
from datetime import datetime

from arena.evidence.citations import MARKS, VERDICTS, Citation, CitationBadge
from arena.process.access import Access
from arena.process.models import Snapshot, Stage
from arena.reading.cards import CommentCard, ContributionCard, comment_card
from arena.reading.history import history_of
from arena.reading.overview import cited_turns
from arena.reading.transcript import transcript
from arena.spec.fields.attachments import Download


@dataclass(frozen=True)
class CitationUse:
    citation: Citation
    contribution: str
    where: str
    checks: list[tuple[CitationBadge, CommentCard]]
    # The verdicts that the viewer may give.
    open_to: list[str]


@dataclass(frozen=True)
class FrozenEvidence:
    stage: int
    title: str
    at: datetime
    # Each with what was said of it then.
    sources: list[tuple[Citation, list[str]]]


def citations(access: Access) -> list[CitationUse]:
    comments = history_of(access).comments_on
    return [
        CitationUse(
            citation=citation,
            contribution=turn.key,
            where=turn.stage.title(access.procedure),
            checks=[
                (CitationBadge(*MARKS[check.verdict]), comment_card(access, check))
                for check in comments.get(turn.pk, [])
                if check.source == citation.ref
            ],
            open_to=[
                verdict for verdict in VERDICTS if not access.comments.why_not_check(turn, verdict)
            ],
        )
        for turn, citation in cited_turns(access)
    ]


def files(access: Access) -> list[tuple[str, Download]]:
    cards = (
        entry for entry in transcript(access, whole=True) if isinstance(entry, ContributionCard)
    )
    parts = ((card.title, part.value) for card in cards for part in card.parts)
    return [(title, value) for title, value in parts if isinstance(value, Download)]


def snapshots(access: Access) -> list[FrozenEvidence]:
    def frozen(stage: Stage, snapshot: Snapshot) -> FrozenEvidence:
        whole = access.visibility.sees_frozen_words(snapshot)
        sources = [
            (Citation.of(source) if whole else Citation(source["ref"]), source.get("seen", []))
            for source in snapshot.sources
        ]
        return FrozenEvidence(stage.number, stage.title(access.procedure), snapshot.at, sources)

    taken = history_of(access).snapshots if access.visibility.sees_outcome else {}
    stages = (stage for stage in access.state.stages if stage.pk in taken)
    return [frozen(stage, taken[stage.pk]) for stage in stages if taken[stage.pk].sources]
