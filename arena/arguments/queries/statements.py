"""Points and replies, with how each stands."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property

from arena.base.markdown_plain import plain_words
from arena.base.refusals import or_not_found
from arena.engine import spec
from arena.evidence.identifiers import mentions
from arena.methods.arguments import OBJECTIONS, QUESTIONS, Move, PointStatus, Threads
from arena.reading.cards import DEEDS

# The moves of what is not a reply: a marked point, and a sentence that someone has answered.
POINT, SENTENCE = "point", "sentence"
NEVER = datetime.max.replace(tzinfo=UTC)
CLAIMS = (POINT, SENTENCE, *OBJECTIONS, Move.ANSWER)


@dataclass(frozen=True)
class ArgumentStatement:
    label: str
    to: str
    move: str
    # The speaker's letter, name and colour. The audience and the chair have no letter.
    speaker: str
    by: str
    colour: str
    status: PointStatus | None
    # Markdown. Where the words are withheld or erased, it says so.
    text: str
    is_gone: bool
    sources: tuple[str, ...] = ()
    source_names: tuple[tuple[str, str], ...] = ()
    # The key of the turn that it is in or under, and for a reply its own.
    turn: str = ""
    key: str = ""
    at: datetime = NEVER
    # Of a point.
    kind: str = ""
    leaning: str = ""
    is_sealed: bool = False
    # Of a reply: its round, the number of the last stage that had opened, and any
    # speaker to whom it puts a question.
    round: int = 0
    during: int = 0
    put_to: str = ""
    votes: int = 0

    @cached_property
    def words(self) -> str:
        """Plain, with each source under its short name where it has one."""
        words, names = plain_words(self.text), dict(self.source_names)
        for mention in reversed(list(mentions(words))) if names else []:
            if name := names.get(mention.identifier.ref):
                is_bracketed = words[mention.start - 1 : mention.start] in ("(", "[")
                said = name if is_bracketed else f"({name})"
                words = words[: mention.start] + said + words[mention.end :]
        return words

    @property
    def kind_name(self) -> str:
        return spec.kind_name(self.kind)

    @property
    def deed(self) -> str:
        """Such as "Skeptic rebuts"."""
        asks = "asks" if self.move == Move.QUESTION else ""
        return f"{self.by} {DEEDS.get(self.move, asks)}".strip()

    @property
    def standing(self) -> str:
        """Its status in a word. An answer is owed no reply."""
        if (self.move, self.status) == (Move.ANSWER, PointStatus.UNANSWERED):
            return ""
        is_answered = self.move in QUESTIONS and self.status == PointStatus.STANDING
        return "answered" if is_answered else self.status or ""


@dataclass(frozen=True)
class ArgumentView:
    statements: dict[str, ArgumentStatement] = field(default_factory=dict)
    threads: Threads = field(default_factory=lambda: Threads([]))
    # The label of each sentence that has been answered, by its turn, its field and its start.
    sentences: dict[tuple[str, str, int], str] = field(default_factory=dict)
    # How much of the quota each speaker has used in each round, under any turn.
    used: Counter[tuple[str, int]] = field(default_factory=Counter)

    def find(self, label: str) -> ArgumentStatement:
        return or_not_found(self.statements.get(label))

    def under(self, label: str) -> list[ArgumentStatement]:
        return [self.statements[reply.label] for reply in self.threads.under(label)]

    def root_of(self, statement: ArgumentStatement) -> ArgumentStatement:
        return self.statements[statement.label.partition(".")[0]]

    def walk(self, statement: ArgumentStatement) -> Iterator[tuple[int, ArgumentStatement]]:
        """It and all that answers it, each straight after its target, with how deep it is."""
        waiting = [(0, statement)]
        while waiting:
            depth, one = waiting.pop()
            yield depth, one
            waiting += [(depth + 1, reply) for reply in reversed(self.under(one.label))]

    @property
    def points(self) -> list[ArgumentStatement]:
        return [one for one in self.statements.values() if one.move in (POINT, SENTENCE)]

    @property
    def roots(self) -> list[ArgumentStatement]:
        """The points, and the questions on the whole that have been put to a speaker."""
        loose = (one for one in self.statements.values() if one.key and not one.to)
        return [*self.points, *(one for one in loose if self.threads.under(one.label))]

    @property
    def claims(self) -> list[ArgumentStatement]:
        """The points, each with the replies under it that assert something."""
        return [one for point in self.roots for _, one in self.walk(point) if one.move in CLAIMS]
