"""What a reader gives for each record."""

from dataclasses import dataclass

from arena.base.text import shorten
from arena.evidence.works import Publication


@dataclass(frozen=True)
class Broken:
    place: str
    why: str
    # What could be read of it, if that is enough to enter.
    salvaged: Publication | None = None

    def __str__(self) -> str:
        fate = "It was read as far as it goes" if self.salvaged else "It was left out"
        return f"{self.place.capitalize()}: {self.why}. {fate}."


Record = Publication | Broken


def checked(work: Publication, place: str, doi: str = "", fault: str = "") -> Record:
    """`doi` is what its own field for that held."""
    if not (work.title or work.refs):
        return Broken(place, fault or "the record has neither a title nor an identifier")
    if doi.strip() and not work.value_of("doi"):
        fault = fault or f"“{shorten(doi.strip())}” is not a DOI"
    return Broken(place, fault, work) if fault else work


def work_of(record: Record) -> Publication | None:
    return record.salvaged if isinstance(record, Broken) else record
