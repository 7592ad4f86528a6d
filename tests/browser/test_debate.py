"""A whole debate on an empty installation: four people, and a spectator who never reloads."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import cite, is_live, nominate_nothing, press, score, sign_up, submit
from tests.servers import crux

pytestmark = pytest.mark.slow

HALF_TYPED = "The trials differ in how completely they cleared"


def poll(chair, convictions, phase):
    for page, conviction in convictions:
        form = page.locator(f"#task-{phase}")
        form.get_by_label("How convinced").fill(str(conviction))
        press(form, "Submit")
        expect(form).to_contain_text(f"Sealed: {conviction} of 100")
    press(chair, "Advance")


def test_four_people_debate_while_a_spectator_watches(site, visit):
    theorist = visit(site.founding_link)
    sign_up(theorist, "Test Theorist", "Create account")
    theorist.get_by_role("link", name="Start a debate").first.click()
    theorist.get_by_label("Claim").fill("Clearing amyloid slows decline")
    theorist.get_by_label("Anyone, signed in or not").check()
    theorist.get_by_label("Time for each turn").select_option(label="15 minutes")
    theorist.locator("[name=seat-theorist-1]").select_option(label="Me")
    for role in ("skeptic", "expert", "synthesizer"):
        theorist.locator(f"[name=seat-{role}-1]").select_option("link")
    press(theorist, "Start the debate")
    expect(theorist.get_by_text("These links work only on this machine.")).to_be_visible()
    links = {
        role: theorist.get_by_label(f"Invitation link for the {role}").input_value()
        for role in ("Skeptic", "Domain Expert", "Synthesizer")
    }
    theorist.get_by_role("link", name="Go to the debate").click()

    spectator = visit(f"{site.url}/arenas/1/")
    is_live(spectator)
    spectator.evaluate("window.neverReloaded = true")
    transcript, now = spectator.locator("#transcript"), spectator.locator("[aria-current=step]")
    skeptic, expert, synthesizer = (visit(link) for link in links.values())
    for page, role in zip((skeptic, expert, synthesizer), links, strict=True):
        sign_up(page, f"Test {role}", "Create account and accept the seat")
        expect(spectator.locator("#seats")).to_contain_text(f"Test {role}")
    everyone = [theorist, skeptic, expert, synthesizer]
    poll(theorist, zip(everyone, [91, 13, 57, 44], strict=True), "first_convictions")
    expect(spectator.locator("#steps")).to_contain_text("4 in, sealed")
    expect(now).to_contain_text("closes in 14 min")

    # The Expert starts early, and is mid-sentence while two turns arrive and their own opens.
    draft = expert.locator("#task-expert").get_by_label("Argument")
    draft.fill(HALF_TYPED)
    draft.press("ArrowLeft")

    form = theorist.locator("#task-theorist")
    form.get_by_label("Argument").fill("Decline slowed by $x_1$ points.")
    press(form, "Review and submit")
    expect(theorist.get_by_role("alert")).to_contain_text("Cite at least 1 source")
    theorist.get_by_label("Cite evidence").fill("https://doi.org/10.1056/NEJMoa2212948")
    row = cite(theorist, "doi:10.1056/nejmoa2212948", "supports", "randomised trial")
    row.get_by_label("Title").fill("Lecanemab in Early Alzheimer’s Disease")
    submit(theorist, theorist)
    expect(transcript).to_contain_text("Decline slowed by")
    expect(transcript.locator("math msub")).to_be_visible()
    expect(spectator.locator("#evidence")).to_contain_text("Lecanemab in Early")

    form = skeptic.locator("#task-skeptic")
    expect(form).to_contain_text("Your turn: Skeptic")
    form.get_by_label("Argument").press_sequentially("It failed twice, PMID:37966285.")
    cite(form, "PMID 37966285", "null result", "randomised trial")
    press(form, "Preview")
    expect(form.locator(".preview")).to_contain_text("It failed twice, PMID 37966285.")
    submit(skeptic, form)
    expect(transcript).to_contain_text("It failed twice")
    expect(now).to_contain_text("Domain Expert")

    form = expert.locator("#task-expert")
    expect(expert.locator("#transcript")).to_contain_text("It failed twice")
    expect(form).to_contain_text("Your turn: Domain Expert")
    expect(draft).to_have_value(HALF_TYPED)
    expect(draft).to_be_focused()
    assert draft.evaluate("input => input.selectionStart") == len(HALF_TYPED) - 1
    expert.keyboard.press("End")
    expert.keyboard.type(" plaque: see GSE1297.")
    cite(form, "Dataset GSE1297", "context", "dataset")
    submit(expert, form)
    expect(transcript).to_contain_text(f"{HALF_TYPED} plaque")
    expect(now).to_contain_text("Nominate cruxes")
    nominate_nothing(theorist, skeptic, expert)
    expect(transcript).to_contain_text("The evidence is frozen: 3 sources in 6 contributions.")

    skeptic.get_by_label("Ask a question").fill("Was the blind kept?")
    press(skeptic, "Ask")
    expect(spectator.locator("#questions")).to_contain_text("Was the blind kept?")
    expect(skeptic.get_by_label("Ask a question")).to_have_value("")

    form = synthesizer.locator("#task-synthesizer")
    form.get_by_label("Argument").fill("On balance it holds.")
    form.get_by_label("GSE1297").check()
    form.get_by_label("Probability that the claim is true").fill("70")
    score(form, 0.6)
    form.get_by_label("Insufficient evidence for novelty").check()
    form.get_by_label("Validate").check()
    submit(synthesizer, form)
    expect(transcript).to_contain_text("On balance it holds.")
    synthesizer.get_by_label("Conclude: positions have settled").check()
    submit(synthesizer, synthesizer)

    poll(theorist, zip(everyone, [85, 35, 66, 70], strict=True), "final_convictions")
    outcome = spectator.locator("#outcome")
    expect(outcome).to_contain_text("70% likely to be true")
    expect(outcome).to_contain_text("add to 52.80. Divided by the 88 points of weight")
    expect(outcome).to_contain_text("The median went from 50.5 to 68")
    expect(outcome.get_by_role("img").locator("line")).to_have_count(4)
    assert spectator.evaluate("window.neverReloaded")
    assert crux("verify", data=site.data).returncode == 0
