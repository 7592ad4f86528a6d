"""The regions of an arena's page that have no forms. Viewers who see the same share them.

There are two caches. Each card is kept under what it is made of, so a new turn draws one card. The
regions are kept under the arena's last event and the viewer's visibility, which the policy works
out afresh for each request, so a page that has not changed reads no answer at all.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.utils import timezone

from arena.base.caches import MemoryCache
from arena.process.access import Access
from arena.process.models import Comment, Seat
from arena.reading import cards, overview, transcript
from arena.reading.cards import Card, PendingCard
from arena.reading.history import history_of
from arena.reading.outcome_status import outcome_status, preparations, progress_of
from arena.spec import AUDIENCE
from arena.web.queries.viewer_tasks import ViewerTasks, viewer_tasks
from arena.web.views.blocks import LIVE_BLOCKS, Block, Regions, RenderedBlock, fingerprint


@dataclass(frozen=True)
class _Drawn:
    regions: Regions
    # Of the sources that it cites. A retraction adds a notice to each viewer's own regions.
    standings: list[str]
    # Names and the library change with no event, so these are read again before it is reused.
    people: list[int]
    refs: list[str]
    as_they_were: object


def _size(regions: Regions) -> int:
    return 1 + sum(len(block.html) for blocks in regions.values() for block in blocks)


# A card that shows nothing is kept as no block.
_cards = MemoryCache[list[RenderedBlock]](16_000_000, lambda blocks: 200 + _size({"": blocks}))
_regions = MemoryCache[_Drawn](16_000_000, lambda drawn: _size(drawn.regions))


class SharedRegions:
    def __init__(self, access: Access) -> None:
        self.access = access

    @cached_property
    def regions(self) -> Regions:
        live = [block.rendered() for blocks_of in LIVE_BLOCKS for block in blocks_of(self.access)]
        return {**self._drawn.regions, "boards": live}

    @cached_property
    def viewer_tasks(self) -> ViewerTasks:
        return viewer_tasks(self.access)

    @cached_property
    def own_revision(self) -> str:
        """Changes when the viewer's forms and controls do. All spectators share one."""
        access, arena = self.access, self.access.arena
        shared = [str(arena.status), arena.archived_at, arena.latest_version, self._drawn.standings]
        if not access.visibility.is_spectator:
            return fingerprint(
                [shared, self.viewer_tasks, outcome_status(access), preparations(access)]
            )
        stage = access.state.stage
        open_seats = [seat.key for seat in access.state.seats if seat.state == Seat.State.OPEN]
        deadline = stage and _concerns_the_audience(access) and (stage.number, stage.due_at)
        return fingerprint([shared, deadline, open_seats, progress_of(access)])

    @cached_property
    def cursor(self) -> str:
        """Names what the viewer sees. Unlike a sequence number, it says nothing of the rest."""
        revisions = [block.revision for blocks in self.regions.values() for block in blocks]
        return fingerprint([revisions, self.own_revision])

    @cached_property
    def _drawn(self) -> _Drawn:
        access = self.access
        key = (access.arena.head, access.visibility.key, timezone.get_current_timezone())
        kept = _regions.get(key)
        if kept and kept.as_they_were == _names_and_sources(access, kept.people, kept.refs):
            return kept
        return _regions.put(key, _draw(access))


def _draw(access: Access) -> _Drawn:
    def one(name: str, value: object) -> list[RenderedBlock]:
        return [Block(f"{name}-block", f"web/{name}.html", value).rendered()]

    history = history_of(access)
    regions = {
        "status": one("status", overview.status(access)),
        "heading": one("heading", overview.heading(access)),
        "brief": one("brief", overview.brief(access)),
        "steps": one("steps", overview.steps(access)),
        "transcript": _blocks(access, transcript.outline(access)),
        "outcome": _blocks(access, transcript.outcome_outline(access)),
        "evidence": one("evidence", (access.arena.pk, sources := overview.evidence(access))),
        "seats": one("seats", overview.seats(access)),
        "questions": _blocks(access, cards.comment_cards(access, Comment.Kind.QUESTION)),
    }
    standings = sorted(filter(None, (source.citation.work.standing for source in sources)))
    people, refs = list(history.people_read), history.source_cache.refs_read
    return _Drawn(regions, standings, people, refs, _names_and_sources(access, people, refs))


def _names_and_sources(access: Access, people: list[int], refs: list[str]) -> object:
    state, library = access.state, access.state.source_cache
    state.read_people(people)
    library.load(refs)
    names = [str(state.people_read[person]) for person in people]
    return names, [library.entry(ref) for ref in refs], cards.changed_without_an_event(access)


def _blocks(access: Access, outline: Sequence[Card | PendingCard]) -> list[RenderedBlock]:
    if not outline:
        return []
    around = (cards.circumstances(access), timezone.get_current_timezone())
    keys: list[Hashable] = [
        (around, card.made_of if isinstance(card, PendingCard) else card) for card in outline
    ]
    found = [_cards.get(key) for key in keys]
    missing = [n for n, blocks in enumerate(found) if blocks is None]
    for n, card in zip(missing, cards.built(access, [outline[n] for n in missing]), strict=True):
        drawn = [Block(card.id, card.template, card).drawn(fingerprint(card))] if card else []
        found[n] = _cards.put(keys[n], drawn)
    return [block for blocks in found for block in blocks or ()]


def _concerns_the_audience(access: Access) -> bool:
    """Otherwise a turn changes no spectator's own regions, and none need fetch them."""
    state, procedure = access.state, access.procedure
    if access.arena.parent_url or procedure.is_itemised or access.arena.decided_at:
        return True
    writable = (phase for phase in state.upcoming if phase.takes_writing)
    phases = filter(None, (state.phase, *writable))
    return any(AUDIENCE in phase.who or procedure.joined_in(phase) for phase in phases)
