"""Reporting what was said, a moderator's answer to that, and erasure."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from arena.base import clock
from arena.base.refusals import Invalid, Refusal
from arena.base.text import listing, reason_given
from arena.engine import Access, Arena, Comment, Office, acting, remedies, scopes, spec
from arena.notices.actions import ask_for, notify
from arena.notices.models import Notice
from arena.people.access import in_good_standing
from arena.people.models import User
from arena.reading.vacancies import Vacancy
from governance import access as policy
from governance.actions import appeals, sanctions
from governance.models import Appeal, Erasure, Report, Sanction
from governance.queries.moderation import erasable_of, points_in, repetition, said_in

LONGEST_SUSPENSION = 90
REPORTS_AN_HOUR = 20
DISMISS = "dismiss"
QUEUE = "/senate/moderation/"


def report(*, actor: User, arena: Arena, said: str, reason: str, point: str = "") -> Report:
    """The author is never told who reported them."""
    with acting(in_good_standing(actor), arena) as access:
        words = said_in(access, said)
        if point and point not in points_in(words):
            raise Invalid("point", "It has no such point.")
        about = _about(words) | {"point": point}
        reason = reason_given(reason, missing="Say what is wrong with it.")
        own = Report.objects.filter(by=actor)
        if sent := own.filter(**about, closed_by=None).first():
            return sent
        if own.filter(at__gt=clock.now() - timedelta(hours=1)).count() >= REPORTS_AN_HOUR:
            raise Refusal("too-many", f"You can make {REPORTS_AN_HOUR} reports in an hour.")
        moderators = access.state.officers(Office.Kind.MODERATOR)
        notify(moderators, access.arena, Notice.Kind.OFFICE, "Something was reported", path=QUEUE)
        if not moderators:
            ask_for(Vacancy("Your report", "a moderator"), access.arena, held_up=[actor])
        return Report.objects.create(arena=access.arena, by=actor, reason=reason, **about)


def decide(*, actor: User, report: Report, action: str, reason: str, days: int = 0) -> None:
    """A sanction falls on whoever answers for the author. It closes every report of those words."""
    with acting(actor, report.arena) as access:
        report.refresh_from_db()
        said = report.said
        access.require(policy.why_not_moderate(access, said))
        if action not in (DISMISS, *Sanction.Kind.values):
            raise Invalid("action", f"Choose {listing([DISMISS, *Sanction.Kind.values], 'or')}.")
        reason = reason_given(reason, missing="Give your reason. The author will read it.")
        if action != DISMISS:
            _sanction(access, report, Sanction.Kind(action), reason, days)
        for one in Report.objects.filter(**_about(said), point=report.point, closed_by=None):
            one.closed_by, one.finding = actor, reason
            one.save()


def lift(*, actor: User, sanction: Sanction, reason: str) -> None:
    if sanction.report is None:
        raise Refusal("senate", "Only the Senate can lift its own sanction.")
    with acting(actor, sanction.report.arena) as access:
        access.require(policy.why_not_moderate(access, sanction.report.said))
        reason = reason_given(reason, missing="Give a reason.")
    sanctions.lift(sanction, reason, by=actor)
    for appeal in Appeal.objects.filter(sanction=sanction, state__in=Appeal.PENDING):
        appeals.end_if_moot(appeal)


def ask_to_erase(
    *, actor: User, arena: Arena, said: str, names: Collection[str], reason: str
) -> Erasure:
    with acting(actor, arena) as access:
        words = said_in(access, said)
        access.require(policy.why_not_erase(access, words))
        erasable = erasable_of(access.arena, words)
        if not names or set(names) - erasable.keys():
            raise Invalid(
                "names", f"Choose from: {listing(erasable) or 'nothing, as all is erased'}."
            )
        reason = reason_given(reason, missing="Give a reason. It is shown in the words’ place.")
        if repeated := repetition(reason, words, names):
            message = f"This repeats “{repeated}”, and will be shown. Say what kind of thing it is."
            raise Invalid("reason", message)
        officers = (p for kind in Office.Kind.values for p in access.state.officers(kind))
        if not (others := [person for person in officers if person != actor]):
            ask_for(Vacancy("Your erasure", "a second officer"), access.arena, held_up=[actor])
        notify(
            others,
            access.arena,
            Notice.Kind.OFFICE,
            "An erasure needs a second officer",
            path=QUEUE,
        )
        return Erasure.objects.create(
            arena=arena, by=actor, reason=reason, names=sorted(set(names)), **_about(words)
        )


def answer_erasure(*, actor: User, erasure: Erasure, agree: bool) -> None:
    """It takes a second officer to agree. Either of them can call it off."""
    with acting(actor, erasure.arena) as access:
        erasure.refresh_from_db()
        access.require(policy.why_not_erase(access, erasure.said))
        if erasure.answered_by:
            raise Refusal("settled", "This has been answered.")
        if agree and actor == erasure.by:
            raise Refusal("own-case", "It takes a second officer to agree.")
        erasure.answered_by = actor
        erasure.save(update_fields=["answered_by"])
        if agree:
            remedies.erase(
                access.arena,
                erasure.said,
                erasure.names,
                erasure.reason,
                by=erasure.by,
                seconder=actor,
            )
            _erase_reasons(erasure)


def _erase_reasons(erasure: Erasure) -> None:
    """All of them, since whoever objects to words tends to repeat them, in any spelling."""
    about, instead = _about(erasure.said), f"{spec.ERASED} {erasure.reason}"
    reports = Report.objects.filter(**about)
    reports.update(reason=instead)
    reports.exclude(finding="").update(finding=instead)
    sanctions = Sanction.objects.filter(report__in=reports)
    sanctions.update(reason=instead)
    sanctions.exclude(note="").update(note=spec.ERASED)
    Erasure.objects.filter(**about).exclude(pk=erasure.pk).exclude(answered_by=None).update(
        reason=spec.ERASED
    )


def _sanction(access: Access, report: Report, kind: Sanction.Kind, reason: str, days: int) -> None:
    actor, said = access.person, report.said
    assert actor is not None
    same = Report.objects.filter(**_about(said), point=report.point)
    given = Sanction.objects.filter(report__in=same, kind=kind)
    if given.filter(lifted_at=None).exists():
        raise Refusal("settled", "That has already been done for these words.")
    sanction = Sanction(
        person_id=said.author.principal, kind=kind, reason=reason, report=report, by=actor
    )
    if kind == Sanction.Kind.WITHHOLDING:
        sanction.tombstone = remedies.withhold(
            access.arena, said, reason, by=actor, point=report.point
        )
    elif kind == Sanction.Kind.SUSPENSION:
        if not scopes.holds_site_wide(actor, Office.Kind.MODERATOR):
            raise Refusal("not-presiding", "Only a moderator of the whole site can suspend.")
        if policy.is_senator(sanction.person):
            raise Refusal("senate", "Only the Senate can suspend a senator. Make a proposal.")
        if not 1 <= days <= LONGEST_SUSPENSION:
            raise Invalid("days", f"A moderator suspends for 1 to {LONGEST_SUSPENSION} days.")
    sanctions.impose(sanction, days if kind == Sanction.Kind.SUSPENSION else 0)


def _about(said: remedies.Erasable) -> dict[str, Any]:
    return {"comment" if isinstance(said, Comment) else "contribution": said}
