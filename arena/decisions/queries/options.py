"""What a decision's options stand for: as one viewer sees them, and as all who can watch do."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from django.contrib.auth.models import AnonymousUser

from arena.base.markdown_plain import plain_words
from arena.base.refusals import Refusal
from arena.base.text import listing, shorten
from arena.briefs.queries import QuestionBrief, in_short
from arena.decisions.fields import Criteria, OptionsInHand
from arena.decisions.rules.ranking import WeightedScores
from arena.engine import Access, Arena, Phase, Terms, models, subjects
from arena.experiments.queries import ExperimentView, experiments
from arena.experiments.queries.reading import on_question
from arena.knowledge.queries.hypotheses import HypothesisView, standings
from arena.knowledge.queries.readers import readers_of
from arena.methods.averages import trimmed
from arena.notices.reactions import seated
from arena.people.access import Viewer
from arena.people.models import User


@dataclass(frozen=True)
class OptionView:
    """One that is only words, or that the viewer may not see, stands for nothing."""

    item: int
    words: str
    is_picked: bool
    # For an experiment, this is the one that it tests.
    hypothesis: HypothesisView | None = None
    experiment: ExperimentView | None = None

    @property
    def address(self) -> str:
        found = self.experiment or self.hypothesis
        return found.address if found else ""


@dataclass(frozen=True)
class OptionBrief:
    option: OptionView
    in_short: QuestionBrief | None

    @property
    def design(self) -> str:
        return plain_words(self.option.experiment.row.design) if self.option.experiment else ""


def options(viewer: Viewer, terms: Terms) -> list[OptionView]:
    picked = terms.picked
    wanted = subjects.ids_of("experiment", picked.values())
    planned = {one.row.ref: one for one in experiments(viewer, wanted)} if wanted else {}
    found = standings(viewer, subjects.ids_of("hypothesis", picked.values()))
    claims = {f"hypothesis:{pk}": one for one in found for pk in one.ids}

    def option(item: int, words: str) -> OptionView:
        experiment = planned.get(ref := picked.get(item, ""))
        claim = experiment.question if experiment else claims.get(ref)
        return OptionView(item, words, bool(ref), claim, experiment)

    return [option(item, words) for item, words in terms.numbered_items.items()]


def in_hand(access: Access, phase: Phase) -> OptionsInHand:
    fields = access.procedure.places.values()
    suggested = next((one.suggested for one in fields if isinstance(one, Criteria)), ())
    return OptionsInHand(access.terms.numbered_items, suggested, partial(_brief_of, access, {}))


def _brief_of(access: Access, read: dict[int, OptionView], item: int) -> OptionBrief | None:
    """`read` keeps the options for the rest of the form."""
    viewer = access.person or AnonymousUser()
    if not read:
        read |= {one.item: one for one in options(viewer, access.terms)}
    if not (option := read[item]).is_picked:
        return None
    return OptionBrief(
        option, in_short(viewer, option.hypothesis.id) if option.hypothesis else None
    )


def watchers_of(arena: Arena) -> list[Viewer]:
    """Where it is by invitation, the options are for those who sit in it."""
    by_invitation = arena.audience == Arena.Audience.INVITED
    return list(dict.fromkeys(seated(arena))) if by_invitation else readers_of(arena.terms)


def too_private(terms: Terms, author: User) -> list[OptionView]:
    """The options whose titles would be news to some who can watch.

    Anyone can be invited later, so there an option is open to all members, or the author's own.
    """
    by_invitation = terms.audience == Arena.Audience.INVITED
    readers = readers_of(terms)
    hidden = {one.item for who in readers for one in options(who, terms) if not one.address}
    return [
        one
        for one in options(author, terms)
        if one.is_picked and one.item in hidden and not (by_invitation and _is_own(one, author))
    ]


def why_not_publish(arena: Arena, audience: str) -> Refusal | None:
    """Its record names its options, and the experiments whose figures are sealed with it."""
    if not arena.terms.picked:
        return None
    [reader] = readers_of(arena.terms.model_copy(update={"audience": audience}))
    hidden = [
        one.words for one in options(reader, arena.terms) if one.is_picked and not one.address
    ]
    measured = (
        givens.get("measured", {}) for givens in arena.results.values_list("givens", flat=True)
    )
    sealed = {
        one["experiment"]: one["title"] for own in measured for one in own.get("experiments", ())
    }
    seen = {one.id for one in experiments(reader, sealed)}
    hidden += [title for pk, title in sealed.items() if pk not in seen]
    named = listing(f"“{shorten(words)}”" for words in dict.fromkeys(hidden))
    return (
        Refusal("too-private", f"It names {named}, which must be shared as widely first.")
        if hidden
        else None
    )


def _is_own(option: OptionView, person: User) -> bool:
    """What is a lab's is nobody's own."""
    if option.experiment:
        return option.experiment.row.owner_id == person.pk and not option.experiment.row.lab_id
    if (found := option.hypothesis) is None or found.keeper != person.pk:
        return False
    if found.written:
        return not found.written.lab_id
    return all(one.arena.audience != Arena.Audience.LAB for one in found.inquiries)


def last_scores(arena: Arena) -> models.Result | None:
    """The ranking, once nobody can score again."""
    if (rule := arena.procedure.rule_of(WeightedScores)) is None:
        return None
    key = next(key for key, one in arena.procedure.results.items() if one is rule)
    return arena.results.filter(key=key, stage__phase=rule.rescores.partition(".")[0]).first()


def learning_of(arena: Arena) -> dict[str, Any]:
    """Each option's experiments, as far as everyone who can watch sees the same of them.

    They are sealed with the result. Once the last scores are in, they are not read again.
    """
    if last := last_scores(arena):
        return dict(last.givens.get("measured", {}))
    if not arena.terms.picked:
        return {}
    first, *others = (_experiments_for(reader, arena.terms) for reader in watchers_of(arena))
    return {
        "experiments": [
            one if all(other[at] == one for other in others) else {**one, "points": None}
            for at, one in first.items()
            if all(at in other for other in others)
        ]
    }


def _experiments_for(viewer: Viewer, terms: Terms) -> Mapping[tuple[int, int], dict[str, Any]]:
    """By item and id. One that has reported, or was dropped, has nothing left to teach."""

    def of(option: OptionView) -> list[ExperimentView]:
        if option.experiment or not option.hypothesis:
            return [option.experiment] if option.experiment else []
        return on_question(viewer, option.hypothesis)

    return {
        (option.item, one.row.pk): {
            "item": option.item,
            "experiment": one.row.pk,
            "title": one.row.title,
            "points": one.learning and trimmed(one.learning.points, 1),
            "cost": None if one.row.cost is None else trimmed(Fraction(one.row.cost)),
            "currency": one.row.currency,
            "weeks": one.row.weeks,
        }
        for option in options(viewer, terms)
        for one in of(option)
        if one.row.is_open
    }
