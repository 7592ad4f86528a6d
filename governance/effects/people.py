"""Proposals about a person: offices, seats in the Senate, and sanctions."""

from typing import Annotated

from pydantic import Field

from arena.base import clock
from arena.base.refusals import Invalid
from arena.base.text import count, listing
from arena.engine import Office
from governance.access import is_senator, senators
from governance.actions import membership, sanctions
from governance.actions.journal import Mandate, minute
from governance.effects.base import PROPOSAL_KINDS, Choices, Member, Namer, ProposalEffect, member
from governance.models import Sanction

SENATOR = "senator"
OFFICES = {SENATOR: "Senator", **dict(Office.Kind.choices)}


class AboutSomeone(ProposalEffect):
    person: Member = Field(title="Who")

    @property
    def concerns(self) -> list[int]:
        return [self.person]

    def check(self) -> None:
        member(self.person)


class AboutAnOffice(AboutSomeone):
    office: Annotated[str, Choices(lambda: OFFICES)] = Field(title="Office")

    def check(self) -> None:
        if self.office not in OFFICES:
            raise Invalid("office", f"Choose {listing(OFFICES, 'or')}.")
        if member(self.person).is_agent:
            raise Invalid("person", "An agent cannot hold an office.")


@PROPOSAL_KINDS.add
class Appoint(AboutAnOffice):
    key, label = "appoint", "Appoint an officer or senator"

    months: int = Field(
        default=12, ge=1, le=membership.LONGEST_MONTHS, title="For a senator: the term, in months"
    )

    @property
    def concerns(self) -> list[int]:
        """A last senator who could not vote to stay on would end the Senate."""
        return [] if [person.pk for person in senators()] == [self.person] else [self.person]

    def describe(self, name: Namer) -> str:
        term = f" for {count(self.months, 'month')}" if self.office == SENATOR else ""
        return f"It appoints {name(self.person)} as {OFFICES[self.office].lower()}{term}."

    def apply(self, mandate: Mandate) -> None:
        person = member(self.person)
        if self.office == SENATOR:
            membership.begin_term(person, self.months, mandate)
            return
        person.offices.get_or_create(
            kind=self.office, arena=None, ended_at=None, defaults={"reason": mandate.reason}
        )
        minute(f"{{person}} was appointed {OFFICES[self.office].lower()}.", mandate, person)


@PROPOSAL_KINDS.add
class Remove(AboutAnOffice):
    key, label = "remove", "Remove an officer or senator"

    @property
    def needs_supermajority(self) -> bool:
        """A bare majority must not be able to expel the minority."""
        return self.office == SENATOR

    def check(self) -> None:
        super().check()
        person = member(self.person)
        held = person.offices.filter(kind=self.office, ended_at=None)
        if not (is_senator(person) if self.office == SENATOR else held.exists()):
            raise Invalid("office", "They do not hold that office.")

    def describe(self, name: Namer) -> str:
        return f"It removes {name(self.person)} as {OFFICES[self.office].lower()}."

    def apply(self, mandate: Mandate) -> None:
        person = member(self.person)
        if self.office == SENATOR:
            membership.end_term(person, mandate)
            return
        held = person.offices.filter(kind=self.office, ended_at=None)
        held.update(ended_at=clock.now(), end_reason=mandate.reason)
        minute(f"{{person}} was removed as {OFFICES[self.office].lower()}.", mandate, person)


@PROPOSAL_KINDS.add
class Impose(AboutSomeone):
    key, label = "sanction", "Impose a sanction"

    days: int = Field(ge=0, le=3650, title="Days of suspension", description="0 is a warning.")

    @property
    def needs_supermajority(self) -> bool:
        return True

    def describe(self, name: Namer) -> str:
        who = name(self.person)
        return (
            f"It suspends {who} for {count(self.days, 'day')}." if self.days else f"It warns {who}."
        )

    def apply(self, mandate: Mandate) -> None:
        kind = Sanction.Kind.SUSPENSION if self.days else Sanction.Kind.WARNING
        sanctions.impose(
            Sanction(person=member(self.person), kind=kind, reason=mandate.reason), self.days
        )


@PROPOSAL_KINDS.add
class Lift(AboutSomeone):
    key, label = "lift", "Lift a sanction"

    def describe(self, name: Namer) -> str:
        return f"It lifts any warning or suspension of {name(self.person)}."

    def apply(self, mandate: Mandate) -> None:
        for sanction in member(self.person).sanctions.filter(lifted_at=None, tombstone=None):
            sanctions.lift(sanction, mandate.reason)
