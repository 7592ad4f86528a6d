"""How each point of an argument stands, from the replies alone.

A *statement* is a point or a reply. An *objection* is a reply that rebuts or undercuts. A
*speaker* is whoever holds one seat. Each reply answers one earlier statement, so the replies form
trees, on which this is Dung's (1995) grounded semantics: an objection holds unless one that holds
has been made against it.

A status says what was answered, and never what is true.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import takewhile
from string import ascii_lowercase, digits
from typing import Any, Self


class Move(StrEnum):
    REBUT = "rebut"
    UNDERCUT = "undercut"
    CONCEDE = "concede"
    ASK = "ask"
    ANSWER = "answer"
    NARROW = "narrow"
    WITHDRAW = "withdraw"
    # The audience's question, and the chair's putting it to a speaker.
    QUESTION = "question"
    PUT = "put"


class PointStatus(StrEnum):
    STANDING = "standing"
    CONTESTED = "contested"
    UNANSWERED = "unanswered"
    CONCEDED = "conceded"
    WITHDRAWN = "withdrawn"


OBJECTIONS = (Move.REBUT, Move.UNDERCUT)
# What a quota counts. Conceding, withdrawing and answering a question are free.
RATIONED = (*OBJECTIONS, Move.ASK, Move.NARROW)
QUESTIONS = (Move.ASK, Move.QUESTION)
# The replies that say something, and so have a status of their own.
STATEMENTS = (*OBJECTIONS, *QUESTIONS, Move.ANSWER)
RESPONSES = (*OBJECTIONS, Move.CONCEDE, Move.ASK, Move.ANSWER)


@dataclass(frozen=True)
class ReplyLink:
    """A reply, without its words. The audience and the chair have no `speaker`."""

    label: str
    to: str
    speaker: str
    move: str

    @classmethod
    def of(cls, thread: Mapping[str, Any], move: str) -> Self | None:
        """From a comment's sealed `thread`. One with no label is no reply."""
        label, to, speaker = (thread.get(name, "") for name in ("label", "to", "speaker"))
        return cls(label, to, speaker, str(move)) if label else None


def speaker_of_point(label: str) -> str:
    """Its label begins with their capitals."""
    return label.rstrip(digits + ascii_lowercase)


class Threads:
    """The replies to some points, in the order in which they were made."""

    def __init__(self, replies: Sequence[ReplyLink]) -> None:
        self.replies = {reply.label: reply for reply in replies}
        self._under: dict[str, list[ReplyLink]] = defaultdict(list)
        for reply in replies:
            self._under[reply.to].append(reply)
        self._statuses: dict[str, PointStatus] = {}
        # The latest first, so that a long thread needs no deep recursion.
        for reply in reversed(replies):
            self.status(reply.label)

    def under(self, label: str) -> list[ReplyLink]:
        return self._under.get(label, [])

    def speaker(self, label: str) -> str:
        reply = self.replies.get(label)
        return reply.speaker if reply else speaker_of_point(label)

    def status(self, label: str) -> PointStatus:
        if label not in self._statuses:
            self._statuses[label] = self._worked_out(label)
        return self._statuses[label]

    def objections(self, label: str) -> list[ReplyLink]:
        """Those that still count against it."""
        replies = self.under(label)
        return [
            reply
            for position, reply in enumerate(replies)
            if reply.move in OBJECTIONS and self._holds(reply, replies[position:])
        ]

    def conceded_by(self, label: str) -> list[str]:
        """As it is now worded. Narrowing it undoes what was conceded before."""
        since = takewhile(lambda reply: reply.move != Move.NARROW, reversed(self.under(label)))
        return [reply.speaker for reply in since if reply.move == Move.CONCEDE][::-1]

    def _worked_out(self, label: str) -> PointStatus:
        against, moves = self.objections(label), {reply.move for reply in self.under(label)}
        rebuttals = (reply for reply in against if reply.move == Move.REBUT)
        if Move.WITHDRAW in moves or any(map(self._is_admitted, rebuttals)):
            return PointStatus.WITHDRAWN
        if against:
            return PointStatus.CONTESTED
        if self.conceded_by(label):
            return PointStatus.CONCEDED
        return PointStatus.STANDING if moves & set(RESPONSES) else PointStatus.UNANSWERED

    def _holds(self, objection: ReplyLink, later: Sequence[ReplyLink]) -> bool:
        if any(r.move == Move.CONCEDE and r.speaker == objection.speaker for r in later):
            return False
        if self._is_admitted(objection):
            return not any(reply.move == Move.NARROW for reply in later)
        return self.status(objection.label) not in (PointStatus.CONTESTED, PointStatus.WITHDRAWN)

    def _is_admitted(self, objection: ReplyLink) -> bool:
        """Whether it stays conceded by the one whom it was made against."""
        is_withdrawn = self.status(objection.label) == PointStatus.WITHDRAWN
        return not is_withdrawn and self.speaker(objection.to) in self.conceded_by(objection.label)
