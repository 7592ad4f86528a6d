"""A prize follows its outcome, on the page and in the books."""

from arena.process.actions import outcomes
from tests.cast import officer, words
from tests.challenges.cast import Bounty, tokens_of
from tests.challenges.test_bounties import release, wait_for_finality
from tests.governance.senate import Senate, file_appeal, findings, hear
from tests.web.test_api import Api


def test_the_schedule_shows_what_is_paid_after_an_appeal_cut_it(people, clock, signed_in):
    Senate(people)
    bounty = Bounty(people).award()

    hear(file_appeal(bounty, bounty.submitters[1]), *["modify"] * 3)
    wait_for_finality(clock)
    release(bounty, officer(people, "wallet-steward"))

    results = Api(people.chair).get(f"arenas/{bounty.arena.pk}")["outcome"]["results"]
    assert [award["tokens"] for award in results[0]["figures"]["awards"]] == ["150"]
    assert "On appeal, 50% of the prize stands" in words(signed_in(people.chair).get(bounty.url()))
    assert tokens_of(bounty.submitters[0], *bounty.funders) == [150, 900, 950]


def test_a_paid_prize_goes_back_to_its_funders_when_it_is_voided(people, clock):
    bounty = Bounty(people).award()
    wait_for_finality(clock)
    release(bounty, officer(people, "wallet-steward"))

    bounty.do(outcomes.void, people.administrator, reason="The assay was forged.")

    assert tokens_of(bounty.submitters[0], *bounty.funders) == [0, 1000, 1000]
    assert findings() == []
