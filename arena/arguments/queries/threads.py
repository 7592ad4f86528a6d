"""One point with all that answers it, and what the viewer can do about one part of it."""

from dataclasses import dataclass

from django.utils.safestring import SafeString

from arena.arguments.access import ReplyPermissions
from arena.arguments.models import Upvote
from arena.arguments.queries.statements import POINT, ArgumentStatement
from arena.base.markdown_plain import plain_words
from arena.engine import Access, Comment, Contribution
from arena.evidence.citations import Citation
from arena.evidence.identifiers import without_mentions
from arena.evidence.prose import render_cited
from arena.evidence.support import Support, support_of
from arena.literature.fields import Appraisal
from arena.literature.queries.appraisals import appraisals_of
from arena.literature.queries.finding import key_words
from arena.methods.arguments import RATIONED, Move
from arena.reading.cards import CommentCard, comment_card
from arena.reading.history import history_of
from arena.reading.transcript import readable_outlines

# What each move is called, and what it means.
MOVES = {
    Move.REBUT: ("Rebut", "It is false."),
    Move.UNDERCUT: ("Undercut", "The evidence does not show it."),
    Move.CONCEDE: ("Concede", "You accept it. This is free, and needs no words."),
    Move.ASK: ("Ask", "Its author will owe you an answer."),
    Move.ANSWER: ("Answer", "Answering a question is free."),
    Move.NARROW: ("Narrow", "Say what you now claim. The original stays."),
    Move.WITHDRAW: ("Withdraw", "You no longer claim it. The original stays."),
}
DEEPEST_INDENT = 3


@dataclass(frozen=True)
class ThreadLine:
    said: ArgumentStatement
    depth: int
    html: SafeString
    # For a question from the audience.
    author: str
    # Why its words are gone, if they are.
    tombstones: tuple[str, ...]


@dataclass(frozen=True)
class MoveChoice:
    key: str
    name: str
    means: str
    is_spent: bool


@dataclass(frozen=True)
class ThreadView:
    point: ThreadLine
    replies: list[ThreadLine]
    sources: list[Citation]
    # By ref, with the role that gave it.
    appraisals: dict[str, tuple[str, Appraisal]]
    corrections: list[CommentCard]
    chosen: ArgumentStatement
    moves: list[MoveChoice]
    # "4 of your 6 replies left".
    allowance: str
    # The labels of the replies that the viewer could respond to.
    open_to: list[str]
    may_ask: bool
    may_vote: bool
    has_voted: bool
    may_correct: bool
    # The letter and name of each speaker to whom the viewer can put it.
    put_to: list[tuple[str, str]]
    why_not: str

    @property
    def support(self) -> Support:
        return support_of(self.sources)

    @property
    def key_words(self) -> str:
        return key_words(self.claim)

    @property
    def claim(self) -> str:
        """The point's words, without its sources."""
        return without_mentions(plain_words(self.point.said.text))


def thread_view(access: Access, chosen: ArgumentStatement) -> ThreadView:
    policy, history = ReplyPermissions(access), history_of(access)
    argument = policy.argument
    root = argument.root_of(chosen) if chosen.label in argument.statements else chosen
    turn = _turn(access, root.turn)
    comments = {c.key: c for c in history.comments_on.get(turn.pk if turn else None, [])}
    cited = {c.ref: c for c in history.citations.of(turn)} if turn else {}

    def line(depth: int, said: ArgumentStatement) -> ThreadLine:
        if said.key:
            card = comment_card(access, comments[said.key])
            author = card.author if said.move == Move.QUESTION else ""
            return ThreadLine(said, min(depth, DEEPEST_INDENT), card.html, author, card.tombstones)
        html = render_cited(said.text, cited.values(), history.source_cache.flagged_sources)
        return ThreadLine(said, 0, html, "", ())

    point, *replies = (line(depth, said) for depth, said in argument.walk(root))
    sources = [cited[ref] for ref in root.sources if ref in cited]
    corrections = (c for c in comments.values() if c.kind == Comment.Kind.CORRECTION)
    closed, left = policy.why_closed(), max(map(policy.left, policy.own), default=0)
    moves = [] if closed else policy.moves(chosen)
    may_vote = policy.why_not_vote(chosen) is None
    why_not = closed if policy.own else policy.why_not_ask(chosen)
    return ThreadView(
        point=point,
        replies=replies,
        sources=sources,
        appraisals=appraisals_of(access, sources),
        corrections=[
            comment_card(access, c)
            for c in corrections
            if c.thread.get("to") == root.label and not root.is_gone
        ],
        chosen=chosen,
        moves=[MoveChoice(m, *MOVES[m], m in RATIONED and not left) for m in moves],
        allowance=_allowance(access, left) if moves else "",
        open_to=[one.said.label for one in replies if not closed and policy.moves(one.said)],
        may_ask=policy.why_not_ask(chosen) is None,
        may_vote=may_vote,
        has_voted=may_vote and _has_voted(access, comments[chosen.key]),
        may_correct=bool(turn and root.move == POINT and not access.comments.why_not_correct(turn)),
        put_to=[]
        if policy.why_not_put(chosen)
        else [(s.letter, s.name) for s in policy.speakers.values()],
        why_not=why_not.message if why_not and why_not.code != "unfit-move" else "",
    )


def _turn(access: Access, key: str) -> Contribution | None:
    turns = (turn for group in readable_outlines(access).values() for turn in group)
    return next((turn for turn in turns if turn.key == key), None)


def _allowance(access: Access, left: int) -> str:
    procedure = access.procedure
    assert procedure.replies is not None
    this = f" this {procedure.words.round}" * (procedure.most_rounds > 1)
    return f"{left} of your {procedure.replies.quota} replies left{this}"


def _has_voted(access: Access, question: Comment) -> bool:
    assert access.person is not None
    return Upvote.objects.filter(question=question, person=access.person.principal).exists()
