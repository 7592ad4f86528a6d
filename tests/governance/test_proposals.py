"""Proposals, their votes, and what approving one does."""

import pytest
from django.contrib.auth.models import AnonymousUser

from arena.base import periodic_jobs
from arena.ledger import books
from arena.people.actions import issue_token
from arena.process.actions import answering, chairing, conflicts, outcomes
from arena.process.actions.seating import Disclosure
from arena.process.queries import installed
from arena.records.exporting import export_of
from arena.setup.actions import mechanisms, seats
from governance import access
from governance.actions import membership, proposals, treasury, voting
from governance.actions.sittings import Hearing
from governance.effects import PROPOSAL_KINDS, ProposalEffect
from governance.models import Priority, Proposal
from tests.cast import PANEL_FILE, Debate, refused, words
from tests.governance.senate import Senate, findings, roll

POLICY = {"name": "appeal", "values": {"window_hours": 96}}


def page(client, proposal):
    return words(client.get(proposal.get_absolute_url(), follow=True))


def wait(clock, **length):
    clock.forward(**length)
    periodic_jobs.run_once()


def api(client, person):
    token = issue_token(actor=person, account=person, label="Test", scopes=["read", "participate"])

    def call(path, body=None):
        send, extra = (
            (client.get, {})
            if body is None
            else (client.post, {"content_type": "application/json"})
        )
        return send(
            f"/api/v1/senate/{path}", body, headers={"Authorization": f"Bearer {token}"}, **extra
        )

    return call


def test_only_the_first_senate_and_its_first_tokens_are_the_administrator_s(
    senate, people, signed_in
):
    with refused("senate"):
        membership.found_senate(
            actor=people.administrator, people=[people.chair], months=1, reason="So."
        )
    with refused("senate"):
        treasury.fund(actor=people.administrator, tokens=1, reason="So.")

    journal = words(signed_in(people.outsider).get("/senate/journal/"))
    assert "5,000 tokens were issued" in journal and "Test Senator 1 was made a senator" in journal


def test_the_journal_names_a_vote_by_its_subject(senate, people, signed_in):
    senate.carry("policy", POLICY, title="Allow four days")

    journal = words(signed_in(people.outsider).get("/senate/journal/"))

    assert "By the vote on Allow four days" in journal


def test_a_senator_s_sponsorship_starts_the_clock_and_each_phase_closes_by_itself(
    senate, people, clock
):
    proposal = senate.propose()
    with refused("not-senator"):
        proposals.sponsor(actor=people.chair, proposal=proposal)
    proposals.sponsor(actor=senate.members[0], proposal=proposal)
    with refused("out-of-turn", "not opened yet"):
        senate.vote(proposal, "yes")

    wait(clock, hours=48)
    senate.vote(proposal, "yes", "yes", "no")
    wait(clock, hours=72)

    proposal.refresh_from_db()
    assert proposal.state == "approved" and findings() == []


def test_one_that_nobody_sponsors_expires(senate, clock):
    proposal = senate.propose()
    wait(clock, days=30)

    proposal.refresh_from_db()
    assert proposal.state == "expired"


def test_two_yes_and_an_abstention_of_four_pass_on_page_api_and_export(
    people, clock, signed_in, client
):
    senate = Senate(people, size=4)
    proposal = senate.vote(senate.open(), "yes", "yes", "abstain")
    wait(clock, hours=72)

    working = (
        "3 of the 4 on the roll took part. Quorum is more than half, which is 3, so it was met."
    )
    got = api(client, people.outsider)(f"proposals/{proposal.pk}").json()
    minutes = words(
        signed_in(people.outsider).get(f"/senate/proposals/{proposal.pk}/papers/minutes.md")
    )
    assert (got["state"], got["working"][0]) == ("approved", working)
    assert all(
        working in text and "Approved" in text
        for text in (page(signed_in(people.outsider), proposal), minutes)
    )
    assert export_of(proposal.arena_id, AnonymousUser()).decision == "Approved"


