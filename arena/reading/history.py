"""Everything that has happened in an arena, in a fixed number of queries.

Nothing here is redacted. It is loaded once, and read for each viewer through their `Access`.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable
from dataclasses import replace
from functools import cached_property
from typing import cast

from django.contrib.auth.models import AnonymousUser

from arena.base.refusals import NotFound
from arena.evidence.citations import Citation, refs_in_comment, with_entries
from arena.people.access import Viewer
from arena.process import rows
from arena.process.access import Access, ArenaState
from arena.process.models import Comment, Contribution, Item, Request, Snapshot, Stage, Turn
from arena.process.queries.answers import (
    cited_by,
    grouped,
    in_safe_order,
    merged,
    with_verdicts,
)


def open_arena(viewer: Viewer, arena: int) -> Access:
    """The viewer's way in to an arena. One that they may not see does not exist."""
    found = next(iter(rows.arena(arena)), None)
    if found is None:
        raise NotFound
    access = Access(viewer, found, ArenaHistory(found))
    access.require_entry()
    return access


def history_of(access: Access) -> "ArenaHistory":
    if not isinstance(access.state, ArenaHistory):
        access.member.state = ArenaHistory(access.arena)
    return cast(ArenaHistory, access.state)


class ArenaHistory(ArenaState):
    """Rows are grouped by the id of their stage."""

    @cached_property
    def turns_in(self) -> dict[int, list[Turn]]:
        turns, seats = defaultdict(list), {seat.pk: seat for seat in self.seats}
        for turn in rows.turns(self.arena.pk):
            turn.seat = seats.get(turn.seat_id) or turn.seat
            turns[turn.stage_id].append(turn)
        return turns

    @cached_property
    def turns_at(self) -> dict[tuple[int, int], list[Turn]]:
        """By the seat's place, too."""
        turns = defaultdict(list)
        for turn in (turn for group in list(self.turns_in.values()) for turn in group):
            turns[turn.stage_id, turn.seat.place].append(turn)
        return turns

    def turns_of(self, stage: Stage) -> list[Turn]:
        return self.turns_in[stage.pk]

    def answers_in(self, phases: Collection[str]) -> list[Contribution]:
        stages = (stage for stage in self.stages if stage.phase in phases and stage.closed_at)
        given = (answer for stage in stages for answer in self.contributions_in[stage.pk])
        return [answer for answer in given if answer.turn_id not in self.set_aside]

    @cached_property
    def contributions_in(self) -> dict[int, list[Contribution]]:
        stages = {stage.pk: stage for stage in self.stages}
        loaded = [one for one in rows.contributions(self.arena) if one.stage_id in stages]
        holders = {seat.holder_id: seat.holder for seat in self.seats}
        for contribution in loaded:
            contribution.author = holders.get(contribution.author_id) or contribution.author
            contribution.stage = stages[contribution.stage_id]
        self.source_cache.expect(
            cited.ref for each in loaded for cited in cited_by(self.arena, each)
        )
        contributions = defaultdict(list)
        for contribution in in_safe_order(self.arena, loaded):
            contributions[contribution.stage_id].append(contribution)
        return contributions

    @cached_property
    def comments_on(self) -> dict[int | None, list[Comment]]:
        """By the id of the contribution that they are about."""
        comments = defaultdict(list)
        for comment in rows.comments(self.arena):
            comments[comment.about_id].append(comment)
            self.source_cache.expect(refs_in_comment(comment.text))
        return comments

    @cached_property
    def snapshots(self) -> dict[int, Snapshot]:
        return {snapshot.stage_id: snapshot for snapshot in rows.snapshots(self.arena)}

    @cached_property
    def created_by(self) -> dict[int | None, Item]:
        """By the id of the contribution that made it."""
        return {item.contribution_id: item for item in self.items}

    @cached_property
    def requests_in(self) -> dict[int, list[Request]]:
        """By the id of the contribution that asked."""
        requests = defaultdict(list)
        for request in rows.requests(self.arena):
            requests[request.contribution_id].append(request)
        return requests

    @cached_property
    def set_aside(self) -> set[int]:
        """The ids of the turns whose answers can be read, and no longer count."""
        turns = (turn for turns in self.turns_in.values() for turn in turns)
        return {turn.pk for turn in turns if turn.state == Turn.State.SET_ASIDE}

    def citations_of(self, contribution: Contribution) -> list[Citation]:
        if (key := (contribution.pk, self.source_cache)) not in self._citations:
            self._citations[key] = self._citations_of(contribution)
        return self._citations[key]

    @cached_property
    def _citations(self) -> dict[Hashable, list[Citation]]:
        return {}

    def _citations_of(self, contribution: Contribution) -> list[Citation]:
        """One that has no title or label borrows those that anyone can read here."""

        def named(own: Citation) -> Citation:
            known = self._openly_cited.get(own.ref, own)
            return replace(own, title=own.title or known.title, label=own.label or known.label)

        cited = with_entries(map(named, cited_by(self.arena, contribution)), self.source_cache)
        return with_verdicts(cited, self.comments_on.get(contribution.pk, [])) if cited else []

    @cached_property
    def _openly_cited(self) -> dict[str, Citation]:
        spectator = Access(AnonymousUser(), self.arena, self)
        turns = (turn for group in self.contributions_in.values() for turn in group)
        readable = (
            t
            for t in turns
            if spectator.visibility.sees_content(t) and spectator.visibility.sees_words(t)
        )
        groups = grouped(cited for turn in readable for cited in cited_by(self.arena, turn))
        return {group[0].ref: merged(group) for group in groups}

    def is_corrected(self, contribution: Contribution) -> bool:
        comments = self.comments_on.get(contribution.pk, [])
        return any(comment.kind == Comment.Kind.CORRECTION for comment in comments)
