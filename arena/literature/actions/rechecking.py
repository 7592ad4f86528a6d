"""Checks a quotation that was submitted before its source's text had come.

Otherwise an invented one would stay unchecked for whoever was quick enough.
"""

from collections.abc import Iterator
from functools import cache

from django.contrib.auth.models import AnonymousUser

from arena.engine import Access, Arena, Comment, Contribution, answers, facts, record, ruling_on
from arena.evidence.identifiers import Identifier
from arena.evidence.models import Ask, Name, TextAsk
from arena.evidence.quotations import QuotationResult, QuotedWords, key_of
from arena.knowledge.actions.indexing import index_citations
from arena.literature.access import openly_shared
from arena.literature.models import AttachedPaper
from arena.literature.queries.checking import best_check, quoted_in, recorded_in, result_of
from arena.literature.queries.sources import SourceText, abstract_text, attached_text, open_text


def check_where_texts_came() -> None:
    """An arena waits for its look-ups too, since they bring the abstracts."""
    awaiting = Ask.objects.filter(arena__isnull=False, problem="").values("arena")
    news = TextAsk.objects.filter(is_news=True).exclude(arena__in=awaiting)
    for arena in Arena.objects.filter(pk__in=news.values("arena")):
        told = list(news.filter(arena=arena.pk).values_list("pk", flat=True))
        check_again(arena)
        TextAsk.objects.filter(pk__in=told).update(is_news=False)


def check_again(arena: Arena) -> None:
    """Only what any spectator can read, since the record tells everyone. It is idempotent."""
    if arena.archived_at or arena.status in Arena.ENDED_EMPTY:
        return
    texts_of = cache(lambda ref: _texts(arena, ref))
    made = {
        (said.key, key_of(quoted.ref, quoted.words), quoted.words): (quoted.ref, result)
        for said, quoted in _unchecked(arena)
        if (best := best_check(texts_of(quoted.ref), quoted.words))
        if not (result := result_of(quoted.ref, quoted.words, *best)).is_unchecked
    }
    if not made:
        return
    with ruling_on(arena, catch_up=False) as locked:
        for said, quoted in list(_unchecked(locked)):
            if found := made.get((said.key, key_of(quoted.ref, quoted.words), quoted.words)):
                record(locked, _fact(said, *found), by=None)
        index_citations(locked)


def _fact(said: Contribution | Comment, ref: str, result: QuotationResult) -> facts.Fact:
    source = Identifier.from_ref(ref).label
    return facts.QuotationChecked(said.key, result.stored(), source, result.verdict)


def _unchecked(arena: Arena) -> Iterator[tuple[Contribution | Comment, QuotedWords]]:
    spectator = Access(AnonymousUser(), arena)
    everything: list[Contribution | Comment] = [*answers.revealed(arena)]
    everything += arena.comments.filter(thread__has_key="checks").select_related("about__stage")
    for said in everything:
        if keys := {check.key for check in recorded_in(spectator, said) if check.is_unchecked}:
            quoted = {(one.ref, one.words): one for one in quoted_in(spectator, said)}
            yield from ((said, one) for named, one in quoted.items() if key_of(*named) in keys)


def _texts(arena: Arena, ref: str) -> list[SourceText]:
    """Those that the arena has been given itself."""
    names = list(Name.objects.filter(source__names__ref=ref))
    is_awaited = Ask.objects.filter(arena=arena.pk, name__ref=ref).exists()
    asks = TextAsk.objects.filter(arena=arena.pk, ref=ref).exclude(text=None)
    full_text = open_text(asks.select_related("text").defer("text__paper").first())
    refs = [ref] if is_awaited else [ref, *(name.ref for name in names)]
    shared = AttachedPaper.objects.filter(openly_shared(arena.pk), from_participant=True)
    copies = [] if full_text else map(attached_text, shared.filter(ref__in=refs).defer("paper"))
    return list(filter(None, [full_text, None if is_awaited else abstract_text(names), *copies]))
