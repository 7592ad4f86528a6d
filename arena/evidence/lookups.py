"""Asks the services about whatever is due, within their limits. Nothing ever waits for this."""

import json
import math
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import quote

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet

from arena.base import clock
from arena.evidence import library
from arena.evidence.models import Ask, Name
from arena.evidence.references import tagged
from arena.evidence.references.records import work_of
from arena.evidence.services import crossref, datacite, pubmed
from arena.evidence.services.calling import (
    ServiceReply,
    ServiceUnavailable,
    body_of,
    entrez,
    get,
    polite,
)
from arena.evidence.services.pacing import INTERVALS, LABELS, ServiceTurn, back_off, claim_if_free
from arena.evidence.works import ARXIV_DOI, Publication

RECHECK = timedelta(days=7)
ASKS_KEPT = timedelta(days=30)
MOST_FAILURES = 10
# How often a batch is tried whole, before one of its members is suspected of spoiling it.
WHOLE_TRIES = 3
State = Name.State


@dataclass(frozen=True)
class AskNext:
    """The next question, and the PMID that the last one gave, if any."""

    ask: str
    pmid: str = ""


Answer = Publication | AskNext | State


@dataclass(frozen=True)
class Question:
    service: str
    call: Callable[[list[Name]], ServiceReply]
    read: Callable[[list[Name], ServiceReply], list[Answer]]
    batch: int = 1


def run_lookups() -> None:
    for _ in range(20):
        if not (settings.LOOKUPS and ask_what_is_due()):
            return
        time.sleep(min(INTERVALS.values()))


def forget_old_asks() -> None:
    """Who typed what is kept no longer than a draft is likely to be."""
    Ask.objects.filter(person__isnull=False, at__lt=clock.now() - ASKS_KEPT).delete()


def ask_what_is_due() -> bool:
    """One request to each service that is free. Returns whether anything was due."""
    due = Name.objects.filter(due_at__lte=clock.now()).order_by("urgency", "due_at", "pk")
    busy = False
    for service in LABELS:
        asks = [ask for ask, question in QUESTIONS.items() if question.service == service]
        if first := due.filter(ask__in=asks).first():
            busy = True
            if claim_if_free(service):
                question = QUESTIONS[first.ask]
                _ask(question, _batch(due, first, question.batch))
    return busy


def _batch(due: QuerySet[Name], first: Name, most: int) -> list[Name]:
    """One that keeps failing is quartered each time, until whatever spoils it is alone."""
    alike = due.filter(ask=first.ask)
    if first.failures < WHOLE_TRIES:
        return list(alike.filter(failures__lt=WHOLE_TRIES)[:most]) or [first]
    size = math.ceil(most / 4 ** (first.failures - WHOLE_TRIES + 1)) or 1
    return list(alike.filter(failures=first.failures)[:size]) or [first]


def wait_for(refs: Collection[str]) -> None:
    """Until each has had an answer or a failure, for a few seconds at most."""
    give_up = time.monotonic() + 2 * settings.LOOKUP_SECONDS
    unanswered = Q(state=State.WAITING) | Q(asks__answered=False, asks__problem="")
    waiting = Name.objects.filter(unanswered, ref__in=refs).exclude(due_at=None)
    while settings.LOOKUPS and waiting.exists() and time.monotonic() < give_up:
        ask_what_is_due()
        time.sleep(min(INTERVALS.values()))


def _ask(question: Question, names: list[Name]) -> None:
    label, answers = LABELS[question.service], []
    try:
        with ServiceTurn(question.service) as claim:
            answers = question.read(names, claim.noted(question.call(names)))
    except ServiceUnavailable as error:
        _fail(names, f"{label}: {error}")
    for name, answer in zip(names, answers, strict=False):
        _keep(name, answer, label)


@transaction.atomic
def _keep(name: Name, answer: Answer, service: str) -> None:
    library.lock()
    name.refresh_from_db()
    name.failures, name.problem = 0, ""
    if isinstance(answer, AskNext) and not answer.pmid:
        name.ask = answer.ask
        name.save()
        return
    name.answered_at, name.urgency = clock.now(), Name.Urgency.RECHECK
    name.due_at = clock.now() + RECHECK if name.watched else None
    if isinstance(answer, Publication):
        if name.ask == "crossref" and not name.reply:
            # Otherwise to be shown its PMID would mean that somebody had typed that.
            name.ask, name.due_at = "doi", clock.now()
        library.learn(name, answer, service)
        return
    if name.ask != "doi":
        library.answer_asks(name)
    was, name.ask = name.ask, library.first_ask(name.ref)
    if isinstance(answer, AskNext):
        # It is joined to that PMID only if PubMed's record of it gives this number back.
        library.want([answer.pmid], watch=name.watched)
        name.state = name.state if was == "doi" else State.UNKNOWN
    elif name.state != State.FOUND:
        name.state = answer
    name.save()


