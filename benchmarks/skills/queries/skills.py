"""The leaderboard, the search, and one skill."""

from datetime import datetime

from django.db.models import Case, Count, F, Q, QuerySet, When
from django.urls import reverse

from arena.base import fulltext
from arena.base.refusals import or_not_found
from arena.base.text import plain
from arena.browse.queries.search import SHOWN, Hit, SearchResults
from arena.people.access import Viewer
from benchmarks.skills import access as policy
from benchmarks.skills.models import Benchmark, BenchmarkAllowance, CreditPolicy, Skill

MOST_WORDS = 10
STANDING = Q(settled_at__isnull=False, share__gt=0)


def credit_policy(at: datetime | None = None) -> CreditPolicy:
    return (
        CreditPolicy.objects.filter(Q(at__lte=at) if at else Q()).order_by("pk").last()
        or CreditPolicy()
    )


def allowance() -> BenchmarkAllowance | None:
    """None unless the Senate has Crux start benchmarks by itself."""
    latest = BenchmarkAllowance.objects.order_by("pk").last()
    return latest if latest and latest.benchmarks else None


def listed(viewer: Viewer, words: str = "", family: str = "") -> QuerySet[Skill]:
    """The leaderboard. With `words`, a search, in which only enforcement lets credit count."""
    standing = Q(versions__benchmarks__settled_at__isnull=False, versions__benchmarks__share__gt=0)
    found = policy.visible_skills(viewer).filter(Q(family=plain(family)) if family else Q())
    found = found.select_related("owner").annotate(n=Count("versions__benchmarks", standing))
    by_credit = F("credit").desc(nulls_last=True)
    if not (wanted := plain(words).casefold().rstrip("? ").split()[:MOST_WORDS]):
        return found.order_by(by_credit, "name")
    found = found.exclude(state=Skill.State.QUARANTINED)
    found = found.filter(pk__in=fulltext.among(policy.visible_skills(viewer), words, "search"))
    fit = Case(
        When(name="-".join(wanted), then=0),
        When(pk__in=fulltext.among(found, words, "name"), then=1),
        default=2,
    )
    # One that is unrated is not near zero, so it comes before those that are.
    ties = [Case(When(state=Skill.State.ACTIVE, then=0), default=1), by_credit]
    return found.order_by(fit, *(ties if credit_policy().is_enforced else []), "name")


def find(viewer: Viewer, words: str) -> SearchResults:
    found = listed(viewer, words)
    hits = [Hit(one.name, one.get_absolute_url(), one.description) for one in found[:SHOWN]]
    return SearchResults("Skills", hits, found.count(), reverse("skills"))


def skill(viewer: Viewer, pk: int) -> Skill:
    return or_not_found(
        policy.visible_skills(viewer).filter(pk=pk).select_related("owner", "runner").first()
    )


def standing_benchmarks(of: Skill) -> QuerySet[Benchmark]:
    return Benchmark.objects.filter(STANDING, version__skill=of).order_by("settled_at", "pk")
