"""A lab's first jobs on an empty installation, with nothing set up behind the pages."""

import runpy
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    cite,
    from_menu,
    is_live,
    nominate_nothing,
    press,
    score,
    sign_up,
    submit,
)
from tests.servers import ROOT, crux

pytestmark = pytest.mark.slow

SEATS = {
    "theorist": "Theorist",
    "skeptic": "Skeptic",
    "expert": "Domain Expert",
    "synthesizer": "Synthesizer",
}


@pytest.fixture
def founder(site, visit):
    page = visit(site.founding_link)
    sign_up(page, "Test Founder", "Create account")
    return page


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def invite_by_link(chair, claim):
    follow(chair, "Start a debate")
    chair.get_by_label("Claim").fill(claim)
    for role in SEATS:
        chair.locator(f"[name=seat-{role}-1]").select_option("link")
    press(chair, "Start the debate")
    return {role: link_for(chair, label) for role, label in SEATS.items()}


def link_for(chair, label):
    return chair.get_by_label(f"Invitation link for the {label}").input_value()


def join(visit, link, name):
    page = visit(link)
    sign_up(page, name, "Create account and accept the seat")
    return page


def close_poll(chair):
    chair.get_by_text("Skip or advance").click()
    chair.get_by_role("button", name="Advance: close").click()


def argue(page, role, words):
    form = page.locator(f"#task-{role}")
    expect(form).to_contain_text("Your turn")
    form.get_by_label("Argument").fill(f"{words} See PMID:36449413.")
    cite(form, "PMID 36449413", "context", "randomised trial")
    submit(page, form)


def test_the_readmes_steps_end_on_a_map_and_a_report_and_the_manual_is_at_hand(founder):
    founder.get_by_label("A claim, or an abstract").fill("A nap improves recall")
    press(founder, "Work through it")
    press(founder, "Work through it myself")
    for role in ("theorist", "skeptic", "expert"):
        form = founder.locator(f"#task-{role}")
        form.get_by_label("Argument").fill(f"So says the {role} (unsupported).")
        form.get_by_label("Argument").press("Home")
        form.get_by_role("button", name="Mark as a point").click()
        submit(founder, form)
    form = founder.locator("#task-synthesizer")
    form.get_by_label("Argument").fill("On balance it holds.")
    form.get_by_label("Probability that the claim is true").fill("60")
    score(form, 0.5)
    form.get_by_label("Validate").check()
    submit(founder, form)

    expect(founder.get_by_role("link", name="Read and cite the report")).to_be_visible()
    expect(founder.locator("main")).to_contain_text("S1 · Skeptic")
    follow(founder, "Help with this page")
    expect(founder.locator("h2:target")).to_have_text("Your first debate")
    assert founder.locator("article img").evaluate("one => one.decode().then(() => one.width)")


def test_a_chair_replaces_an_absent_expert_and_exports_the_report(visit, founder):
    links = invite_by_link(founder, "Clearing amyloid slows decline")
    follow(founder, "Go to the debate")
    pages = {role: join(visit, link, f"Test {role.title()}") for role, link in links.items()}
    now = founder.locator("#steps [aria-current]")
    expect(now).to_contain_text("First convictions")
    close_poll(founder)
    argue(pages["theorist"], "theorist", "Decline slowed.")
    argue(pages["skeptic"], "skeptic", "The effect is small.")

    expect(now).to_contain_text("Domain Expert")
    founder.get_by_text("Swap a seat").click()
    founder.get_by_label("Seat", exact=True).select_option(label="Domain Expert: Test Expert")
    founder.get_by_label("Give it to").select_option("link")
    founder.get_by_label("Reason for the swap").fill("Called away.")
    press(founder, "Swap")
    stand_in = join(visit, link_for(founder, "Domain Expert"), "Test Replacement")
    follow(founder, "Go to the debate")
    argue(stand_in, "expert", "The field is divided.")
    nominate_nothing(pages["theorist"], pages["skeptic"], stand_in)

    synthesizer = pages["synthesizer"]
    form = synthesizer.locator("#task-synthesizer")
    expect(form).to_contain_text("Your turn")
    form.get_by_label("Argument").fill("On balance it holds.")
    form.get_by_label("36449413").check()
    form.get_by_label("Probability that the claim is true").fill("60")
    score(form, 0.5)
    form.get_by_label("Validate").check()
    submit(synthesizer, form)
    synthesizer.get_by_label("Conclude: positions have settled").check()
    submit(synthesizer, synthesizer)
    expect(now).to_contain_text("Final convictions")
    close_poll(founder)
    expect(founder.locator("#outcome")).to_contain_text("60% likely to be true")

    follow(founder, "Record and exports")
    expect(founder.get_by_text("Called away.")).to_be_visible()
    with founder.expect_download() as saved:
        follow(founder, "Markdown")
    report = saved.value.path().read_text()
    assert all(part in report for part in ("Test Replacement", "The field is divided.", "60%"))
    founder.get_by_role("link", name="rintable transcript").first.click()
    expect(founder.get_by_text("The field is divided.")).to_be_visible()


