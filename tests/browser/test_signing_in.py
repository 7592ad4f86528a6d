"""A provider and a second factor, under the real content security policy."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.steps import press
from tests.people.issuer import StandIn
from tests.people.steps import code_of
from tests.servers import Server

pytestmark = pytest.mark.slow


def shows(page, heading):
    expect(page.get_by_role("heading", name=heading, level=1)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    found = Axe().run(page).response["violations"]
    assert [fault["id"] for fault in found if fault["impact"] in ("serious", "critical")] == []


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def test_the_first_administrator_comes_by_orcid_and_must_add_a_second_factor(tmp_path, visit):
    policy = {"CRUX_TWO_FACTOR": "officers", "CRUX_LOG_REQUESTS": "on"}
    with (
        StandIn() as orcid,
        Server("serve", data=tmp_path / "data", **policy, **orcid.variables("ORCID")) as site,
    ):
        page = visit(
            site.founding_link, color_scheme="dark", viewport={"width": 360, "height": 800}
        )
        press(page, "Continue with ORCID")
        follow(page, "Allow")
        shows(page, "Create your account")
        press(page, "Create account")
        shows(page, "Password and sign-in")
        follow(page, "Set it up")
        shows(page, "Set up two-factor sign-in")
        assert page.get_by_role("img").locator("path").bounding_box()["width"] > 150
        key = page.get_by_label("Key", exact=True).input_value()
        page.get_by_label("Code", exact=True).fill(code_of(key))
        press(page, "Turn on")
        shows(page, "Recovery codes")
        recovery_code = page.locator(".codes li").first.inner_text()

        page = visit(f"{site.url}/admin/", viewport={"width": 360, "height": 800})
        press(page, "Sign in with ORCID")
        follow(page, "Allow")
        shows(page, "Enter your code")
        page.get_by_label("Code").fill(recovery_code)
        press(page, "Sign in")
        expect(page).to_have_url(f"{site.url}/admin/")
    logged = [json.loads(line) for line in site.output.splitlines() if line.startswith("{")]
    assert {"/link/…/", "/accounts/providers/orcid/callback/"} <= {line["path"] for line in logged}
    assert orcid.asked["state"] not in site.output
