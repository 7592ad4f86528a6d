from datetime import date

import pytest

from arena.base import periodic_jobs
from arena.knowledge.actions import artifacts
from arena.knowledge.models import Artifact
from arena.ledger import books
from arena.people.actions import create_agent
from arena.process.actions import chairing, outcomes, remedies
from arena.process.actions.outcomes import NewAction
from arena.process.actions.seating import Occupant
from arena.setup.actions import mechanisms, proposing, seats
from arena.spec import Stakes
from arena.spec.tailoring import Changes
from arena.spec.terms import LinkedSubject
from governance.actions import treasury
from tests.cast import officer, refused, words
from tests.challenges.cast import NO_LINKS, TERMS, Bounty, give, submission, tokens_of
from tests.governance.senate import Senate, file_appeal, findings, hear
from tests.web.test_api import Api


@pytest.fixture
def bounty(people, clock):
    return Bounty(people)


@pytest.fixture
def steward(people):
    return officer(people, "wallet-steward")


def wait_for_finality(clock):
    clock.forward(hours=73)
    periodic_jobs.run_once()


def release(bounty, steward):
    treasury.release(actor=steward, payout=bounty.arena.payouts.first())


def test_a_bounty_goes_from_pledges_to_a_payout(bounty, steward, clock, signed_in, people):
    bounty.award()

    assert tokens_of(*bounty.funders) == [800, 900]
    page = words(signed_in(people.outsider).get(bounty.url()))
    for said in (
        "Decided Winner: Entry A",
        "Entry A, by Test Submitter 1 1 100% 300",
        "Its metric, 50, scores 50. 60% × 50 + 40% × 60 = 54.",
        "Hand-off to validation To the assay lab. The next piece of work Try mice.",
        "The appeal window is open",
    ):
        assert said in page
    with refused("provisional"):
        release(bounty, steward)
    wait_for_finality(clock)
    release(bounty, steward)
    assert tokens_of(*bounty.submitters, *bounty.funders) == [300, 0, 0, 800, 900]
    assert findings() == []


def test_it_cannot_open_with_a_blank_and_offers_a_preparation_task(people, clock, signed_in):
    blank = dict.fromkeys(["target", "safety", "metric", "payout_policy"], "")
    bounty = Bounty(people, settings=blank, links={}, opened=False)

    with refused("not-ready") as caught:
        bounty.open()
    for lacks in (
        "target is",
        "constraints are",
        "metric is",
        "policy is",
        "Link its knowledge gap",
    ):
        assert lacks in caught.value.message
    chair = signed_in(people.chair)
    assert "Set a preparation task instead" in words(chair.get(bounty.url()))
    assert "Its target is blank" in chair.get(bounty.url("do/prepare/")).content.decode()
    task = NewAction("task", "Write the target", people.outsider, date(2031, 4, 1))
    bounty.do(outcomes.set_action, people.chair, action=task)
    assert "Action: Write the target" in words(signed_in(people.outsider).get("/"))
    assert "Write the target Test Outsider" in words(chair.get(bounty.url()))

    changes = Changes(settings=TERMS, links=NO_LINKS)
    bounty.do(proposing.amend, people.chair, changes=changes, reason="Prepared.", version=1)
    for judge in bounty.judges:
        bounty.do(proposing.accept_amendment, judge, version=2)
    assert bounty.open().phase == "funding"


def test_a_link_shows_only_to_those_who_may_see_it(people, clock, signed_in):
    content = artifacts.Content("Why binders fail", "Nobody knows.", "private")
    gap = artifacts.create(actor=people.chair, kind="knowledge_gap", content=content)
    linked = LinkedSubject(ref=f"artifact:{gap.pk}")
    bounty = Bounty(people, links=NO_LINKS | {"gap": linked}, opened=False)

    assert "Knowledge gap Why binders fail" in words(signed_in(people.chair).get(bounty.url()))
    page = words(signed_in(people.outsider).get(bounty.url()))
    assert "Knowledge gap One that you may not see Hypothesis None: It is new ground." in page
    with refused("invalid", "That is no design brief that you may see"):
        changes = Changes(links={"brief": linked})
        bounty.do(proposing.amend, people.chair, changes=changes, reason="So.", version=1)


