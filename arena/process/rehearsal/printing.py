"""An arena as plain text."""

from collections.abc import Iterator

from arena.process.access import Access
from arena.process.queries.proceedings import proceedings_of
from arena.process.queries.transcript import Entry, Note, Speech, outcome_panels, transcript


def as_text(access: Access) -> str:
    outcome = proceedings_of(access).outcome
    entries = [entry for entry in transcript(access) if entry.id != "decided"]
    sections = [access.arena.question, *("\n".join(_lines(entry)) for entry in entries)]
    if outcome:
        sections.append(f"Outcome ({outcome.state}): {outcome.decision}")
        sections += ["\n".join(_lines(panel)) for panel in outcome_panels(access)]
    return "\n\n".join(sections)


def _lines(entry: Entry) -> Iterator[str]:
    if isinstance(entry, Note):
        yield f"— {entry.text} —"
    elif isinstance(entry, Speech):
        yield f"{entry.title}: {entry.author}" + (f", on {entry.item}" if entry.item else "")
        yield from (f"  {part.label}: {part.text}" for part in entry.parts)
    else:
        yield entry.title
        yield from (f"  {sentence}" for sentence in entry.figures.working)
