"""Appeals, moderation and erasure. A panel's ballots are turns, as in any arena."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Schema

from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor, viewer
from arena.web.api.chairing import perform
from arena.web.api.shapes import ARENA, ReasonIn
from governance import access as policy
from governance.actions import appeals, escalation, moderation
from governance.actions.appeals import Filing
from governance.models import Appeal, Sanction
from governance.queries.moderation import erasures_for, reports_for

operation = Operations()


class FilingIn(In):
    ground: Appeal.Ground
    statement: str
    asks_leave: bool = Field(default=False, description="If it is late, ask the ombudsperson.")


class AppealOut(Schema):
    id: int
    title: str
    about_id: int
    arena_id: int | None = Field(description="Where it is heard, once it has a panel.")
    ground: str
    state: str
    note: str


class LeaveIn(ReasonIn):
    grant: bool


class ReportedOut(Schema):
    id: int
    arena_id: int
    said: str = Field(description="The id of the contribution or comment.")
    reason: str

    @classmethod
    def of(cls, about: Any) -> "ReportedOut":
        return cls(id=about.pk, arena_id=about.arena_id, said=about.said.key, reason=about.reason)


class ReportWordsIn(ReasonIn):
    point: str = Field("", description="The label of one point, which can be withheld alone.")


class FindingIn(ReasonIn):
    action: str = Field(description="`dismiss`, `warning`, `withholding` or `suspension`.")
    days: int = 0


class SanctionOut(Schema):
    id: int
    kind: str
    reason: str
    until: datetime | None
    lifted_at: datetime | None


class ErasureIn(ReasonIn):
    names: list[str] = Field(description="The keys of the fields to destroy.")


class AgreementIn(In):
    agree: bool


def _appeal(request: HttpRequest, appeal: int) -> Appeal:
    return get_object_or_404(policy.visible_appeals(viewer(request)), pk=appeal)


@operation("GET /senate/appeals", "appeals.list", Scope.READ, Page[AppealOut])
def listing(request: HttpRequest, paging: Query[Paging]) -> Any:
    """The appeals that you may see."""
    return paging.of(policy.visible_appeals(viewer(request)))


@operation(f"POST {ARENA}/appeals", "appeals.file", Scope.PARTICIPATE, AppealOut)
def file(request: HttpRequest, arena: int, body: FilingIn) -> AppealOut:
    """As a party, appeal against the outcome. That stays every action."""
    return AppealOut.from_orm(
        perform(request, arena, appeals.appeal_outcome, filing=Filing(**body.model_dump()))
    )


@operation(
    "POST /senate/sanctions/{int:sanction}/appeal",
    "appeals.file_on_sanction",
    Scope.PARTICIPATE,
    AppealOut,
)
def file_on_sanction(request: HttpRequest, sanction: int, body: FilingIn) -> AppealOut:
    """Appeal against a moderator's decision about you."""
    found = get_object_or_404(actor(request).sanctions, pk=sanction)
    filing = Filing(**body.model_dump())
    return AppealOut.from_orm(
        appeals.appeal_sanction(actor=actor(request), sanction=found, filing=filing)
    )


@operation("POST /senate/appeals/{int:appeal}/leave", "appeals.rule_on_leave", Scope.MANAGE)
def leave(request: HttpRequest, appeal: int, body: LeaveIn) -> None:
    """As the ombudsperson, grant or refuse leave for a late appeal."""
    appeals.rule_on_leave(
        actor=actor(request), appeal=_appeal(request, appeal), **body.model_dump()
    )


@operation("POST /senate/appeals/{int:appeal}/withdraw", "appeals.withdraw", Scope.PARTICIPATE)
def withdraw(request: HttpRequest, appeal: int, body: ReasonIn) -> None:
    """Give up your appeal."""
    appeals.withdraw(actor=actor(request), appeal=_appeal(request, appeal), reason=body.reason)


@operation(f"POST {ARENA}/ask-the-senate", "senate.ask_again", Scope.PARTICIPATE)
def ask_again(request: HttpRequest, arena: int) -> None:
    """Put a held outcome to the Senate again, after its vote expired."""
    perform(request, arena, escalation.ask_again)


@operation(f"POST {ARENA}/dispute-to-senate", "moderation.refer_dispute", Scope.MANAGE)
def refer_dispute(request: HttpRequest, arena: int, body: ReasonIn) -> None:
    """As a moderator, send a stuck dispute to the Senate."""
    perform(request, arena, escalation.dispute_to_senate, reason=body.reason)


@operation(f"POST {ARENA}/said/{{key}}/report", "moderation.report", Scope.PARTICIPATE)
def report(request: HttpRequest, arena: int, key: str, body: ReportWordsIn) -> None:
    """Report a contribution, one of its points, or a comment."""
    perform(request, arena, moderation.report, said=key.removeprefix("q-"), **body.model_dump())


@operation("GET /senate/reports", "moderation.reports", Scope.READ, Page[ReportedOut])
def reports(request: HttpRequest, paging: Query[Paging]) -> Any:
    """The reports that are waiting for you as a moderator."""
    waiting = reports_for(actor(request)).filter(closed_by=None)
    return paging.of(waiting, lambda page: [*map(ReportedOut.of, page)])


@operation("POST /senate/reports/{int:report}", "moderation.decide", Scope.MANAGE)
def decide(request: HttpRequest, report: int, body: FindingIn) -> None:
    """Dismiss a report, or warn, withhold or suspend."""
    found = get_object_or_404(reports_for(actor(request)), pk=report)
    moderation.decide(actor=actor(request), report=found, **body.model_dump())


@operation("GET /senate/sanctions", "moderation.sanctions", Scope.READ, Page[SanctionOut])
def sanctions(request: HttpRequest, paging: Query[Paging]) -> Any:
    """The decisions that have been made about you."""
    return paging.of(actor(request).sanctions.all())


@operation("POST /senate/sanctions/{int:sanction}/lift", "moderation.lift", Scope.MANAGE)
def lift(request: HttpRequest, sanction: int, body: ReasonIn) -> None:
    """As a moderator, undo a warning, a withholding or a suspension."""
    found = get_object_or_404(Sanction, pk=sanction, report__in=reports_for(actor(request)))
    moderation.lift(actor=actor(request), sanction=found, reason=body.reason)


@operation(f"POST {ARENA}/said/{{key}}/erase", "moderation.ask_to_erase", Scope.MANAGE, ReportedOut)
def ask_to_erase(request: HttpRequest, arena: int, key: str, body: ErasureIn) -> ReportedOut:
    """As an officer, ask for words to be destroyed. A second must agree."""
    return ReportedOut.of(
        perform(
            request,
            arena,
            moderation.ask_to_erase,
            said=key.removeprefix("q-"),
            **body.model_dump(),
        )
    )


@operation("POST /senate/erasures/{int:erasure}", "moderation.answer_erasure", Scope.MANAGE)
def answer_erasure(request: HttpRequest, erasure: int, body: AgreementIn) -> None:
    """As the second officer, destroy them, or call it off."""
    found = get_object_or_404(erasures_for(actor(request)), pk=erasure)
    moderation.answer_erasure(actor=actor(request), erasure=found, agree=body.agree)
