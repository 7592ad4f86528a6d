"""Draws the regions of an arena's page that have no forms, doing nothing twice.

Each card is kept under what it is made of, so a new turn draws one card. The last drawing is kept
under the viewer's visibility, which the policy works out afresh for each request. It serves again
if nothing has happened since, and its closed stages do if turns have only been added.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cachetools.keys import hashkey
from django.utils import timezone

from arena.base.caches import MemoryCache
from arena.base.hooks import Hook
from arena.evidence.citations import Citation, refs_in_comment
from arena.process.access import Access
from arena.process.models import Comment
from arena.reading import cards, overview, transcript
from arena.reading.cards import Card, PendingCard
from arena.reading.gist import latest_gist, own_part
from arena.reading.history import ArenaHistory, ClosedRows, history_of
from arena.reading.indexing import only_adds
from arena.spec import Identity
from arena.web.views.blocks import Block, Regions, RenderedBlock

# Upper packages add regions, or draw one otherwise. They are asked again after any event, and one
# that they leave out stays as it was if `only_turns_are_new`.
SHARED_REGIONS = Hook[Callable[[Access], Regions]]()


@dataclass(frozen=True)
class ClosedStages:
    rows: ClosedRows = field(default_factory=ClosedRows)
    blocks: Sequence[RenderedBlock] = ()
    # Each with the role that cited it.
    citations: Sequence[tuple[str, Citation]] = ()


class DrawnSource(NamedTuple):
    html: str
    standing: str


@dataclass(frozen=True)
class Drawing:
    regions: Regions
    # By `Citation.same`.
    sources: dict[str, DrawnSource]
    closed: ClosedStages
    openly_cited: dict[str, Citation]
    # Where the arena was.
    sequence: int
    head: str
    round: int
    # What replies cite, each with the role that did. No turn changes that.
    in_replies: list[tuple[str, Citation]]
    # Names and the library change with no event, so these are read again before it is reused.
    people: list[int]
    refs: list[str]
    as_they_were: object

    @property
    def standings(self) -> list[str]:
        """A retraction adds a notice to each viewer's own regions."""
        return sorted(filter(None, (source.standing for source in self.sources.values())))


def _size(regions: Regions) -> int:
    return 200 + sum(block.size for blocks in regions.values() for block in blocks)


# A card that shows nothing is kept as no block.
_cards = MemoryCache[list[RenderedBlock]](24_000_000, lambda blocks: _size({"": blocks}))
_drawings = MemoryCache[Drawing](24_000_000, lambda drawing: _size(drawing.regions))


def drawing_for(access: Access) -> Drawing:
    key = (access.arena.blinding_seed, access.visibility.key, timezone.get_current_timezone())
    kept = _drawings.get(key)
    if kept and kept.as_they_were == _names_and_sources(access, kept.people, kept.refs):
        history, is_same = history_of(access), kept.head == access.arena.head
        if is_same or history.took_only_turns_since(kept.sequence, kept.head):
            history.begin_with(kept.closed.rows)
        if is_same:
            return kept
        if _turns_were_only_added(access, kept):
            recent = history.since(kept.closed.rows.last, kept.openly_cited.values())
            drawing = _draw(access.over(recent), kept)
            if not _lends_a_title(kept, drawing, recent):
                return _drawings.put(key, drawing)
    return _drawings.put(key, _draw(access))


def _lends_a_title(kept: Drawing, new: Drawing, history: ArenaHistory) -> bool:
    """A new citation may, to an old one or to a reply."""
    replies = (one for group in history.comments_on.values() for one in group if one.link)
    first_cited = new.openly_cited.keys() - kept.openly_cited.keys()
    is_replied = first_cited and any(first_cited & {*refs_in_comment(one.text)} for one in replies)
    return bool(is_replied) or not kept.openly_cited.items() <= new.openly_cited.items()


