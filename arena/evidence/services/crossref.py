"""Reads Crossref's replies."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from arena.evidence.references.csl import work_in
from arena.evidence.services.abstracts import from_markup, trials_in
from arena.evidence.works import (
    FLAGGED,
    WITHDRAWN,
    Publication,
    SourceStanding,
    gravity,
    is_marked_retracted,
    ref_in,
)

UPDATES = {
    **dict.fromkeys(["retraction", "withdrawal", "removal"], SourceStanding.RETRACTED),
    **dict.fromkeys(["correction", "erratum", "corrigendum"], SourceStanding.CORRECTED),
    "partial_retraction": SourceStanding.PARTLY_RETRACTED,
    "expression_of_concern": SourceStanding.CONCERN,
}
# These have DOIs, and are parts of a paper or of its review.
PARTS = ("component", "peer-review", "grant", "journal", "journal-issue")
# All that `read_list` reads. Whole records are twenty times as long.
SELECTED = (
    "DOI,title,subtitle,author,issued,container-title,publisher,type,abstract,license,"
    "update-to,updated-by"
)
NOTICE_TITLE = re.compile(r"(notice of )?(retraction|withdrawal|expression of concern)\b", re.I)


@dataclass(frozen=True)
class CrossrefUpdate:
    ref: str | None
    kind: str
    curated: bool
    date: str

    @property
    def standing(self) -> SourceStanding:
        return UPDATES.get(self.kind, SourceStanding.SOUND)


def read_work(reply: bytes) -> Publication:
    message = json.loads(reply)
    return _work(message.get("message", message))


def read_list(reply: bytes) -> tuple[int, list[Publication]]:
    """How many match, and the first of them. One with no title is of no use in a list."""
    message = json.loads(reply)["message"]
    items = (item for item in message["items"] if item.get("type") not in PARTS)
    found = (_work(item) for item in items if ref_in(item.get("DOI"), "doi"))
    return int(message["total-results"]), [work for work in found if work.title]


def _work(message: dict[str, Any]) -> Publication:
    found = work_in(message)
    if not found.value_of("doi"):
        raise ValueError("no DOI")
    own, gives = f"doi:{found.value_of('doi')}", _updates(message, "update-to")
    gets = _updates(message, "updated-by")
    # Some publishers deposit a retraction in both directions. Retraction Watch has it right, and
    # failing that the title tells which of the two is the notice.
    answered = {
        u.ref for u in gives if u.ref != own and (u.curated or NOTICE_TITLE.match(found.title))
    }
    restored = max((u.date for u in gets if u.kind == "reinstatement"), default="")
    gets = [u for u in gets if (u.curated or u.ref not in answered) and u.date >= restored]
    standings = [update.standing for update in gets]
    if any(update.standing in WITHDRAWN for update in gives):
        standings.append(SourceStanding.NOTICE)
    # Some give a notice the title "Retracted: …" too.
    retracts_another = any(u.standing in WITHDRAWN and u.ref != own for u in gives)
    if is_marked_retracted(found.title) and not (retracts_another or restored):
        standings.append(SourceStanding.RETRACTED)
    flagged_sources = [update for update in gets if update.standing in FLAGGED]
    flagged_sources = [update for update in flagged_sources if update.curated] or flagged_sources
    abstract = from_markup(message.get("abstract"))
    numbers = (one.get("clinical-trial-number") for one in message.get("clinical-trial-number", []))
    addresses = (str(licence.get("URL")) for licence in message.get("license") or [])
    return replace(
        found,
        abstract=abstract,
        design="dataset" if message.get("type") == "dataset" else "",
        preprint=message.get("type") == "posted-content",
        trials=trials_in([*map(str, numbers), *abstract]),
        access="open" if any("creativecommons.org/" in one for one in addresses) else "",
        refs=(own,),
        standing=str(max(standings, key=gravity, default=SourceStanding.SOUND)),
        notices=tuple(dict.fromkeys(u.ref for u in flagged_sources if u.ref and u.ref != own)),
    )


def _updates(message: dict[str, Any], key: str) -> list[CrossrefUpdate]:
    return [
        CrossrefUpdate(
            ref=ref_in(update.get("DOI"), "doi"),
            kind=re.sub(r"[ -]", "_", str(update.get("type")).lower()),
            curated=update.get("source") == "retraction-watch",
            date=str((update.get("updated") or {}).get("date-time", "")),
        )
        for update in message.get(key) or []
    ]
