"""Nothing typed is lost, whatever happens to the page, the connection or the sign-in."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import become, cite, is_live, press, submit
from tests.servers import Server

pytestmark = pytest.mark.slow

TEXT = "The intervals are narrow, PMID:30415629."


def write(page):
    form = page.locator("#task-expert")
    form.get_by_label("Argument").fill(TEXT)
    cite(form, "PMID 30415629", "contradicts", "cohort study").get_by_label("Title").fill("VITAL")
    return form


def expect_whole(form, text=TEXT):
    expect(form.get_by_label("Argument")).to_have_value(text)
    expect(form.get_by_label("Stance")).to_have_value("contradicts")
    expect(form.get_by_label("Title")).to_have_value("VITAL")


def test_a_draft_survives_a_reload_an_expired_sign_in_and_a_skipped_turn(demo, visit):
    page = become(visit(f"{demo.url}/arenas/2/"), "Expert")
    form = write(page)
    page.reload()
    expect_whole(form)
    expect(form).to_contain_text("Draft saved")

    page.context.clear_cookies(name="crux_demo_session")
    form.get_by_label("Argument").fill(f"{TEXT} Typed while signed out.")
    expect(form).to_contain_text("Not saved. You are signed out.")
    page.reload()
    become(page, "Expert")
    expect_whole(form, f"{TEXT} Typed while signed out.")

    chair = become(visit(f"{demo.url}/arenas/2/"), "Chair")
    press(chair, "Pause")
    expect(form.get_by_role("button", name="Review and submit")).to_be_disabled()
    press(chair, "Resume")
    chair.get_by_text("Skip or advance").click()
    press(chair, "Skip Domain Expert")
    expect(form).to_contain_text("This is no longer open.")
    expect_whole(form, f"{TEXT} Typed while signed out.")


def test_pages_catch_up_after_the_server_was_away(demo_data, visit):
    server = Server("demo", data=demo_data)
    with server:
        spectator = visit(f"{server.url}/arenas/2/")
        expert = become(visit(f"{server.url}/arenas/2/"), "Expert")
        is_live(spectator)
        form = write(expert)
    expect(spectator.locator("#connection")).to_have_text("Reconnecting…")
    form.get_by_label("Argument").fill(f"{TEXT} Typed offline.")
    expect(form).to_contain_text("Not saved yet.")

    # Something happens while the spectator's own server is still away.
    with Server("demo", data=server.data) as other:
        elsewhere = become(visit(f"{other.url}/arenas/2/"), "Spectator")
        elsewhere.get_by_label("Ask a question").fill("Asked meanwhile?")
        press(elsewhere, "Ask")
        expect(elsewhere.locator("#questions")).to_contain_text("Asked meanwhile?")
        with server:
            expect(spectator.locator("#questions")).to_contain_text("Asked meanwhile?")
            expect(form).to_contain_text("Draft saved")
            submit(expert, form)
            # Written through one process, and pushed by another.
            expect(elsewhere.locator("#transcript")).to_contain_text("Typed offline.")


def test_a_turn_can_be_taken_without_javascript(demo, visit):
    page = become(visit(f"{demo.url}/arenas/2/", java_script_enabled=False), "Expert")
    page.get_by_label("Argument").fill(TEXT)
    press(page, "Review and submit")
    cite(page, "PMID 30415629", "contradicts", "randomised trial")
    submit(page, page)
    expect(page.locator("#transcript")).to_contain_text("The intervals are narrow")


def test_the_chairs_half_filled_controls_survive_an_update(demo, visit):
    chair = become(visit(f"{demo.url}/arenas/2/"), "Chair")
    is_live(chair)
    chair.get_by_text("Swap a seat").click()
    reason = chair.get_by_label("Reason for the swap")
    reason.fill("Away this week")
    expert = become(visit(f"{demo.url}/arenas/2/"), "Expert")
    submit(expert, write(expert))
    expect(chair.locator("#chair")).to_contain_text("Waiting for Demo Theorist")
    expect(reason).to_have_value("Away this week")
    expect(reason).to_be_focused()


def test_a_half_written_proposal_survives_a_reload_and_a_double_click_acts_once(demo, visit):
    page = become(visit(demo.url), "Chair")
    page.get_by_role("link", name="Start a debate").click()
    page.get_by_label("Claim").fill("Sleep consolidates memory")
    page.get_by_label("Field-neutral").check()
    page.reload()
    expect(page.get_by_label("Claim")).to_have_value("Sleep consolidates memory")
    expect(page.get_by_label("Field-neutral")).to_be_checked()

    page.goto(f"{demo.url}/arenas/2/")
    with page.expect_navigation():
        page.get_by_role("button", name="Add time").evaluate(
            "b => { b.click(); setTimeout(() => b.click()); }"
        )
    page.get_by_role("link", name="Record and exports").click()
    expect(page.get_by_text("Demo Chair extended")).to_have_count(1)