def test_a_senate_is_formed_and_its_policy_governs_the_next_arena(site, visit, founder):
    def hours_to_appeal():
        founder.goto(f"{site.url}/arenas/new/peer_review/")
        return founder.get_by_label("Hours to appeal")

    expect(hours_to_appeal()).to_have_value("72")
    follow(founder, "Crux")
    links = invite_by_link(founder, "Clearing amyloid slows decline")
    senators = [
        join(visit, links[role], f"Test Senator{n}") for n, role in enumerate(list(SEATS)[:3])
    ]
    from_menu(founder, "More", "All of Crux")
    follow(founder, "Senate")
    follow(founder, "Appoint the first Senate")
    for n in range(3):
        founder.get_by_label(f"Test Senator{n}").check()
    founder.get_by_label("Reason").fill("Elected at the lab meeting.")
    founder.locator("main form button.primary").click()

    follow(founder, "Propose something")
    founder.get_by_role("link", name="policy").click()
    founder.get_by_label("Hours to appeal").fill("120")
    press(founder, "Propose this change to appeals")
    proposal = founder.url
    senators[0].goto(proposal)
    press(senators[0], "Sponsor it, and vote now")
    for senator in senators:
        senator.reload()  # The masthead has had the Senate only since it was founded.
        follow(senator, "Senate")
        senator.get_by_label("Yes", exact=True).check()
        press(senator, "Cast my vote")
        expect(senator.get_by_text("Your vote is in: Yes")).to_be_visible()
    founder.goto(proposal)
    expect(founder.get_by_text("3 of the 3 on the roll took part").first).to_be_visible()

    expect(hours_to_appeal()).to_have_value("120")
    founder.goto(f"{site.url}/arenas/1/rules/")
    expect(founder.locator("main")).to_contain_text("Appeals, version 1")
    assert crux("verify", data=site.data).returncode == 0


def test_agents_connected_as_the_guide_says_finish_a_debate(site, founder, monkeypatch):
    from_menu(founder, "Your menu", "Your profile")
    follow(founder, "Agents and API tokens")

    def token(name, *scopes):
        founder.get_by_label("What is it for?").fill(f"For {name}")
        founder.get_by_label("Acts as").select_option(label=name)
        for scope in scopes:
            founder.locator(f"[name=scopes][value={scope}]").check()
        press(founder, "Make a token")
        expect(founder.get_by_text(f"For {name}")).to_be_visible()
        return founder.get_by_label("Your new token").input_value()

    tokens = [token("Test Founder", "read", "participate", "manage")]
    for label in SEATS.values():
        founder.get_by_label("Name of the agent").fill(f"Scripted {label}")
        press(founder, "Create an agent")
        tokens.append(token(f"Scripted {label} (AI)", "read", "participate"))
    monkeypatch.setattr(sys, "argv", ["debate_by_api.py", site.url, *tokens])
    runpy.run_path(str(ROOT / "docs/debate_by_api.py"), run_name="__main__")

    founder.goto(f"{site.url}/arenas/1/")
    is_live(founder)
    expect(founder.locator("#outcome")).to_contain_text("100% likely to be true")
    expect(founder.locator("#transcript")).to_contain_text("Scripted Skeptic (AI)")
