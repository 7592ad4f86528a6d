"""Proposals about tokens."""

from decimal import Decimal

from pydantic import Field

from arena.ledger import amounts
from governance.actions import treasury
from governance.actions.journal import Mandate
from governance.effects.base import (
    PROPOSAL_KINDS,
    Member,
    Namer,
    ProposalEffect,
    member,
    proposal_of,
)


class AboutTokens(ProposalEffect):
    tokens: Decimal = Field(title="Tokens")

    @property
    def amount(self) -> int:
        return amounts.thousandths(self.tokens)

    def check(self) -> None:
        amounts.thousandths(self.tokens)


@PROPOSAL_KINDS.add
class IssueTokens(AboutTokens):
    key, label = "issue", "Issue tokens"

    def describe(self, name: Namer) -> str:
        return f"It issues {amounts.written(self.amount)} tokens to the treasury."

    def apply(self, mandate: Mandate) -> None:
        treasury.issue(self.amount, mandate)


@PROPOSAL_KINDS.add
class GiveAllowance(AboutTokens):
    key, label = "allowance", "Give each member tokens"

    def describe(self, name: Namer) -> str:
        return f"It issues {amounts.written(self.amount)} tokens to each member’s wallet."

    def apply(self, mandate: Mandate) -> None:
        treasury.allow(self.amount, mandate)


@PROPOSAL_KINDS.add
class ApprovePayout(AboutTokens):
    key, label = "payout", "Approve a payout"

    person: Member = Field(title="To")

    @property
    def concerns(self) -> list[int]:
        return [self.person]

    def check(self) -> None:
        super().check()
        member(self.person)

    def describe(self, name: Namer) -> str:
        tokens = amounts.written(self.amount)
        return (
            f"It approves {tokens} tokens for {name(self.person)}, which a steward then releases."
        )

    def apply(self, mandate: Mandate) -> None:
        arena = proposal_of(mandate).arena
        assert arena is not None
        treasury.propose_payout(arena, {self.person: self.amount})
