"""An exchange, a question and a crux in the demo's running debate, watched on a map and a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import barriers, with_axe
from tests.browser.steps import advance, become, cite, is_live, press, submit

pytestmark = pytest.mark.slow

CRUX = "Daily doses cut cancer deaths in a trial that is designed to test it"
SELECT = """(prose, words) => {
    const texts = document.createTreeWalker(prose, NodeFilter.SHOW_TEXT);
    while (!texts.nextNode().data.includes(words));
    const start = texts.currentNode.data.indexOf(words);
    const node = texts.currentNode;
    getSelection().setBaseAndExtent(node, start, node, start + words.length);
}"""


def reply(page, move, words=""):
    panel = page.locator("#thread")
    if move:
        panel.get_by_label(move, exact=True).check()
    panel.get_by_label("Your words").fill(words)
    press(panel, "Send")
    expect(panel.locator(".reply").last).to_contain_text(words or f"{move.lower()}s")


def rate(page, *percentages):
    form = page.locator("#task-crux_ratings")
    expect(form.locator(".number")).to_have_count(len(percentages))
    for box, percent in zip(form.locator(".number").all(), percentages, strict=True):
        box.fill(str(percent))
    return form


def test_an_exchange_leads_to_a_crux_that_everyone_sees_live(demo, visit):
    address = f"{demo.url}/arenas/2/"
    theorist, skeptic, expert, chair = (
        become(visit(address), role) for role in ("Theorist", "Skeptic", "Expert", "Chair")
    )
    phone = become(visit(address, viewport={"width": 360, "height": 740}), "Spectator")
    watcher = visit(f"{address}map/")
    for page in (theorist, skeptic, chair, phone):
        is_live(page)

    # The Skeptic is mid-sentence on T2 when the Theorist's answer arrives in the same thread.
    skeptic.locator("#T2 mark").click()
    half_typed = skeptic.locator("#thread").get_by_label("Your words")
    half_typed.fill("And besides")
    theorist.get_by_role("link", name="Go to T2.1").click()
    reply(theorist, "Rebut", "It was a planned analysis.")
    expect(skeptic.locator("#thread")).to_contain_text("It was a planned analysis.")
    expect(half_typed).to_have_value("And besides")
    for page in (phone, skeptic):
        expect(page.locator("#T2")).to_contain_text("standing")
    expect(watcher.locator(".map")).to_contain_text("It was a planned analysis.")

    skeptic.locator("#transcript .prose").first.evaluate(SELECT, "advanced cancer was not")
    press(skeptic, "Respond to this")
    expect(skeptic.locator("#thread")).to_contain_text("I grant that advanced cancer was not")
    reply(skeptic, "Concede")
    expect(skeptic.locator("#thread h2")).to_have_text("Ta")
    expect(skeptic.locator("#thread header")).to_contain_text("conceded")

    phone.locator("#S1 mark").click()
    phone.get_by_label("Ask about S1").fill("Were any of them deficient?")
    press(phone.locator("#thread"), "Ask")
    expect(phone.locator("#thread")).to_contain_text("The audience asks")
    press(phone, "Close")
    phone.get_by_role("button", name="Vote for S1.1").click()
    expect(chair.locator("#questions > *").first).to_contain_text("▲ 1")
    chair.get_by_role("link", name="On S1").click()
    press(chair, "Put it to them")
    expect(chair.locator("#thread")).to_contain_text("puts it to the Skeptic")
    expect(chair.locator("#thread .htmx-request")).to_have_count(0)
    press(chair, "Close")
    skeptic.get_by_role("link", name="Go to S1.1").click()
    expect(skeptic.locator("#thread")).to_contain_text("Your reply to S1.1")
    reply(skeptic, "", "A minority were.")
    expect(phone.locator("#questions")).to_contain_text("answered")

    form = expert.locator("#task-expert")
    form.get_by_label("Argument").fill("==Incidence is settled== PMID:30415629.")
    cite(form, "PMID 30415629", "contradicts", "randomised trial")
    submit(expert, form)
    form = skeptic.locator("#task-nominations")
    form.get_by_label("Observation 1", exact=True).fill(CRUX)
    submit(skeptic, form)
    expect(chair.locator("#transcript")).to_contain_text(CRUX)
    expect(chair.locator("#thread")).to_be_empty()
    advance(chair, "Nominate cruxes")

    form = rate(theorist, 70, 90, 30)
    expect(form).to_contain_text("That puts the claim at 72% today.")
    form.get_by_role("slider").first.press("ArrowRight")
    expect(form).to_contain_text("That puts the claim at 73% today.")
    press(form, "Submit")
    press(rate(skeptic, 20, 70, 10), "Submit")
    expect(chair.locator("#steps")).to_contain_text("2 in, sealed")
    advance(chair, "Rate the cruxes")
    expect(phone.locator("#lead")).to_contain_text("the Skeptic would go from 22% to 70%")

    with_axe(theorist).reload()
    theorist.locator("#T2 mark").click()
    expect(theorist.locator("#thread")).to_contain_text("Replies closed when the evidence froze")
    assert list(barriers(theorist)) == []
    theorist.keyboard.press("Escape")
    expect(theorist.locator("#T2 a")).to_be_focused()


def test_a_sentence_is_answered_without_javascript(demo, visit):
    page = become(visit(f"{demo.url}/arenas/2/", java_script_enabled=False), "Theorist")
    page.get_by_role("link", name="Respond to another sentence").last.click()
    page.get_by_role("link", name="That is a retreat").click()
    page.get_by_label("Rebut", exact=True).check()
    page.get_by_label("Your words").fill("It is a refinement.")
    press(page, "Send")
    expect(page.locator(".thread")).to_contain_text("Theorist rebuts")
    assert page.url.endswith("/points/Sa/")


def test_coming_back_shows_what_is_new_until_it_has_been_read(demo, visit):
    address = f"{demo.url}/arenas/2/"
    reader = become(visit(address, viewport={"width": 360, "height": 640}), "Spectator")
    note = reader.get_by_role("region", name="New since you last looked")
    is_live(reader)
    expect(note).to_be_hidden()
    reader.goto(demo.url)

    theorist, expert = (become(visit(address), role) for role in ("Theorist", "Expert"))
    theorist.get_by_role("link", name="Go to T2.1").click()
    reply(theorist, "Rebut", "It was a planned analysis.")
    form = expert.locator("#task-expert")
    form.get_by_label("Argument").fill("The intervals are narrow, pmid:30415629.")
    cite(form, "PMID 30415629", "contradicts", "randomised trial")
    submit(expert, form)
    is_live(expert)
    expect(expert.locator("[data-own-answer] .new")).to_have_count(0)
    expect(expert.locator("#unread")).not_to_contain_text("answer")

    theorist.reload()
    is_live(theorist)
    expect(theorist.locator("#unread")).not_to_contain_text("reply")

    reader.goto(address)
    expect(note).to_contain_text("1 answer and 1 reply.")
    expect(reader.locator("#transcript .new")).to_have_count(2)
    note.get_by_role("link", name="Theorist rebuts").click()
    expect(reader.locator(".reply.unread")).to_be_in_viewport()
    reader.wait_for_function("() => Object.values(localStorage).join().includes('reply-T2.2')")
    reader.goto(address)
    expect(note).to_contain_text("looked: 1 answer.")
    press(note, "Mark as read")
    reader.reload()
    is_live(reader)
    expect(note).to_be_hidden()