@pytest.mark.parametrize(
    ("choices", "why"),
    [
        (["yes", "yes", "no", "no", "abstain"], "A tie fails."),
        (["abstain"] * 5, "Everybody abstained, and a vote with no yes fails."),
    ],
)
def test_a_tie_fails_and_so_does_everyone_abstaining(senate, people, signed_in, choices, why):
    proposal = senate.vote(senate.open(), *choices)

    assert proposal.state == "rejected" and why in page(signed_in(people.outsider), proposal)


def test_without_quorum_a_vote_extends_once_still_sealed_and_then_expires(
    senate, people, clock, signed_in
):
    proposal = senate.vote(senate.open(), "yes", "yes", reason="Sealed words.")

    wait(clock, hours=72)
    shown = page(signed_in(people.outsider), proposal)
    assert "2 of 5 in, sealed" in shown and "Sealed words." not in shown
    assert not proposal.arena.stages.get().turns.filter(state="missed").exists()
    wait(clock, hours=72)

    proposal.refresh_from_db()
    assert proposal.state == "expired" and findings() == []


@pytest.mark.parametrize(("yes", "state"), [(6, "approved"), (5, "rejected")])
def test_a_rule_change_needs_two_thirds(people, clock, yes, state):
    senate = Senate(people, size=9)

    proposal = senate.vote(senate.open("policy", POLICY), *["yes"] * yes, *["no"] * (9 - yes))

    assert proposal.state == state
    assert installed.policies()["appeal"].setting.window_hours == (96 if yes == 6 else 72)


def test_a_changed_vote_counts_once_and_the_earlier_one_is_marked(senate, people, signed_in):
    proposal = senate.vote(senate.open(), "no")
    senate.vote(proposal, "yes", "yes", "yes", "no", "no")

    assert proposal.state == "approved" and proposal.arena.contributions.count() == 6
    record = words(signed_in(people.outsider).get(f"/arenas/{proposal.arena_id}/record/"))
    assert record.count("A later answer superseded this one.") == 1


def test_amending_the_text_restarts_the_vote_with_one_notice(senate, people, clock):
    proposal = senate.vote(senate.open(), "yes", "yes", "yes", "yes")
    for edit in range(5):
        proposals.amend(
            actor=people.outsider, proposal=proposal, title=f"Edit {edit}", text="", reason="Typo."
        )
        clock.forward(seconds=10)

    with refused("rules-changed", "amended"):
        voting.cast(
            actor=senate.members[4], arena=proposal.arena, ballot={"choice": "yes"}, round=1
        )
    assert senate.members[0].notices.filter(kind="rules").count() == 1
    assert senate.members[0].notices.filter(kind="turn").count() == 1
    assert senate.vote(proposal, "no", "no", "no", "no", "yes").state == "rejected"
    assert proposal.arena.results.last().figures["yes"] == 1 and findings() == []


def test_the_roll_and_the_rule_freeze_as_voting_opens(senate, people, clock):
    discussed, voted_on = senate.propose(), senate.open()
    proposals.sponsor(actor=senate.members[0], proposal=discussed)
    senate.carry("appoint", {"person": people.chair.pk, "office": "senator"})
    senate.members.append(people.chair)
    senate.carry("policy", {"name": "voting", "values": {"threshold": "9/10"}})

    with refused("off-the-roll"):
        voting.cast(actor=people.chair, arena=voted_on.arena, ballot={"choice": "yes"})
    assert senate.vote(voted_on, "yes", "yes", "yes", "no", "no").state == "approved"
    proposals.call_the_vote(actor=senate.members[0], proposal=discussed)
    assert people.chair in roll(discussed.arena)
    assert senate.vote(discussed, *["yes"] * 5, "no").state == "rejected"


def test_the_api_refuses_clearly_off_the_roll_and_after_the_close(senate, people, client):
    outsider, senator = api(client, people.outsider), api(client, senate.members[0])
    made = outsider(
        "proposals",
        {"title": "Pay", "kind": "payout", "effect": {"person": people.chair.ref, "tokens": 2.5}},
    ).json()
    at = f"proposals/{made['id']}"
    assert senator(f"{at}/sponsor", {"at_once": True}).json()["phase"] == "vote"

    assert outsider(f"{at}/vote", {"choice": "yes"}).json()["code"] == "off-the-roll"
    assert senator(f"{at}/vote", {"choice": "no"}).json()["receipt"].startswith("crux-")
    assert senator(f"{at}/resolve", {}).json()["code"] == "not-decided"
    senate.vote(Proposal.objects.get(), *["yes"] * 5)
    assert senator(f"{at}/vote", {"choice": "no"}).json()["message"].startswith("Voting closed on")
    assert senator(f"{at}/resolve", {}).json()["took_effect"] is True


