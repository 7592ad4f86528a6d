"""Replying to points, and the audience's questions on them."""

from dataclasses import dataclass
from typing import Any

from arena.arguments.access import SPEAKERS_MOVES, ReplyPermissions
from arena.arguments.models import Upvote
from arena.arguments.queries import sentences
from arena.arguments.queries.sentences import UnmarkedSentence
from arena.arguments.queries.statements import SENTENCE, ArgumentStatement
from arena.base.markdown_plain import plain_words
from arena.base.refusals import Invalid, NotFound
from arena.base.text import checked, letters, listing, plain, visible
from arena.engine import Access, Arena, Comment, acting, comments, facts, hooks, reactions, record
from arena.evidence.quotations import QuotationResult
from arena.evidence.quoting import quotations_in
from arena.methods.arguments import Move, PointStatus, speaker_of_point
from arena.people.models import User

MOST_CHARACTERS = 1500
MISSING = {
    Move.REBUT: "Say why it is false.",
    Move.UNDERCUT: "Say why the evidence does not show it.",
    Move.ASK: "Write your question.",
    Move.QUESTION: "Write your question.",
    Move.ANSWER: "Write your answer.",
    Move.NARROW: "Say what you now claim.",
}


class Upvoted(facts.Fact, kind="upvoted", says="{actor} voted for a question."):
    question: str
    seen = facts.Seen.BY_ITS_ACTOR


@dataclass(frozen=True)
class ReplyTarget:
    """A point or reply by its `label`, or a sentence of a `turn` by its `words` or its `place`."""

    label: str = ""
    turn: str = ""
    words: str = ""
    place: str = ""


def reply(
    *, actor: User, arena: Arena, to: ReplyTarget, move: str, text: str = "", role: str = ""
) -> Comment:
    """`role` chooses among the actor's seats. The move "question" is the audience's."""
    checks = [check.stored() for check in checks_of(Access(actor, arena), text)]
    with acting(actor, arena) as access:
        if move not in (*SPEAKERS_MOVES, Move.QUESTION):
            raise Invalid("move", f"Choose {listing([*SPEAKERS_MOVES, Move.QUESTION], 'or')}.")
        policy = ReplyPermissions(access)
        target, place = resolved(policy, to)
        most = comments.MOST_QUESTION if move == Move.QUESTION else MOST_CHARACTERS
        text = checked(text, field="text", most=most, missing=MISSING.get(Move(move)))
        if Move(move) in MISSING and not visible(plain_words(text)).strip():
            raise Invalid("text", MISSING[Move(move)])
        if sent := _already_sent(actor, policy, target, move, text, role):
            return sent
        if move == Move.QUESTION:
            access.require(policy.why_not_ask(target))
            comments.require_patience(actor, arena, move)
        else:
            place["speaker"] = policy.speaker_for(target, move, role).letter
        return _append(
            actor, policy, target, move, text, place | ({"checks": checks} if checks else {})
        )


def checks_of(access: Access, text: str) -> list[QuotationResult]:
    """Of a reply's quotations. It is slow, so no lock is held."""
    quoted = quotations_in(plain(text[: 2 * MOST_CHARACTERS]))
    check = hooks.quotation_test(access)
    return [one.checked(check) for one in quoted]


def vote(*, actor: User, arena: Arena, question: str) -> None:
    """One for each person and question."""
    with acting(actor, arena) as access:
        policy = ReplyPermissions(access)
        asked = policy.argument.find(question)
        access.require(policy.why_not_vote(asked))
        comment = arena.comments.get(key=asked.key)
        if Upvote.objects.get_or_create(question=comment, person_id=actor.principal)[1]:
            record(access.arena, Upvoted(question), by=actor)


def put(*, actor: User, arena: Arena, question: str, speaker: str) -> Comment:
    """Whoever presides puts a question from the audience to a speaker, who then owes an answer."""
    with acting(actor, arena) as access:
        policy = ReplyPermissions(access)
        asked = policy.argument.find(question)
        access.require(policy.why_not_put(asked))
        if speaker not in policy.speakers:
            known = listing((f"{s.letter} ({s.name})" for s in policy.speakers.values()), "or")
            raise Invalid("speaker", f"Choose {known}.")
        for earlier in policy.argument.under(question):
            if earlier.put_to == speaker:
                return arena.comments.get(key=earlier.key)
        return _append(actor, policy, asked, Move.PUT, "", {"for": speaker})


def resolved(policy: ReplyPermissions, to: ReplyTarget) -> tuple[ArgumentStatement, dict[str, Any]]:
    """With where it is, if it is a sentence that nobody has answered yet."""
    access, argument = policy.access, policy.argument
    if bool(to.label) == bool(to.turn):
        raise Invalid("to", "Give the label of a point or reply, or else a turn and a sentence.")
    if to.label:
        return argument.find(to.label), {}
    turn = sentences.answerable_turn(access, to.turn)
    found: ArgumentStatement | UnmarkedSentence | None
    if to.place:
        found = next((s for s in sentences.sentences_in(access, turn) if s.place == to.place), None)
    else:
        found = sentences.closest(access, turn, to.words)
    if found is None:
        raise NotFound
    if isinstance(found, ArgumentStatement) or found.label:
        return argument.find(found.label), {}
    speaker = next(s for s in policy.speakers.values() if s.seat.place == turn.turn.seat.place)
    # Counted among all, since one under a turn that is withheld has its label still.
    threads = access.arena.comments.exclude(about=None).values_list("thread", flat=True)
    taken = [t for t in threads if "sentence" in t and speaker_of_point(t["to"]) == speaker.letter]
    sentence = ArgumentStatement(
        label=speaker.letter + letters(len(taken)).lower(),
        to="",
        move=SENTENCE,
        speaker=speaker.letter,
        by=speaker.name,
        colour=speaker.role.colour,
        status=PointStatus.UNANSWERED,
        text=found.text,
        is_gone=False,
        turn=turn.key,
        is_sealed=access.visibility.is_sealed(turn),
    )
    return sentence, {"sentence": [found.field, found.start, found.end]}


def _already_sent(
    actor: User,
    policy: ReplyPermissions,
    target: ArgumentStatement,
    move: str,
    text: str,
    role: str,
) -> Comment | None:
    """The same words again add nothing, unless from another seat or after a narrowing."""
    seats = {"", *(speaker.letter for speaker in policy.own if role in ("", speaker.role.key))}
    for earlier in reversed(policy.argument.under(target.label)):
        if (earlier.move, earlier.text) == (move, text) and earlier.speaker in seats:
            if sent := policy.access.arena.comments.filter(key=earlier.key, author=actor).first():
                return sent
        elif earlier.move == Move.NARROW:
            break
    return None


def _append(
    actor: User,
    policy: ReplyPermissions,
    target: ArgumentStatement,
    move: str,
    text: str,
    place: dict[str, Any],
) -> Comment:
    arena, root = policy.access.arena, target.label.partition(".")[0]
    before = sum(label.startswith(f"{root}.") for label in policy.argument.statements)
    thread = {"label": f"{root}.{before + 1}", "to": target.label, **place}
    turn = arena.contributions.get(key=target.turn) if target.turn else None
    made = comments.append(actor, policy.access, move, text, turn, thread=thread)
    reactions.tell(arena, reactions.PublicViewChanged())
    return made