def test_a_pledge_needs_the_tokens_and_is_not_doubled_by_a_second_click(bounty, people):
    funder, sent = bounty.funders[0], {"tokens": "2,5", "after": "0"}
    bounty.answer(funder, "funding", pledge=sent)

    for pledge, saying in (
        (sent, "already"),
        (998, "holds 997.5"),
        ("1,000", "comma"),
        (0, "more"),
    ):
        with refused("invalid", saying):
            bounty.answer(funder, "funding", pledge=pledge)
    give(bounty.judges)
    with refused("apart"):
        bounty.answer(people.theorist, "funding", pledge=5)
    bounty.answer(funder, "funding", pledge="2.5")
    assert (tokens_of(funder), bounty.phase) == ([995], "funding")


def test_neither_a_judge_nor_their_agent_nor_the_sponsor_can_submit(bounty, people):
    bounty.fund()
    agent = create_agent(actor=people.theorist, name="Test Agent")

    for who, code in (
        (people.theorist, "party-and-judge"),
        (agent, "party-and-judge"),
        (people.chair, "apart"),
    ):
        with refused(code):
            bounty.answer(who, "submissions", **submission("Mine"))


def test_a_submission_is_versioned_and_private_until_it_passes(bounty, people, signed_in):
    first, second, _ = bounty.fund().submitters
    earlier = bounty.answer(first, "submissions", **submission("A first try"))
    bounty.enter(2)

    def sees(person, said):
        return said in words(signed_in(person).get(bounty.url()))

    everyone = (first, second, people.skeptic, people.theorist, people.chair, people.outsider)
    assert [sees(p, "Binder 1") for p in everyone] == [True, False, True, False, False, False]
    assert set(Artifact.objects.values_list("audience", flat=True)) == {"private"}
    bounty.screen("pass", "fail")
    assert all(sees(p, "Binder 1") and not sees(p, "A first try") for p in everyone)
    for said in ("Binder 2", "It is a fail."):
        assert [sees(p, said) for p in everyone] == [False, True, True, False, False, False]
    pages = [signed_in(p).get(f"/challenges/{bounty.arena.pk}/{earlier.key}/") for p in everyone]
    assert ["A first try" in words(page) for page in pages] == [True] + [False] * 5
    kept = [(a.owner, a.kind, a.audience, a.version) for a in Artifact.objects.order_by("pk")]
    assert kept == [(first, "design", "members", 3), (second, "design", "private", 1)]


def test_an_entry_that_nobody_screened_stays_private_and_the_funders_are_refunded(bounty, clock):
    bounty.fund().enter(1).advance()
    bounty.report()

    assert bounty.outcome.decision == "No award"
    assert "passed the safety screen" in bounty.figures("prize")["why_none"]
    assert tokens_of(*bounty.funders) == [800, 900]
    wait_for_finality(clock)
    assert (tokens_of(*bounty.funders), findings()) == ([1000, 1000], [])


@pytest.mark.parametrize(
    ("found", "votes", "why"),
    [
        ("failed", ["award"] * 3, "None of the leaders was replicated."),
        ("reproduced", ["award", "none", "none"], "The judges did not vote for an award."),
    ],
)
def test_no_award_is_a_result_with_its_reason(bounty, found, votes, why):
    bounty.fund().enter(2).screen("pass", "pass").score([80, "unable"], [5, 5])
    bounty.replicate(found).vote(*votes)

    figures = bounty.figures("prize")
    assert (figures["why_none"], bounty.arena.payouts.count()) == (why, 0)
    assert [(p["rank"], p["score"]) for p in figures["board"]["placed"]] == [
        (1, "100"),
        (None, None),
    ]