def _turns_were_only_added(access: Access, kept: Drawing) -> bool:
    """A result's card, or a changing list of items, follows from earlier answers too."""
    history, procedure = history_of(access), access.procedure
    if not history.took_only_turns_since(kept.sequence, kept.head):
        return False
    still_open = history.stages[-2:] == [*kept.closed.rows.stages[-1:], history.stage]
    if still_open and procedure.is_itemised and not access.arena.decided_at:
        return True  # Nothing has closed since, so no result and no item is new.
    has_cards = not all(procedure.rule(k).is_drawn_apart for k in {r.key for r in history.results})
    if procedure.changes_items or has_cards or kept.round == 1 < history.round:
        return False
    phases = (procedure.phase(s.phase) for s in history.stages[len(kept.closed.rows.stages) :])
    return all(only_adds(phase) or phase.identity == Identity.AGGREGATE for phase in phases)


def _draw(access: Access, kept: Drawing | None = None) -> Drawing:
    arena, history = access.arena, history_of(access)
    before = kept.closed if kept else ClosedStages()
    newly_closed, rest = transcript.outline(access)
    cited = [(t.stage, overview.role_of(access, t), c) for t, c in overview.cited_turns(access)]
    closed = ClosedStages(
        history.closed_rows,
        [*before.blocks, *_blocks(access, newly_closed)],
        [*before.citations, *((role, one) for stage, role, one in cited if stage.closed_at)],
    )
    in_turns = [*before.citations, *((role, one) for _, role, one in cited)]
    in_replies = kept.in_replies if kept else overview.cited_in_replies(access)
    unchanged = kept.sources if kept else {}
    sources = _sources([*in_turns, *in_replies], unchanged, {one.same for *_, one in cited})
    regions = {
        **(kept.regions if kept and history.only_turns_are_new else _settled(access)),
        "status": _one("status", overview.status(access)),
        "heading": _one("heading", overview.heading(access)),
        "steps": _one("steps", overview.steps(access)),
        "transcript": [*closed.blocks, *_blocks(access, rest)],
        "evidence": _one("evidence", (arena.pk, [one.html for one in sources.values()])),
        "seats": _one("seats", overview.seats(access, in_brief=True)),
    }
    for regions_of in SHARED_REGIONS:
        regions |= regions_of(access)
    people, refs = list(history.people_read), history.source_cache.refs_read
    return Drawing(
        regions=regions,
        sources=sources,
        closed=closed,
        openly_cited=history.citations.in_the_open,
        sequence=arena.sequence,
        head=arena.head,
        round=history.round,
        in_replies=in_replies,
        people=people,
        refs=refs,
        as_they_were=_names_and_sources(access, people, refs),
    )


def _settled(access: Access) -> Regions:
    """The regions that no turn changes, before there is an outcome."""
    arena = access.arena
    gist, is_kept_back = latest_gist(access), arena.decided_at and access.member.barred_items
    no_gist = _one("outcome_kept_back", None) if is_kept_back else []
    return {
        "gist": _one("gist", (arena.pk, gist, own_part(access))) if gist else no_gist,
        "brief": _one("brief", overview.brief(access)),
        "outcome": _blocks(access, transcript.outcome_outline(access)),
        "questions": _blocks(access, cards.comment_cards(access, Comment.Kind.QUESTION)),
    }


def _one(name: str, value: object) -> list[RenderedBlock]:
    return [Block(f"{name}-block", f"web/{name}.html", value).rendered()]


def _sources(
    cited: list[tuple[str, Citation]], before: dict[str, DrawnSource], cited_anew: set[str]
) -> dict[str, DrawnSource]:
    order = [one.same for _, one in cited]
    changed = (c for c, same in zip(cited, order, strict=True) if same in cited_anew or not before)
    drawn = {
        line.citation.same: DrawnSource(
            Block("", "web/evidence_line.html", line).rendered().html, line.citation.work.standing
        )
        for line in overview.evidence_in(list(changed))
    }
    return {same: drawn.get(same) or before[same] for same in order}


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
    # Such a key works its hash out once, and the cache asks for it several times.
    keys = [hashkey(around, c.made_of if isinstance(c, PendingCard) else c) for c in outline]
    found = [_cards.get(key) for key in keys]
    missing = [n for n, blocks in enumerate(found) if blocks is None]
    for n, card in zip(missing, cards.built(access, [outline[n] for n in missing]), strict=True):
        drawn = [Block(card.id, card.template, card).drawn()] if card else []
        found[n] = _cards.put(keys[n], drawn)
    return [block for blocks in found for block in blocks or ()]
