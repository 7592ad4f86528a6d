"""Lays prose and scorecards out once, when they are written, so that no reader waits for it."""

from django.db import transaction

from arena.base import plain_sql
from arena.evidence.prose import RENDERER, Layouts
from arena.process import facts, reactions
from arena.process.models import Arena, Comment, Contribution
from arena.reading.models import Rendering
from arena.spec.fields import FieldContext
from arena.spec.fields.argument import joined
from arena.spec.fields.rubric import Rubric


@reactions.on(reactions.Contributed)
def store_answer(arena: Arena, news: reactions.Contributed, _: object) -> None:
    _store(arena, news.contribution)


@reactions.on(reactions.CommentAdded)
def store_comment(arena: Arena, news: reactions.CommentAdded, _: object) -> None:
    _store(arena, news.comment)


@reactions.on(facts.Erased)
def store_again(arena: Arena, *_: object) -> None:
    """An erasure also reaches corrections and quotations, so nothing of the arena's is kept."""
    Rendering.objects.filter(arena=arena).delete()
    for answer in arena.contributions.select_related("stage"):
        _store(arena, answer)
    for comment in arena.comments.all():
        _store(arena, comment)


@transaction.atomic
def bring_up_to_date() -> None:
    """After an upgrade. Until then, what is missing or old is laid out as it is read.

    Any row shows that the first upgrade was finished, so a site with no prose gets an empty one.
    """
    arenas = Arena.objects.select_for_update()
    if Rendering.objects.exists():
        arenas = arenas.filter(pk__in=Rendering.objects.exclude(renderer=RENDERER).values("arena"))
    for arena in arenas.order_by("pk").iterator(100):
        store_again(arena)
    if not Rendering.objects.exists() and (first := Arena.objects.first()):
        Rendering.objects.create(arena=first, renderer=RENDERER, layouts={})


def _store(arena: Arena, said: Contribution | Comment) -> None:
    layouts = Layouts()
    if isinstance(said, Comment):
        layouts.of(said.text)
    else:
        phase = arena.procedure.phase(said.stage.phase)
        values = joined(phase.fields, said.values)
        slow = (one.key for one in phase.fields if one.is_writing or isinstance(one, Rubric))
        context = FieldContext(rubric=arena.procedure.rubric, layouts=layouts)
        phase.show({key: values.get(key) for key in slow}, context)
    if layouts.by_digest:
        about = {"comment" if isinstance(said, Comment) else "contribution": said}
        made = Rendering(arena=arena, renderer=RENDERER, layouts=layouts.by_digest, **about)
        plain_sql.insert(made)