def test_a_scorecard_tie_splits_its_places_and_the_rest_goes_back(people, clock, steward):
    treasury.fund(actor=people.administrator, tokens=100, reason="To begin.")
    settings = {"ranked_by": "scorecard", "metric": "", "payout_policy": "podium"}
    bounty = Bounty(people, settings=settings, stakes=Stakes(payout_tokens=100))
    bounty.fund().enter().screen("pass", "pass", "pass").score(None, [4, 4, 5])
    bounty.replicate("reproduced", "reproduced", "failed").vote()
    wait_for_finality(clock)
    release(bounty, steward)

    assert bounty.outcome.decision == "Joint winners: Entry A and Entry B"
    assert tokens_of(*bounty.submitters, *bounty.funders) == [160, 160, 0, 840, 920]
    assert (books.balance("treasury"), findings()) == (20_000, [])


def test_a_dispute_stops_the_prize_until_it_is_resolved(bounty, people, steward, clock):
    bounty.award()
    with refused("not-seated"):
        bounty.do(outcomes.dispute, people.outsider, reason="No.")
    bounty.do(outcomes.dispute, bounty.funders[0], reason="The assay was swapped.")
    with refused("done"):
        bounty.do(outcomes.dispute, bounty.funders[0], reason="Again.")
    wait_for_finality(clock)

    with refused("held", "dispute"):
        release(bounty, steward)
    hold = bounty.arena.holds.get().key
    bounty.do(outcomes.resolve_dispute, people.chair, hold=hold, resolution="It was not.")
    release(bounty, steward)
    assert tokens_of(bounty.submitters[0]) == [300]


def test_judges_far_apart_hold_the_prize_until_an_extra_one_is_heard(people, clock):
    mechanisms.set_policy(actor=people.administrator, name="dispute", values={"spread_limit": 30})
    bounty = Bounty(people).award([5, 3], [5, 3], [1, 3])

    hold = bounty.arena.holds.get()
    assert "Entry A: Binder 1" in hold.reason
    extra = Occupant(people.outsider)
    bounty.do(outcomes.call_extra_judge, people.chair, hold=hold.key, occupant=extra)
    bounty.accept(bounty.seat_of(people.outsider))
    bounty.each(people.outsider, [{"scores": bounty.scores(5), "review": "Sound."}])
    assert bounty.figures("prize")["board"]["placed"][0]["reviews"] == "80"
    assert [p.state for p in bounty.arena.payouts.all()] == ["proposed", "cancelled"]
    assert (bounty.arena.payouts.first().amount, findings()) == (300_000, [])


def test_an_appeal_stops_the_prize_and_voiding_it_refunds(bounty, people, steward):
    Senate(people)
    appeal = file_appeal(bounty.award(), bounty.submitters[1])

    with refused("held", "appeal"):
        release(bounty, steward)
    hear(appeal, "void", "void", "void")
    assert (tokens_of(*bounty.funders), findings()) == ([1000, 1000], [])


def test_a_steward_who_declines_to_pay_refunds_the_funders(people, clock, steward):
    bounty = Bounty(people).award()
    wait_for_finality(clock)
    treasury.decline(actor=steward, payout=bounty.arena.payouts.get(), reason="Fraud.")
    assert tokens_of(*bounty.funders) == [1000, 1000]


def test_a_withdrawn_bounty_refunds_at_once(bounty, people):
    bounty.fund().do(chairing.withdraw, people.chair, reason="It has been solved.")
    assert tokens_of(*bounty.funders) == [1000, 1000]


def test_pledges_past_the_limit_send_the_prize_to_the_senate(bounty):
    bounty.fund(900, 900).enter(1).screen("pass").score([80], [5]).replicate("reproduced").vote()
    assert [hold.kind for hold in bounty.arena.holds.all()] == ["senate"]


