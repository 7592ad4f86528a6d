"""The work that was done with a skill: who built on it, and how it has held up."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import median

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from arena.arguments.models import Crux
from arena.base import clock, times
from arena.engine import Comment, Contribution, Outcome, models, ties
from arena.evidence.quotations import QuotationResult
from arena.experiments.models import Experiment
from arena.knowledge.actions.hypotheses import Adopted
from arena.knowledge.models import Cited
from arena.methods.arguments import Move
from arena.people.models import User
from benchmarks.skills.models import Load, Skill
from governance.models import Appeal, Sanction

SPANS = (30, 60, 90)
# What someone's own agent writes this long after they took a skill is put down to it.
TAKEN_FOR = timedelta(days=30)


@dataclass(frozen=True)
class SkillUse:
    days: int
    # People, and the days on which one built on its work: those with no tie to the owner, and the
    # owner and those with.
    others: int
    uses: int
    own_uses: int


@dataclass(frozen=True)
class RubricFact:
    what: str
    figure: str


def work_of(skill: Skill) -> QuerySet[Contribution]:
    """Signed answers only, since a count of anonymous ones could say whose they were."""
    same = Load.objects.filter(
        work__stage=OuterRef("stage"), work__agent__account=OuterRef("author")
    )
    taken = skill.uses.filter(
        person=OuterRef("author__owner"),
        day__lte=OuterRef("at__date"),
        day__gt=OuterRef("since__date"),
    )
    answers = Contribution.objects.alias(since=F("at") - TAKEN_FOR).filter(
        author__owner__isnull=False
    )
    found = answers.filter(Exists(same.filter(version__skill=skill)) | Exists(taken))
    phases = found.select_related("arena", "stage").defer("values")
    named = [
        one.pk for one in phases if not one.arena.procedure.phase(one.stage.phase).is_anonymous
    ]
    return Contribution.objects.filter(pk__in=named)


def _built_on(skill: Skill) -> list[tuple[int, datetime]]:
    """Who, and when: a point conceded, a citation verified, or the debate taken further."""
    work = work_of(skill)
    arenas = work.values("arena")
    accepted = Q(kind=Move.CONCEDE, thread__to__regex=r"^[A-Z]+[0-9]+$") | Q(verdict="verified")
    people = {"author__owner": None}
    deeds = (
        Comment.objects.filter(accepted, about__in=work, **people)
        .exclude(author=F("about__author__owner"))
        .values_list("author", "at"),
        models.Event.objects.filter(arena__in=arenas, kind=Adopted.kind).values_list("actor", "at"),
        Experiment.objects.filter(arena__in=arenas).values_list("owner", "planned_at"),
        Crux.tested_in.through.objects.filter(crux__arena__in=arenas).values_list(
            "arena__proposer", "arena__proposed_at"
        ),
    )
    return [(person, at) for rows in deeds for person, at in rows if person]


def reuse(skill: Skill) -> list[SkillUse]:
    """Each person counts once a day."""
    today, owner = clock.now().date(), User.objects.get(pk=skill.owner.principal)
    deeds = _built_on(skill)
    accounts = User.objects.in_bulk({person for person, _ in deeds})
    uses = {(accounts[person].principal, at.date()) for person, at in deeds}
    people = User.objects.in_bulk({person for person, _ in uses})
    known = ties.KnownTies([owner.pk, *people])
    near = {
        pk
        for pk, person in people.items()
        if person == owner or any(sign.is_declared for sign in known.between(person, owner))
    }

    def within(days: int) -> SkillUse:
        recent = [person for person, day in uses if (today - day).days < days]
        others = [person for person in recent if person not in near]
        return SkillUse(days, len(set(others)), len(others), len(recent) - len(others))

    return [within(days) for days in SPANS]


def rubric_facts(skill: Skill) -> list[RubricFact]:
    """What the rubrics ask about, of its work in real arenas. None names an arena."""
    work = list(work_of(skill).select_related("stage", "arena").defer("values"))
    if not work:
        return []
    judged = {one.arena_id for one in work if one.arena.procedure.role(one.role).judges}
    decided = Outcome.objects.filter(arena__in=judged)
    appealed = Appeal.objects.filter(outcome__in=decided, state=Appeal.State.DECIDED)
    fallen = appealed.exclude(outcome__state__in=Outcome.STANDING)
    sanctioned = Sanction.objects.filter(report__contribution__in=work, lifted_at=None)
    repeats = sum(n - 1 for n in Counter(sanctioned.values_list("person", flat=True)).values())
    cited = Cited.objects.filter(turn__in=[one.key for one in work])
    checks = [QuotationResult.of(check) for row in cited for check in row.checks]
    seconds = median((one.at - one.stage.opened_at).total_seconds() for one in work)
    facts = {
        "Answers given with it": len(work),
        "Outcomes that it judged": decided.values("arena").distinct().count(),
        "Of those, heard on appeal": appealed.values("about").distinct().count(),
        "Of those, reversed, changed or sent back": fallen.values("about").distinct().count(),
        "Answers sanctioned by a moderator": sanctioned.count(),
        "Of those, repeats by the same agent": repeats,
        "Quotations found in their source": f"{sum(c.is_found for c in checks)} of {len(checks)}",
        "Citations disputed by a reviewer": sum("disputed" in row.verdicts for row in cited),
        "Median time to answer": times.length(max(round(seconds / 60), 1)),
    }
    return [RubricFact(what, str(figure)) for what, figure in facts.items()]