def _fail(names: list[Name], problem: str) -> None:
    now = clock.now()  # So that a batch falls due again all at once.
    for name in names:
        failures, soon = name.failures + 1, timedelta(seconds=back_off(name.failures + 1))
        later = now + RECHECK if name.watched else None
        name.asks.filter(answered=False).update(problem=problem)
        # PubMed's silence about a DOI must not keep Crossref from being asked again.
        given_up = name.ask == "doi" and failures >= MOST_FAILURES
        Name.objects.filter(pk=name.pk).update(
            ask="crossref" if given_up else name.ask,
            failures=failures,
            problem=problem,
            due_at=now + soon if failures < MOST_FAILURES else later,
            state=State.UNREACHABLE if name.state == State.WAITING else name.state,
        )


def _value(name: Name) -> str:
    return name.ref.partition(":")[2]


def _doi(name: Name) -> str:
    """Wholly escaped, so that no DOI can lead to another path."""
    doi = ARXIV_DOI + _value(name) if name.ref.startswith("arxiv:") else name.ref
    return quote(doi.removeprefix("doi:"), safe="")


def _from_pubmed(names: list[Name], reply: ServiceReply) -> list[Answer]:
    """It leaves out what it does not have."""
    body = body_of(reply)
    as_text = body.lstrip().startswith(b"PMID-")  # A mirror may ignore the format that was asked.
    read = (
        map(work_of, tagged.read_medline(body.decode(), 1))
        if as_text
        else pubmed.read_articles(body)
    )
    works = {work.value_of("pmid"): work for work in read if work}
    return [works.get(_value(name), State.ABSENT) for name in names]


def _from_search(names: list[Name], reply: ServiceReply) -> list[Answer]:
    """Not everything in PubMed Central is in PubMed, so finding nothing proves nothing."""
    found = json.loads(body_of(reply))["esearchresult"]["idlist"]
    return [AskNext("pubmed", f"pmid:{int(found[0])}") if found else State.UNKNOWN]


def _from_crossref(names: list[Name], reply: ServiceReply) -> list[Answer]:
    return [AskNext("datacite") if reply.status == 404 else crossref.read_work(body_of(reply))]


def _from_datacite(names: list[Name], reply: ServiceReply) -> list[Answer]:
    if reply.status == 404:
        return [
            State.ABSENT if library.first_ask(names[0].ref) == "datacite" else AskNext("agency")
        ]
    return [datacite.read_work(body_of(reply))]


def _from_agency(names: list[Name], reply: ServiceReply) -> list[Answer]:
    """A DOI that neither has may be one of mEDRA's or JaLC's, say.

    This route goes by the prefix alone, so it cannot say that the DOI exists.
    """
    if reply.status == 404:
        return [State.ABSENT]
    agency = json.loads(body_of(reply))["message"]["agency"]["id"]
    return [State.ABSENT if agency in LABELS else AskNext("handle")]


def _from_handle(names: list[Name], reply: ServiceReply) -> list[Answer]:
    """Every agency's DOIs are in the handle system. Its codes 1 and 200 mean that this one is."""
    if reply.status == 404:
        return [State.ABSENT]
    known = {1: State.ELSEWHERE, 200: State.ELSEWHERE, 100: State.ABSENT}
    return [known[json.loads(body_of(reply))["responseCode"]]]


QUESTIONS = {
    "pubmed": Question(
        "pubmed",
        lambda names: entrez("efetch", id=",".join(map(_value, names)), retmode="xml"),
        _from_pubmed,
        batch=50,
    ),
    "pmc": Question(
        "pubmed",
        lambda names: entrez("esearch", term=_value(names[0]), retmode="json"),
        _from_search,
    ),
    "doi": Question(
        "pubmed",
        lambda names: entrez("esearch", term=f'"{_value(names[0])}"[doi]', retmode="json"),
        _from_search,
    ),
    "crossref": Question(
        "crossref",
        lambda names: get("crossref", f"works/{_doi(names[0])}", polite()),
        _from_crossref,
    ),
    "datacite": Question(
        "datacite",
        lambda names: get("datacite", f"dois/{_doi(names[0])}", polite()),
        _from_datacite,
    ),
    "agency": Question(
        "crossref",
        lambda names: get("crossref", f"works/{_doi(names[0])}/agency", polite()),
        _from_agency,
    ),
    "handle": Question(
        "doi", lambda names: get("doi", f"api/handles/{_doi(names[0])}", {}), _from_handle
    ),
}
