"""Sharing a private report, and stating one's interests on any."""

from arena.base import clock, text
from arena.base.refusals import Refusal, or_not_found
from arena.engine import Access, Arena, Comment, acting, comments, facts, record, ruling_on
from arena.people.models import User
from arena.reports import access as policy
from arena.reports.models import ReportLink

MOST_LINKS = 20
MOST_DISCLOSED = 1000


class ReportShared(facts.Fact, kind="report-shared", says="{actor} made a link to the report."): ...


class ReportUnshared(
    facts.Fact, kind="report-unshared", says="{actor} revoked a link to the report."
): ...


def share(*, actor: User, arena: Arena) -> ReportLink:
    with acting(actor, arena) as access:
        access.require(policy.why_not_share(access))
        if arena.report_links.filter(revoked_at=None).count() >= MOST_LINKS:
            raise Refusal("too-many", f"A report has at most {MOST_LINKS} links. Revoke one first.")
        record(access.arena, ReportShared(), by=actor)
        return ReportLink.objects.create(arena=access.arena, made_by=actor)


def revoke(*, actor: User, arena: Arena, link: str) -> None:
    """Even once the arena is archived, since the link would otherwise last for ever."""
    with ruling_on(arena) as locked:
        policy.require_keeper(Access(actor, locked))
        found = or_not_found(locked.report_links.filter(key=link).first())
        if found.revoked_at is None:
            found.revoked_at = clock.now()
            found.save(update_fields=["revoked_at"])
            record(locked, ReportUnshared(), by=actor)


def disclose(*, actor: User, arena: Arena, interests: str) -> Comment:
    """The report shows their latest. What they told a conflict officer stays in confidence."""
    with acting(actor, arena) as access:
        access.require(policy.why_not_disclose(access))
        missing = "Say what they are, or write “None”."
        said = text.checked(interests, field="interests", most=MOST_DISCLOSED, missing=missing)
        latest = arena.comments.filter(kind=Comment.Kind.DISCLOSURE, author=actor).last()
        if latest and latest.text == said:
            return latest
        comments.require_patience(actor, arena, Comment.Kind.DISCLOSURE)
        return comments.append(actor, access, Comment.Kind.DISCLOSURE, said)
