"""Who may make which move, and when. What they may read is the engine's policy."""

from functools import cached_property

from arena.arguments.queries.reading import argument_of
from arena.arguments.queries.statements import CLAIMS, ArgumentStatement
from arena.base.refusals import Refusal
from arena.engine import Access, Arena, Comment, Speaker, speakers
from arena.methods.arguments import OBJECTIONS, QUESTIONS, RATIONED, Move, PointStatus

SPEAKERS_MOVES = (*OBJECTIONS, Move.CONCEDE, Move.ASK, Move.ANSWER, Move.NARROW, Move.WITHDRAW)


class ReplyPermissions:
    def __init__(self, access: Access) -> None:
        self.access, self.argument = access, argument_of(access)

    @cached_property
    def speakers(self) -> dict[str, Speaker]:
        return speakers(self.access.state)

    @cached_property
    def own(self) -> list[Speaker]:
        """One person may hold several seats."""
        held = [seat.pk for seat in self.access.member.own_seats if seat.is_accepted]
        return [speaker for speaker in self.speakers.values() if speaker.seat.pk in held]

    def why_closed(self) -> Refusal | None:
        access, state, words = self.access, self.access.state, self.access.procedure.words
        if access.procedure.replies is None:
            return Refusal("no-replies", "This procedure takes no replies.")
        if refusal := access.permissions.why_not_act() or access.permissions.why_blocked():
            return refusal
        if access.arena.status != Arena.Status.RUNNING:
            return Refusal("paused", f"The {words.arena} is not running.")
        phases = (access.procedure.phase(s.phase) for s in state.stages_of_round)
        if access.arena.decided_at or any(phase.freeze for phase in phases):
            again = state.round < access.procedure.most_rounds and not access.arena.decided_at
            later = f" They open again if there is another {words.round}." * again
            return Refusal("frozen", f"Replies closed when the evidence froze.{later}")
        return None

    def left(self, speaker: Speaker) -> int:
        replies, round = self.access.procedure.replies, self.access.state.round
        used = self.argument.used[speaker.letter, round]
        return max(0, replies.quota - used) if replies else 0

    def speaker_for(self, target: ArgumentStatement, move: str, role: str = "") -> Speaker:
        """The first of the viewer's seats that may make the move."""
        self.access.require(self.why_closed())
        seats = [speaker for speaker in self.own if role in ("", speaker.role.key)]
        refusals = [self.why_not(speaker, target, move) for speaker in seats]
        if None in refusals:
            return seats[refusals.index(None)]
        only = "Only those who argue can reply. You can ask a question."
        raise next(filter(None, refusals), Refusal("not-a-speaker", only))

    def moves(self, target: ArgumentStatement) -> list[Move]:
        """Those that fit, whether or not the quota allows."""
        return [
            move
            for move in SPEAKERS_MOVES
            if any(self._why_unfit(one.letter, target, move) is None for one in self.own)
        ]

    def why_not(self, speaker: Speaker, target: ArgumentStatement, move: str) -> Refusal | None:
        if unfit := self._why_unfit(speaker.letter, target, move):
            return Refusal("unfit-move", unfit)
        if move in RATIONED and not self.left(speaker):
            free = "You can still concede, withdraw and answer questions."
            return Refusal("quota", f"You have used all your replies for now. {free}")
        return None

    def why_not_ask(self, target: ArgumentStatement) -> Refusal | None:
        if refusal := self.access.comments.why_not_comment(Comment.Kind.QUESTION):
            return refusal
        if self.own:
            return Refusal("seated", "You argue here, so ask it as a reply.")
        if target.move not in CLAIMS or target.is_sealed:
            return Refusal("unfit-move", "A question is about a point, or a reply that makes one.")
        return None

    def why_not_vote(self, question: ArgumentStatement) -> Refusal | None:
        if question.move != Move.QUESTION or question.is_gone:
            return Refusal("unfit-move", "Only the audience’s questions are voted on.")
        kindred = {seat.pk for seat in self.access.member.kindred_seats}
        if any(speaker.seat.pk in kindred for speaker in self.speakers.values()):
            return Refusal("seated", "Those who argue do not vote on the audience’s questions.")
        return self.access.permissions.why_not_act()

    def why_not_put(self, question: ArgumentStatement) -> Refusal | None:
        if question.move != Move.QUESTION or question.is_gone:
            return Refusal("unfit-move", "Only a question from the audience can be put.")
        return self.access.permissions.why_not_chair() or self.why_closed()

    def owes_answer(self, letter: str, question: ArgumentStatement) -> bool:
        under = self.argument.under(question.label)
        if question.status == PointStatus.WITHDRAWN or question.is_gone:
            return False
        if any(one.move == Move.ANSWER and one.speaker == letter for one in under):
            return False
        if question.move == Move.ASK:
            return self.argument.threads.speaker(question.to) == letter
        return any(one.put_to == letter for one in under)

    def _why_unfit(self, letter: str, target: ArgumentStatement, move: str) -> str | None:
        if target.is_sealed:
            return "That turn is still sealed."
        if target.status in (None, PointStatus.WITHDRAWN):
            return "That is withdrawn." if target.status else "That takes no reply."
        if target.is_gone and move != Move.WITHDRAW:
            return "Its words are gone, so there is nothing to answer."
        if move == Move.ANSWER:
            return self._why_not_answer(letter, target)
        if move in (Move.NARROW, Move.WITHDRAW):
            if target.speaker != letter:
                return f"You can {move} only what you said yourself."
            return (
                "A question cannot be narrowed."
                if (move, target.move) == (Move.NARROW, Move.ASK)
                else None
            )
        if target.move in QUESTIONS:
            return "That is a question, so it takes an answer."
        if target.speaker == letter:
            return "That is your own. You can narrow it or withdraw it."
        if move != Move.ASK and letter in self.argument.threads.conceded_by(target.label):
            return "You have conceded that."
        return None

    def _why_not_answer(self, letter: str, question: ArgumentStatement) -> str | None:
        if question.move not in QUESTIONS:
            return "That is not a question. Rebut it, undercut it or concede it."
        under = self.argument.under(question.label)
        if any(one.move == Move.ANSWER and one.speaker == letter for one in under):
            return "You have answered that."
        is_theirs = bool(question.to) and self.argument.threads.speaker(question.to) == letter
        return (
            None if is_theirs or self.owes_answer(letter, question) else "That was not put to you."
        )
