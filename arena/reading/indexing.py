"""Keeps a searchable copy of what any spectator can read. The caller holds the arena's lock."""

from django.contrib.auth.models import AnonymousUser

from arena.base import fulltext, plain_sql
from arena.process import reactions, rows
from arena.process.access import Access
from arena.process.models import Arena, Index
from arena.reading.reports import searchable_text, searchable_words
from arena.spec import Phase, Reveal


def spectators_text(arena: Arena) -> str:
    return searchable_text(Access(AnonymousUser(), arena))


@reactions.on(reactions.PublicViewChanged)
def reindex(arena: Arena, *_: object) -> None:
    terms = arena.terms
    Index.objects.update_or_create(
        arena=arena,
        defaults={
            "search": fulltext.indexed(spectators_text(arena)),
            "subjects": "\n".join(terms.refs).casefold(),
            "rubric": "\n".join(dimension.label for dimension in terms.procedure.rubric).casefold(),
        },
    )


def only_adds(phase: Phase) -> bool:
    """Each answer is read by all as it is given, for good, and changes who may read no other."""
    is_read = phase.reveal == Reveal.AT_ONCE and not (phase.only or phase.is_anonymous)
    has_effects = phase.creates or phase.admits or phase.carries or phase.releases
    is_own_words = phase.is_permanent and not (phase.is_joint or phase.is_itemised)
    return is_read and is_own_words and not has_effects


@reactions.on(reactions.StageCounted)
def index_closed(arena: Arena, closed: reactions.StageCounted, _: object) -> None:
    """A long transcript is not read again for each turn, while a hall waits to hear it."""
    stage, answers = closed.stage, closed.answers
    is_plain = only_adds(arena.procedure.phase(stage.phase)) and not stage.is_rerun
    if not is_plain or arena.decided_at or rows.has_uncounted_turns(stage):
        reactions.tell(arena, reactions.PublicViewChanged())
        return
    spectator = Access(AnonymousUser(), arena)
    [index] = plain_sql.rows(Index, "arena_id = %s", arena.pk)
    said = [words for answer in answers for words in searchable_words(spectator, answer)]
    index.search = fulltext.indexed("\n".join(said), after=index.search)
    plain_sql.update(index, "search")
