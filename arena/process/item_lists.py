"""An arena's items, after the answers that added, reworded or dropped them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from arena.base.caches import MemoryCache
from arena.process.models import Arena, Contribution, Tombstone
from arena.spec import Procedure, Terms
from arena.spec.current_items import CurrentItems, ItemEdit, ItemEdits, current_items_of, itemised
from arena.spec.rules import Answer


class ListedItems(NamedTuple):
    """It may be shared between requests, which only read it."""

    terms: Terms
    items: CurrentItems
    titles: dict[int | None, str]


# A panel may have thousands, and each answer to one would work them all out again.
_listed = MemoryCache[ListedItems](50_000, lambda kept: 1 + len(kept.items))


def listed(arena: Arena, given: list[Contribution], tombstones: Sequence[Tombstone]) -> ListedItems:
    """`given` are the answers that count, in the phases that change items."""
    if _has_edits(arena.procedure) or tombstones or not arena.terms.items:
        return _after(arena, given, tombstones)
    key = (arena.blinding_seed, *(answer.key for answer in given))
    if (kept := _listed.get(key)) and kept.terms is arena.terms:
        return kept
    return _listed.put(key, _after(arena, given, tombstones))


def edits(
    arena: Arena, up_to: int | None = None, withheld: Collection[int | None] = ()
) -> ItemEdits:
    """Those of the stages up to this number, without the words of these answers."""
    if not _has_edits(arena.procedure):
        return {}
    changes: dict[tuple[int, str], list[ItemEdit]] = {}
    for row in arena.item_changes.select_related("stage"):
        if up_to is None or row.stage.number <= up_to:
            text = "Withheld" if row.contribution_id in withheld else row.text
            change = ItemEdit(row.number, text, row.details, row.parent)
            changes.setdefault((row.stage.round, row.stage.phase), []).append(change)
    return changes


def _has_edits(procedure: Procedure) -> bool:
    return any(phase.adds or phase.rewords for phase in procedure.phases)


def _after(arena: Arena, given: list[Contribution], tombstones: Sequence[Tombstone]) -> ListedItems:
    answers = (Answer(c.stage.phase, c.stage.round, c.item, c.voice, c.values) for c in given)
    stored = edits(arena, withheld={one.contribution_id for one in tombstones if not one.erased})
    items = current_items_of(arena.terms, list(itemised(arena.procedure, answers)), stored)
    return ListedItems(arena.terms, items, {n: one.text for n, one in items.items()})
