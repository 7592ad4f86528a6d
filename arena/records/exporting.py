"""Writes out an arena's record: what its requester may see, and digests for the rest."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from arena.base.digests import digest
from arena.base.transactions import snapshot
from arena.people.access import Viewer
from arena.people.models import User
from arena.process import facts
from arena.process.access import Access
from arena.process.models import (
    Arena,
    Comment,
    Contribution,
    Event,
    Result,
    Sealed,
    Snapshot,
    Version,
)
from arena.process.queries.answers import figures_for, tally_for
from arena.records.format import ExportedEvent, ExportedPart, ExportedRecord, ExportedRow
from arena.spec import Identity
from arena.spec.rules import RuleInputs

NAMES_SOMEONE = ("@actor", "@author", "@entered_by", "person", "owner")


def row(sealed: Sealed, shown: Collection[str] | None = None) -> ExportedRow:
    """A part whose salt has been destroyed is erased."""
    parts = {n: v for n, v in sealed.parts().items() if shown is None or n in shown}
    return ExportedRow(
        digest=sealed.digest,
        digests=sealed.digests,
        parts={
            n: ExportedPart(value=v, salt=sealed.salts[n])
            for n, v in parts.items()
            if n in sealed.salts
        },
        erased=sorted(sealed.digests.keys() - sealed.salts.keys()),
    )


def link(event: Event, shown: Collection[str] | None = None) -> ExportedEvent:
    place = {"sequence": event.sequence, "previous": event.previous}
    if shown is not None and not shown:
        return ExportedEvent.model_validate(
            {"digest": event.digest, "body": digest(event.digests), **place}
        )
    return ExportedEvent.model_validate({**dict(row(event, shown)), **place})


@dataclass(frozen=True)
class SealedRows:
    events: list[Event]
    contributions: list[Contribution]
    comments: list[Comment]
    snapshots: list[Snapshot]
    results: list[Result]

    @classmethod
    def of(cls, arena: Arena) -> Self:
        return cls(
            list(arena.events.all()),
            list(arena.contributions.select_related("stage", "replaces")),
            list(arena.comments.select_related("about")),
            list(arena.snapshots.select_related("stage")),
            list(arena.results.select_related("stage")),
        )


def whole_record(arena: Arena, rows: SealedRows | None = None) -> ExportedRecord:
    """With nothing withheld. It is for checking the database, and never leaves the process."""
    rows = rows or SealedRows.of(arena)
    return _record(
        arena,
        decided=True,
        events=list(map(link, rows.events)),
        versions=list(map(row, arena.versions.all())),
        contributions=list(map(row, rows.contributions)),
        comments=list(map(row, rows.comments)),
        snapshots=list(map(row, rows.snapshots)),
        results=list(map(row, rows.results)),
    )


def export_of(arena: int, viewer: Viewer) -> ExportedRecord:
    """The caller has decided that the viewer may have it. It is one moment's record."""
    with snapshot():
        return _Export(Access(viewer, Arena.objects.get(pk=arena))).record()


