"""The rows of one arena that nearly every page and action reads."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db import connection

from arena.base import plain_sql
from arena.base.plain_sql import Row
from arena.people.models import User
from arena.process.models import (
    Arena,
    Comment,
    Contribution,
    Office,
    Seat,
    Snapshot,
    Stage,
    Turn,
    Upload,
)
from arena.process.models.arenas import terms_in

# What only the record needs of a sealed row.
SEALS = ("salts", "digests")
# By the arena's key, the rows of every earlier stage would be gone through too.
IN_LATER_STAGES = "stage_id IN (SELECT id FROM process_stage WHERE arena_id = %s AND id > %s)"


def locked_arena(arena: int) -> Arena:
    """SQLite has no row locks, but there a transaction already excludes every other writer."""
    assert connection.in_atomic_block, "A lock lasts only as long as its transaction."
    if found := arena_with_terms(arena, "FOR UPDATE" * connection.features.has_select_for_update):
        return found
    raise Arena.DoesNotExist


def arena_with_terms(arena: int, locking: str = "") -> Arena | None:
    """Its rules are read as text, which need not be parsed if it has been met before."""
    sql = f"SELECT rules, {plain_sql.selection(Arena, ('rules',))} WHERE id = %s {locking}"
    for row in plain_sql.tuples(sql, arena):
        [found] = plain_sql.made_from((row[1:],), Arena, ("rules",))
        found.terms = terms_in(row[0])
        return found
    return None


def of(
    arena: Arena, model: type[Row], order: str = "id", without: tuple[str, ...] = ()
) -> list[Row]:
    where = f"arena_id = %s ORDER BY {order}"
    return knowing(arena, plain_sql.rows(model, where, arena.pk, without=without))


def continued(
    arena: Arena, model: type[Row], known: Sequence[Row], without: tuple[str, ...] = ()
) -> list[Row]:
    """The first of them are `known`, and are not read again."""
    where, last = "arena_id = %s AND id > %s ORDER BY id", known[-1].pk if known else 0
    return [*known, *knowing(arena, plain_sql.rows(model, where, arena.pk, last, without=without))]


def people(ids: Collection[int]) -> list[User]:
    return plain_sql.rows(User, f"id {plain_sql.one_of(ids)}", *ids) if ids else []


def offices(arena: Arena) -> list[Office]:
    """Its own and those of the whole site, while they last."""
    where = "(arena_id IS NULL OR arena_id = %s) AND ended_at IS NULL ORDER BY id DESC"
    return plain_sql.rows(Office, where, arena.pk)


def after(arena: Arena, model: type[Row], stage: int, without: tuple[str, ...]) -> list[Row]:
    """Those of the stages that follow the one with this id."""
    where = f"{IN_LATER_STAGES} ORDER BY id"
    return knowing(arena, plain_sql.rows(model, where, arena.pk, stage, without=without))


def _stands(*states: Turn.State) -> str:
    """Of an answer: that it is not replaced, and that its turn is in none of these states.

    The caller gives them again, as the values.
    """
    state = "SELECT state FROM process_turn WHERE id = process_contribution.turn_id"
    later = """SELECT 1 FROM process_contribution later
        WHERE later.replaces_id = process_contribution.id"""
    return f"({state}) NOT {plain_sql.one_of(states)} AND NOT EXISTS ({later})"


def said_in(arena: Arena, stages: Collection[int]) -> list[Contribution]:
    """With their text, unless empty, replaced or struck."""
    said = f"""stage_id {plain_sql.one_of(stages)} AND "values" <> '{{}}'"""
    where = f"{said} AND {_stands(Turn.State.STRUCK)} ORDER BY id"
    return knowing(
        arena, plain_sql.rows(Contribution, where, *stages, Turn.State.STRUCK, without=SEALS)
    )


def standing(arena: Arena, where: str, *values: Any) -> list[Contribution]:
    """Without their text, unless replaced or struck. `where` confines them to this arena."""
    where = f"{where} AND {_stands(Turn.State.STRUCK)} ORDER BY id"
    values, without = (*values, Turn.State.STRUCK), (*SEALS, "values")
    return knowing(arena, plain_sql.rows(Contribution, where, *values, without=without))


def turns_that(arena: Arena, state: Turn.State) -> set[int]:
    """Their ids."""
    where = "state = %s AND stage_id IN (SELECT id FROM process_stage WHERE arena_id = %s)"
    return set(plain_sql.column(f"SELECT id FROM process_turn WHERE {where}", state, arena.pk))


def empty_answers(arena: Arena, after: int) -> set[int]:
    """Their ids, in the stages that follow the one with this id."""
    where = f"""{IN_LATER_STAGES} AND "values" = '{{}}'"""
    return set(
        plain_sql.column(f"SELECT id FROM process_contribution WHERE {where}", arena.pk, after)
    )


def answer_count(stages: Collection[int]) -> int:
    """Of every answer that they were ever given."""
    sql = f"SELECT count(*) FROM process_contribution WHERE stage_id {plain_sql.one_of(stages)}"
    return plain_sql.column(sql, *stages)[0] if stages else 0


def turns(arena: Arena, after: int, round: int) -> list[Turn]:
    """Those of the stages that follow the one with this id, of this round and of the first."""
    stages = "SELECT id FROM process_stage WHERE arena_id = %s AND (id > %s OR round IN (1, %s))"
    return plain_sql.rows(Turn, f"stage_id IN ({stages}) ORDER BY id", arena.pk, after, round)


def turns_with_seats(stage: Stage) -> list[Turn]:
    """Each seat and its holder are read once, since in a panel one has dozens of turns."""
    found = plain_sql.rows(Turn, "stage_id = %s ORDER BY id", stage.pk)
    dealt = "id IN (SELECT seat_id FROM process_turn WHERE stage_id = %s)"
    seats = {seat.pk: seat for seat in plain_sql.rows(Seat, dealt, stage.pk)} if found else {}
    holders = {one.pk: one for one in people({s.holder_id for s in seats.values() if s.holder_id})}
    plain_sql.relate(list(seats.values()), "holder", holders)
    return plain_sql.relate(plain_sql.relate(found, "seat", seats), "stage", {stage.pk: stage})


def seats_of(people: Collection[int], arena: Arena) -> list[Seat]:
    where = f"holder_id {plain_sql.one_of(people)} AND arena_id = %s"
    return plain_sql.rows(Seat, where, *people, arena.pk)


def held_by(person: User, stage: Stage, items: Collection[int] = ()) -> list[Turn]:
    """Each with its seat. Given `items`, of their other turns only one that is open, if any is."""
    if not (seats := {seat.pk: seat for seat in seats_of([person.pk], stage.arena)}):
        return []
    where, values = f"stage_id = %s AND seat_id {plain_sql.one_of(seats)}", [stage.pk, *seats]
    among = f"item {plain_sql.one_of(items)}" if items else "true"
    held = plain_sql.rows(Turn, f"{where} AND {among} ORDER BY id", *values, *items)
    if items:
        other = f"{where} AND NOT {among} AND state = %s LIMIT 1"
        held += plain_sql.rows(Turn, other, *values, *items, Turn.State.OPEN)
    for turn in held:
        turn.stage, turn.seat = stage, seats[turn.seat_id]
        turn.seat.holder = person
    return held


def comments_after(arena: Arena, stage: int) -> list[Comment]:
    """Those on the answers of the stages that follow the one with this id."""
    where = f"about_id IN (SELECT id FROM process_contribution WHERE {IN_LATER_STAGES}) ORDER BY id"
    return knowing(arena, plain_sql.rows(Comment, where, arena.pk, stage, without=SEALS))


def uploads_by(person: User, arena: Arena) -> list[Upload]:
    where = "arena_id = %s AND uploader_id = %s ORDER BY id"
    return plain_sql.rows(Upload, where, arena.pk, person.pk)


def verdicts(arena: Arena) -> list[Comment]:
    """The checks and corrections that say something of a citation."""
    return plain_sql.rows(Comment, "arena_id = %s AND verdict <> '' ORDER BY id", arena.pk)


def open_stage(arena: Arena) -> Stage:
    [stage] = plain_sql.rows(Stage, "arena_id = %s AND closed_at IS NULL", arena.pk)
    stage.arena = arena
    return stage


def stage_count(arena: Arena) -> int:
    [count] = plain_sql.column("SELECT count(*) FROM process_stage WHERE arena_id = %s", arena.pk)
    return int(count)


def counted_in(stage: Stage) -> list[Contribution]:
    """With their text, unless replaced, struck or set aside."""
    where = f"stage_id = %s AND {_stands(*Turn.UNCOUNTED)} ORDER BY id"
    found = plain_sql.rows(Contribution, where, stage.pk, *Turn.UNCOUNTED, without=SEALS)
    return knowing(stage.arena, plain_sql.relate(found, "stage", {stage.pk: stage}))


def has_uncounted_turns(stage: Stage) -> bool:
    where = f"stage_id = %s AND state {plain_sql.one_of(Turn.UNCOUNTED)} LIMIT 1"
    sql = f"SELECT 1 FROM process_turn WHERE {where}"
    return bool(plain_sql.column(sql, stage.pk, *Turn.UNCOUNTED))


def end_open_turns(stage: Stage) -> None:
    sql = "UPDATE process_turn SET state = %s WHERE stage_id = %s AND state = %s"
    plain_sql.run(sql, Turn.State.UNNEEDED, stage.pk, Turn.State.OPEN)


def snapshot_of(stage: Stage) -> Snapshot:
    [snapshot] = plain_sql.rows(Snapshot, "stage_id = %s", stage.pk, without=SEALS)
    return snapshot


def first_owed(stage: Stage) -> Turn | None:
    """One that is overdue, or else the one that is due first."""
    where = "stage_id = %s AND state = %s ORDER BY overdue DESC, due_at LIMIT 1"
    return next(iter(plain_sql.rows(Turn, where, stage.pk, Turn.State.OPEN)), None)


def answers_to(turn: Turn) -> list[Contribution]:
    """Those that their author has not replaced."""
    given = plain_sql.rows(Contribution, "turn_id = %s ORDER BY id", turn.pk)
    replaced = {answer.replaces_id for answer in given}
    return [answer for answer in given if answer.pk not in replaced]


def knowing(arena: Arena, found: list[Any]) -> list[Any]:
    """As from its related manager, each row knows its arena without another query."""
    return plain_sql.relate(found, "arena", {arena.pk: arena})
