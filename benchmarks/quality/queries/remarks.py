"""A debate's points, replies and comments, which are assessed one by one."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser
from django.urls import reverse
from django.utils.safestring import SafeString

from arena.arguments.queries.reading import argument_of, reading
from arena.arguments.queries.statements import POINT, ArgumentStatement
from arena.base.markdown_plain import plain_words
from arena.engine import Access, Arena, Comment
from arena.evidence.prose import render_cited
from arena.methods import lots
from arena.methods.arguments import STATEMENTS, Move

MOST_REMARKS = 40


@dataclass(frozen=True)
class DebateRemark:
    # The label of a point or a reply, or the key of a comment.
    key: str
    # Such as "Point T1". It quotes nothing, since it stands in the terms of the assessment.
    title: str
    text: str
    words: str
    address: str
    # For an assessor: what it answers, and how it stands.
    answers: str = ""
    standing: str = ""

    @property
    def html(self) -> SafeString:
        return render_cited(self.text)


def remarks_in(access: Access) -> dict[str, DebateRemark]:
    """Those that the viewer can read. What is withheld or erased is not among them."""
    access = reading(access)
    statements = argument_of(access).statements
    said = (one for one in statements.values() if one.move in (POINT, Move.NARROW, *STATEMENTS))
    found = [
        _of_statement(access.arena, one, statements.get(one.to))
        for one in said
        if not (one.is_gone or one.is_sealed)
    ]
    return {one.key: one for one in (*found, *_comments(access))}


def to_assess(debate: Arena, seed: str) -> list[DebateRemark]:
    """What any spectator can read. Of more than assessors can be asked about, some by lot."""
    every = list(remarks_in(Access(AnonymousUser(), debate)).values())
    tickets = {one.key: lots.ticket(f"{seed} {one.key}", 0) for one in every}
    drawn = sorted(tickets, key=tickets.__getitem__)[:MOST_REMARKS]
    return [one for one in every if one.key in drawn]


def _of_statement(
    debate: Arena, said: ArgumentStatement, target: ArgumentStatement | None
) -> DebateRemark:
    kind = {POINT: "Point", Move.QUESTION: "Question"}.get(said.move, "Reply")
    return DebateRemark(
        key=said.label,
        title=f"{kind} {said.label}",
        text=said.text,
        words=said.words,
        address=reverse("point", args=[debate.pk, said.label]),
        answers=target.words if target else "",
        standing=said.standing,
    )


def _comments(access: Access) -> Iterable[DebateRemark]:
    sees, page = access.visibility, reverse("discussion", args=[access.arena.pk])
    for number, one in enumerate(access.arena.comments.filter(kind__in=Comment.DISCUSSED), 1):
        if one.text and sees.sees_comment(one) and not access.state.is_withheld(one):
            words, address = plain_words(one.text), f"{page}#q-{one.key}"
            yield DebateRemark(one.key, f"Comment {number}", one.text, words, address)
