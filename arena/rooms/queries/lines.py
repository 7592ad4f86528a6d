"""What has been said in a room, whether it is confirmed or only noted."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from arena.arguments.access import ReplyPermissions
from arena.arguments.queries.reading import argument_of, reading
from arena.arguments.queries.statements import CLAIMS, ArgumentStatement
from arena.base.refusals import Refusal
from arena.engine import Access, Comment, speakers, spec
from arena.evidence.identifiers import mentions
from arena.methods.arguments import Move, PointStatus
from arena.reading.cards import CommentCard, comment_card
from arena.reading.history import history_of
from arena.rooms.access import own_seats, takes_notes
from arena.rooms.models import NotedLine

MOVES: dict[str, str] = {Move.REBUT: "rebuts", Move.UNDERCUT: "undercuts", Move.CONCEDE: "concedes"}
# A backslash before a bracket would start a formula, so these are written as character references.
MARKUP = re.compile(
    r"[\\`*_\[$^~]|&(?=[#\w])|<(?=\S)|^[-+#>=|]|=(?==|$)|(?<==)=|^[0-9](?=[0-9]*[.)] )"
)


@dataclass(frozen=True)
class HeardLine:
    # Its label, or its key until it is confirmed.
    id: str
    to: str
    speaker: str
    name: str
    colour: str
    # Empty for a point.
    verb: str
    words: str
    status: str
    is_confirmed: bool
    # Later lines are higher.
    order: tuple[int, float]
    takes_replies: bool


@dataclass(frozen=True)
class HeardPoint:
    point: HeardLine
    replies: tuple[HeardLine, ...]

    @property
    def lines(self) -> tuple[HeardLine, ...]:
        return (self.point, *self.replies)

    @property
    def latest(self) -> tuple[int, float]:
        return max(line.order for line in self.lines)


def as_plain_markdown(words: str) -> str:
    """A line is typed with no editor, so nothing in it is markup. Identifiers stay whole."""
    whole = [range(found.start, found.end) for found in mentions(words)]

    def escaped(mark: re.Match[str]) -> str:
        return mark[0] if any(mark.start() in one for one in whole) else f"&#{ord(mark[0])};"

    return MARKUP.sub(escaped, words)


def own_letters(access: Access) -> list[str]:
    held = own_seats(access)
    return [letter for letter, speaker in speakers(access.state).items() if speaker.seat in held]


def heard(access: Access) -> list[HeardPoint]:
    """In the order in which they were made, with those that are only noted last."""
    lines = list(_lines(access))
    under = defaultdict(list)
    for line in lines:
        under[line.to].append(line)

    def replies_to(line: HeardLine) -> Iterator[HeardLine]:
        for reply in under[line.id]:
            yield reply
            yield from replies_to(reply)

    return [HeardPoint(point, tuple(replies_to(point))) for point in under[""]]


def every_line(access: Access) -> dict[str, HeardLine]:
    """By id, each point followed by its replies."""
    return {line.id: line for one in heard(access) for line in one.lines}


def _lines(access: Access) -> Iterator[HeardLine]:
    known = speakers(access.state)

    def said_by(letter: str) -> tuple[str, str, str]:
        speaker = known[letter]
        return letter, str(speaker.seat.holder or speaker.name), speaker.role.colour

    for one in argument_of(access).statements.values():
        if one.speaker and not one.is_sealed:
            verb = one.deed.removeprefix(one.by).strip() if one.to else ""
            is_there = not one.is_gone and one.status != PointStatus.WITHDRAWN
            yield HeardLine(
                one.label,
                one.to,
                *said_by(one.speaker),
                verb,
                one.words,
                one.standing,
                is_confirmed=True,
                order=(0, one.at.timestamp()),
                takes_replies=is_there and one.move in CLAIMS,
            )
    for line in NotedLine.objects.filter(room=access.arena.pk):
        yield HeardLine(
            line.key,
            line.to,
            *said_by(line.speaker),
            MOVES.get(line.move, ""),
            line.text,
            status="",
            is_confirmed=False,
            order=(1, line.pk),
            takes_replies=line.move != Move.CONCEDE,
        )


def why_not_confirm(access: Access, line: NotedLine) -> Refusal | None:
    if line.to and line.to not in argument_of(access).statements:
        return Refusal("waits", "It answers a line that has not been confirmed yet.")
    phase = access.state.phase
    if not (phase and spec.has_points(phase)):
        return Refusal("closed", "Lines are confirmed while the speakers have the floor.")
    return ReplyPermissions(access).why_closed() if line.to else access.turns.why_not_answer(phase)


def may_cite(access: Access, said: ArgumentStatement) -> bool:
    is_open = said.move in CLAIMS and bool(said.turn) and not said.is_gone
    return is_open and (said.speaker in own_letters(access) or takes_notes(access))


def later_citations(access: Access) -> dict[str, list[CommentCard]]:
    """By the label of the point or reply that they are for."""
    access, found = reading(access), defaultdict(list)
    every = (one for group in history_of(access).comments_on.values() for one in group)
    for comment in (one for one in every if one.kind == Comment.Kind.CITATION and one.text):
        if access.visibility.sees_comment(comment) and access.visibility.sees_words(comment):
            found[comment.thread["to"]].append(comment_card(access, comment))
    return dict(found)
