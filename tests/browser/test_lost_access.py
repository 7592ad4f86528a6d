"""An open page is cleared, and says why, once its reader may no longer see it."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import is_live, press, signed_in
from tests.servers import shell

pytestmark = pytest.mark.slow

GATHER = """
from types import SimpleNamespace
from tests.cast import Trial, account
from tests.panels.cast import Delphi
roles = ["chair", "theorist", "skeptic", "expert"]
people = SimpleNamespace(**{role: account(f"Test {role.capitalize()}") for role in roles})
trial = Trial(people, jury=4, audience="invited").play_to("openings")
opening = {trial.arena.procedure.phases[0].fields[0].key: "Private words."}
trial.answer(people.theorist, "openings", **opening)
print(trial.play_to("verdicts").jurors[0].name)
Delphi(people, audience="invited")
"""


@pytest.fixture
def juror(site):
    return shell(GATHER, data=site.data)


def test_a_recusal_clears_every_open_tab_and_a_link_is_one_browsers(site, visit, juror):
    page = signed_in(visit, site, juror)
    page.goto(f"{site.url}/arenas/1/")
    is_live(page)
    page.get_by_label("Reasons").first.fill("Half a thought.")
    report, leaving = page.context.new_page(), page.context.new_page()
    report.goto(f"{site.url}/arenas/1/report/")
    expect(report.locator("main")).to_contain_text("Private words.")

    leaving.goto(f"{site.url}/arenas/1/do/disclose/")
    leaving.get_by_label("step aside").check()
    leaving.locator("main button.primary").click()

    for tab in (page, report):
        expect(tab.get_by_role("alert")).to_have_text(
            "You are recused from this, so it is closed to you."
        )
        assert not any(gone in tab.content() for gone in ("Private words", "Plaque", "<textarea"))

    chair = signed_in(visit, site, "Test Chair")
    chair.goto(f"{site.url}/arenas/2/seats/")
    chair.get_by_label("Who", exact=True).select_option("link")
    chair.get_by_label("As", exact=True).select_option("panellist")
    press(chair, "Invite")
    link = chair.get_by_label("Invitation link for the Panellist").input_value()
    guest = visit(link)
    guest.get_by_role("checkbox").check()
    press(guest, "Take part")
    expect(guest.locator("main")).to_contain_text("Alpha")
    other = visit(link)
    expect(other.get_by_role("heading")).to_have_text("This link has been claimed")

    chair.reload()
    chair.get_by_role("link", name="Issue a new link").click()
    chair.get_by_label("Reason").fill("A lost phone.")
    chair.locator("main button.primary").click()
    assert chair.get_by_label("Invitation link for the Panellist").input_value() != link
    expect(guest.get_by_role("heading")).to_have_text("This page is closed")
