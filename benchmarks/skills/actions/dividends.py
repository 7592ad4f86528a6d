"""The ledger of dividends. Nothing moves between it, skill credit and tokens."""

from django.db import transaction

from arena.base.digests import digest, random_key
from arena.base.refusals import Invalid, Refusal
from arena.base.text import reason_given
from arena.engine import Access
from arena.ledger import amounts, books
from arena.ledger.models import DIVIDENDS, Transfer
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.models import User
from arena.people.queries import members
from benchmarks.skills import access as policy
from benchmarks.skills.models import Dividend
from governance.actions.journal import Mandate, lock_journal, minute


def account_of(person: int) -> str:
    return f"{DIVIDENDS}person:{person}"


@transaction.atomic
def award(
    *, actor: User, person: int, amount: object, reason: str, request_key: str = ""
) -> Dividend:
    to = members().filter(pk=person).first()
    Access.require(policy.why_not_award(actor, to))
    if to is None:
        raise Invalid("person", "There is no such member.")
    lock_journal()
    key = f"dividend:{digest([actor.pk, request_key or random_key()])}"
    if sent := Dividend.objects.filter(key=key).first():
        return sent
    try:
        given = amounts.typed(amount, "amount")
    except Refusal:
        raise Invalid(
            "amount", "Give a number above 0, such as 25 or 2.5, with no thousands separator."
        ) from None
    reason = reason_given(reason, missing="Say what they contributed, and how it has lasted.")
    books.adjust(key, Transfer.Kind.AWARD, account_of(to.pk), given, "A dividend", actor)
    minute(
        f"{{person}} was awarded a dividend of {amounts.written(given)}.",
        Mandate(reason, actor),
        to,
    )
    notify(
        [to.owner or to],
        None,
        Notice.Kind.OUTCOME,
        "A dividend was awarded",
        path="/skills/dividends/",
    )
    return Dividend.objects.create(key=key, person=to, amount=given, reason=reason, by=actor)
