"""What the home page leads with: the questions that a member follows, or the best debate."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Exists, Max, OuterRef, Q

from arena.arguments.models import Crux
from arena.arguments.queries.findings import WordedCrux, crux_report
from arena.briefs.queries.brief import QuestionBrief
from arena.briefs.queries.judgements import Judgement, judgement_in
from arena.briefs.queries.points import BriefLine, agreed_and_disputed
from arena.engine import Arena, Comment, Outcome
from arena.knowledge.access import visible_inquiries
from arena.knowledge.models import Inquiry
from arena.knowledge.models.hypotheses import SHARED
from arena.knowledge.queries import finding, library
from arena.knowledge.queries.hypotheses import HypothesisView
from arena.notices.models import Notice
from arena.notices.queries import inbox
from arena.people.access import Viewer
from arena.people.models import User
from arena.reading.history import open_arena

MOST_FOLLOWED = 4
# Only so many of the latest findings are compared, so that a large site is no slower.
MOST_COMPARED = 50
REPLIES = (Comment.Kind.REBUT, Comment.Kind.UNDERCUT, Comment.Kind.CONCEDE, Comment.Kind.ANSWER)


@dataclass(frozen=True)
class FollowedQuestions:
    # Of those that moved last.
    briefs: list[QuestionBrief]
    count: int


@dataclass(frozen=True)
class FeaturedDebate:
    arena: Arena
    judgement: Judgement | None
    crux: WordedCrux | None
    agreed: list[BriefLine]
    disputed: list[BriefLine]
    has_doubted_source: bool


def followed_by(person: User) -> FollowedQuestions:
    """A brief is slow to read, so they are chosen by when their follower last had news of them."""
    found = finding.search(person, followed=True)
    if not found:
        return FollowedQuestions([], 0)
    news = inbox(person).filter(kind=Notice.Kind.FOLLOWED).order_by()
    told = dict(news.values_list("path").annotate(Max("at")))

    def moved_at(one: HypothesisView) -> datetime:
        findings = (finding.found_at for finding in one.findings)
        return max(filter(None, [one.last_taken_up, told.get(one.address), *findings]))

    latest = sorted(found, key=moved_at, reverse=True)[:MOST_FOLLOWED]
    return FollowedQuestions([QuestionBrief(person, one) for one in latest], len(found))


def best_debate(viewer: Viewer) -> FeaturedDebate | None:
    if (inquiry := _best_finding(viewer)) is None:
        return None
    access = open_arena(viewer, inquiry.arena_id)
    report = crux_report(access)
    crux = report.best if report else None
    agreed, disputed = agreed_and_disputed(access, dated=False)
    return FeaturedDebate(
        access.arena,
        judgement_in(access, inquiry),
        crux if crux and not crux.said.is_gone else None,
        agreed,
        disputed,
        has_doubted_source=bool(library.warnings_in([inquiry.arena_id])),
    )


def _best_finding(viewer: Viewer) -> Inquiry | None:
    """Of those that independent people reached: one with a crux, then the most argued over."""
    final = visible_inquiries(viewer).filter(outcome__state=Outcome.State.FINAL, footing__in=SHARED)
    latest = final.order_by("-found_at").values_list("pk", flat=True)[:MOST_COMPARED]
    compared = Inquiry.objects.filter(pk__in=list(latest)).annotate(
        has_crux=Exists(Crux.objects.filter(arena=OuterRef("arena"), closes__isnull=False)),
        replies=Count("arena__comments", filter=Q(arena__comments__kind__in=REPLIES)),
    )
    return compared.order_by("-has_crux", "-replies", "-found_at", "-pk").first()
