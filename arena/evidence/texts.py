"""Fetches open full texts from Europe PMC, in the background. Nothing ever waits for this."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction

from arena.base import clock
from arena.base.refusals import Refusal
from arena.base.text import decode, shorten
from arena.evidence import library
from arena.evidence.identifiers import Identifier
from arena.evidence.lookups import ASKS_KEPT, MOST_FAILURES
from arena.evidence.models import OpenText, TextAsk
from arena.evidence.papers import jats, reading
from arena.evidence.papers.licences import COPYABLE, licence_in
from arena.evidence.papers.paper import Coverage, Paper
from arena.evidence.services import europepmc
from arena.evidence.services.calling import ServiceUnavailable, body_of, get
from arena.evidence.services.pacing import INTERVALS, ServiceTurn, back_off, claim_if_free
from arena.evidence.services.queries import PAPER_KINDS, europepmc_record
from arena.people.models import User

ANSWER = ("text_id", "pmc", "licence")


@dataclass(frozen=True)
class FetchedText:
    pmc: str = ""
    licence: str = ""
    paper: Paper | None = None
    credit: str = ""


def can_be_asked(ref: str) -> bool:
    return settings.LOOKUPS and library.kind_of(ref) in PAPER_KINDS


def want(refs: Collection[str], person: User) -> None:
    """It calls nothing, so it can run in any transaction."""
    if wanted := set(filter(can_be_asked, refs)):
        asked = TextAsk.objects.filter(person=person, ref__in=wanted).values_list("ref", flat=True)
        new = (TextAsk(ref=ref, person=person, due_at=clock.now()) for ref in wanted - set(asked))
        TextAsk.objects.bulk_create(new)


def want_again(ref: str, person: User) -> None:
    want([ref], person)
    TextAsk.objects.filter(person=person, ref=ref, text=None).update(
        due_at=clock.now(), failures=0, problem=""
    )


def want_in(arena: int, refs: Collection[str], by: User) -> None:
    """A text that whoever cites it has been given comes with them."""
    if not (wanted := set(filter(can_be_asked, refs))):
        return
    here = TextAsk.objects.filter(arena=arena, ref__in=wanted)
    here.filter(text=None, due_at=None).delete()  # It may have been opened since.
    theirs = TextAsk.objects.filter(person=by, ref__in=wanted).exclude(text=None)
    answers = {ask.ref: {name: getattr(ask, name) for name in ANSWER} for ask in theirs}
    TextAsk.objects.bulk_create(
        TextAsk(ref=ref, arena=arena, **answers.get(ref, {"due_at": clock.now()}))
        for ref in wanted - set(here.values_list("ref", flat=True))
    )
    here.filter(due_at=None).update(is_news=True)


def run_fetches() -> None:
    for _ in range(20):
        if not (settings.LOOKUPS and fetch_what_is_due()):
            return
        time.sleep(2 * INTERVALS["europepmc"])  # So that a search can take a turn.


def forget_old_texts() -> None:
    """Who read what is kept no longer than who typed what."""
    with transaction.atomic():
        library.lock()
        TextAsk.objects.filter(person__isnull=False, at__lt=clock.now() - ASKS_KEPT).delete()
        OpenText.objects.filter(asks=None).delete()


def fetch_what_is_due() -> bool:
    """One source's, for all who want it. Returns whether anything was due."""
    due = TextAsk.objects.filter(due_at__lte=clock.now())
    first = due.order_by("due_at", "pk").first()
    if first is None or not claim_if_free("europepmc"):
        return first is not None
    asks = TextAsk.objects.filter(
        pk__in=list(due.filter(ref=first.ref).values_list("pk", flat=True))
    )
    try:
        with ServiceTurn("europepmc") as claim:
            fetched = _fetch(claim, first.ref)
    except ServiceUnavailable as error:
        failures = first.failures + 1
        again = clock.now() + timedelta(seconds=back_off(failures))
        problem = f"Europe PMC: {error}"
        asks.update(
            failures=failures, problem=problem, due_at=again if failures < MOST_FAILURES else None
        )
        return True
    with transaction.atomic():
        library.lock()
        answer = {"text": _kept(fetched), "pmc": fetched.pmc, "licence": fetched.licence}
        asks.update(due_at=None, problem="", **answer)
        asks.exclude(arena=None).update(is_news=True)
    return True


def _fetch(claim: ServiceTurn, ref: str) -> FetchedText:
    asked = {"query": europepmc_record(Identifier.from_ref(ref)), "resultType": "core"}
    reply = claim.noted(get("europepmc", "search", {**asked, "format": "json"}))
    there = europepmc.read_availability(body_of(reply), ref)
    without = FetchedText(there.pmc, licence_in(there.licence))
    if not there.is_open or without.licence not in ("", *COPYABLE):
        return without
    claim.pause()
    reply = get("europepmc", f"{there.pmc}/fullTextXML", {})
    if reply.status == 404 or not body_of(reply).strip():  # Even for some that are marked open.
        return without
    try:
        paper, (stated, credit) = reading.read(reply.body), jats.permissions(decode(reply.body))
    except Refusal:
        return without
    licence = licence_in(there.licence, stated)
    is_kept = licence in COPYABLE and paper.coverage == Coverage.FULL
    return FetchedText(there.pmc, licence, paper if is_kept else None, shorten(credit, 500))


def _kept(fetched: FetchedText) -> OpenText | None:
    if fetched.paper is None:
        return None
    about = {"pmc": fetched.pmc, "paper": fetched.paper.as_json(), "credit": fetched.credit}
    return OpenText.objects.defer("paper").get_or_create(
        digest=fetched.paper.digest, defaults=about
    )[0]
