"""A bounty from funding to payout, and a market from opening to settlement, on a real server."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.steps import accept_seat, is_live, press, score, signed_in, submit
from tests.servers import Server, crux, shell

pytestmark = pytest.mark.slow

GATHER = """
from types import SimpleNamespace
from tests.cast import account, officer
from tests.challenges.cast import Bounty, give
roles = ["chair", "theorist", "skeptic", "expert", "outsider", "spectator"]
people = SimpleNamespace(
    **{role: account(f"Test {role.capitalize()}") for role in roles},
    administrator=account("Test Administrator", administrator=True),
)
officer(people, "wallet-steward")
give([people.chair, people.outsider])
"""
# With a heartbeat, or the days that were skipped would count as downtime.
DAYS_LATER = """
from datetime import timedelta
from django.db import transaction
from arena.base import clock, heartbeat
from arena.process.actions.deadlines import enforce_deadlines
with clock.set_to(clock.now() + timedelta(days=4)), transaction.atomic():
    heartbeat.beat()
    enforce_deadlines()
"""


@pytest.fixture
def run(new_data):
    with Server("serve", data=new_data) as site:

        def in_a_shell(script):
            shell(script, data=new_data)
            return site

        yield in_a_shell
    assert crux("verify", data=new_data).returncode == 0


def cast(visit, site, *roles):
    return [signed_in(visit, site, f"Test {role}") for role in roles]


def task(page, site, phase):
    page.goto(f"{site.url}/arenas/1/")
    return page.locator(f"#task-{phase}")


def answer(page, site, phase, choose=(), write=None):
    form = task(page, site, phase)
    for option in choose:
        form.get_by_label(option, exact=True).check()
    for label, words in (write or {}).items():
        form.get_by_label(label, exact=True).fill(words)
    submit(page, form)


def move_on(chair, site):
    chair.goto(f"{site.url}/arenas/1/")
    current = chair.locator("#steps [aria-current]")
    phase = current.inner_text().splitlines()[0]
    press(chair, "Close it early")
    expect(current).not_to_contain_text(phase)


def test_a_bounty_goes_from_funding_to_payout(run, visit):
    site = run(GATHER + "Bounty(people)")
    chair, funder, submitter, steward = cast(
        visit, site, "Chair", "Outsider", "Spectator", "Wallet Steward"
    )
    judges = cast(visit, site, "Theorist", "Skeptic", "Expert")

    submitter.goto(f"{site.url}/challenges/")
    submitter.get_by_role("link", name="Plaque removal").click()
    is_live(submitter)
    answer(funder, site, "funding", write={"Pledge": "250"})
    expect(submitter.locator("#pot")).to_contain_text("250 tokens")
    move_on(chair, site)

    labels = ["Title", "Target", "Method", "Provenance", "Expected mechanism", "Cost"]
    labels += ["Safety and feasibility", "Benchmarks or reviews"]
    entry = dict.fromkeys(labels, "A stapled helix")
    form = task(submitter, site, "submissions")
    form.get_by_label("A protein design").check()
    for label, words in entry.items():
        form.get_by_label(label, exact=True).fill(words)
    press(form, "Submit")
    expect(submitter.get_by_text("your answer is in")).to_be_visible()
    move_on(chair, site)
    expect(chair.locator("main")).not_to_contain_text("stapled")

    answer(judges[1], site, "screen", ["Passes"])
    expect(chair.locator("#transcript")).to_contain_text("A stapled helix")
    answer(judges[2], site, "measurement", write={"Its value on the metric": "65"})
    for judge in judges:
        form = task(judge, site, "scores")
        score(form, 4)
        form.get_by_label("Review", exact=True).fill("It binds.")
        submit(judge, form)
    answer(chair, site, "replication", ["Replicated"], {"What you ran, and found": "The same."})
    for judge in judges:
        answer(judge, site, "vote", ["Award it"], {"Rationale": "It meets the target."})
    report = ["Rationale", "Hand-off to validation", "The next piece of work"]
    answer(chair, site, "report", write=dict.fromkeys(report, "As agreed."))
    expect(submitter.locator("#outcome")).to_contain_text("60% × 75 + 40% × 80 = 77")

    run(DAYS_LATER)
    steward.goto(f"{site.url}/senate/treasury/")
    steward.get_by_role("link", name="Release").click()
    press(steward, "Release the payout")
    expect(steward.get_by_text("It is paid.")).to_be_visible()
    submitter.goto(f"{site.url}/wallet/")
    expect(submitter.get_by_role("row", name="Payout, “")).to_contain_text("250")


def test_a_market_goes_from_opening_to_settlement(run, visit, tmp_path):
    site = run(GATHER)
    maker, author, oracle, judge, trader = cast(
        visit, site, "Chair", "Theorist", "Expert", "Skeptic", "Outsider"
    )

    maker.goto(f"{site.url}/markets/")
    maker.get_by_role("link", name="Open a market").click()
    maker.get_by_label("The claim").fill("The second trial replicates the first")
    maker.get_by_label("How it will be settled").fill("By the registered report.")
    maker.get_by_label("Trading closes on").fill(str(datetime.now(UTC).date() + timedelta(days=30)))
    for role, name in {
        "Author": "Theorist",
        "Oracle": "Expert",
        "Settlement judge": "Skeptic",
    }.items():
        maker.get_by_label(role, exact=True).select_option(label=f"Test {name}")
    maker.get_by_label("Anyone, signed in or not").check()
    press(maker, "Propose the market")
    for page in (author, oracle, judge):
        page.goto(f"{site.url}/arenas/1/")
        accept_seat(page, judging=page is judge)
    press(maker, "Begin now")
    expect(maker.locator("#price")).to_contain_text("69.315 tokens")
    answer(author, site, "forecast", write={"Probability of success": "80"})

    watcher = visit(f"{site.url}/arenas/1/")
    is_live(watcher)
    flat = watcher.locator(".trend").get_attribute("d")
    trader.goto(f"{site.url}/arenas/1/")
    trader.get_by_label("Move it to").fill("70")
    press(trader, "Get a quote")
    expect(trader.locator("main")).to_contain_text("Buy 84.73 Yes shares for 51.083 tokens")
    trader.get_by_label("Price limit").fill("55")
    press(trader, "Buy them")
    expect(trader.get_by_role("alert")).to_contain_text("past your limit of 55%")
    press(trader, "Buy them")
    expect(trader.locator("#position")).to_contain_text("84.73 Yes")
    expect(watcher.locator("#price .figure")).to_have_text("70%")
    assert watcher.locator(".trend").get_attribute("d") != flat
    move_on(maker, site)

    form = task(oracle, site, "report")
    (evidence := tmp_path / "results.txt").write_text("It replicated.")
    form.get_by_label("Evidence, as a file").set_input_files(evidence)
    expect(form).to_contain_text("Attached: results.txt")
    answer(oracle, site, "report", ["False: no", "An experiment"], {"What it shows": "No effect."})
    answer(trader, site, "disputes", ["Yes"], {"Reason": "The file says otherwise."})
    run(DAYS_LATER)
    answer(judge, site, "ruling", ["Yes"], {"Reason": "So it does."})
    expect(watcher.locator("#outcome")).to_contain_text("(0.7 − 1)² = 0.09")
    expect(watcher.locator("main")).not_to_contain_text("Test Outsider")

    run(DAYS_LATER)
    expect(trader.locator("#position")).to_contain_text("You were paid 84.73")
    expect(trader.get_by_role("link", name="Your wallet")).to_contain_text("1,033.647")
