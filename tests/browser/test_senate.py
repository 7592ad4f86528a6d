"""Senators vote and hear an appeal on a real server."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import is_live, press, signed_in
from tests.servers import Server, crux, shell

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
GATHER = """
from types import SimpleNamespace
from arena.spec import Stakes
from tests.cast import Trial, account, officer
from tests.governance.senate import Senate
roles = ["chair", "theorist", "skeptic", "expert", "outsider"]
people = SimpleNamespace(
    **{role: account(f"Test {role.capitalize()}") for role in roles},
    administrator=account("Test Administrator", administrator=True),
)
officer(people, "wallet-steward")
senate = Senate(people, size=4)
"""
PRIZE = "Trial(people, stakes=Stakes(payout_tokens=100)).decide()"


@pytest.fixture
def gather(new_data):
    with Server("serve", data=new_data) as site:

        def run(more=""):
            shell(GATHER + more, data=new_data)
            return site

        yield run
    assert crux("verify", data=new_data).returncode == 0


def test_a_vote_with_a_recusal_and_live_turnout(visit, gather):
    site = gather()
    member = signed_in(visit, site, "Test Outsider")
    member.goto(f"{site.url}/senate/proposals/new/?kind=issue")
    member.get_by_label("What do you propose?").fill("Pay for replications")
    member.get_by_label("Tokens").fill("250")
    press(member, "Propose it")
    first, second, third, fourth = (
        signed_in(visit, site, f"Test Senator {n}", **PHONE) for n in (1, 2, 3, 4)
    )
    first.goto(f"{site.url}/senate/")
    first.get_by_role("link", name="Pay for replications").click()
    press(first, "Sponsor it, and vote now")
    expect(first.get_by_text("You are its sponsor.")).to_be_visible()
    member.reload()
    is_live(member)
    turnout = member.get_by_role("list", name="Phases")
    expect(turnout).to_contain_text("0 of 4 in, sealed")

    second.goto(f"{site.url}/senate/")
    second.get_by_label("No", exact=True).tap()
    second.get_by_role("button", name="Cast my vote").tap()
    expect(second.get_by_text("Your vote is in: No")).to_be_visible()
    expect(turnout).to_contain_text("1 of 4 in, sealed")

    third.goto(member.url)
    third.get_by_role("link", name="Recuse myself").click()
    third.get_by_label("I would benefit directly").check()
    third.get_by_label("If so, what is it?").fill("I would be paid from it.")
    press(third, "Disclose a conflict")
    expect(turnout).to_contain_text("1 of 3 in, sealed")
    third.goto(member.url)
    expect(third.get_by_role("button", name="Cast my vote")).to_be_hidden()

    fourth.goto(f"{site.url}/senate/")
    fourth.get_by_label("Yes").tap()
    fourth.get_by_label("Reason").fill("Replications are cheap.")
    press(fourth, "Cast my vote")
    expect(turnout).to_contain_text("2 of 3 in, sealed")
    expect(member.get_by_text("Replications are cheap.")).to_be_hidden()

    is_live(first)
    first.get_by_label("Yes").press("Space")
    first.get_by_role("button", name="Cast my vote").press("Enter")
    expect(first.get_by_text("Voting has closed.")).to_be_focused()
    expect(first.locator("#announcer")).to_contain_text("Result: Approved.")
    expect(member.get_by_text("3 of the 3 on the roll took part").first).to_be_visible()
    expect(member.get_by_text("Replications are cheap.").first).to_be_visible()
    member.goto(f"{site.url}/senate/treasury/")
    expect(member.get_by_text("5,250 tokens have been issued")).to_be_visible()


def test_an_appeal_stops_a_payout(visit, gather):
    site = gather(PRIZE)
    trial = f"{site.url}/arenas/1/"
    steward = signed_in(visit, site, "Test Wallet Steward")
    steward.goto(f"{site.url}/senate/treasury/")
    expect(steward.locator("#payouts")).to_contain_text("100")

    loser = signed_in(visit, site, "Test Skeptic")
    loser.goto(trial)
    loser.get_by_role("link", name="Appeal against the outcome").click()
    loser.get_by_label("Procedure").check()
    loser.get_by_label("What went wrong").fill("My exhibits were never heard.")
    press(loser, "File the appeal")
    steward.reload()
    expect(steward.locator("#payouts")).to_contain_text("every hold is released: appeal")
    expect(steward.get_by_role("link", name="Release")).to_be_hidden()

    chair = signed_in(visit, site, "Test Chair")
    for page, phase in ((chair, "response"), (loser, "reply")):
        page.goto(loser.url)
        form = page.locator(f"#task-{phase}")
        form.locator("textarea").first.fill("The record shows what happened.")
        press(form, "Review and submit")
        press(page, "Submit for good")
        expect(page.get_by_text("your answer is in")).to_be_visible()
    for n in (1, 2, 3):
        senator = signed_in(visit, site, f"Test Senator {n}")
        senator.goto(f"{site.url}/senate/")
        expect(senator.get_by_text("At stake: a payout of 100 tokens.")).to_be_visible()
        senator.get_by_label("Void").check()
        senator.get_by_label("Reason").fill("One side was not heard.")
        press(senator, "Cast my vote")
        expect(senator.get_by_text("Your vote is in: Void")).to_be_visible()

    winner = signed_in(visit, site, "Test Theorist")
    winner.goto(trial)
    expect(winner.locator("#follows")).to_contain_text("A payout of 100 tokens was cancelled.")
    winner.goto(f"{site.url}/wallet/")
    expect(winner.locator("#balance")).to_have_text("0")
    steward.reload()
    expect(steward.locator("#payouts")).to_be_hidden()
