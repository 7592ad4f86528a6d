"""Who sits in the Senate."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction

from arena.base import clock
from arena.base.refusals import Invalid, Refusal
from arena.base.text import reason_given
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.access import administrator
from arena.people.models import User
from governance.access import senate_sits, sitting_terms
from governance.actions.journal import Mandate, lock_journal, minute

LONGEST_MONTHS = 60
MONTH = timedelta(days=365.25 / 12)


@transaction.atomic
def found_senate(*, actor: User, people: Sequence[User], months: int, reason: str) -> None:
    """An administrator can do this only while nobody sits. Afterwards the Senate fills itself."""
    administrator(actor)
    lock_journal()
    if senate_sits():
        raise Refusal("senate", "There is a Senate, and only it can change who sits in it.")
    if not people or any(person.is_agent or not person.is_active for person in people):
        raise Invalid("people", "Choose at least one member. An agent cannot be a senator.")
    if not 1 <= months <= LONGEST_MONTHS:
        raise Invalid("months", f"A term is from 1 to {LONGEST_MONTHS} months.")
    mandate = Mandate(reason_given(reason, missing="Give a reason."), actor)
    for person in dict.fromkeys(people):
        begin_term(person, months, mandate)


def begin_term(person: User, months: int, mandate: Mandate) -> None:
    """A new term takes the place of one that is running."""
    sitting_terms().filter(person=person).update(ends_at=clock.now())
    term = person.terms.create(ends_at=clock.now() + months * MONTH)
    minute(f"{{person}} was made a senator until {term.ends_at:%Y-%m-%d}.", mandate, person)
    notify([person], None, Notice.Kind.OFFICE, "You are a senator", path="/senate/")


def end_term(person: User, mandate: Mandate) -> None:
    if sitting_terms().filter(person=person).update(ends_at=clock.now()):
        minute("{person} left the Senate.", mandate, person)


@transaction.atomic
def resign(*, actor: User) -> None:
    end_term(actor, Mandate("Resigned.", actor))
