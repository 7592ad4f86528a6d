"""A juror scores a skill, and an assessor rates a debate, on a real server."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import from_menu, press, signed_in, submit
from tests.servers import shell
from tests.skills.cast import source

pytestmark = pytest.mark.slow

CAST = """
from types import SimpleNamespace
from tests.cast import PERSONAS, account
people = SimpleNamespace(**{role: account(f"Test {role.title()}") for role in ("chair", *PERSONAS)})
"""
ITS_JURY = """
from benchmarks.skills.models import Benchmark
from tests.skills.cast import Jury
jury = Jury.found(None, Benchmark.objects.get().pk)
"""
VERDICTS = {
    "Calibration multiplier": "1.2",
    "Reuse multiplier": "1",
    "Gaming penalty": "0,1",
    "Self-dealing penalty": "0",
}


def run(site, script):
    return shell(script, data=site.data)


def test_an_owner_registers_a_skill_and_a_juror_scores_it(site, visit):
    run(
        site,
        "from tests.cast import account; from tests.skills.cast import Lab; Lab(None, "
        "None).stock();"
        "account('Test Administrator', True); account('Test Ash'); account('Test Birch')",
    )
    owner = signed_in(visit, site, "Test Owner")
    from_menu(owner, "More", "All of Crux")
    owner.get_by_role("main").get_by_role("link", name="Skills").click()
    owner.get_by_role("link", name="Register a skill").click()
    owner.get_by_label("Family").select_option("Fact checker")
    for written, said in (
        (source("Bad Name"), "Line 2: the name “Bad Name”"),
        (source(), "Unrated"),
    ):
        file = {"name": "SKILL.md", "mimeType": "text/markdown", "buffer": written.encode()}
        owner.get_by_label("SKILL.md").set_input_files(file)
        press(owner, "Register a skill")
        expect(owner.get_by_text(said)).to_be_visible()

    administrator = signed_in(visit, site, "Test Administrator")
    administrator.goto(f"{site.url}/skills/start/")
    administrator.get_by_label("Tasks").fill("5")
    press(administrator, "Benchmark the next skill")
    expect(administrator.get_by_text("stays hidden until")).to_be_visible()
    others = "for juror in jury.attempt().jurors[1:]: jury.band(juror, 'pass')"
    page = signed_in(visit, site, run(site, f"{ITS_JURY}{others}\nprint(jury.foreperson.name)"))

    page.get_by_role("link", name="Your turn: Bands").click()
    page.get_by_role("link", name="Read the evidence").click()
    expect(page.get_by_text("All: 5 of 5 match")).to_be_visible()
    page.go_back()
    form = page.locator("#task-bands")
    for line in form.get_by_role("group").all():
        line.get_by_label("Pass (0.5)", exact=True).check()
    form.get_by_label("Your reasons").fill("It was right, and said little.")
    submit(page, form)
    expect(page.get_by_text("The mean of 12 bands is 0.5.")).to_be_visible()

    form = page.locator("#task-verdicts")
    for label, value in VERDICTS.items():
        form.get_by_label(label, exact=True).fill(value)
        form.get_by_label(f"Why that {label.lower()}").fill("As the evidence shows.")
    submit(page, form)
    same = "jury.answer(juror, 'verdicts', **jury.arena.contributions.last().values)"
    run(site, f"{ITS_JURY}for juror in jury.jurors[1:]: {same}")
    expect(page.get_by_text("Credit = 0.5 × 1.2 × 1 − 0.1 − 0 = 0.5")).to_be_visible()
    expect(page.get_by_text("check-facts")).to_have_count(0)
    page.get_by_label("I sign this").check()
    submit(page, page.locator("#task-signing"))
    page.get_by_role("link", name="The benchmark’s record").click()
    expect(page.get_by_text("Crux skill benchmark 1: check-facts, version 1")).to_be_visible()
    owner.goto(f"{site.url}/skills/")
    expect(owner.get_by_role("row", name="check-facts")).to_contain_text("0.5")


def test_assessors_rate_a_debate_on_their_phones(site, visit):
    run(
        site,
        f"{CAST}from tests.cast import Debate; Debate(people).play_to(None); account('Test "
        "Ash'); account('Test Birch')",
    )
    theorist = signed_in(visit, site, "Test Theorist")
    theorist.goto(f"{site.url}/arenas/1/")
    theorist.get_by_role("link", name="Ask for an assessment").click()
    press(theorist, "Ask for an assessment")

    for name in ("Test Ash", "Test Birch"):
        page = signed_in(visit, site, name, viewport={"width": 360, "height": 740})
        page.get_by_role("link", name="Your turn: Marks").click()
        form = page.locator("#task-marks")
        turn = form.get_by_role("group", name="Cycle 1: Theorist")
        expect(turn).to_contain_text("The case of the theorist.")
        for mark in (
            "Specific citations",
            "Mechanistic grounding",
            "Admitted uncertainty",
            "A falsifiable proposal",
            "Repetition",
        ):
            turn.get_by_label(mark).check()
        for choice in form.get_by_label("It stands").all():
            choice.check()
        form.get_by_label("Narrowing the cruxes").check()
        form.get_by_label("Unable to say").check()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        submit(page, form)

    theorist.goto(f"{site.url}/arenas/1/")
    theorist.get_by_text("The working: (12.5 + 0) ÷ 2 × 100% = 6").click()
    expect(theorist.locator("#quality")).to_contain_text("Cycle 1 Narrowing the cruxes")
    from_menu(theorist, "More", "People")
    theorist.get_by_role("main").get_by_role("link", name="Test Theorist").click()
    expect(theorist.get_by_text("50 of 100, on average (n = 1)")).to_be_visible()
