"""Checks a quotation again when its source's text comes, or the attached copies change.

Otherwise an invented one would stay unchecked for whoever was quick enough, and a forged copy
would have the last word.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q

from arena.engine import Access, Arena, Comment, Contribution, answers, facts, record, ruling_on
from arena.evidence.identifiers import Identifier
from arena.evidence.models import Ask, Name, TextAsk
from arena.evidence.quotations import QuotationResult, TextBasis, key_of, result_among
from arena.knowledge.actions.indexing import index_citations
from arena.literature.access import openly_shared
from arena.literature.models import AttachedPaper
from arena.literature.queries.checking import best_check, quoted_in, recorded_in, result_of
from arena.literature.queries.sources import SourceText, abstract_text, attached_text, open_text

REMOVED = "The copy that it was checked against has been removed."


def check_where_texts_came() -> None:
    """An arena waits for its look-ups too, since they bring the abstracts."""
    awaiting = Ask.objects.filter(arena__isnull=False, problem="").values("arena")
    news = TextAsk.objects.filter(is_news=True).exclude(arena__in=awaiting)
    for arena in Arena.objects.filter(pk__in=news.values("arena")):
        told = list(news.filter(arena=arena.pk).values_list("pk", flat=True))
        check_again(arena)
        TextAsk.objects.filter(pk__in=told).update(is_news=False)


def check_again(arena: Arena) -> None:
    """Only what any spectator can read, since the record tells everyone. It is idempotent.

    The slow part is remembered from the first time round, when no lock is held.
    """
    if arena.archived_at or arena.status in Arena.ENDED_EMPTY or not list(_changes(arena)):
        return
    with ruling_on(arena, catch_up=False) as locked:
        for fact in list(_changes(locked)):
            record(locked, fact, by=None)
        index_citations(locked)


def _changes(arena: Arena) -> Iterator[facts.QuotationChecked]:
    spectator, texts = Access(AnonymousUser(), arena), cache(partial(_texts, arena))

    def test(used: str, ref: str, words: str) -> QuotationResult:
        best = best_check(texts(ref, used), words)
        return result_of(ref, words, *best) if best else QuotationResult(key_of(ref, words))

    everything: list[Contribution | Comment] = [*answers.revealed(arena)]
    everything += arena.comments.filter(thread__has_key="checks").select_related("about__stage")
    for said in everything:
        standing = {one.key: one for one in recorded_in(spectator, said) if one.may_change}
        quoted = quoted_in(spectator, said) if standing else []
        for key, was in standing.items():
            used = was.digest if was.basis == TextBasis.ATTACHED else ""
            alike = [one for one in quoted if one.key == key]
            now = result_among((one.checked(partial(test, used)) for one in alike), key)
            if now and _is_news(was, now):
                if now.is_unchecked and now.basis != TextBasis.ATTACHED:
                    now = replace(now, reason=REMOVED)
                source = Identifier.from_ref(alike[0].ref).label
                yield facts.QuotationChecked(said.key, now.stored(), source, now.verdict)


def _is_news(was: QuotationResult, now: QuotationResult) -> bool:
    return was.status != now.status or (not now.is_unchecked and was.basis != now.basis)


def _texts(arena: Arena, ref: str, used: str) -> list[SourceText]:
    """Those that the arena has been given itself, and the copy with the digest that was `used`."""
    names = list(Name.objects.filter(source__names__ref=ref))
    is_awaited = Ask.objects.filter(arena=arena.pk, name__ref=ref).exists()
    asks = TextAsk.objects.filter(arena=arena.pk, ref=ref).exclude(text=None)
    full_text = open_text(asks.select_related("text").defer("text__paper").first())
    refs = [ref] if is_awaited else [ref, *(name.ref for name in names)]
    shared = openly_shared(arena.pk) & Q(from_participant=True, ref__in=refs)
    attached = AttachedPaper.objects.filter(shared | Q(upload__arena=arena, digest=used))
    copies = [] if full_text else map(attached_text, attached.defer("paper"))
    return list(filter(None, [full_text, None if is_awaited else abstract_text(names), *copies]))
