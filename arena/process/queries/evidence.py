"""An arena's citations with the verdicts on them, its files, and what its judges were shown."""

from dataclasses import dataclass
from datetime import datetime

from arena.evidence.citations import MARKS, VERDICTS, Citation, Mark
from arena.process.access import Access
from arena.process.fields.attachments import Download
from arena.process.models import Snapshot, Stage
from arena.process.queries.board import cited_turns
from arena.process.queries.proceedings import proceedings_of
from arena.process.queries.transcript import Remark, Speech, remark, transcript


@dataclass(frozen=True)
class Cited:
    citation: Citation
    contribution: str
    where: str
    checks: list[tuple[Mark, Remark]]
    # The verdicts that the viewer may give.
    open_to: list[str]


@dataclass(frozen=True)
class Frozen:
    stage: int
    title: str
    at: datetime
    # Each with what was said of it then.
    sources: list[tuple[Citation, list[str]]]


def citations(access: Access) -> list[Cited]:
    comments = proceedings_of(access).comments_on
    return [
        Cited(
            citation=citation,
            contribution=turn.key,
            where=turn.stage.title(access.procedure),
            checks=[
                (Mark(*MARKS[check.verdict]), remark(access, check))
                for check in comments.get(turn.pk, [])
                if check.source == citation.ref
            ],
            open_to=[verdict for verdict in VERDICTS if not access.why_not_check(turn, verdict)],
        )
        for turn, citation in cited_turns(access)
    ]


def files(access: Access) -> list[tuple[str, Download]]:
    speeches = (entry for entry in transcript(access, whole=True) if isinstance(entry, Speech))
    parts = ((speech.title, part.value) for speech in speeches for part in speech.parts)
    return [(title, value) for title, value in parts if isinstance(value, Download)]


def snapshots(access: Access) -> list[Frozen]:
    def frozen(stage: Stage, snapshot: Snapshot) -> Frozen:
        whole = access.sees_frozen_words(snapshot)
        sources = [
            (Citation.of(source) if whole else Citation(source["ref"]), source.get("seen", []))
            for source in snapshot.sources
        ]
        return Frozen(stage.number, stage.title(access.procedure), snapshot.at, sources)

    taken = proceedings_of(access).snapshots if access.sees_outcome else {}
    stages = (stage for stage in access.floor.stages if stage.pk in taken)
    return [frozen(stage, taken[stage.pk]) for stage in stages if taken[stage.pk].sources]
