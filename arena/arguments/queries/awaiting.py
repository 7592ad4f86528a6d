"""What awaits each speaker."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.arguments.access import ReplyPermissions
from arena.arguments.queries.statements import POINT, ArgumentStatement
from arena.base.text import count, listing
from arena.engine import Arena, Comment, Seat, scopes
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

    def is_aimed_at_them(objection: ArgumentStatement) -> bool:
        target = argument.statements[objection.to]
        is_live = target.status != PointStatus.WITHDRAWN and any(
            held.label == objection.label for held in argument.threads.objections(target.label)
        )
        met = any(reply.speaker in own for reply in argument.under(objection.label))
        return target.speaker in own and is_live and not met

    def is_opposed(point: ArgumentStatement) -> bool:
        roles = (policy.speakers[point.speaker].role, *(speaker.role for speaker in policy.own))
        are_sides = all(role.is_party for role in roles) or len({role.key for role in roles}) == 1
        is_open = point.status in (PointStatus.UNANSWERED, PointStatus.CONCEDED)
        met = any(reply.speaker in own for reply in argument.under(point.label))
        return are_sides and point.speaker not in own and is_open and not met

    asked = (one for one in said if one.move in QUESTIONS)
    return AwaitingReplies(
        tuple(one for one in asked if any(policy.owes_answer(letter, one) for letter in own)),
        tuple(one for one in said if one.move in OBJECTIONS and is_aimed_at_them(one)),
        tuple(one for one in said if one.move == POINT and is_opposed(one)),
    )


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
