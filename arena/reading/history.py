"""Everything that has happened in an arena, in a fixed number of queries.

Nothing here is redacted. It is loaded once, and read for each viewer through their `Access`.
"""

import json
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from operator import attrgetter

from django.db.models import BigIntegerField, prefetch_related_objects

from arena.base import plain_sql
from arena.base.refusals import NotFound
from arena.evidence.citations import Citation, refs_in_comment
from arena.evidence.prose import RENDERER, Layouts
from arena.people.access import Viewer
from arena.process import rows
from arena.process.access import Access, ArenaState
from arena.process.access.membership import Membership
from arena.process.facts import TAKING_TURNS, Erased
from arena.process.models import (
    Arena,
    Comment,
    Contribution,
    Item,
    Request,
    Result,
    Snapshot,
    Stage,
    Turn,
)
from arena.process.queries.answers import in_safe_order
from arena.process.queries.speakers import Speaker, speakers
from arena.reading.cited import AnswerCitations
from arena.reading.models import Rendering

TEXTS = """
    SELECT answer.id, answer."values", stored.layouts FROM process_contribution answer
    LEFT JOIN reading_rendering stored ON stored.contribution_id = answer.id AND renderer = %s
"""

EVENTS_FROM = "SELECT digest, kind FROM process_event WHERE arena_id = %s AND sequence >= %s"


@dataclass(frozen=True)
class ClosedRows:
    """Those of the stages that have closed, and the comments on the whole.

    They are shared between requests, which only read.
    """

    stages: Sequence[Stage] = ()
    results: Sequence[Result] = ()
    comments_on: Mapping[int | None, list[Comment]] = field(default_factory=dict)

    @property
    def last(self) -> int:
        """The id of the last stage."""
        return self.stages[-1].pk if self.stages else 0


def find_arena(arena: int) -> Arena | None:
    """Whoever may see it."""
    return rows.arena_with_terms(arena) if arena <= BigIntegerField.MAX_BIGINT else None


def open_arena(viewer: Viewer, arena: int) -> Access:
    """The viewer's way in to an arena. One that they may not see does not exist."""
    found = find_arena(arena)
    if found is None:
        raise NotFound
    access = Access(viewer, found, ArenaHistory(found))
    access.require_entry()
    return access


def history_of(access: Access) -> "ArenaHistory":
    if not isinstance(state := access.member.state, ArenaHistory):
        state = access.member.state = ArenaHistory(access.arena)
    return state


