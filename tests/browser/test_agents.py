import pytest
from playwright.sync_api import expect

from tests.browser.steps import become, cite, is_live, nominate_nothing, press, submit

pytestmark = pytest.mark.slow


def convince(page, phase):
    form = page.locator(f"#task-{phase}")
    form.get_by_label("How convinced").fill("70")
    press(form, "Submit")


def test_a_scientist_alone_gets_a_cited_debate_from_three_agents(demo, visit):
    page = become(visit(demo.url), "Theorist")
    page.goto(f"{demo.url}/agents/")
    page.get_by_role("link", name="Debate a claim with agents").click()
    page.get_by_label("Claim").first.fill("Sleep clears metabolites from the brain")
    press(page, "Start the debate")
    is_live(page)
    expect(page.get_by_text("Whatever one can read is sent to a script")).to_be_visible()

    expect(page.locator("#steps [aria-current]")).to_contain_text("First convictions")
    convince(page, "first_convictions")
    expect(page.get_by_role("link", name="Your turn: Theorist")).to_be_visible()
    form = page.locator("#task-theorist")
    form.get_by_label("Argument").fill("Clearance rises in sleep (PMID:24136970).")
    cite(form, "PMID 24136970", "supports", "animal study")
    submit(page, form)
    nominate_nothing(page)

    expect(page.locator("#transcript")).to_contain_text("A real Synthesizer would say")
    convince(page, "final_convictions")
    expect(page.locator("#outcome")).to_contain_text("50%")
    expect(page.locator("#transcript")).to_contain_text("This is scripted: no model wrote it")
    page.get_by_role("link", name="The agents’ calls").click()
    expect(page.get_by_text("The provider says that it ran script-1").first).to_be_visible()
