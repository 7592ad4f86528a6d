"""The answers that count, and what is computed from them."""

from collections.abc import Iterable

from django.db.models import QuerySet

from arena.base.refusals import NotFound
from arena.evidence.citations import Citation
from arena.process.access import Access, Floor
from arena.process.access.sight import is_revealed
from arena.process.fields import Context
from arena.process.fields.answers import citations_in
from arena.process.models import Arena, Contribution, Snapshot, Stage
from arena.process.procedure import Phase
from arena.process.rules import Answer, Figures, Tally

NO_DECISION = "No decision"


def standing(arena: Arena) -> QuerySet[Contribution]:
    """Every contribution that its author has not replaced, sealed or not."""
    return arena.contributions.filter(replacement=None).select_related("stage")


def revealed(arena: Arena) -> list[Contribution]:
    return in_safe_order(arena, (c for c in standing(arena) if is_revealed(arena, c.stage)))


def in_safe_order(arena: Arena, contributions: Iterable[Contribution]) -> list[Contribution]:
    """As they were submitted, unless that would help to unmask their authors."""

    def position(contribution: Contribution) -> tuple[int, int, int]:
        anonymous = arena.procedure.phase(contribution.stage.phase).is_anonymous
        within = contribution.pseudonym if anonymous else contribution.pk
        return contribution.stage.number, contribution.item or 0, within

    return sorted(contributions, key=position)


def visible_contribution(access: Access, key: str) -> Contribution:
    contribution = standing(access.arena).filter(key=key).first()
    if contribution is None or not access.sees_content(contribution):
        raise NotFound
    return contribution


def cited_by(arena: Arena, contribution: Contribution) -> list[Citation]:
    return citations_in(arena.procedure.phase(contribution.stage.phase).fields, contribution.values)


def sources(arena: Arena, contributions: Iterable[Contribution]) -> list[Citation]:
    """Each source once, as it was first cited, with the first title that anyone gave it."""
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


def item_numbers(arena: Arena, phase: Phase) -> list[int | None]:
    return [item.number for item in arena.items.all()] if phase.over == "each_item" else [None]


def field_context(floor: Floor, phase: Phase) -> Context:
    """Before a phase freezes the evidence, its drafts go by what would be frozen now."""
    frozen: list[Citation] = []
    if phase.freeze and floor.stage and floor.stage.phase == phase.key:
        frozen = [Citation(**source) for source in Snapshot.objects.get(stage=floor.stage).sources]
    elif phase.freeze:
        frozen = sources(floor.arena, revealed(floor.arena))
    return Context(rubric=floor.procedure.rubric, frozen=tuple(frozen))


def compute(arena: Arena, result: str, *, up_to: Stage) -> Figures:
    procedure = arena.procedure
    counted = standing(arena).filter(stage__number__lte=up_to.number)
    tally = Tally(
        answers=[Answer(c.stage.phase, c.stage.round, c.item, c.voice, c.values) for c in counted],
        items={item.number: item.text for item in arena.items.all()},
        rubric=procedure.rubric,
        fields=procedure.places,
    )
    return procedure.rule(result).compute(tally)