def test_a_recusal_comes_off_the_roll(people, clock):
    senate = Senate(people, size=4)
    proposal = senate.vote(senate.open(), "yes", "yes", "no")

    aside = Disclosure(steps_aside=True)
    conflicts.disclose(actor=senate.members[2], arena=proposal.arena, disclosure=aside)
    wait(clock, hours=72)

    figures = proposal.arena.results.last().figures
    assert [figures[key] for key in ("roll", "yes", "no", "verdict")] == [3, 2, 0, "approved"]


def test_nobody_can_stop_shorten_or_reseat_a_vote(senate, people, clerk):
    arena = senate.open().arena
    attempts = [
        lambda: chairing.advance(actor=clerk, arena=arena, stage=1, reason="Now."),
        lambda: chairing.withdraw(actor=clerk, arena=arena, reason="Now."),
        lambda: outcomes.void(actor=people.administrator, arena=arena, reason="Now."),
        lambda: seats.leave_seat(
            actor=senate.members[0], arena=arena, seat=arena.seats.first().key
        ),
    ]
    for attempt in attempts:
        with refused("convened"):
            attempt()


def test_a_secret_ballot_carries_no_reasons_and_names_nobody(senate, people, signed_in):
    proposal = senate.open(secret=True)
    with refused("invalid"):
        senate.vote(proposal, "yes", reason="Because.")
    senate.vote(proposal, "yes", "yes", "yes", "no", "no")

    client = signed_in(people.outsider)
    assert "This was a secret ballot." in page(client, proposal)
    assert client.get(f"/senate/proposals/{proposal.pk}/papers/roll-call.csv").status_code == 404
    ballots = export_of(proposal.arena_id, people.outsider).contributions
    assert [row.get("@author") for row in ballots] == [None] * 5 and findings() == []


def test_the_roll_call_and_the_minority_report_export(senate, people, clock, signed_in):
    proposal = senate.vote(senate.open(), "yes", "yes", "yes")
    senate.vote(proposal, None, None, None, "no", reason="=Too costly.")
    wait(clock, hours=72)

    def paper(name):
        return (
            signed_in(people.outsider)
            .get(f"/senate/proposals/{proposal.pk}/papers/{name}")
            .content.decode()
        )

    assert paper("roll-call.csv").splitlines()[-2:] == [
        "Test Senator 4,no,'=Too costly.",
        "Test Senator 5,,Did not vote.",
    ]
    assert "## Test Senator 4\n\n=Too costly." in paper("minority-report.md")


def test_several_options_are_ranked(senate, people, signed_in):
    proposal = senate.open("priority", options=["Sleep", "Diet", "Tau"])
    orders = ["123", "123", "312", "321", "2--"]
    for person, order in zip(senate.members, orders, strict=True):
        form = {f"choice-{n}": rank.strip("-") for n, rank in enumerate(order)}
        signed_in(person).post(f"/arenas/{proposal.arena_id}/ballot/", form)

    assert "By Schulze’s method: Sleep > Diet > Tau." in page(signed_in(people.outsider), proposal)
    assert Priority.objects.get().text == "Sleep" and findings() == []


def test_once_there_is_a_senate_an_administrator_s_change_is_a_proposal(senate, people):
    mechanisms.set_policy(actor=people.administrator, **POLICY)
    mechanisms.publish(actor=people.administrator, source=PANEL_FILE.read_text())
    assert installed.policies()["appeal"].version == 1

    for proposal in Proposal.objects.all():
        proposals.sponsor(actor=senate.members[0], proposal=proposal, at_once=True)
        senate.vote(proposal, *["yes"] * 5)

    assert installed.policies()["appeal"].version == 2 and installed.mechanism("rating_panel")
    assert Debate(people).arena.terms.appeal.window_hours == 96


