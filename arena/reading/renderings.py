"""Lays prose out once, when it is written, so that no reader waits for it."""

from django.db import transaction

from arena.evidence.prose import RENDERER, Layouts
from arena.process import facts, reactions
from arena.process.models import Arena, Comment, Contribution
from arena.reading.models import Rendering
from arena.spec.fields import FieldContext, answers
from arena.spec.fields.argument import joined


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


def bring_up_to_date() -> None:
    """After an upgrade. Until then, what is missing or old is laid out as it is read."""
    arenas = Arena.objects.all()
    if Rendering.objects.exists():
        arenas = arenas.filter(pk__in=Rendering.objects.exclude(renderer=RENDERER).values("arena"))
    for arena in list(arenas.values_list("pk", flat=True)):
        with transaction.atomic():
            store_again(Arena.objects.select_for_update().get(pk=arena))


def _store(arena: Arena, said: Contribution | Comment) -> None:
    layouts = Layouts()
    if isinstance(said, Comment):
        layouts.of(said.text)
    else:
        phase = arena.procedure.phase(said.stage.phase)
        show = answers.show_packed if phase.is_packed else answers.show
        written = [field for field in phase.fields if field.is_writing]
        show(written, joined(written, said.values), FieldContext(layouts=layouts))
    if layouts.by_digest:
        about = {"comment" if isinstance(said, Comment) else "contribution": said}
        Rendering.objects.create(arena=arena, renderer=RENDERER, layouts=layouts.by_digest, **about)
