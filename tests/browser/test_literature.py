"""Finding a paper, reading it beside the editor and quoting it, on a real server."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import barriers, with_axe
from tests.browser.steps import press, signed_in, submit
from tests.literature.cast import ABSTRACT, IN_THE_PDF, stock, whole_pdf
from tests.servers import Server, shell
from tests.services import Services

pytestmark = pytest.mark.slow

GATHER = """
from types import SimpleNamespace
from tests.cast import Debate, account
roles = ["chair", "theorist", "skeptic", "expert", "synthesizer"]
people = SimpleNamespace(**{role: account(f"Test {role.capitalize()}") for role in roles})
Debate(people, question="Tea helps people sleep").play_to("theorist")
"""
SELECT = """(paragraph, words) => {
  const text = paragraph.firstChild, start = text.data.indexOf(words);
  paragraph.scrollIntoView({ block: "center" });
  getSelection().setBaseAndExtent(text, start, text, start + words.length);
}"""
PASSAGE = "The difference was −0.42 hours"


def has_no_barrier(page):
    size = page.viewport_size
    assert list(barriers(page)) == []
    page.set_viewport_size(size)
    page.emulate_media(color_scheme="light")


def test_from_a_search_to_a_checked_quotation_and_a_doubters_reply(visit, new_data):
    with Services() as services:
        stock(services)
        with Server("serve", data=new_data, CRUX_LOOKUPS="on", **services.variables) as site:
            shell(GATHER, data=new_data)
            writer = signed_in(
                visit, site, "Test Theorist", viewport={"width": 1360, "height": 900}
            )
            with_axe(writer)
            writer.goto(f"{site.url}/arenas/1/")
            find_and_quote(writer, services)
            doubter = signed_in(visit, site, "Test Skeptic", viewport={"width": 375, "height": 740})
            with_axe(doubter)
            doubter.goto(f"{site.url}/arenas/1/")
            doubt(doubter)


def find_and_quote(page, services):
    form, panel = page.locator("#task-theorist"), page.get_by_role("complementary", name="Evidence")
    box = form.get_by_label("Argument")
    box.fill("==Tea shortens the time to sleep==")
    press(form, "Cite")
    expect(panel.get_by_label("Search the library")).to_be_focused()
    page.keyboard.type("sleep")
    expect(panel).to_contain_text("This sends “sleep” to them")
    assert services.asked == []
    press(panel, "Search PubMed, Europe PMC and Crossref")
    expect(panel).to_contain_text("Europe PMC: 3")
    expect(panel).to_contain_text("PubMed: 3")
    expect(panel.locator(".found")).to_have_count(3)
    has_no_barrier(page)

    press(panel, "Tea for sleep")
    panel.locator(".paper p", has_text=PASSAGE).evaluate(SELECT, PASSAGE)
    press(panel, "Quote this")
    row = form.get_by_role("group", name="PMID 70000201")
    expect(box).to_have_value("==Tea shortens the time to sleep== PMID 70000201")
    expect(row).to_contain_text("found in the full text")
    expect(row.get_by_label("Where")).to_have_value("Results > Sleep, paragraph 1")
    expect(row.get_by_label("Study design")).to_have_value("randomised_trial")
    has_no_barrier(page)

    press(panel, "← Back")
    panel.locator(".found", has_text="Coffee").get_by_role("button", name="Cite").click()
    other = form.get_by_role("group", name="PMID 70000203")
    expect(other.get_by_label("Study design")).to_have_value("randomised_trial")
    other.get_by_role("link", name="Read it").click()
    file = {"name": "a.pdf", "mimeType": "application/pdf"}
    mine = whole_pdf()
    panel.get_by_label("Your own PDF of it").set_input_files({**file, "buffer": mine})
    press(panel, "Attach it")
    expect(panel).to_contain_text(IN_THE_PDF)
    other.get_by_text("Quote it").click()
    other.get_by_label("Quotation").fill(IN_THE_PDF.replace("12", "21"))
    expect(other).to_contain_text("The quotation has 21 where the paper has 12")
    page.keyboard.press("Tab")
    press(panel, "Close")
    for one in (row, other):
        one.get_by_label("Stance").select_option("supports")
    submit(page, form)

    chip = page.locator("#transcript .prose").get_by_role("link", name="The Test Group 2020").first
    chip.hover()
    expect(page.get_by_role("tooltip")).to_contain_text(ABSTRACT)
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_have_count(0)
    page.locator("#T1 .label").focus()
    page.keyboard.press("Tab")
    expect(page.get_by_role("tooltip")).to_contain_text(ABSTRACT)


def doubt(page):
    panel, thread = page.get_by_role("complementary", name="Evidence"), page.locator("#thread")
    page.get_by_role("link", name="found in the full text", exact=True).click()
    expect(panel.locator("#passage")).to_have_text(PASSAGE)
    expect(panel.locator("#passage")).to_be_in_viewport()
    page.keyboard.press("Escape")

    page.locator("#T1 .label").click()
    expect(thread).to_contain_text("one cohort cited twice")
    thread.get_by_role("link", name="Its passages on this point").first.click()
    expect(panel).to_contain_text("Passages that bear on it")
    has_no_barrier(page)
    panel.get_by_role("button", name="Quote it").first.click()
    thread.get_by_label("Undercut").check()
    press(thread, "Send")
    expect(thread.locator(".reply")).to_contain_text("quotation found in the full text")
