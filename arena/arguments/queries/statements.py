"""Every point and reply that a viewer may read, with how it stands."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from html import unescape
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.utils.html import strip_tags

from arena.arguments.models import Upvote
from arena.base.caches import MemoryCache
from arena.base.markdown_words import with_footnote_marks
from arena.base.refusals import or_not_found
from arena.base.text import one_line
from arena.engine import Access, Comment, Contribution, Speaker, spec
from arena.evidence.citations import refs_in_comment
from arena.evidence.identifiers import mentions
from arena.evidence.prose import render_uncited
from arena.methods.arguments import OBJECTIONS, QUESTIONS, STATEMENTS, Move, PointStatus, Threads
from arena.reading.cards import DEEDS, threads_of
from arena.reading.history import ArenaHistory, history_of
from arena.reading.transcript import readable_outlines

# The moves of what is not a reply: a marked point, and a sentence that someone has answered.
POINT, SENTENCE = "point", "sentence"
CLAIMS = (POINT, SENTENCE, *OBJECTIONS, Move.ANSWER)
LEANINGS = {spec.RoleRef.PROPONENT: "for", spec.RoleRef.OPPONENT: "against"}
# Whoever makes one of these is not arguing their side with it.
EVEN_HANDED = ("weakest-point", "experiment")


@dataclass(frozen=True)
class Statement:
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
    # Of a point.
    kind: str = ""
    leaning: str = ""
    is_sealed: bool = False
    # Of a reply: its round, and any speaker to whom it puts a question.
    round: int = 0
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
    statements: dict[str, Statement] = field(default_factory=dict)
    threads: Threads = field(default_factory=lambda: Threads([]))
    # The label of each sentence that has been answered, by its turn, its field and its start.
    sentences: dict[tuple[str, str, int], str] = field(default_factory=dict)

    def find(self, label: str) -> Statement:
        return or_not_found(self.statements.get(label))

    def under(self, label: str) -> list[Statement]:
        return [self.statements[reply.label] for reply in self.threads.under(label)]

    def root_of(self, statement: Statement) -> Statement:
        return self.statements[statement.label.partition(".")[0]]

    def walk(self, statement: Statement) -> Iterator[tuple[int, Statement]]:
        """It and all that answers it, each straight after its target, with how deep it is."""
        waiting = [(0, statement)]
        while waiting:
            depth, one = waiting.pop()
            yield depth, one
            waiting += [(depth + 1, reply) for reply in reversed(self.under(one.label))]

    @property
    def points(self) -> list[Statement]:
        return [one for one in self.statements.values() if one.move in (POINT, SENTENCE)]

    @property
    def claims(self) -> list[Statement]:
        """The points, each with the replies under it that assert something."""
        return [one for point in self.points for _, one in self.walk(point) if one.move in CLAIMS]


def _size(argument: ArgumentView) -> int:
    return 1 + sum(200 + len(one.text) for one in argument.statements.values())


_arguments = MemoryCache[ArgumentView](8_000_000, _size)
_parts = MemoryCache[dict[str, Any]](8_000_000, lambda parts: len(str(parts)))


def argument_of(access: Access) -> ArgumentView:
    if access.procedure.replies is None:
        return ArgumentView()
    key = (access.arena.blinding_seed, access.arena.head, access.visibility.key)
    return _arguments.get(key) or _arguments.put(key, _Reader(reading(access)).argument())


def reading(access: Access) -> Access:
    """With the whole history, and without changing the state that an action is working on."""
    if isinstance(access.state, ArenaHistory) and not access.state.after:
        return access
    return Access(
        access.member.account or AnonymousUser(), access.arena, ArenaHistory(access.arena)
    )


def plain_words(text: str) -> str:
    return one_line(unescape(strip_tags(render_uncited(text).replace("<br>", " "))))


def sealed_parts(access: Access, turns: list[Contribution]) -> dict[int, dict[str, Any]]:
    """Each turn's frames and points, unredacted. Only one that is new to this process is read."""
    history = history_of(access)
    found = {turn.pk: _parts.get((turn.key, history.last_erasure)) for turn in turns}
    for turn in history.with_text([turn for turn in turns if found[turn.pk] is None]):
        fields = access.procedure.phase(turn.stage.phase).fields
        keys = [one.key for one in fields if isinstance(one, spec.Argument) and one.points]
        parts = {n: value for n, value in turn.values.items() if n.partition(".")[0] in keys}
        erased = {n: None for n in _erased(access, turn) if n.partition(".")[0] in keys}
        found[turn.pk] = _parts.put((turn.key, history.last_erasure), parts | erased)
    return {pk: parts or {} for pk, parts in found.items()}


def _erased(access: Access, turn: Contribution) -> set[str]:
    if not history_of(access).last_erasure:
        return set()
    return set(turn.digests.keys() - turn.salts.keys())


