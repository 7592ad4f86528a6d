"""The answers that count, and what is computed from them."""

from collections.abc import Iterable, Sequence
from itertools import filterfalse
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import Count, Q, QuerySet

from arena.base.refusals import NotFound, Refusal
from arena.base.text import plain
from arena.evidence.citations import Citation
from arena.process.access import Access, Floor
from arena.process.fields import Context
from arena.process.fields.answers import citations_in
from arena.process.fields.base import Attachment
from arena.process.models import Arena, Contribution, Item, Result, Snapshot, Stage, Turn
from arena.process.procedure import Phase
from arena.process.procedure.deciding import result_of
from arena.process.rules import Answer, Figures
from arena.process.rules.quotations import without


def standing(arena: Arena) -> QuerySet[Contribution]:
    """Every contribution, sealed or not, that its author has not replaced, unless struck."""
    kept = arena.contributions.filter(replacement=None).exclude(turn__state=Turn.State.STRUCK)
    return kept.select_related("stage")


def counted(arena: Arena) -> QuerySet[Contribution]:
    return standing(arena).exclude(turn__state=Turn.State.SET_ASIDE)


def revealed(arena: Arena) -> list[Contribution]:
    """What any spectator can read."""
    spectator = Access(AnonymousUser(), arena)
    return in_safe_order(arena, filter(spectator.sees_content, standing(arena)))


def in_safe_order(arena: Arena, contributions: Iterable[Contribution]) -> list[Contribution]:
    """As they were submitted, unless that would help to unmask their authors."""

    def position(contribution: Contribution) -> tuple[int, int, Any]:
        anonymous = arena.procedure.phase(contribution.stage.phase).is_anonymous
        within = (contribution.voice, contribution.digest) if anonymous else contribution.pk
        return contribution.stage.number, contribution.item or 0, within

    return sorted(contributions, key=position)


def visible_contribution(access: Access, key: str) -> Contribution:
    contribution = standing(access.arena).filter(key=plain(key)).first()
    if contribution is None or not access.sees_content(contribution):
        raise NotFound
    return contribution


def cited_by(arena: Arena, contribution: Contribution) -> list[Citation]:
    return citations_in(arena.procedure.phase(contribution.stage.phase).fields, contribution.values)


def sources(arena: Arena, contributions: Iterable[Contribution]) -> list[Citation]:
    """Each source once, as it was first cited, with the first title that anyone gave it."""
    contributions = filterfalse(Floor(arena).is_withheld, contributions)
    return [
        merged(group) for group in grouped(c for x in contributions for c in cited_by(arena, x))
    ]


def grouped(citations: Iterable[Citation]) -> list[list[Citation]]:
    groups: dict[str, list[Citation]] = {}
    for citation in citations:
        groups.setdefault(citation.ref, []).append(citation)
    return list(groups.values())


def merged(group: list[Citation]) -> Citation:
    title = next((citation.title for citation in group if citation.title), "")
    label = next((citation.label for citation in group if citation.label), "")
    return Citation(group[0].ref, group[0].stance, group[0].design, title, label)


def admitted_exhibits(floor: Floor) -> tuple[tuple[int, str], ...]:
    return tuple((i.number, i.title) for i in floor.exhibits if i.state == Item.State.ADMITTED)


def field_context(access: Access, phase: Phase) -> Context:
    """Before a phase freezes the evidence, its drafts go by what would be frozen now."""
    floor, arena = access.floor, access.arena
    frozen: list[Citation] = []
    if phase.freeze and floor.stage and floor.stage.phase == phase.key:
        frozen = [Citation(**source) for source in Snapshot.objects.get(stage=floor.stage).sources]
    elif phase.freeze:
        frozen = sources(arena, revealed(arena))
    takes_files = access.person and any(field.type == "file" for field in phase.fields)
    uploads = arena.uploads.filter(uploader=access.person) if takes_files else []
    is_rerun = floor.stage is not None and floor.stage.is_rerun
    last = phase.repeat and (is_rerun or floor.round >= phase.repeat.max)
    when = phase.repeat.when if phase.repeat and last else None
    return Context(
        rubric=access.procedure.rubric,
        frozen=tuple(frozen),
        exhibits=admitted_exhibits(floor),
        closed=tuple((when.field, option) for option in when.equals) if when else (),
        uploads=tuple(Attachment(upload.digest, upload.name, upload.size) for upload in uploads),
        anonymous=phase.is_anonymous,
    )


def signal_counts(arena: Arena) -> list[list[int]]:
    """For each item that has any: [item, for, against]."""
    counts = arena.signals.values("item").annotate(
        favour=Count("pk", Q(favours=True)), against=Count("pk", Q(favours=False))
    )
    return [list(row) for row in counts.order_by("item").values_list("item", "favour", "against")]


def compute(
    arena: Arena, key: str, *, up_to: Stage, signals: Sequence[Sequence[int]] = ()
) -> Figures:
    given = counted(arena).filter(stage__number__lte=up_to.number)
    answers = [Answer(c.stage.phase, c.stage.round, c.item, c.voice, c.values) for c in given]
    return result_of(arena.terms, key, answers, up_to.round, signals, roll_of(arena, key))


def roll_of(arena: Arena, key: str) -> int:
    """How many could vote for this result. It is none if its phase never opened."""
    phase = arena.procedure.rule(key).roll_in
    if phase is None or not arena.stages.filter(phase=phase).exists():
        return 0
    return len(Floor(arena).roll(arena.procedure.phase(phase)))


def shortfall(arena: Arena, stage: Stage) -> int:
    """How many more valid scorecards the stage needs, if a panel first scores in it."""
    rules = arena.procedure.results.items()
    keys = [key for key, rule in rules if rule.judged_in[:1] == (stage.phase,)]
    return max((compute(arena, key, up_to=stage).shortfall for key in keys), default=0)


def spoken_for(access: Access, seat: str) -> tuple[Access, Phase]:
    """The speaker, and their phase with only the fields that a clerk may fill in for them."""
    access.require(access.why_not_keep_time())
    chosen = access.floor.seat(seat)
    access.require(access.why_not_enter_for(chosen))
    phase = access.floor.phase
    assert phase is not None and chosen.holder is not None
    speaker = Access(chosen.holder, access.arena, access.floor)
    if speaker.why_not_answer(phase):
        paused = access.arena.status == Arena.Status.PAUSED
        raise Refusal("closed", "Resume first." if paused else "They cannot answer just now.")
    fields = tuple(field for field in phase.fields if field.may_be_spoken)
    return speaker, phase.model_copy(update={"fields": fields})


def figures_for(access: Access, result: Result) -> Any:
    """A result's stored figures, without any words that are withheld from the viewer."""
    stones = (stone for stone in access.floor.tombstones if not stone.erased)
    hidden = (
        s.contribution for s in stones if s.contribution and not access.sees_words(s.contribution)
    )
    return without(result.figures, (v for c in hidden for v in c.values.values()), "[withheld]")


def standing_figures(arena: Arena) -> list[Figures]:
    """Those of the latest outcome, with the one that decides first."""
    results = arena.results.filter(outcome=arena.outcomes.latest("pk"))
    return [arena.procedure.rule(r.key).figures.model_validate(r.figures) for r in results]
