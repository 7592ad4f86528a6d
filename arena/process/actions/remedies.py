"""Withholding, restoring and erasing what was said.

The caller holds the arena's lock, and has asked its own policy. Each is a new event.
"""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from arena.base import caches, clock, fulltext
from arena.base.append_only import updatable
from arena.base.figure_marks import figures_in
from arena.evidence import files
from arena.people.models import Reply, User
from arena.process import facts, reactions
from arena.process.actions.record import record
from arena.process.models import Arena, Comment, Contribution, Sealed, Tombstone, Upload
from arena.process.queries.answers import cited_by
from arena.spec import Phase
from arena.spec.fields import Field
from arena.spec.fields.argument import point_in
from arena.spec.fields.attachments import File
from arena.spec.rules import Answer
from arena.spec.rules.quotations import ERASED, without

Erasable = Contribution | Comment


def withhold(arena: Arena, said: Erasable, reason: str, *, by: User, point: str = "") -> Tombstone:
    """All of its words, or those of the point with this label."""
    tombstone = _tombstone(arena, said, reason, erased=False, point=point)
    record(arena, facts.Withheld(reason, said.digest), by=by)
    reactions.tell(arena, reactions.PublicViewChanged())
    return tombstone


def restore(arena: Arena, tombstone: Tombstone, reason: str, *, by: User | None) -> None:
    said = tombstone.contribution or tombstone.comment
    if said and tombstone.lifted_at is None and not tombstone.erased:
        tombstone.lifted_at = clock.now()
        tombstone.save(update_fields=["lifted_at"])
        record(arena, facts.Restored(reason, said.digest), by=by)
        reactions.tell(arena, reactions.PublicViewChanged())


def erasable(arena: Arena, said: Erasable) -> dict[str, str]:
    """The labels of the parts that still exist, by their names."""
    if isinstance(said, Comment):
        return {"text": "Its text"} if "text" in said.salts else {}
    phase = arena.procedure.phase(said.stage.phase)
    wanted = (field for field in phase.fields if not _must_stay(arena, phase, field))
    points = {name: f"Only point {point_in(name)}" for name in sorted(said.salts) if point_in(name)}
    return {field.key: field.label for field in wanted if field.key in said.salts} | points


def _must_stay(arena: Arena, phase: Phase, field: Field) -> bool:
    """No erasure may change what is decided, so a score stays while it has yet to be counted."""
    if field.spends or field.is_lasting or (phase.drops and phase.drops.field == field.key):
        return True
    place = f"{phase.key}.{field.key}"
    rules = [rule for rule in arena.procedure.results.values() if place in rule.inputs()]
    # A declined award is passed down the ranking at any time before the archive.
    recounts = any("withdrawn" in rule.wants for rule in rules) and not arena.archived_at
    return field.is_score and bool(rules) and (recounts or not arena.is_over)


def erase(
    arena: Arena, said: Erasable, names: Collection[str], reason: str, *, by: User, seconder: User
) -> None:
    """The one way through the triggers. Digests stay, so the chain holds. Salts go with values."""
    erasure = _Erasure(arena)
    if isinstance(said, Contribution):
        for version in said.turn.contributions.filter(Q(pk=said.pk) | Q(replacement__isnull=False)):
            erasure.contribution(version, names)
    elif "text" in names:
        erasure.blank(said, ["text"], text="")
        erasure.restated([said.link.label] if said.link else [])
    erasure.reasons_about(said)
    Reply.objects.filter(account=said.author_id).update(body={"done": True})
    _tombstone(arena, said, reason, erased=True)
    record(arena, facts.Erased(reason, seconder.pk, erasure.parts), by=by)
    reactions.tell(arena, reactions.PublicViewChanged())
    fulltext.forget_deleted()
    transaction.on_commit(caches.clear_all)


