"""Closing a phase, releasing letters and preparing a file each say what is happening."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import barriers, with_axe
from tests.browser.steps import press, signed_in
from tests.mailbox import Mailbox
from tests.servers import Server, free_port, shell

pytestmark = pytest.mark.slow

PANEL = """
from benchmarks.speed import grants
from tests.cast import account
grants.accounts = lambda role, many: [account(f"Test {role} {n}") for n in range(many)]
grants.GrantPanel(grants.drawn_scores(3), 3).play_to(%r)
"""
# Playwright waits for a page that is being left, so the page itself presses twice and looks.
PRESS_TWICE = """async (button) => {
  button.click();
  await new Promise((resolve) => setTimeout(resolve, 4200));
  button.click();
  return [button.textContent, button.ariaBusy, document.getElementById("announcer").innerText];
}"""


def chair_at(phase, site, visit, **options):
    shell(PANEL % phase, data=site.data)
    chair = with_axe(signed_in(visit, site, "Test Chair 0", **options))
    chair.goto(f"{site.url}/arenas/1/")
    return chair


def held(page, pattern):
    """These requests wait until the test lets them go."""
    waiting = []
    page.route(pattern, lambda route: waiting.append(route))
    return waiting


def test_a_slow_close_says_so_and_is_sent_once(site, visit):
    chair = chair_at("final_scores", site, visit)
    chair.get_by_text("Skip or advance").click()
    waiting = held(chair, "**/advance/")

    label, busy, said = chair.get_by_role("button", name="Advance: close").evaluate(PRESS_TWICE)

    assert (label, busy) == ("Closing “Final scores”…", "true") and label in said
    [request] = waiting
    request.continue_()
    expect(chair.locator("[aria-current=step]")).to_contain_text("Funding line")


def test_the_count_of_letters_follows_the_mail_by_itself(new_data, visit):
    port = free_port()
    with Mailbox() as mailbox:
        mail = {"CRUX_SMTP_URL": f"smtp://127.0.0.1:{mailbox.port}"}
        mail["CRUX_BASE_URL"] = f"http://127.0.0.1:{port}"
        with Server("serve", data=new_data, port=port, **mail) as site:
            chair = chair_at("release", site, visit)
            chair.get_by_label("Release the results").check()
            press(chair, "Review and submit")
            button = chair.get_by_role("button", name="Submit for good")
            expect(button).to_have_attribute("data-busy", "Submitting, and closing “Release”…")
            button.click()

            expect(chair.get_by_role("progressbar", name="3 of 3 letters sent")).to_be_visible()
            assert [len(mailbox.to(f"lead@lab-{n}.example")) for n in (1, 2, 3)] == [1, 1, 1]
            assert list(barriers(chair)) == []
            chair.get_by_role("link", name="Read the letters").click()
            expect(chair.get_by_role("progressbar", name="3 of 3 letters sent")).to_be_visible()


def test_a_file_is_said_to_be_prepared_until_it_arrives_or_fails(site, visit):
    chair = chair_at(None, site, visit)
    chair.get_by_role("link", name="Record and exports").click()
    chair.wait_for_url("**/record/")  # Until it has loaded, with the script that takes the key.
    waiting, link = held(chair, "**/*.json*"), chair.locator("a[href*='.json']").first

    link.press("Enter")
    expect(link).to_have_text("Preparing the record…")
    link.press("Enter")
    assert list(barriers(chair)) == []
    [request] = waiting
    request.abort()
    expect(chair.get_by_role("alert")).to_contain_text("That did not arrive")

    chair.unroute("**/*.json*")
    with chair.expect_download() as download:
        link.press("Enter")
    assert download.value.suggested_filename == "arena-1.json"
    assert "Seed grants" in json.dumps(json.loads(download.value.path().read_text()))
    expect(link).to_have_text("Record as JSON")
    expect(link).to_be_focused()
    expect(chair.get_by_role("alert")).to_have_count(0)


def test_a_report_is_downloaded_without_scripts(site, visit):
    chair = chair_at(None, site, visit, java_script_enabled=False)
    chair.goto(f"{site.url}/arenas/1/report/latest/")

    with chair.expect_download() as download:
        chair.get_by_role("link", name="PDF", exact=True).click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
