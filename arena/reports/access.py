"""Who may read a report, share it and add to it."""

from django.contrib.auth.models import AnonymousUser
from django.urls import reverse

from arena.base.refusals import NotFound, Refusal, or_not_found
from arena.base.signatures import signed_key, unsigned_key
from arena.engine import AUDIENCE, Access, Arena
from arena.reports.models import ReportLink

PURPOSE = "shared report"
NOT_IN_CHARGE = "Only whoever started it or presides can share its report."


def as_a_spectator(access: Access) -> Access:
    """A report is passed on, so it is the same for everyone, and holds no more than any may see."""
    spectator = Access(AnonymousUser(), access.arena)
    if not access.arena.outcomes.exists() or not access.visibility.sees_outcome:
        raise NotFound
    if access.visibility.phases_that_would_unmask:
        raise Refusal("blind", "You know who was recused, and this would show you their answers.")
    if not spectator.visibility.sees_outcome:
        raise Refusal("blind", "An extra judge is at work. The report opens when they have done.")
    return spectator


def live_links(access: Access) -> list[tuple[ReportLink, str]]:
    """Each with its path."""
    require_keeper(access)
    live = access.arena.report_links.filter(revoked_at=None)
    return [(one, reverse("shared_report", args=[signed_key(PURPOSE, one.key)])) for one in live]


def require_keeper(access: Access) -> None:
    if not keeps_links(access):
        raise Refusal("not-presiding", NOT_IN_CHARGE)


def opened_by(secret: str) -> Access:
    """A link lasts only while its maker could make it again."""
    live = ReportLink.objects.filter(key=unsigned_key(PURPOSE, secret), revoked_at=None)
    link = or_not_found(live.select_related("arena", "made_by").first())
    maker = Access(link.made_by, link.arena)
    if not (link.made_by.is_active and maker.visibility.sees_arena and keeps_links(maker)):
        raise NotFound
    if not maker.terms.may_be_shared:
        raise NotFound
    return as_a_spectator(Access(AnonymousUser(), link.arena))


def keeps_links(access: Access) -> bool:
    member = access.member
    is_in_charge = member.presides or member.is_viewer(access.arena.proposer_id)
    return is_in_charge and not member.has_left_lab


def why_not_share(access: Access) -> Refusal | None:
    if not keeps_links(access):
        return Refusal("not-presiding", NOT_IN_CHARGE)
    if access.arena.audience == Arena.Audience.PUBLIC:
        return Refusal("public", "Anyone can already read this, at its own address.")
    if not access.terms.may_be_shared:
        return Refusal("not-agreed", "Its rules do not allow the report to be shared by a link.")
    if not (access.state.outcome and access.visibility.sees_outcome):
        return Refusal("not-over", "There is no report to share yet.")
    return access.permissions.why_not_write()


def why_not_disclose(access: Access) -> Refusal | None:
    if refusal := access.permissions.why_not_write():
        return refusal
    held = [s for s in access.state.seats if s.holder == access.person and s.role != AUDIENCE]
    if not any(seat.accepted_version and not seat.walked_in for seat in held):
        return Refusal("no-seat", "Only those who took part can add their interests.")
    if any(seat.blind for seat in held):
        return Refusal("blind", "Your part was anonymous, and a statement would name you.")
    if not (access.state.outcome and access.visibility.sees_outcome):
        return Refusal("not-over", "There is no report to add them to yet.")
    return None
