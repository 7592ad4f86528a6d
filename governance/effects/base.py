"""What every kind of proposal provides."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import pydantic
from pydantic import ValidationError

from arena.base.hooks import NamedHook
from arena.base.refusals import Invalid
from arena.base.strict import Strict, invalid
from arena.base.text import listing
from arena.engine import Arena
from arena.people.models import User
from arena.people.queries import members
from governance.actions.journal import Mandate
from governance.models import Proposal

# How to refer to a person. A sealed text uses no name, so that closing an account unlinks it.
Namer = Callable[[int], str]


@dataclass(frozen=True)
class Choices:
    """Marks a field that a form should offer as a choice."""

    options: Callable[[], Mapping[Any, str]]


def _people() -> dict[int, str]:
    return {person.pk: str(person) for person in members()}


Id = Annotated[int, pydantic.Field(ge=1, lt=2**63)]
Member = Annotated[Id, Choices(_people)]


class ProposalEffect(Strict):
    key: ClassVar[str]
    label: ClassVar[str]
    # The page on which it is drawn up, where that is not the usual form. "" offers it nowhere.
    drawn_up_at: ClassVar[str | None] = None
    arises_by_itself: ClassVar[bool] = False
    takes_options: ClassVar[bool] = False
    # The field and the words of the refusal, if its proposer may not see what it is `about`.
    unseen: ClassVar[tuple[str, str]] = (
        "arena",
        "There is nothing of that number that you may see.",
    )

    @property
    def offers_options(self) -> bool:
        """Whether this one, as it is filled in, can be a choice among options."""
        return self.takes_options

    @property
    def needs_supermajority(self) -> bool:
        return False

    @property
    def concerns(self) -> list[int]:
        """The people who stand to gain or lose by it, and so are left off the roll."""
        return []

    @property
    def about(self) -> Arena | None:
        """The arena that it acts on. Voters are let in to it, and its people stand aside."""
        return None

    def check(self) -> None:
        """Refuse what could not be done. It runs when proposed, and again before taking effect."""

    def describe(self, name: Namer) -> str:
        """One sentence, of plain text."""
        raise NotImplementedError

    def attachment(self) -> str:
        """Any longer text that voters should read exactly as it is."""
        return ""

    def apply(self, mandate: Mandate) -> None:
        """Runs once, in the transaction that records the approval."""

    def reject(self, mandate: Mandate) -> None:
        """Runs if it is voted down."""


PROPOSAL_KINDS = NamedHook[type[ProposalEffect]](lambda kind: kind.key)


def read_effect(kind: str, values: Mapping[str, Any]) -> ProposalEffect:
    if kind not in PROPOSAL_KINDS:
        raise Invalid("kind", f"Choose {listing(PROPOSAL_KINDS, 'or')}.")
    try:
        return PROPOSAL_KINDS[kind].model_validate(values)
    except ValidationError as error:
        raise invalid(error) from None


def effect_of(proposal: Proposal) -> ProposalEffect:
    return read_effect(proposal.kind, proposal.effect)


def member(pk: int) -> User:
    person = members().filter(pk=pk).first()
    if person is None:
        raise Invalid("person", "There is no such member.")
    return person


def arena_numbered(pk: int) -> Arena:
    arena = Arena.objects.filter(pk=pk).first()
    if arena is None:
        raise Invalid("arena", "There is nothing of that number that you may see.")
    return arena


def proposal_of(mandate: Mandate) -> Proposal:
    assert mandate.proposal is not None
    return mandate.proposal
