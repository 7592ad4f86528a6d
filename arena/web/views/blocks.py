"""The arena page is regions of blocks, so that a live update replaces only what changed.

The *board* has no forms and is rendered from redacted values alone. Its HTML is cached under a
digest of those values, so no viewer can be served what was meant for another.
"""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone

from arena.base.hooks import Hook
from arena.process.access import Access
from arena.process.models import Comment, Seat
from arena.reading import overview, transcript
from arena.reading.outcome_status import outcome_status, preparations, progress_of
from arena.spec import AUDIENCE
from arena.web.queries.viewer_tasks import viewer_tasks


def fingerprint(value: Any) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class RenderedBlock:
    id: str
    revision: str
    html: str
    # A form that is being typed in: only its marked parts may be replaced.
    keep: bool = False


@dataclass(frozen=True)
class Block:
    id: str
    template: str
    value: Any = field(compare=False)
    revision: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "revision", fingerprint(self.value))

    def rendered(self) -> RenderedBlock:
        return RenderedBlock(
            self.id, self.revision, _html(self, str(timezone.get_current_timezone()))
        )


Regions = Mapping[str, list[RenderedBlock]]


# Upper packages add blocks that change as answers come in, such as a price or a leaderboard.
LIVE_BLOCKS = Hook[Callable[[Access], list[Block]]]()


@lru_cache(maxsize=4096)
def _html(block: Block, zone: str) -> str:
    return render_to_string(block.template, {"it": block.value})


class SharedRegions:
    def __init__(self, access: Access) -> None:
        self.access = access

    @cached_property
    def blocks(self) -> dict[str, list[Block]]:
        access = self.access

        def each(entries: list[Any]) -> list[Block]:
            return [Block(entry.id, entry.template, entry) for entry in entries]

        def one(name: str, value: Any) -> list[Block]:
            return [Block(f"{name}-block", f"web/{name}.html", value)]

        return {
            "status": one("status", overview.status(access)),
            "heading": one("heading", overview.heading(access)),
            "brief": one("brief", overview.brief(access)),
            "steps": one("steps", overview.steps(access)),
            "boards": [block for blocks_of in LIVE_BLOCKS for block in blocks_of(access)],
            "outcome": each(transcript.outcome_cards(access)),
            "transcript": each(transcript.transcript(access)),
            "evidence": one("evidence", (access.arena.pk, overview.evidence(access))),
            "seats": one("seats", overview.seats(access)),
            "questions": each(transcript.comment_cards(access, Comment.Kind.QUESTION)),
        }

    def regions(self) -> Regions:
        return {name: [block.rendered() for block in group] for name, group in self.blocks.items()}

    @cached_property
    def desk_revision(self) -> str:
        """Changes when the viewer's forms and controls do. All spectators share one."""
        access = self.access
        arena = access.arena
        # A retraction adds a notice to the desk.
        standings = [cited.work.standing for _, cited in overview.cited_turns(access)]
        shared = [
            str(arena.status),
            arena.archived_at,
            arena.latest_version,
            sorted(filter(None, standings)),
        ]
        if not access.visibility.is_spectator:
            return fingerprint(
                [shared, viewer_tasks(access), outcome_status(access), preparations(access)]
            )
        stage = access.state.stage
        open_seats = [seat.key for seat in access.state.seats if seat.state == Seat.State.OPEN]
        deadline = stage and _concerns_the_audience(access) and (stage.number, stage.due_at)
        return fingerprint([shared, deadline, open_seats, progress_of(access)])

    @cached_property
    def cursor(self) -> str:
        """Names what the viewer sees. Unlike a sequence number, it says nothing of the rest."""
        revisions = [block.revision for group in self.blocks.values() for block in group]
        return fingerprint([revisions, self.desk_revision])


def _concerns_the_audience(access: Access) -> bool:
    """Otherwise a turn changes no spectator's desk, and a whole hall need not fetch theirs."""
    state, procedure = access.state, access.procedure
    if access.arena.parent_url or procedure.is_itemised or access.arena.decided_at:
        return True
    writable = (phase for phase in state.upcoming if phase.takes_writing)
    phases = filter(None, (state.phase, *writable))
    return any(AUDIENCE in phase.who or procedure.joined_in(phase) for phase in phases)


def as_json(regions: Regions, known: frozenset[tuple[str, str]] = frozenset()) -> dict[str, Any]:
    """The regions for the browser, without the HTML of blocks that it already has."""

    def entry(block: RenderedBlock) -> dict[str, Any]:
        html = {} if (block.id, block.revision) in known else {"html": block.html}
        return {"id": block.id, "revision": block.revision, "keep": block.keep, **html}

    return {name: [entry(block) for block in group] for name, group in regions.items()}