class _Reader:
    def __init__(self, access: Access) -> None:
        self.access, self.history = access, history_of(access)
        self.rounds = {stage.number: stage.round for stage in self.history.stages}
        given = (turn for group in readable_outlines(access).values() for turn in group)
        self.turns = [
            turn
            for turn in given
            if spec.has_points(access.procedure.phase(turn.stage.phase))
            and access.visibility.sees_words(turn)
        ]
        on = self.history.comments_on
        about = [None, *(turn.pk for turn in self.turns)]
        self.replies = {pk: [c for c in on.get(pk, []) if c.link] for pk in about}
        in_order = sorted((c for group in self.replies.values() for c in group), key=lambda c: c.pk)
        self.threads, self.sentences = threads_of(in_order), dict[tuple[str, str, int], str]()
        questions = [c.pk for c in in_order if c.kind == Move.QUESTION]
        voted = Upvote.objects.filter(question__in=questions).values_list("question", flat=True)
        self.votes = Counter(voted if questions else [])

    def argument(self) -> ArgumentView:
        parts, found = sealed_parts(self.access, self.turns), []
        for turn in self.turns:
            found += [*self._points(turn, parts[turn.pk]), *self._sentences(turn, parts[turn.pk])]
            found += [self._reply(reply, turn.key) for reply in self.replies[turn.pk]]
        found += [self._reply(reply, "") for reply in self.replies[None]]
        return ArgumentView({one.label: one for one in found}, self.threads, self.sentences)

    def _points(self, turn: Contribution, parts: dict[str, Any]) -> Iterator[Statement]:
        unseen = self.access.visibility.unseen_points(turn)
        labelled = {spec.point_in(name): part for name, part in parts.items() if "." in name}
        frames = "\n".join(part for part in parts.values() if isinstance(part, str))
        for label in sorted(labelled, key=lambda label: (len(label), label)):
            part = None if label in unseen else labelled[label]
            if part and "[^" in part["text"]:
                part = part | {"text": with_footnote_marks(part["text"], frames)}
            gone = spec.GONE["withheld" if label in unseen else "erased"]
            yield self._in_turn(turn, label, POINT, part, gone)

    def _sentences(self, turn: Contribution, parts: dict[str, Any]) -> Iterator[Statement]:
        for reply in (reply for reply in self.replies[turn.pk] if "sentence" in reply.thread):
            key, start, end = reply.thread["sentence"]
            self.sentences[turn.key, key, start] = reply.thread["to"]
            text = (parts.get(key) or "")[start:end]
            part = {"text": text, "kind": "", "sources": refs_in_comment(text)} if text else None
            yield self._in_turn(turn, reply.thread["to"], SENTENCE, part, spec.GONE["erased"])

    def _in_turn(
        self, turn: Contribution, label: str, move: str, part: dict[str, Any] | None, gone: str
    ) -> Statement:
        speaker = self.history.speakers[self.threads.speaker(label)]
        kind = part["kind"] if part else ""
        is_argued = move == POINT and kind not in EVEN_HANDED
        return Statement(
            label=label,
            to="",
            move=move,
            **_said_by(speaker),
            status=self.threads.status(label),
            text=part["text"] if part else gone,
            is_gone=part is None,
            sources=tuple(part["sources"]) if part else (),
            source_names=self._names_in(part["text"]) if part and part["sources"] else (),
            turn=turn.key,
            kind=kind,
            leaning=LEANINGS.get(speaker.role.ref, "") if is_argued else "",
            is_sealed=self.access.visibility.is_sealed(turn),
        )

    def _reply(self, reply: Comment, turn: str) -> Statement:
        thread, known = reply.thread, self.history.speakers
        stones = [stone for stone in self.history.tombstones if stone.covers(reply)]
        is_withheld = not self.access.visibility.sees_words(reply)
        is_gone = is_withheld or (not reply.text and bool(stones or self._needs_words(reply)))
        text = spec.GONE["withheld" if is_withheld else "erased"] if is_gone else reply.text
        by = "The audience"
        if asked := known.get(thread.get("for", "")):
            by = f"{self.access.procedure.presiding_role.label} puts it to the {asked.name}"
        speaker = known.get(thread.get("speaker", ""))
        return Statement(
            label=thread["label"],
            to=thread.get("to", ""),
            move=reply.kind,
            **(_said_by(speaker) if speaker else {"speaker": "", "by": by, "colour": "grey"}),
            status=self.threads.status(thread["label"]) if reply.kind in STATEMENTS else None,
            text=text,
            is_gone=is_gone,
            sources=refs_in_comment(text),
            source_names=self._names_in(text),
            turn=turn,
            key=reply.key,
            round=self.rounds.get(reply.during, 1),
            put_to=thread.get("for", ""),
            votes=self.votes[reply.pk],
        )

    def _names_in(self, text: str) -> tuple[tuple[str, str], ...]:
        cited = (self.history.openly_cited.get(ref) for ref in refs_in_comment(text))
        return tuple((source.ref, source.label) for source in cited if source and source.label)

    @staticmethod
    def _needs_words(reply: Comment) -> bool:
        return reply.kind in (*STATEMENTS, Move.NARROW)


def _said_by(speaker: Speaker) -> dict[str, Any]:
    return {"speaker": speaker.letter, "by": speaker.name, "colour": speaker.role.colour}
