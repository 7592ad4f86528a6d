"""Reads every point and reply that a viewer may, and reads nothing twice."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from arena.arguments.models import Upvote
from arena.arguments.queries.statements import POINT, SENTENCE, ArgumentStatement, ArgumentView
from arena.base.caches import MemoryCache
from arena.base.markdown_words import with_footnote_marks
from arena.engine import Access, Comment, Contribution, Speaker, answers, spec
from arena.evidence.citations import Citation, refs_in_comment
from arena.methods.arguments import RATIONED, STATEMENTS, Move
from arena.reading.cards import threads_of
from arena.reading.history import ArenaHistory, history_of
from arena.reading.transcript import readable_outlines

LEANINGS = {spec.RoleRef.PROPONENT: "for", spec.RoleRef.OPPONENT: "against"}
# Whoever makes one of these is not arguing their side with it.
EVEN_HANDED = ("weakest-point", "experiment")


@dataclass(frozen=True)
class _KeptArgument:
    view: ArgumentView
    sequence: int
    head: str
    # The id of the last stage that had closed, and the keys of the turns that came after it.
    closed: int
    still_open: set[str]
    openly_cited: list[Citation]


def _size(kept: _KeptArgument) -> int:
    return 1 + sum(200 + len(one.text) for one in kept.view.statements.values())


_arguments = MemoryCache[_KeptArgument](8_000_000, _size)
_turns_parts = MemoryCache[dict[str, Any]](8_000_000, lambda parts: len(str(parts)))


def argument_of(access: Access) -> ArgumentView:
    """A new turn adds its points to those that were read before."""
    if access.procedure.replies is None:
        return ArgumentView()
    arena, key = access.arena, (access.arena.blinding_seed, access.visibility.key)
    if (kept := _arguments.get(key)) and kept.head == arena.head:
        return kept.view
    history = _whole_history(access)
    if kept and history.took_only_turns_since(kept.sequence, kept.head):
        reader = _Reader(access.over(history.since(kept.closed, kept.openly_cited)), kept)
    else:
        reader = _Reader(access.over(history))
    closed = next((stage.id for stage in reversed(history.stages) if stage.closed_at), 0)
    still_open = {turn.key for turn in reader.turns if not turn.stage.closed_at}
    view, cited = reader.argument(), list(reader.history.citations.in_the_open.values())
    _arguments.put(key, _KeptArgument(view, arena.sequence, arena.head, closed, still_open, cited))
    return view


def reading(access: Access) -> Access:
    """With the whole history, and without changing the state that an action is working on."""
    return access.over(_whole_history(access))


def _whole_history(access: Access) -> ArenaHistory:
    state = access.state
    return state.whole if isinstance(state, ArenaHistory) else ArenaHistory(access.arena)


def sealed_parts(access: Access, turns: list[Contribution]) -> dict[int, dict[str, Any]]:
    """Each turn's frames and points, unredacted, and under "" its sources' short names.

    Only a turn that is new to this process is read.
    """
    history = history_of(access)
    found = {turn.id: _turns_parts.get((turn.key, history.last_erasure)) for turn in turns}
    for turn in history.with_text([turn for turn in turns if found[turn.id] is None]):
        fields = access.procedure.phase(turn.stage.phase).fields
        keys = [one.key for one in fields if isinstance(one, spec.Argument) and one.points]
        parts = {n: value for n, value in turn.values.items() if n.partition(".")[0] in keys}
        erased = {n: None for n in _erased(access, turn) if n.partition(".")[0] in keys}
        names = {one.ref: one.label for one in answers.cited_by(access.arena, turn) if one.label}
        found[turn.id] = _turns_parts.put(
            (turn.key, history.last_erasure), parts | erased | {"": names}
        )
    return {pk: parts or {} for pk, parts in found.items()}


def _erased(access: Access, turn: Contribution) -> set[str]:
    if not history_of(access).last_erasure:
        return set()
    return set(turn.digests.keys() - turn.salts.keys())


class _Reader:
    def __init__(self, access: Access, kept: _KeptArgument | None = None) -> None:
        """With what was `kept`, the history is only of what came later, and has no new reply."""
        self.access, self.history, self.kept = access, history_of(access), kept
        self.rounds = {stage.number: stage.round for stage in self.history.stages}
        given = (turn for group in readable_outlines(access).values() for turn in group)
        self.turns = [
            turn
            for turn in given
            if spec.has_points(access.procedure.phase(turn.stage.phase))
            and access.visibility.sees_words(turn)
        ]
        on = self.history.comments_on
        about = [None, *(turn.id for turn in self.turns)]
        self.replies = {pk: [c for c in on.get(pk, []) if c.link] for pk in about}
        in_order = sorted((c for group in self.replies.values() for c in group), key=lambda c: c.id)
        self.threads = kept.view.threads if kept else threads_of(in_order)
        self.sentences = dict(kept.view.sentences) if kept else {}
        self.votes = Counter[int]()
        if questions := [c.id for c in in_order if c.kind == Move.QUESTION]:
            voted = Upvote.objects.filter(question__in=questions)
            self.votes.update(voted.values_list("question", flat=True))

    def argument(self) -> ArgumentView:
        parts, found = sealed_parts(self.access, self.turns), list(self._read_before())
        for turn in self.turns:
            found += [*self._points(turn, parts[turn.id]), *self._sentences(turn, parts[turn.id])]
            found += [self._reply(reply, turn.key) for reply in self.replies[turn.id]]
        found += [self._reply(reply, "") for reply in self.replies[None]]
        used = self.kept.view.used if self.kept else self._used()
        return ArgumentView({one.label: one for one in found}, self.threads, self.sentences, used)

    def _used(self) -> Counter[tuple[str, int]]:
        every = (comment for group in self.history.comments_on.values() for comment in group)
        rationed = (comment for comment in every if comment.kind in RATIONED)
        return Counter((c.thread["speaker"], self.rounds[c.during]) for c in rationed)

    def _read_before(self) -> Iterator[ArgumentStatement]:
        """What was said in and on closed turns. A later turn may give a reply's source its name."""
        for one in self.kept.view.statements.values() if self.kept else ():
            if self.kept and one.turn and one.turn not in self.kept.still_open:
                is_citing_reply = one.key and one.sources
                yield (
                    replace(one, source_names=self._names_in(one.text)) if is_citing_reply else one
                )

    def _points(self, turn: Contribution, parts: dict[str, Any]) -> Iterator[ArgumentStatement]:
        unseen = self.access.visibility.unseen_points(turn)
        labelled = {spec.point_in(name): part for name, part in parts.items() if "." in name}
        frames = "\n".join(part for part in parts.values() if isinstance(part, str))
        for label in sorted(labelled, key=lambda label: (len(label), label)):
            part = None if label in unseen else labelled[label]
            if part:
                part = part | {
                    "text": with_footnote_marks(part["text"], frames),
                    "names": parts[""],
                }
            gone = spec.GONE["withheld" if label in unseen else "erased"]
            yield self._in_turn(turn, label, POINT, part, gone)

    def _sentences(self, turn: Contribution, parts: dict[str, Any]) -> Iterator[ArgumentStatement]:
        for reply in (reply for reply in self.replies[turn.id] if "sentence" in reply.thread):
            key, start, end = reply.thread["sentence"]
            self.sentences[turn.key, key, start] = reply.thread["to"]
            text = (parts.get(key) or "")[start:end]
            part = {"text": text, "kind": "", "sources": refs_in_comment(text), "names": parts[""]}
            label, gone = reply.thread["to"], spec.GONE["erased"]
            yield self._in_turn(turn, label, SENTENCE, part if text else None, gone)

    def _in_turn(
        self, turn: Contribution, label: str, move: str, part: dict[str, Any] | None, gone: str
    ) -> ArgumentStatement:
        speaker = self.history.speakers[self.threads.speaker(label)]
        kind = part["kind"] if part else ""
        is_argued = move == POINT and kind not in EVEN_HANDED
        return ArgumentStatement(
            label=label,
            to="",
            move=move,
            **_said_by(speaker),
            status=self.threads.status(label),
            text=part["text"] if part else gone,
            is_gone=part is None,
            sources=tuple(part["sources"]) if part else (),
            source_names=tuple(sorted(part["names"].items())) if part and part["sources"] else (),
            turn=turn.key,
            at=turn.at,
            kind=kind,
            leaning=LEANINGS.get(speaker.role.ref, "") if is_argued else "",
            is_sealed=self.access.visibility.is_sealed(turn),
        )

    def _reply(self, reply: Comment, turn: str) -> ArgumentStatement:
        thread, known = reply.thread, self.history.speakers
        stones = [stone for stone in self.history.tombstones if stone.covers(reply)]
        is_withheld = not self.access.visibility.sees_words(reply)
        is_gone = is_withheld or (not reply.text and bool(stones or self._needs_words(reply)))
        text = spec.GONE["withheld" if is_withheld else "erased"] if is_gone else reply.text
        by = "The audience"
        if asked := known.get(thread.get("for", "")):
            by = f"{self.access.procedure.presiding_role.label} puts it to the {asked.name}"
        speaker = known.get(thread.get("speaker", ""))
        return ArgumentStatement(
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
            during=reply.during,
            at=reply.at,
            put_to=thread.get("for", ""),
            votes=self.votes[reply.pk],
        )

    def _names_in(self, text: str) -> tuple[tuple[str, str], ...]:
        cited = (self.history.citations.in_the_open.get(ref) for ref in refs_in_comment(text))
        return tuple((source.ref, source.label) for source in cited if source and source.label)

    @staticmethod
    def _needs_words(reply: Comment) -> bool:
        return reply.kind in (*STATEMENTS, Move.NARROW)


def _said_by(speaker: Speaker) -> dict[str, Any]:
    return {"speaker": speaker.letter, "by": speaker.name, "colour": speaker.role.colour}
