"""Checks quotations against whatever can be read of their sources."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from time import thread_time

from django.contrib.auth.models import AnonymousUser

from arena.base.refusals import NotFound
from arena.base.text import one_line
from arena.engine import Access, Comment, Contribution, answers, spec
from arena.evidence.papers.checking import CANNOT_REFUTE, QuotationCheck, QuotationStatus
from arena.evidence.papers.paper import Coverage
from arena.evidence.quotations import (
    NEVER_CHECKED,
    QuotationResult,
    QuotationTest,
    key_of,
    result_among,
)
from arena.evidence.quoting import QuotedWords, quotations_in
from arena.literature.queries.sources import ReadableSource, SourceText
from arena.people.access import Viewer

# Of processor time. What was done is remembered, so the next request gets further.
LONGEST_SECONDS = 5
TOO_SLOW = "There were too many quotations to check at once."
DISAGREE = "It is in one attached copy and not in another, so a person must compare them."


def best_check(texts: Iterable[SourceText], words: str) -> tuple[SourceText, QuotationCheck] | None:
    """The first text that has the words, or else one that refutes them, or else the nearest."""
    tried = []
    for text in texts:
        tried.append((text, check := text.prepared.check(words)))
        if check.status == QuotationStatus.FOUND and not text.attached:
            return text, check
    order = [QuotationStatus.FOUND, QuotationStatus.NOT_FOUND, QuotationStatus.UNCHECKED]
    tried.sort(key=lambda one: (order.index(one[1].status), one[1].passage is None))
    if {check.status for _, check in tried} >= set(order[:2]):
        return tried[0][0], replace(tried[0][1], status=QuotationStatus.UNCHECKED, reason=DISAGREE)
    return next(iter(tried), None)


def result_of(ref: str, words: str, text: SourceText, check: QuotationCheck) -> QuotationResult:
    is_found = check.status == QuotationStatus.FOUND
    return QuotationResult(
        key=key_of(ref, words),
        status=check.status.value,
        basis=text.basis.value,
        digest=check.digest,
        place=check.passage.locator if check.passage and is_found else "",
        reason=check.reason,
        gaps=str(len(check.left_out) or "") * is_found,
        words=words,
        details=check,
    )


def checked(source: ReadableSource, words: str) -> QuotationResult:
    words = one_line(words)
    best = best_check(source.to_check_against(), words)
    if best is None:
        reason, key = source.why_no_full_text, key_of(source.ref, words)
        return QuotationResult(key, reason=reason, is_awaited=source.is_awaited, words=words)
    result, (text, check) = result_of(source.ref, words, *best), best
    if passage := check.passage:
        result = replace(result, address=source.address_of(text, passage.start, passage.end))
    if check.reason == CANNOT_REFUTE[Coverage.ABSTRACT] and not source.full_text:
        reason = f"It is not in the abstract. {source.why_no_full_text}"
        return replace(result, reason=reason, is_awaited=source.is_awaited)
    return result


class QuotationTests:
    """Of one request's quotations. A form asks about each several times."""

    def __init__(self, viewer: Viewer, access: Access | None) -> None:
        self.source = cache(lambda ref: ReadableSource(viewer, ref, access))
        self.spent = 0.0

    def __call__(self, ref: str, words: str) -> QuotationResult:
        if self.spent >= LONGEST_SECONDS:
            return QuotationResult(
                key_of(ref, words), reason=TOO_SLOW, is_awaited=True, words=words
            )
        started, result = thread_time(), checked(self.source(ref), words)
        self.spent += thread_time() - started
        return result


def quotation_test(access: Access) -> QuotationTest:
    return QuotationTests(access.person or AnonymousUser(), access)


def quoted_in(access: Access, said: Contribution | Comment) -> list[QuotedWords]:
    """As far as the viewer may read it."""
    if isinstance(said, Comment):
        is_seen = access.visibility.sees_comment(said) and access.visibility.sees_words(said)
        return list(quotations_in(said.text)) if is_seen else []
    fields = access.procedure.phase(said.stage.phase).fields
    values = access.visibility.values_of(said) if access.visibility.sees_content(said) else {}
    cited = spec.citations_in(fields, values)
    written = "\n".join(field.writing(values.get(field.key)) for field in fields if not field.only)
    return [
        *(QuotedWords(one.quote, (one.ref,)) for one in cited if one.quote),
        *(quotations_in(written) if cited else ()),
    ]


def recorded_in(access: Access, said: Contribution | Comment) -> list[QuotationResult]:
    """With any checks that were made later."""
    if isinstance(said, Comment):
        sealed = list(map(QuotationResult.of, said.thread.get("checks", ())))
        return list(access.state.checks_in(said.key, sealed))
    cited = answers.cited_by(access.arena, said)
    return [check for one in cited for check in access.state.as_checked(said.key, one).checks]


def quotation_at(access: Access, said: str, key: str) -> tuple[QuotedWords, QuotationResult]:
    """With what the record has of it."""
    turns = access.arena.contributions.standing()
    found = turns.filter(key=said).first() or access.arena.comments.filter(key=said).first()
    for quoted in quoted_in(access, found) if found else ():
        if found and quoted.key == key:
            return quoted, result_among(recorded_in(access, found), key) or NEVER_CHECKED
    raise NotFound