class ArenaHistory(ArenaState):
    """Rows are grouped by the id of their stage. An answer's text is read only when asked for."""

    def __init__(self, arena: Arena) -> None:
        super().__init__(arena)
        # See `since`.
        self.after, self.citations = 0, AnswerCitations(self)
        self.whole, self._recent = self, dict[int, ArenaHistory]()
        self._read_before = ClosedRows()
        self._only_turns: dict[str, bool] = {}
        # What the policy has chosen for each viewer, by stage.
        self.readable_by: dict[Membership, dict[int, list[Contribution]]] = {}
        self._layouts: dict[int, Layouts] = {}

    def begin_with(self, closed: ClosedRows) -> None:
        """Only turns have been taken since these were read, so only later rows need be."""
        self._read_before = closed

    @property
    def closed_rows(self) -> ClosedRows:
        stages = list(takewhile(lambda stage: stage.closed_at, self.stages))
        still_open = (stage.id for stage in self.stages[len(stages) :])
        may_change = {one.id for stage in still_open for one in self.outlines_in[stage]}
        comments = {on: group for on, group in self.comments_on.items() if on not in may_change}
        return ClosedRows(stages, self.results, comments)

    def _read_stages(self) -> list[Stage]:
        return rows.continued(self.arena, Stage, self._read_before.stages)

    @cached_property
    def stages_read(self) -> list[Stage]:
        """Those whose answers it holds. See `since`."""
        return self.stages[bisect(self.stages, self.after, key=attrgetter("pk")) :]

    @cached_property
    def results(self) -> list[Result]:
        return rows.continued(self.arena, Result, self._read_before.results, rows.SEALS)

    @cached_property
    def tallies_in(self) -> dict[int, dict[str, Result]]:
        """The latest of each key, but for an outcome's."""
        tallies = defaultdict[int, dict[str, Result]](dict)
        for result in (result for result in self.results if not result.outcome_id):
            tallies[result.stage_id][result.key] = result
        return tallies

    def since(self, stage: int, openly_cited: Iterable[Citation]) -> "ArenaHistory":
        """Without the answers up to the stage with this id, for one who has read them already."""
        if stage in self._recent:
            return self._recent[stage]
        recent = self._recent[stage] = ArenaHistory(self.arena)
        recent.whole = self
        recent.after, recent.citations = stage, AnswerCitations(recent, openly_cited)
        recent.seats, recent.conflicts, recent.stages = self.seats, self.conflicts, self.stages
        recent.results, recent.last_stage = self.results, self.last_stage
        if stage == self._read_before.last:
            recent.begin_with(self._read_before)
        recent.people_read, recent.source_cache = self.people_read, self.source_cache
        return recent

    @property
    def only_turns_are_new(self) -> bool:
        """To one who asked for it `since` a stage, and there is no outcome for them to change."""
        return bool(self.after) and not self.arena.decided_at

    def took_only_turns_since(self, sequence: int, head: str) -> bool:
        """Since the event with this number and digest, if that is still in its chain."""
        if head not in self._only_turns:
            events = dict(plain_sql.tuples(EVENTS_FROM, self.arena.pk, sequence))
            is_in_chain, kinds = bool(events.pop(head, None)), {*events.values()}
            self._only_turns[head] = is_in_chain and kinds <= {*TAKING_TURNS}
        return self._only_turns[head]

    @cached_property
    def turns_in(self) -> dict[int, list[Turn]]:
        turns = defaultdict(list)
        for turn in self._with_seats(rows.turns(self.arena, self.after, self.round)):
            turns[turn.stage_id].append(turn)
        return turns

    @cached_property
    def turns_at(self) -> dict[tuple[int, int], list[Turn]]:
        """By the seat's place, too."""
        turns = defaultdict(list)
        for turn in (turn for group in list(self.turns_in.values()) for turn in group):
            turns[turn.stage_id, turn.seat.place].append(turn)
        return turns

    @cached_property
    def address(self) -> str:
        return self.arena.get_absolute_url()

    def turns_of(self, stage: Stage) -> list[Turn]:
        for history in (self, *self._recent.values()):
            if "turns_in" in vars(history) and (history is self or stage.id > history.after):
                return history.turns_in[stage.id]
        return self._with_seats(plain_sql.rows(Turn, "stage_id = %s ORDER BY id", stage.id))

    def _with_seats(self, turns: list[Turn]) -> list[Turn]:
        return plain_sql.relate(turns, "seat", {seat.pk: seat for seat in self.seats})

    def answers_in(self, phases: Collection[str]) -> list[Contribution]:
        given = self.outlines(s for s in self.stages if s.phase in phases and s.closed_at)
        return self.with_text([answer for answer in given if answer.turn_id not in self.set_aside])

    def counted_by(self, result: Result) -> list[Contribution]:
        """Without their text."""
        phases = {place.partition(".")[0] for place in self.procedure.rule(result.key).inputs()}
        stages = (s for s in self.stages if s.phase in phases and s.id <= result.stage_id)
        return [one for one in self.outlines(stages) if one.turn_id not in self.set_aside]

    def outlines(self, stages: Iterable[Stage], **equal: int) -> list[Contribution]:
        """As in `outlines_in`, where a column is `equal` to this. No others are read for them."""
        wanted = [stage.id for stage in stages]
        if "outlines_in" in vars(self) and all(stage > self.after for stage in wanted):
            given = (answer for stage in wanted for answer in self.outlines_in[stage])
            return [one for one in given if all(getattr(one, k) == v for k, v in equal.items())]
        where = " AND ".join(
            [f"stage_id {plain_sql.one_of(wanted)}", *(f"{k} = %s" for k in equal)]
        )
        return self._placed(
            rows.standing(self.arena, where, *wanted, *equal.values()) if wanted else []
        )

    def _placed(self, answers: list[Contribution]) -> list[Contribution]:
        self.with_people(self.with_people(answers, "author"), "entered_by")
        return in_safe_order(self.arena, plain_sql.relate(answers, "stage", self._stages_by_id))

    @cached_property
    def _stages_by_id(self) -> dict[int, Stage]:
        return {stage.id: stage for stage in self.stages}

    def said_in(self, phases: Collection[str]) -> list[Contribution]:
        """Sealed or not, unless empty, replaced or struck. No other phase's answers are read."""
        stages = {stage.id: stage for stage in self.stages if stage.phase in phases}
        return plain_sql.relate(rows.said_in(self.arena, stages), "stage", stages) if stages else []

    def count_in(self, phases: Collection[str]) -> int:
        return rows.answer_count([stage.id for stage in self.stages if stage.phase in phases])

    @cached_property
    def outlines_in(self) -> dict[int, list[Contribution]]:
        """Without their text. Sealed or not, unless replaced or struck."""
        stages = self._stages_by_id
        found = rows.after(self.arena, Contribution, self.after, (*rows.SEALS, "values"))
        replaced, struck = {one.replaces_id for one in found}, self._turns_that(Turn.State.STRUCK)
        kept = [
            one
            for one in found
            if one.stage_id in stages and one.id not in replaced and one.turn_id not in struck
        ]
        outlines = defaultdict(list)
        for answer in self._placed(kept):
            outlines[answer.stage_id].append(answer)
        return outlines

    @cached_property
    def contributions_in(self) -> dict[int, list[Contribution]]:
        """The same, with the text of all."""
        self.with_text([answer for group in self.outlines_in.values() for answer in group])
        return self.outlines_in

    def says_nothing(self, answer: Contribution) -> bool:
        """Without reading it. One that was erased still has that to say."""
        fields = self.procedure.phase(answer.stage.phase).fields
        may_be_empty = not (self.tombstones or any(one.required for one in fields))
        return may_be_empty and answer.id in self._empty

    @cached_property
    def _empty(self) -> set[int]:
        return rows.empty_answers(self.arena, self.after)

    def with_text(self, answers: list[Contribution]) -> list[Contribution]:
        if unread := {one.id: one for one in answers if "values" not in vars(one)}:
            for answer, values, layouts in plain_sql.tuples(
                f"{TEXTS} WHERE answer.id {plain_sql.one_of(unread)}", RENDERER, *unread
            ):
                unread[answer].values = json.loads(values)
                self._layouts[answer] = Layouts(layouts and json.loads(layouts))
        return answers

    def layouts_of(self, said: Contribution | Comment) -> Layouts | None:
        of_its_kind = self._comment_layouts if isinstance(said, Comment) else self._layouts
        return of_its_kind.get(said.id)

    @cached_property
    def _comment_layouts(self) -> dict[int, Layouts]:
        where = "arena_id = %s AND renderer = %s AND comment_id IS NOT NULL"
        found = plain_sql.rows(Rendering, where, self.arena.pk, RENDERER)
        return {stored.comment_id or 0: Layouts(stored.layouts) for stored in found}

    @cached_property
    def comments_on(self) -> dict[int | None, list[Comment]]:
        """By the id of the contribution that they are about."""
        known = self._read_before if self.after else ClosedRows()
        if known.last:
            found = rows.comments_after(self.arena, known.last)
        else:
            found = rows.of(self.arena, Comment, without=rows.SEALS)
        self.with_people(found, "author")
        answers = {one.id: one for one in self._commented_on({c.about_id for c in found} - {None})}
        comments = defaultdict(list)
        for comment in found:
            if comment.about_id in answers:
                comment.about = answers[comment.about_id]
            comments[comment.about_id].append(comment)
            self.source_cache.expect(refs_in_comment(comment.text))
        return {**known.comments_on, **comments}

    def _commented_on(self, ids: set[int | None]) -> list[Contribution]:
        if not ids or not self.procedure.is_itemised:
            return [one for group in (self.outlines_in.values() if ids else []) for one in group]
        return self._placed(rows.standing(self.arena, f"id {plain_sql.one_of(ids)}", *ids))

    @cached_property
    def speakers(self) -> dict[str, Speaker]:
        return speakers(self)

    @property
    def has_replies(self) -> bool:
        every = (c for group in self.comments_on.values() for c in group)
        return bool(self.procedure.replies) and any(c.link and c.link.to for c in every)

    @cached_property
    def snapshots(self) -> dict[int, Snapshot]:
        phases = (self.procedure.phase(s.phase) for s in self.stages_read)
        is_frozen = any(phase.freeze for phase in phases)
        found = rows.after(self.arena, Snapshot, self.after, rows.SEALS) if is_frozen else []
        return {snapshot.stage_id: snapshot for snapshot in found}

    @cached_property
    def created_by(self) -> dict[int | None, Item]:
        """By the id of the contribution that made it."""
        return {item.contribution_id: item for item in self.items}

    @cached_property
    def requests_in(self) -> dict[int, list[Request]]:
        """By the id of the contribution that asked."""
        requests, found = defaultdict(list), rows.of(self.arena, Request)
        prefetch_related_objects(found, "group")
        for request in found:
            requests[request.contribution_id].append(request)
        return requests

    @cached_property
    def set_aside(self) -> set[int]:
        """The ids of the turns whose answers can be read, and no longer count."""
        return self._turns_that(Turn.State.SET_ASIDE)

    def _turns_that(self, state: Turn.State) -> set[int]:
        if self.procedure.is_itemised:  # It may have thousands.
            return rows.turns_that(self.arena, state)
        return {
            turn.id for turns in self.turns_in.values() for turn in turns if turn.state == state
        }

    @cached_property
    def last_erasure(self) -> str | None:
        """Only an erasure changes an answer's text, so with this its key names that text."""
        if not any(stone.erased for stone in self.tombstones):
            return None
        return self.arena.events.filter(kind=Erased.kind).values_list("digest", flat=True).last()

    def is_corrected(self, contribution: Contribution) -> bool:
        comments = self.comments_on.get(contribution.id, [])
        return any(comment.kind == Comment.Kind.CORRECTION for comment in comments)
