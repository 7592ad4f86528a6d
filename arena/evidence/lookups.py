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
from arena.base.text import one_line
from arena.evidence import library
from arena.evidence.models import Ask, Name, Service
from arena.evidence.references import tagged
from arena.evidence.references.records import work_of
from arena.evidence.services import crossref, datacite, pubmed
from arena.evidence.services.calling import MOST_REDIRECTS, ServiceReply, ServiceUnavailable, get
from arena.evidence.works import ARXIV_DOI, Publication

RECHECK = timedelta(days=7)
ASKS_KEPT = timedelta(days=30)
FIRST_WAIT, LONGEST_WAIT = 5, 3600
MOST_FAILURES = 10
# How often a batch is tried whole, before one of its members is suspected of spoiling it.
WHOLE_TRIES = 3
LABELS = {"pubmed": "PubMed", "crossref": "Crossref", "datacite": "DataCite", "doi": "doi.org"}
# The first three are a little under their limits for callers without a key: 3 and 5 a second, and
# 500 in 5 minutes.
INTERVALS = {"pubmed": 0.4, "crossref": 0.25, "datacite": 0.7, "doi": 0.7}
State = Name.State


class RequestRefused(ServiceUnavailable):
    """The service is up, and objects to this one request."""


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
            if _claim(service):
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


def search_pubmed(words: str, most: int) -> list[Publication]:
    """It takes its turn with the look-ups, and so keeps to the same rate."""
    give_up = time.monotonic() + settings.LOOKUP_SECONDS
    while not _claim("pubmed"):
        if time.monotonic() > give_up:
            raise ServiceUnavailable("it is busy")
        time.sleep(INTERVALS["pubmed"])
    wait = INTERVALS["pubmed"]
    try:
        asked = {"term": one_line(words)[:300], "retmax": str(most), "sort": "relevance"}
        found = json.loads(_body(_entrez("esearch", retmode="json", **asked)))
        if not (
            ids := ",".join(str(int(pmid)) for pmid in found["esearchresult"]["idlist"][:most])
        ):
            return []
        time.sleep(wait)
        return pubmed.read_articles(_body(_entrez("efetch", id=ids, retmode="xml")))
    except ServiceUnavailable as error:
        wait = max(wait, error.wait)
        raise
    except (ValueError, KeyError, TypeError):
        raise ServiceUnavailable("its reply could not be read") from None
    finally:
        Service.objects.filter(name="pubmed").update(free_at=clock.now() + timedelta(seconds=wait))


def _claim(service: str) -> bool:
    """One request at a time among all workers. If this one dies, its claim runs out."""
    now = clock.now()
    Service.objects.get_or_create(name=service, defaults={"free_at": now})
    until = now + timedelta(seconds=3 * (MOST_REDIRECTS + 1) * settings.LOOKUP_SECONDS)
    return bool(Service.objects.filter(name=service, free_at__lte=now).update(free_at=until))


def _ask(question: Question, names: list[Name]) -> None:
    service, label = Service.objects.get(name=question.service), LABELS[question.service]
    wait, answers = INTERVALS[service.name], []
    try:
        reply = question.call(names)
        service.failures, wait = 0, max(wait, reply.interval)
        answers = question.read(names, reply)
    except RequestRefused as error:
        _fail(names, f"{label}: {error}")
    except ServiceUnavailable as error:
        service.failures += 1
        wait = max(error.wait, _back_off(service.failures))
        _fail(names, f"{label}: {error}")
    except (ValueError, KeyError, TypeError, AttributeError, IndexError, RecursionError):
        _fail(names, f"{label}: its reply could not be read")
    service.free_at = clock.now() + timedelta(seconds=wait)
    service.save()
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
        failures, soon = name.failures + 1, timedelta(seconds=_back_off(name.failures + 1))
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


def _back_off(failures: int) -> float:
    return float(min(FIRST_WAIT * 3 ** min(failures - 1, 10), LONGEST_WAIT))


def _value(name: Name) -> str:
    return name.ref.partition(":")[2]


