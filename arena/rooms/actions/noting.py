"""Speech is noted a line at a time, and is a speaker's only once they have confirmed it."""

from arena.arguments import actions as replying
from arena.arguments.access import ReplyPermissions
from arena.arguments.queries.reading import argument_of
from arena.base import text
from arena.base.point_marks import written
from arena.base.refusals import Invalid, Refusal, or_not_found
from arena.engine import Access, Arena, Comment, acting, answering, comments, record, speakers, spec
from arena.evidence.citations import refs_in_comment
from arena.methods.arguments import Move
from arena.people.models import User
from arena.rooms.access import in_a_room, takes_notes
from arena.rooms.actions.recording import LineConfirmed, LineDropped, LineNoted
from arena.rooms.models import NotedLine
from arena.rooms.queries.lines import (
    MOVES,
    as_plain_markdown,
    every_line,
    may_cite,
    own_letters,
    why_not_confirm,
)

MOST_CHARACTERS = 240
MOST_WAITING = 100


def note(
    *, actor: User, arena: Arena, words: str, speaker: str = "", to: str = "", move: str = ""
) -> None:
    """A speaker's own line is confirmed at once, if it can be. `to` is a label, or a line's key."""
    with acting(actor, arena) as access:
        in_a_room(access).require(access.permissions.why_not_act())
        own, known = own_letters(access), speakers(access.state)
        speaker = speaker or next(iter(own), "")
        if speaker not in own and not takes_notes(access):
            raise Refusal("not-a-speaker", "Only a speaker, the scribe or the chair takes notes.")
        if speaker not in known:
            raise Invalid("speaker", "Say who said it.")
        words, move = _checked(words), (move or Move.REBUT) if to else ""
        if to:
            _check_reply(access, speaker, to, move)
        waiting = NotedLine.objects.filter(room=arena.pk)
        same = {"speaker": speaker, "text": words, "to": to, "move": move}
        said = (one for one in argument_of(access).statements.values() if one.speaker == speaker)
        is_said = any((one.text, one.to) == (as_plain_markdown(words), to) for one in said)
        if is_said or waiting.filter(**same).exists():
            return
        if waiting.count() >= MOST_WAITING:
            raise Refusal("too-many", f"{MOST_WAITING} lines are waiting to be confirmed.")
        line = NotedLine.objects.create(room_id=arena.pk, noted_by=actor, **same)
        if speaker in own and why_not_confirm(access, line) is None:
            _enter(actor, access.arena, line)
        else:
            record(access.arena, LineNoted(known[speaker].role.key), by=actor)


def _checked(words: str) -> str:
    missing = "Write what was said, in a line."
    return text.checked(text.one_line(words), field="text", most=MOST_CHARACTERS, missing=missing)


def _check_reply(access: Access, speaker: str, to: str, move: str) -> None:
    if move not in MOVES:
        raise Invalid("move", f"Choose {text.listing(MOVES, 'or')}.")
    target = every_line(access).get(to)
    if target is None or not target.takes_replies:
        raise Invalid("to", "What it answers is no longer there. Choose again.")
    if target.speaker == speaker:
        raise Invalid("to", "That is the same speaker’s. Note it as a new point.")


def confirm(*, actor: User, arena: Arena, line: str, words: str | None = None) -> None:
    """In other `words`, if they are given."""
    with acting(actor, arena) as access:
        noted = _line(access, line)
        if noted.speaker not in own_letters(access):
            raise Refusal("not-yours", "Only its speaker can confirm a line.")
        access.require(why_not_confirm(access, noted))
        noted.text = noted.text if words is None else _checked(words)
        label = _enter(actor, access.arena, noted)
        access.arena.refresh_from_db()
        if noted.noted_by_id != actor.pk:
            record(access.arena, LineConfirmed(label, noted.noted_by_id), by=actor)


def _enter(actor: User, arena: Arena, line: NotedLine) -> str:
    """By the same actions as a written point or reply. It returns the label."""
    access, words = Access(actor, arena), as_plain_markdown(line.text)
    if line.to:
        to, role = (
            replying.ReplyTarget(line.to),
            ReplyPermissions(access).speakers[line.speaker].role,
        )
        made = replying.reply(
            actor=actor, arena=arena, to=to, move=line.move, text=words, role=role.key
        )
        label = str(made.thread["label"])
    else:
        phase = access.state.phase
        assert phase is not None
        key = next(field.key for field in phase.fields if isinstance(field, spec.Argument))
        given: answering.Answers = {None: {key: written(words)}}
        [turn] = answering.submit(actor=actor, arena=arena, phase=phase.key, given=given)
        label = next(filter(None, map(spec.point_in, turn.values)))
    NotedLine.objects.filter(room=arena.pk, to=line.key).update(to=label)
    line.delete()
    arena.refresh_from_db()
    return label


def drop(*, actor: User, arena: Arena, line: str) -> None:
    """Also after the meeting. Whatever was noted in reply to it becomes a point of its own."""
    with acting(actor, arena) as access:
        noted = _line(access, line)
        access.require(access.permissions.why_not_write())
        if noted.speaker not in own_letters(access) and not takes_notes(access):
            raise Refusal("not-yours", "Only its speaker, the scribe or the chair drops a line.")
        replies = NotedLine.objects.filter(room=arena.pk, to=noted.key)
        replies.filter(move=Move.CONCEDE).delete()
        replies.update(to="", move="")
        record(access.arena, LineDropped(speakers(access.state)[noted.speaker].role.key), by=actor)
        noted.delete()


def _line(access: Access, key: str) -> NotedLine:
    return or_not_found(NotedLine.objects.filter(room=in_a_room(access).arena.pk, key=key).first())


def cite(*, actor: User, arena: Arena, point: str, sources: str) -> Comment:
    """Sources for a point or reply that was made aloud. They are shown as added later."""
    with acting(actor, arena) as access:
        in_a_room(access).require(access.permissions.why_not_write())
        said = argument_of(access).statements.get(point)
        if said is None or not may_cite(access, said):
            raise Invalid("point", "Choose one of your own points. The chair and scribe may any.")
        sources = as_plain_markdown(
            text.checked(text.one_line(sources), field="sources", most=1000)
        )
        if not refs_in_comment(sources):
            raise Invalid("sources", "Give at least one DOI or PMID, such as PMID 36449413.")
        kind, thread = Comment.Kind.CITATION, {"to": point}
        for earlier in arena.comments.filter(kind=kind, text=sources):
            if earlier.thread == thread:
                return earlier
        comments.require_patience(actor, arena, kind)
        turn = arena.contributions.get(key=said.turn)
        return comments.append(actor, access, kind, sources, turn, thread=thread)