def test_a_bounty_runs_through_the_api(people, clock):
    chair, funder, submitter = map(Api, (people.chair, people.outsider, people.spectator))
    judges = {"domain": "theorist", "safety": "skeptic", "benchmark": "expert"}
    give([people.outsider])
    made = chair.post(
        "challenges",
        {
            "question": "Design a binder for the receptor",
            "audience": "members",
            "settings": TERMS | {"ranked_by": "scorecard"},
            "links": {key: {"why_none": "None yet."} for key in NO_LINKS},
            "judges": [
                {"actor_ref": f"user:test-{name}", "role_ref": f"{role}_judge"}
                for role, name in judges.items()
            ],
        },
    )
    bounty = Bounty.found(people, made["id"]).accept_all().open()
    at, judges = f"challenges/{made['id']}", [Api(getattr(people, n)) for n in judges.values()]

    funder.post(f"{at}/fund", {"tokens": 40})
    assert submitter.post(f"{at}/submit", {"answer": submission("B")}, 409)["code"] == "out-of-turn"
    bounty.advance()
    submitter.post(f"{at}/submit", {"answer": submission("Binder")})
    bounty.advance()
    judges[1].post(f"{at}/judge", {"item": 2, "answer": {"screen": "pass"}})
    for judge in judges:
        judge.post(
            f"{at}/judge", {"item": 2, "answer": {"scores": bounty.scores(4), "review": "Yes."}}
        )
    chair.post(f"{at}/judge", {"item": 2, "answer": {"finding": "reproduced", "account": "Run."}})
    for judge in judges:
        judge.post(f"{at}/award", {"award": True, "rationale": "It binds."})
    assert bounty.report().arena.payouts.get().shares == [[people.spectator.pk, 40_000]]


def test_a_sponsor_who_funds_it_is_not_neutral_and_a_clerk_resolves_disputes(
    bounty, people, clerk, clock
):
    give([people.chair])
    bounty.answer(people.chair, "funding", pledge=50)
    bounty.fund().answer(bounty.submitters[0], "submissions", **submission("Binder"))

    with refused("own-case"):
        bounty.do(chairing.withdraw, people.chair, reason="I would have to pay.")
    with refused("own-case"):
        bounty.advance()
    with refused("joined"):
        seat = bounty.seat("submitter").key
        bounty.do(seats.swap_seat, people.chair, seat=seat, occupant=Occupant())
    clock.forward(days=30)
    periodic_jobs.run_once()
    bounty.screen("fail").report().do(outcomes.dispute, bounty.submitters[0], reason="It is safe.")
    resolution = {"hold": bounty.arena.holds.get().key, "resolution": "It is not."}
    with refused("own-case"):
        bounty.do(outcomes.resolve_dispute, people.chair, **resolution)
    bounty.do(outcomes.resolve_dispute, clerk, **resolution)
    assert bounty.arena.holds.get().released_at


def test_a_recount_keeps_the_prize_whole_and_a_closed_account_blocks_nobody(people, clock, steward):
    bounty = Bounty(people, settings={"payout_policy": "podium"}).award()
    wait_for_finality(clock)
    bounty.disclose(people.theorist, "A tie.", steps_aside=True)
    bounty.do(outcomes.recount, people.chair, hold=bounty.arena.holds.last().key, reason="Recused.")
    wait_for_finality(clock)

    assert [amount for _, amount in bounty.arena.payouts.first().shares] == [150_000, 90_000]
    bounty.submitters[1].is_active = False
    bounty.submitters[1].save()
    release(bounty, steward)
    assert tokens_of(*bounty.submitters[:2], *bounty.funders) == [150, 0, 900, 950]
    assert findings() == []


def test_a_withheld_entry_cannot_win_and_a_pledge_cannot_be_erased(bounty, people):
    bounty.fund().enter(2).screen("pass", "pass")
    pledge, *_, first, _ = bounty.arena.contributions.filter(role__in=["funder", "submitter"])
    remedies.withhold(bounty.arena, first, "It is copied.", by=people.administrator)
    bounty.score([80, 50], [5, 3]).replicate("reproduced").vote()

    assert (bounty.outcome.decision, remedies.erasable(bounty.arena, pledge)) == (
        "Winner: Entry B",
        {},
    )
