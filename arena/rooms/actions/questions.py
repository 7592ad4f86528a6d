"""The room's questions: asking one, and what the chair does with it."""

from arena.base import text
from arena.base.refusals import Invalid, Refusal, or_not_found
from arena.engine import Access, Arena, Comment, acting, comments, record
from arena.people.models import User
from arena.rooms.access import in_a_room, why_not_take_part
from arena.rooms.actions.recording import QuestionHeld, RoomChanged
from arena.rooms.models import HeldQuestion, Room
from arena.rooms.queries.lines import as_plain_markdown

# So that it can be read from the back.
MOST_CHARACTERS = 240
MOST_HELD_EACH = 3


def ask(*, actor: User, arena: Arena, words: str) -> bool:
    """Whether it waits for the chair. The same words again add nothing."""
    with acting(actor, arena) as access:
        in_a_room(access).require(why_not_take_part(access))
        missing = "Write your question."
        words = text.checked(
            text.one_line(words), field="text", most=MOST_CHARACTERS, missing=missing
        )
        room, kind = Room.objects.get(pk=arena.pk), Comment.Kind.QUESTION
        held = room.held_questions.filter(author=actor)
        if held.filter(text=words).exists():
            return True
        if arena.comments.filter(kind=kind, author=actor, text=as_plain_markdown(words)).exists():
            return False
        comments.require_patience(actor, arena, kind)
        if not room.screens_questions:
            _post(access, actor, words)
            return False
        if held.count() >= MOST_HELD_EACH:
            raise Refusal("too-many", f"{MOST_HELD_EACH} of yours are waiting for the chair.")
        room.held_questions.create(author=actor, text=words)
        record(access.arena, QuestionHeld(), by=actor)
        return True


def _post(access: Access, author: User, words: str) -> None:
    kind = Comment.Kind.QUESTION
    label = f"Q{access.arena.comments.filter(kind=kind, about=None).count() + 1}"
    comments.append(author, access, kind, as_plain_markdown(words), thread={"label": label})


def let_through(*, actor: User, arena: Arena, question: str) -> None:
    with acting(actor, arena) as access:
        held = _held(access, question)
        _post(access, held.author, held.text)
        held.delete()


def turn_down(*, actor: User, arena: Arena, question: str) -> None:
    with acting(actor, arena) as access:
        _held(access, question).delete()
        record(access.arena, RoomChanged("turned a question down"), by=actor)


def _held(access: Access, key: str) -> HeldQuestion:
    in_a_room(access).require(access.permissions.why_not_keep_time())
    return or_not_found(HeldQuestion.objects.filter(room=access.arena.pk, key=key).first())


def show(*, actor: User, arena: Arena, question: str) -> None:
    """Fill the big screen with it. With none, the map comes back."""
    with acting(actor, arena) as access:
        room = _room_with(access, question)
        if room.shown_question != question:
            room.shown_question = question
            room.save(update_fields=["shown_question"])
            deed = f"showed {question}" if question else "took a question off the screen"
            record(access.arena, RoomChanged(deed), by=actor)


def put_away(*, actor: User, arena: Arena, question: str) -> None:
    """It has been answered, or is not wanted. It leaves every list, and stays in the record."""
    with acting(actor, arena) as access:
        room = _room_with(access, question or "none")
        if question not in room.hidden_questions:
            hide(room, [question])
            record(access.arena, RoomChanged(f"put {question} away"), by=actor)


def hide(room: Room, labels: list[str]) -> None:
    room.hidden_questions = sorted({*room.hidden_questions, *labels})
    if room.shown_question in labels:
        room.shown_question = ""
    room.save(update_fields=["hidden_questions", "shown_question"])


def _room_with(access: Access, label: str) -> Room:
    in_a_room(access).require(access.permissions.why_not_keep_time())
    asked = access.arena.comments.filter(kind=Comment.Kind.QUESTION).values_list(
        "thread", flat=True
    )
    if label and all(thread.get("label") != label for thread in asked):
        raise Invalid("target", "There is no such question here.")
    return Room.objects.get(pk=access.arena.pk)