class _Export:
    def __init__(self, access: Access) -> None:
        self.access, self.arena = access, access.arena

    def record(self) -> ExportedRecord:
        arena, open_to_them = self.arena, self.access.visibility.sees_outcome
        contributions = arena.contributions.select_related("stage", "replaces").iterator()
        answers = [shown for c in contributions if (shown := self.contribution(c))]
        snapshots = arena.snapshots.select_related("stage").order_by("pk")
        return _record(
            arena,
            decided=open_to_them,
            events=self.events,
            versions=[self.version(version) for version in arena.versions.all()],
            contributions=self.with_stubs(answers),
            comments=[row(comment, self.comment(comment)) for comment in self.comments],
            snapshots=[
                self.snapshot(s) if open_to_them else ExportedRow(digest=s.digest)
                for s in snapshots
            ],
            results=[self.result(r) for r in arena.results.select_related("stage") if open_to_them],
        )

    @cached_property
    def comments(self) -> list[Comment]:
        every = self.arena.comments.select_related("about__stage")
        current = (c for c in every if c.about_id is None or c.about_id in self.counted)
        return [comment for comment in current if self.access.visibility.sees_comment(comment)]

    @cached_property
    def counted(self) -> set[int]:
        return set(self.arena.contributions.standing().values_list("pk", flat=True))

    @cached_property
    def events(self) -> list[ExportedEvent]:
        """The chain stops at the last event that is shown, so its length betrays nothing since."""
        commented = {comment.digest for comment in self.comments}
        every = self.arena.events.iterator()
        links = [link(event, self.event(event, commented)) for event in every]
        while links and not links[-1].parts:
            links.pop()
        return links

    def event(self, event: Event, commented: set[str]) -> set[str]:
        if not self.access.events.sees_event(event):
            # Just enough to tie a comment that the requester may read to the chain.
            return {"@kind", "digest"} if event.values.get("digest") in commented else set()
        hidden = set() if self.access.identities.may_name(event.actor_id) else {"@actor"}
        if "owner" in event.values and not self.access.member.presides:
            hidden.add("owner")
        return event.parts().keys() - hidden

    def version(self, version: Version) -> ExportedRow:
        hidden = set() if self.access.identities.may_name(version.author_id) else {"@author"}
        return row(version, version.parts().keys() - hidden)

    def snapshot(self, snapshot: Snapshot) -> ExportedRow:
        hidden = set() if self.access.visibility.sees_frozen_words(snapshot) else {"sources"}
        return row(snapshot, snapshot.parts().keys() - hidden)

    def result(self, result: Result) -> ExportedRow:
        quotes_withheld_words = figures_for(self.access, result) != result.figures
        hidden = quotes_withheld_words or not self.access.visibility.sees_result(result.key)
        left_out = {"figures", "givens"} if hidden else set()
        if self.access.state.stand_ins and result.givens.get("groups"):
            left_out.add("givens")
        return row(result, result.parts().keys() - left_out)

    def comment(self, comment: Comment) -> set[str]:
        hidden = set() if self.access.identities.sees_commenter(comment) else {"@author", "@at"}
        return (
            comment.parts().keys()
            - hidden
            - (set() if self.access.visibility.sees_words(comment) else {"text"})
        )

    def contribution(self, contribution: Contribution) -> ExportedRow | None:
        access, phase = self.access, self.access.procedure.phase(contribution.stage.phase)
        # A part is shown whole, or not at all.
        seen = access.visibility.parts_of(contribution).items()
        whole = (key for key, value in seen if value == contribution.values[key])
        shown = {"@stage", "@item", "@voice", *whole}
        if phase.is_packed and access.member.barred_items:
            shown -= {field.key for field in phase.fields if not field.once}
        if access.state.shown_voice(contribution) != contribution.voice:
            shown.remove("@voice")
        if contribution.pk not in self.counted and not access.member.is_viewer(
            contribution.author_id
        ):
            return None
        if not access.visibility.sees_content(contribution):
            published = phase.key in self.polls and contribution.stage.closed_at
            if (phase.key, contribution.voice) in self.uncounted:
                shown -= contribution.values.keys()
            return row(contribution, shown) if published else None
        shown.add("@role")
        if access.identities.sees_author(contribution):
            shown |= {"@author", "@at", "@entered_by", "@late", "@replaces"}
        return row(contribution, shown)

    @cached_property
    def polls(self) -> set[str]:
        """The polls whose answers the outcome has published, without names."""
        procedure, outcome = self.access.procedure, self.access.state.outcome
        published, withheld = set[str](), set[str]()
        for result in (
            outcome.results.all() if outcome and self.access.visibility.sees_outcome else []
        ):
            rule = procedure.rule(result.key)
            hides = rule.figures.model_validate(result.figures).hides_inputs
            (withheld if hides else published).update(rule.inputs())
        polls = (phase for phase in procedure.phases if phase.identity == Identity.AGGREGATE)
        return {
            p.key for p in polls if {f"{p.key}.{f.key}" for f in p.fields} <= published - withheld
        }

    @cached_property
    def uncounted(self) -> set[tuple[str, str]]:
        """The phase and voice of each answer to those polls that no result has used."""
        outcome, procedure, found = self.access.state.outcome, self.access.procedure, set()
        for result in outcome.results.all() if outcome and self.polls else []:
            rule_inputs = RuleInputs.model_validate(result.givens)
            tally = tally_for(self.arena, result.key, result.stage, result.signals, rule_inputs)
            found |= {(a.phase, a.voice) for a in procedure.rule(result.key).uncounted(tally)}
        return found

    def with_stubs(self, shown: list[ExportedRow]) -> list[ExportedRow]:
        """Sorted by digest, which is a shuffle. What the chain names but is withheld is a stub."""
        rows = {answer.digest: answer for answer in shown}
        for event in self.events:
            answered = [event.get("digest")] if event.get("@kind") == facts.Answered.kind else []
            for named in (*answered, *(event.get("batch") or [])):
                rows.setdefault(named, ExportedRow(digest=named))
        return [rows[key] for key in sorted(rows)]


def _record(arena: Arena, *, decided: bool, **tables: Iterable[ExportedRow]) -> ExportedRecord:
    rows = [sealed for table in tables.values() for sealed in table]
    named = {sealed.get(part) for sealed in rows for part in NAMES_SOMEONE}
    people = User.objects.filter(pk__in=[pk for pk in named if isinstance(pk, int)]).order_by("pk")
    outcome = arena.outcomes.last() if decided else None
    return ExportedRecord.model_validate(
        {
            "format": "crux-record",
            "format_version": 1,
            "arena": arena.pk,
            "question": arena.question,
            "decision": outcome.decision if outcome and outcome.stands else None,
            "people": {str(person.pk): str(person) for person in people},
            **tables,
        }
    )
