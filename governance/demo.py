"""The demo's Senate: a decided hearing, an open vote, an appeal, a gate and a report."""

from datetime import timedelta
from typing import Any

from arena.base import clock
from arena.demo.accounts import user
from arena.engine import Arena, Office, answering, chairing
from arena.officers.actions.offices import appoint
from arena.people.models import User
from governance.actions import appeals, membership, moderation, proposals, treasury, voting
from governance.actions.appeals import Filing
from governance.actions.proposals import Motion
from governance.actions.sittings import Hearing
from governance.models import Proposal

LABEL = "\n\n*Model-written illustration. No person made these arguments or cast these votes.*"
REASON = "For the demo."


def before() -> None:
    administrator = user("administrator")
    with clock.set_to(clock.now() - timedelta(days=200)):
        gate = {"name": "two-sources", "transition": "outcome", "checks": {"citations": 2}}
        proposals.define_gate(actor=administrator, values={**gate, "mechanism": "debate"})
        treasury.fund(actor=administrator, tokens=10_000, reason=REASON)
        membership.found_senate(actor=administrator, people=_senators(), months=60, reason=REASON)
        for key, kind in (
            ("moderator", Office.Kind.MODERATOR),
            ("clerk", Office.Kind.WALLET_STEWARD),
        ):
            appoint(actor=administrator, holder=user(key), kind=kind, reason=REASON)


def after() -> None:
    with clock.set_to(clock.now() - timedelta(days=9)):
        _hearing()
    with clock.set_to(clock.now() - timedelta(minutes=40)):
        _open_vote()
        _appeal()
        debate = Arena.objects.get(request_key="2_vitamin_d")
        said = debate.contributions.filter(role="skeptic").latest("pk").key
        moderation.report(
            actor=user("spectator"),
            arena=debate,
            said=said,
            reason="An example, for the moderator to dismiss.",
        )


def _senators() -> list[User]:
    return [user(f"senator_{number}") for number in range(1, 6)]


def _propose(key: str, title: str, text: str = "", **more: Any) -> Proposal:
    motion = Motion(title=title, text=text + LABEL, public=True, **more)
    return proposals.propose(actor=user(key), motion=motion)


def _say(person: User, arena: Arena, item: int | None = None, **values: Any) -> None:
    phase = arena.stages.latest("number").phase
    answering.submit(actor=person, arena=arena, phase=phase, given={item: values})


def _hearing() -> None:
    senators, chair, witness = _senators(), user("chair"), user("expert")
    proposal = _propose(
        "reviewer",
        "Allow five days for an appeal, in place of three",
        "Three days can be a weekend and a day of travel.",
        kind="policy",
        effect={"name": "appeal", "values": {"window_hours": 120}},
    )
    proposals.sponsor(actor=senators[1], proposal=proposal, hearing=Hearing(chair, [witness]))
    arena = proposal.arena
    assert arena is not None

    def move_on() -> None:
        chairing.advance(actor=chair, arena=arena, stage=arena.stages.count())

    _say(
        senators[1],
        arena,
        notice="We ask whether three days is long enough to notice a fault, and to write it up.",
    )
    _say(
        chair,
        arena,
        ruling="in_order",
        reason="The appeal window is a policy, and so the Senate’s to set.",
    )
    _say(
        witness,
        arena,
        testimony="To check a verdict I rerun its analysis, which takes two working days.",
    )
    _say(senators[2], arena, questions="Would a longer window not delay every payout as well?")
    move_on()
    _say(
        witness, arena, replies="By two days. A payout made in error cannot be called back at all."
    )
    move_on()
    _say(
        senators[3],
        arena,
        amendment="The Senate reviews this after a year.",
        reason="We may find that nobody needs the time.",
    )
    move_on()
    for senator in senators:
        _say(senator, arena, item=2, choice="yes")
    ballots = [
        ("yes", "A fair window matters more than a quick payout."),
        ("yes", ""),
        ("no", "Nobody has yet missed the window."),
        ("yes", "With the review, it costs little."),
        ("abstain", ""),
    ]
    for senator, (choice, reason) in zip(senators, ballots, strict=True):
        voting.cast(actor=senator, arena=arena, ballot={"choice": choice, "reason": reason})
    _say(
        chair,
        arena,
        report="The Senate found three days too short for checking a result, and adopted five.",
    )
    _say(
        senators[2],
        arena,
        dissent="We are slowing every outcome to guard against a case that has not arisen.",
    )
    move_on()


def _open_vote() -> None:
    senators = _senators()
    proposal = _propose(
        "author",
        "Issue 2,000 tokens for replications this year",
        "Replication reviewers rerun analyses and are not yet paid for it.",
        kind="issue",
        effect={"tokens": 2000},
    )
    proposals.sponsor(actor=senators[2], proposal=proposal)
    assert proposal.arena is not None
    for who, side, statement in (
        ("reviewer", "for", "A rerun takes me two days. Unpaid, it is the first thing I drop."),
        ("skeptic", "against", "Paying by the rerun rewards the easy ones. Fund a chosen few."),
        ("expert", "for", "Two thousand covers about ten reruns, which is enough to learn from."),
    ):
        _say(user(who), proposal.arena, side=side, statement=statement)
    proposals.call_the_vote(actor=senators[2], proposal=proposal)
    for senator, choice in zip(senators[1:], ("yes", "yes", "no", "yes"), strict=True):
        voting.cast(actor=senator, arena=proposal.arena, ballot={"choice": choice})


def _appeal() -> None:
    trial, appellant = Arena.objects.get(request_key="5_trial"), user("skeptic")
    statement = (
        "The jury never saw the rejected exhibit, and the reason given for that was too thin."
    )
    appeal = appeals.appeal_outcome(
        actor=appellant, arena=trial, filing=Filing("procedure", statement + LABEL)
    )
    assert appeal.arena is not None
    _say(
        user("chair"),
        appeal.arena,
        response="It was ruled on in the usual way, after an objection, and with a reason.",
    )
    _say(
        appellant,
        appeal.arena,
        reply="A reason was given. My ground is that it does not meet the objection.",
    )