class _Erasure:
    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        self.parts: dict[str, list[str]] = {}

    def blank(self, row: Sealed, names: Collection[str], **left: Any) -> None:
        self.parts[row.digest] = sorted({*self.parts.get(row.digest, []), *names})
        salts = {name: salt for name, salt in row.salts.items() if name not in names}
        with updatable(type(row)):
            QuerySet(type(row)).filter(pk=row.pk).update(salts=salts, **left)

    def reasons_about(self, said: Erasable) -> None:
        """Whoever withheld, restored or erased part of it may have repeated it in saying why."""
        for stone in self.arena.tombstones.all():
            if stone.covers(said):
                stone.reason = ERASED
                stone.save(update_fields=["reason"])
        kinds = [facts.Withheld.kind, facts.Restored.kind, facts.Erased.kind]
        for event in self.arena.events.filter(kind__in=kinds):
            about = [event.values.get("of"), *event.values.get("parts", ())]
            if said.digest in about and "reason" in event.salts:
                self.blank(event, ["reason"], values=event.values | {"reason": ERASED})

    def contribution(self, answer: Contribution, names: Collection[str]) -> None:
        arena = self.arena
        fields = arena.procedure.phase(answer.stage.phase).fields
        named = [field for field in fields if field.key in names and field.key in answer.values]
        gone = {
            name: value
            for name, value in answer.values.items()
            if name in names or name.partition(".")[0] in names
        }
        if any(field.type == "citations" for field in named):
            self.sources(answer)
        self.blank(answer, gone, values={k: v for k, v in answer.values.items() if k not in gone})
        for field in named:
            if isinstance(field, File) and gone[field.key]:
                self.file(answer, gone[field.key]["digest"])
                self.images(answer, {gone[field.key]["digest"]})
            elif field.takes_figures and gone[field.key]:
                self.images(answer, {figure.digest for figure in figures_in(gone[field.key])})
        arena.drafts.filter(author=answer.author).delete()
        arena.editions.filter(phase=answer.stage.phase).delete()
        self.figures(answer, gone)
        self.items(answer, gone)
        if any(field.is_writing for field in named):
            self.copies(answer, titled=fields[0] in named)
        self.copies_of_points(answer, gone)

    def figures(self, answer: Contribution, gone: dict[str, Any]) -> None:
        """What was decided stays, with its totals. What a result repeats of this one goes."""
        stage, procedure = answer.stage, self.arena.procedure
        for result in self.arena.results.all():
            rule, places = procedure.rule(result.key), procedure.inputs_of(result.key)
            read = {key: value for key, value in gone.items() if f"{stage.phase}.{key}" in places}
            erased = Answer(stage.phase, stage.round, answer.item, answer.voice, read)
            before = rule.figures.model_validate(result.figures)
            after = rule.without_answer(before, erased)
            kept = result.figures if after == before else after.model_dump(mode="json")
            if (figures := without(kept, read.values(), ERASED)) != result.figures:
                self.blank(result, ["figures"], figures=figures)

    def items(self, answer: Contribution, gone: dict[str, Any]) -> None:
        """What it added or reworded keeps its number and its ratings."""
        answer.item_changes.filter(key__in=gone).update(text=ERASED)

    def copies(self, answer: Contribution, titled: bool) -> None:
        answer.requests.update(text=ERASED)
        if titled:
            self.arena.items.filter(contribution=answer).exclude(state="judged").update(text=ERASED)
        for correction in answer.comments.filter(kind=Comment.Kind.CORRECTION):
            self.blank(correction, ["text"], text="")
        for other in self.arena.contributions.filter(pk__gt=answer.pk).select_related("stage"):
            fields = self.arena.procedure.phase(other.stage.phase).fields
            if keys := {f.key for f in fields if answer.key in f.quoted(other.values.get(f.key))}:
                self.blank(
                    other, keys, values={k: v for k, v in other.values.items() if k not in keys}
                )

    def copies_of_points(self, answer: Contribution, gone: Collection[str]) -> None:
        """A request may be part of a point. Without its frame, its sentences are gone too."""
        labels = set(map(point_in, gone)) - {""}
        if labels:
            answer.requests.update(text=ERASED)
        threads = answer.comments.values_list("thread", flat=True)
        self.restated(labels | {t["to"] for t in threads if t.get("sentence", [""])[0] in gone})

    def restated(self, labels: Collection[str]) -> None:
        """Correcting or narrowing something says it again."""
        for again in self.arena.comments.exclude(thread={}) if labels else []:
            if again.restates and again.restates in labels:
                self.blank(again, ["text"], text="")

    def sources(self, answer: Contribution) -> None:
        """A snapshot keeps each source's identifier, and loses what its citer wrote of it."""
        theirs = {citation.ref for citation in cited_by(self.arena, answer)}
        for snapshot in self.arena.snapshots.all():
            blank = {"title": "", "label": ""}
            left = [s | blank if s["ref"] in theirs else s for s in snapshot.sources]
            if left != snapshot.sources:
                self.blank(snapshot, ["sources"], sources=left)

    def file(self, answer: Contribution, digest: str) -> None:
        self.arena.uploads.filter(uploader=answer.author, digest=digest).delete()
        if not Upload.objects.filter(digest=digest).exists():
            files.destroy_on_commit(digest)

    def images(self, answer: Contribution, digests: set[str]) -> None:
        """Figures and their originals, unless another of the author's answers still holds one."""
        own = self.arena.uploads.filter(uploader=answer.author).exclude(made_from="")
        pairs = own.filter(Q(digest__in=digests) | Q(made_from__in=digests))
        left = self.arena.contributions.filter(author=answer.author).values_list("values")
        for digest in {one for pair in pairs.values_list("digest", "made_from") for one in pair}:
            if not any(digest in str(values) for values in left):
                self.file(answer, digest)


def _tombstone(
    arena: Arena, said: Erasable, reason: str, *, erased: bool, point: str = ""
) -> Tombstone:
    arena.has_tombstones = True
    arena.save(update_fields=["has_tombstones"])
    about = {"comment" if isinstance(said, Comment) else "contribution": said}
    return arena.tombstones.create(reason=reason, erased=erased, point=point, **about)
