"""Checks that what a result was given is what the record itself holds."""

from collections.abc import Iterator
from dataclasses import astuple

from arena.arguments.models import Upvote
from arena.engine import facts, models, spec
from arena.methods.arguments import ReplyLink
from arena.records.format import ExportedRecord, ExportedRow


def record_findings(record: ExportedRecord) -> Iterator[str]:
    """A turn that is withheld takes its replies out of an export, so those cannot be compared."""
    sequence = {event.get("digest"): event.sequence for event in record.events}
    is_whole = not any(event.get("@kind") == facts.Withheld.kind for event in record.events)
    for result in record.results:
        given, name = (result.get("givens") or {}).get("measured", {}), result.get("@result")
        if "replies" in given:
            # A result that an appeal repeats is of the same replies, since they had frozen.
            before = (
                c for c in record.comments if sequence.get(c.digest, 0) < sequence[result.digest]
            )
            rows = sorted(before, key=lambda comment: sequence.get(comment.digest, 0))
            held = [list(astuple(link)) for link in map(_link, rows) if link]
            listed = [one for one in given["replies"] if is_whole or one in held]
            if listed != held:
                yield f"The result “{name}” was not given the replies that the record holds."
            closed = (e for e in record.events if e.sequence < sequence[result.digest])
            counted = {digest for event in closed for digest in event.get("batch") or []}
            turns = [row for row in record.contributions if row.digest in counted]
            points = {spec.point_in(part) for row in turns for part in row.digests} - {""}
            lacking = set(given["points"]) - points if all(row.digests for row in turns) else set()
            if lacking or points - set(given["points"]):
                yield f"The result “{name}” was not given the points that the record holds."
        for row in record.contributions:
            rater = given.get("raters", {}).get(row.get("@voice"))
            if rater and row.get("@role") not in (None, rater["role"]):
                yield f"The result “{name}” names a rater wrongly."


def _link(comment: ExportedRow) -> ReplyLink | None:
    return ReplyLink.of(comment.get("@thread") or {}, comment.get("@kind"))


def vote_findings() -> list[str]:
    events = models.Event.objects.filter(kind="upvoted").select_related("actor")
    recorded = {(e.arena_id, e.values["question"], e.actor and e.actor.principal) for e in events}
    rows = Upvote.objects.values_list("question__arena", "question__thread", "person")
    kept = {(arena, thread.get("label"), person) for arena, thread, person in rows}
    arenas = sorted({arena for arena, _, _ in recorded ^ kept})
    return [f"Arena {arena}: the votes on questions are not those recorded." for arena in arenas]