def _doi(name: Name) -> str:
    """Wholly escaped, so that no DOI can lead to another path."""
    doi = ARXIV_DOI + _value(name) if name.ref.startswith("arxiv:") else name.ref
    return quote(doi.removeprefix("doi:"), safe="")


def _entrez(tool: str, **query: str) -> ServiceReply:
    who = {"tool": "crux", "email": settings.LOOKUP_EMAIL, "api_key": settings.NCBI_KEY}
    reply = get(
        "pubmed", f"{tool}.fcgi", {"db": "pubmed", **query, **{k: v for k, v in who.items() if v}}
    )
    # Its reply quotes the key, so none of that is shown.
    if reply.status == 400 and b"api key" in reply.body.lower():
        raise ServiceUnavailable(
            "it refused this site’s key, so ask the operator to check CRUX_NCBI_KEY"
        )
    return reply


def _polite() -> dict[str, str]:
    return {"mailto": settings.LOOKUP_EMAIL} if settings.LOOKUP_EMAIL else {}


def _body(reply: ServiceReply) -> bytes:
    if reply.status >= 400:
        raise RequestRefused(f"it answered with error {reply.status}")
    if reply.status != 200:
        raise ValueError(reply.status)
    return reply.body


def _from_pubmed(names: list[Name], reply: ServiceReply) -> list[Answer]:
    """It leaves out what it does not have."""
    body = _body(reply)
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
    found = json.loads(_body(reply))["esearchresult"]["idlist"]
    return [AskNext("pubmed", f"pmid:{int(found[0])}") if found else State.UNKNOWN]


def _from_crossref(names: list[Name], reply: ServiceReply) -> list[Answer]:
    return [AskNext("datacite") if reply.status == 404 else crossref.read_work(_body(reply))]


def _from_datacite(names: list[Name], reply: ServiceReply) -> list[Answer]:
    if reply.status == 404:
        return [
            State.ABSENT if library.first_ask(names[0].ref) == "datacite" else AskNext("agency")
        ]
    return [datacite.read_work(_body(reply))]


def _from_agency(names: list[Name], reply: ServiceReply) -> list[Answer]:
    """A DOI that neither has may be one of mEDRA's or JaLC's, say.

    This route goes by the prefix alone, so it cannot say that the DOI exists.
    """
    if reply.status == 404:
        return [State.ABSENT]
    agency = json.loads(_body(reply))["message"]["agency"]["id"]
    return [State.ABSENT if agency in LABELS else AskNext("handle")]


def _from_handle(names: list[Name], reply: ServiceReply) -> list[Answer]:
    """Every agency's DOIs are in the handle system. Its codes 1 and 200 mean that this one is."""
    if reply.status == 404:
        return [State.ABSENT]
    known = {1: State.ELSEWHERE, 200: State.ELSEWHERE, 100: State.ABSENT}
    return [known[json.loads(_body(reply))["responseCode"]]]


QUESTIONS = {
    "pubmed": Question(
        "pubmed",
        lambda names: _entrez("efetch", id=",".join(map(_value, names)), retmode="xml"),
        _from_pubmed,
        batch=50,
    ),
    "pmc": Question(
        "pubmed",
        lambda names: _entrez("esearch", term=_value(names[0]), retmode="json"),
        _from_search,
    ),
    "doi": Question(
        "pubmed",
        lambda names: _entrez("esearch", term=f'"{_value(names[0])}"[doi]', retmode="json"),
        _from_search,
    ),
    "crossref": Question(
        "crossref",
        lambda names: get("crossref", f"works/{_doi(names[0])}", _polite()),
        _from_crossref,
    ),
    "datacite": Question(
        "datacite",
        lambda names: get("datacite", f"dois/{_doi(names[0])}", _polite()),
        _from_datacite,
    ),
    "agency": Question(
        "crossref",
        lambda names: get("crossref", f"works/{_doi(names[0])}/agency", _polite()),
        _from_agency,
    ),
    "handle": Question(
        "doi", lambda names: get("doi", f"api/handles/{_doi(names[0])}", {}), _from_handle
    ),
}
