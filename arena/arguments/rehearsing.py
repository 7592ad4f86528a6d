"""The replies of a rehearsal's scripted participants."""

from arena.arguments import actions
from arena.arguments.access import ReplyPermissions
from arena.arguments.actions import ReplyTarget
from arena.arguments.queries.statements import POINT
from arena.engine import Access
from arena.methods.arguments import Move
from arena.people.models import User
from arena.tools.rehearsal import Rehearsal


def reply_after(rehearsal: Rehearsal, person: User) -> None:
    """Once in an arena, whoever first meets another's points undercuts one and concedes the next.

    Its author rebuts the undercut, so there is a point that stands and a reply left unanswered.
    """
    arena = rehearsal.arena
    if arena.procedure.replies is None or arena.comments.filter(kind=Move.UNDERCUT).exists():
        return
    policy = ReplyPermissions(Access(person, arena))
    points = (one for one in policy.argument.points if one.move == POINT)
    theirs = [point for point in points if Move.UNDERCUT in policy.moves(point)]
    if policy.why_closed() or not theirs:
        return

    def reply(actor: User, label: str, move: Move) -> str:
        text = rehearsal.words(move.capitalize())
        made = actions.reply(actor=actor, arena=arena, to=ReplyTarget(label), move=move, text=text)
        return str(made.thread["label"])

    undercut = reply(person, theirs[0].label, Move.UNDERCUT)
    if (author := policy.speakers[theirs[0].speaker].seat.holder) is not None:
        reply(author, undercut, Move.REBUT)
    for point in theirs[1:2]:
        reply(person, point.label, Move.CONCEDE)
    arena.refresh_from_db()
