"""What awaits each speaker."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.arguments.access import ReplyPermissions
from arena.arguments.queries.statements import POINT, ArgumentStatement
from arena.base.text import count, listing
from arena.engine import Arena, Comment, Seat, Speaker, scopes
from arena.methods.arguments import OBJECTIONS, QUESTIONS, Move, PointStatus
from arena.people.models import User
from arena.reading.history import open_arena
from arena.reading.waiting import Duty


@dataclass(frozen=True)
class AwaitingReplies:
    questions: tuple[ArgumentStatement, ...] = ()
    objections: tuple[ArgumentStatement, ...] = ()
    # The other side's, which nobody has disputed and they have not answered.
    points: tuple[ArgumentStatement, ...] = ()

    @property
    def all(self) -> tuple[ArgumentStatement, ...]:
        return (*self.questions, *self.objections, *self.points)

    @property
    def summary(self) -> str:
        groups = {"question": self.questions, "objection": self.objections, "point": self.points}
        said = listing(count(len(group), noun) for noun, group in groups.items() if group)
        return f"{said} {'await' if len(self.all) > 1 else 'awaits'} your answer"


def awaiting(policy: ReplyPermissions) -> AwaitingReplies:
    if not policy.own or policy.why_closed():
        return AwaitingReplies()
    argument, own = policy.argument, {speaker.letter for speaker in policy.own}
    said = [one for one in argument.statements.values() if not (one.is_gone or one.is_sealed)]
    opponents = {one.letter for one in policy.speakers.values() if _opposes(one, policy.own)}

    def is_met(statement: ArgumentStatement) -> bool:
        return any(reply.speaker in own for reply in argument.under(statement.label))

    def is_aimed_at_them(objection: ArgumentStatement) -> bool:
        target = argument.statements[objection.to]
        if target.speaker not in own or target.status == PointStatus.WITHDRAWN or is_met(objection):
            return False
        return any(
            one.label == objection.label for one in argument.threads.objections(target.label)
        )

    def is_opposed(point: ArgumentStatement) -> bool:
        is_open = point.status in (PointStatus.UNANSWERED, PointStatus.CONCEDED)
        return point.speaker in opponents and is_open and not is_met(point)

    asked = (one for one in said if one.move in QUESTIONS)
    return AwaitingReplies(
        tuple(one for one in asked if any(policy.owes_answer(letter, one) for letter in own)),
        tuple(one for one in said if one.move in OBJECTIONS and is_aimed_at_them(one)),
        tuple(one for one in said if one.move == POINT and is_opposed(one)),
    )


def _opposes(speaker: Speaker, own: list[Speaker]) -> bool:
    roles = [one.role for one in (speaker, *own)]
    are_sides = all(role.is_party for role in roles) or len({role.key for role in roles}) == 1
    return are_sides and speaker.letter not in {one.letter for one in own}


def duties(person: User) -> Iterator[Duty]:
    """Questions and objections. A new turn is no duty, since answering it is a choice."""
    seats = person.seats.filter(state=Seat.State.ACCEPTED, arena__status=Arena.Status.RUNNING)
    kinds = [*OBJECTIONS, Move.ASK, Move.PUT]
    replies = Comment.objects.filter(kind__in=kinds, arena__in=seats.values("arena"))
    arenas = replies.exclude(arena__in=scopes.shut_out_of(person)).values_list("arena", flat=True)
    for arena in sorted(set(arenas)):
        access = open_arena(person, arena)
        found = awaiting(ReplyPermissions(access))
        if (owed := AwaitingReplies(found.questions, found.objections)).all:
            address = f"{access.arena.get_absolute_url()}#awaited"
            yield Duty(owed.summary, access.arena.question, address)
