"""A priority is a ranked experiment with a budget, which can become a bounty and be closed."""

import pytest

from arena.process.actions import chairing
from arena.process.models import Arena
from arena.setup.actions.proposing import amend
from arena.spec import Stakes
from arena.spec.tailoring import Changes
from governance.actions import backlog, priorities, proposals
from governance.models import Minute, Priority, Proposal
from tests.cast import refused, words
from tests.decisions.cast import as_it_stands, planned, report, written
from tests.governance.senate import findings
from tests.knowledge.debates import debated
from tests.labs.cast import of, usual_lab
from tests.web.test_api import Api

pytestmark = pytest.mark.postgres


@pytest.fixture
def claim(people, clock):
    return written(people.expert, "Tau spreads")


def prioritise(senate, experiment, **more):
    return senate.carry("priority", {"experiment": experiment, **more}).priority


def listed(person):
    rows = Api(person).get("senate/priorities")["items"]
    return [(row["rank"], row["title"], row["budget"]) for row in rows if not row["closed_at"]]


def offer(client, priority, **changes):
    address = f"/senate/priorities/{priority.pk}/bounty/"
    form = client.get(address).context["form"]
    return client.post(address, as_it_stands(form) | changes)


def test_the_senate_ranks_experiments_and_can_move_one(senate, claim, people):
    first, second = (planned(people.expert, claim, title) for title in ("Stain", "Block"))
    senate.carry("priority", title="Look at sleep")
    prioritise(senate, first, budget=100)
    prioritise(senate, second, budget=300, place=1)
    assert listed(people.spectator) == [
        (1, "Block", 300),
        (2, "Stain", 100),
        (None, "Look at sleep", 0),
    ]

    prioritise(senate, second, budget=50)
    prioritise(senate, first, budget=200, place=1)

    assert listed(people.spectator)[:2] == [(1, "Stain", 200), (2, "Block", 50)]
    assert findings() == []


def test_only_an_open_experiment_that_all_members_see_can_be_proposed(senate, claim, people):
    done, own = planned(people.expert, claim), planned(people.outsider, claim, audience="private")
    report(people.expert, done)
    for experiment in (done, own, 999):
        with refused("invalid", "Choose one that all members may see"):
            senate.propose("priority", {"experiment": experiment})
    with refused("invalid", "A budget and a place are an experiment’s"):
        senate.propose("priority", {"budget": 5})


def test_one_click_fills_in_a_bounty_that_keeps_within_the_budget(senate, claim, people, signed_in):
    trial = planned(people.expert, claim, "Block the spread")
    priority, senator = prioritise(senate, trial, budget=300), senate.members[0]
    client = signed_in(senator)
    address = f"/senate/priorities/{priority.pk}/bounty/"
    assert "A senator, or whoever proposed it" in words(signed_in(people.skeptic).get(address))
    assert "budget for this is 300 tokens" in words(offer(client, priority, payout_tokens=301))

    offer(client, priority)

    bounty = Priority.objects.get().bounty
    assert (bounty.question, bounty.terms.stakes.payout_tokens) == ("Block the spread", 300)
    assert {f"experiment:{trial}", f"hypothesis:{claim}"} <= set(bounty.terms.refs)
    assert "It rises." in bounty.procedure.settings["target"].value
    page = words(client.get("/senate/priorities/"))
    assert "Its bounty gathering" in page and "Make it a bounty" not in page
    assert "already has a bounty" in words(client.get(address))
    with refused("invalid", "budget for this is 300 tokens"):
        more = Changes(stakes=Stakes(payout_tokens=400))
        amend(actor=senator, arena=bounty, changes=more, reason="More.", version=1)
    copy = Api(people.skeptic).post("arenas", {"clone_of": bounty.pk})["id"]
    assert f"priority:{priority.pk}" not in Arena.objects.get(pk=copy).terms.subjects
    chairing.withdraw(actor=senator, arena=bounty, reason="Too soon.")
    assert "Make it a bounty" in words(client.get("/senate/priorities/"))


def test_a_senator_closes_one_with_a_reason_and_a_result_closes_another(
    senate, claim, people, signed_in
):
    trials = [planned(people.expert, claim, title) for title in ("Stain", "Block")]
    first, _ = (prioritise(senate, trial) for trial in trials)
    with refused("not-senator"):
        priorities.close(actor=people.outsider, priority=first.pk, reason="No.")
    with refused("invalid", "Say why"):
        priorities.close(actor=senate.members[0], priority=first.pk, reason=" ")

    Api(senate.members[0]).post(
        f"senate/priorities/{first.pk}/close", {"reason": "Done elsewhere."}
    )
    assert listed(people.spectator) == [(1, "Block", 0)]
    report(people.expert, trials[1])

    page = words(signed_in(people.spectator).get("/senate/priorities/"))
    assert listed(people.spectator) == [] and Minute.objects.first().reason == "Done elsewhere."
    assert "Done elsewhere." in page and "Its experiment has a result." in page


def test_proposals_about_a_hypothesis_are_on_its_brief(senate, people, signed_in):
    debate = debated(people, probability="50").arena
    claim, client = debate.inquiry.hypothesis_id, signed_in(people.spectator)
    senate.propose("tier", {"hypothesis": claim, "tier": "validated"}, title="Call it validated")
    sponsored = backlog.sponsor(actor=senate.members[0], arena=debate.pk)
    proposals.call_the_vote(actor=senate.members[0], proposal=sponsored)
    senate.vote(sponsored, *["yes"] * 5)
    before = words(client.get(f"/hypotheses/{claim}/"))

    senate.carry(
        "priority", {"experiment": planned(people.expert, claim), "budget": 9}, title="Run it"
    )

    after = words(client.get(f"/hypotheses/{claim}/"))
    assert "Call it validated" in before and "Senate priority" in before
    assert "Run it" in after and "Ranked 1, with a budget of 9 tokens" in after
    assert listed(people.spectator) == [(1, "A trial", 9)]


def test_a_written_hypothesis_can_come_before_the_senate_only_if_all_members_see_it(
    senate, claim, people, signed_in
):
    lab = usual_lab(people)
    hidden = [
        written(people.chair, "The lab’s own", f"lab:{lab.pk}"),
        debated(people, terms=of(lab)).arena.inquiry.hypothesis_id,
        written(people.expert, "Only mine", "private"),
        999,
    ]
    for pk in hidden:
        with refused("invalid", "There is no such hypothesis that the Senate may see"):
            senate.propose("tier", {"hypothesis": pk, "tier": "debated"})

    senate.carry("tier", {"hypothesis": claim, "tier": "debated"})

    assert Proposal.objects.get().took_effect_at
    assert Api(people.spectator).get(f"hypotheses/{claim}")["tier"] == "debated"
