"""Reads Crossref's replies."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from arena.evidence.references.csl import work_in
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
    message = message.get("message", message)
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
    return replace(
        found,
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
