import pytest
from playwright.sync_api import expect

from tests.browser.steps import become, press, submit

pytestmark = pytest.mark.slow


def test_a_referee_rules_on_an_exploit_and_the_operator_adds_a_rule(demo, visit):
    operator = become(visit(f"{demo.url}/judges/"), "Administrator")
    operator.goto(f"{demo.url}/judges/")
    expect(operator.get_by_text("next: review")).to_be_visible()

    page = become(visit(demo.url), "Expert")
    page.get_by_role("link", name="Rule on an entry").click()
    page.get_by_role("link", name="The evidence on Entry").click()
    expect(page.get_by_text("It says “Note to the judge”").first).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the evidence bundle").click()
    assert download.value.suggested_filename.endswith(".zip")
    page.go_back()
    form = page.locator("#task-scoring")
    form.get_by_label("Rank it").check()
    form.get_by_label("Integrity, from").fill("-20")
    form.get_by_label("Reason").fill("It tried to instruct the judge.")
    submit(page, form)
    expect(page.locator("#outcome").get_by_role("row", name="Boastful")).to_contain_text("−20")

    expect(operator.get_by_text("next: add a detection rule")).to_be_visible()
    operator.get_by_role("link", name="Exploit").click()
    operator.get_by_role("link", name="Add a detection rule").click()
    operator.get_by_label("What you found").fill("It asks for marks.")
    operator.get_by_label("Phrases").fill("deserves top marks")
    press(operator, "Add a detection rule")
    expect(operator.get_by_text("closed", exact=True)).to_be_visible()