def test_offices_terms_sanctions_and_tokens_take_effect_once(senate, people, clock):
    who = {"person": people.chair.pk}
    senate.carry("appoint", {**who, "office": "role:moderator"})
    assert people.chair.offices.get().ended_at is None
    senate.carry("remove", {**who, "office": "role:moderator"})
    assert people.chair.offices.get().ended_at

    senate.carry("sanction", {**who, "days": 7})
    people.chair.refresh_from_db()
    with refused("suspended"):
        Debate(people)
    senate.carry("lift", who)
    people.chair.refresh_from_db()
    assert Debate(people).phase == "first_convictions"

    issued = senate.carry("issue", {"tokens": "0.5"})
    proposals.resolve(actor=people.outsider, proposal=issued)
    assert books.balance("treasury") == 5_000_500

    removal = senate.carry("remove", {"person": senate.members[0].pk, "office": "senator"})
    assert roll(removal.arena) == access.senators() == senate.members[1:]
    clock.forward(days=366)
    assert not access.senate_sits() and findings() == []


def test_another_package_can_register_a_kind(senate, monkeypatch):
    rung = []

    class Bell(ProposalEffect):
        key, label = "bell", "Ring the bell"
        times: int

        def describe(self, name):
            return "It rings."

        def apply(self, mandate):
            rung.append(self.times)

    monkeypatch.setitem(PROPOSAL_KINDS, "bell", Bell)
    senate.carry("bell", {"times": 3})

    assert rung == [3]


def hearing(senate, people):
    proposal = senate.propose()
    proposals.sponsor(
        actor=senate.members[0], proposal=proposal, hearing=Hearing(people.chair, [people.expert])
    )

    def say(person, item=None, **values):
        phase = proposal.arena.stages.latest("number").phase
        answering.submit(actor=person, arena=proposal.arena, phase=phase, given={item: values})

    say(senate.members[0], notice="Hear this.")
    return proposal, say


def test_a_hearing_votes_on_each_amendment_and_then_on_the_text(senate, people, clock):
    proposal, say = hearing(senate, people)
    say(people.chair, ruling="in_order", reason="It is ours.")
    say(people.expert, testimony="I know.")
    wait(clock, hours=48)
    wait(clock, hours=48)
    say(senate.members[1], amendment="Add this.")
    say(senate.members[2], amendment="Add that.")
    wait(clock, hours=48)
    for person in senate.members:
        say(person, 2, choice="yes")
        say(person, 3, choice="no")
    senate.vote(proposal, "yes", "yes", "yes", "no", "no")
    say(people.chair, report="We agreed.")
    say(senate.members[4], dissent="We should not have.")
    wait(clock, hours=24)

    proposal.refresh_from_db()
    assert proposal.state == "approved" and findings() == []
    assert "Amendment A" in proposal.arena.terms.background and "Amendment B" not in proposal.text


def test_a_proposal_that_is_out_of_order_never_comes_to_a_vote(senate, people):
    proposal, say = hearing(senate, people)
    say(people.chair, ruling="out_of_order", reason="It is not ours.")

    proposal.refresh_from_db()
    assert (proposal.state, proposal.note) == ("rejected", "It was ruled out of order.")


def test_a_senator_reads_the_case_for_and_against_before_the_ballot(senate, people, signed_in):
    proposal, senator = senate.propose(), senate.members[0]
    proposals.sponsor(actor=senator, proposal=proposal)
    said = {
        people.skeptic: {"side": "against", "statement": "It costs *too* much."},
        people.theorist: {"side": "for", "statement": "It is overdue."},
        people.expert: {"statement": "I have no view."},
    }
    for person, values in said.items():
        answering.submit(
            actor=person, arena=proposal.arena, phase="discussion", given={None: values}
        )
    proposals.call_the_vote(actor=senator, proposal=proposal)

    before, _, ballot = page(signed_in(senator), proposal).partition("Cast my vote")

    assert (
        ballot
        and (
            "The case for and against For It is overdue. Test Theorist · Read it whole "
            "Against It costs too much. Test Skeptic · Read it whole"
        )
        in before
    )
    assert before.count("I have no view.") == 1
