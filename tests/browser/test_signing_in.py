"""A provider and a second factor, under the real content security policy."""

import json
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.steps import is_signed_in, press
from tests.cast import PASSWORD
from tests.mailbox import Mailbox
from tests.people.issuer import StandIn
from tests.people.steps import code_of
from tests.servers import Server, free_port, until

pytestmark = pytest.mark.slow


def shows(page, heading):
    expect(page.get_by_role("heading", name=heading, level=1)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    found = Axe().run(page).response["violations"]
    assert [fault["id"] for fault in found if fault["impact"] in ("serious", "critical")] == []


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def test_the_first_administrator_comes_by_orcid_and_must_add_a_second_factor(new_data, visit):
    policy = {"CRUX_TWO_FACTOR": "officers", "CRUX_LOG_REQUESTS": "on"}
    with (
        StandIn() as orcid,
        Server("serve", data=new_data, **policy, **orcid.variables("ORCID")) as site,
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


def test_a_newcomer_confirms_their_address_adds_a_passkey_and_signs_in_with_it(new_data, visit):
    port, mailbox = free_port(), Mailbox()
    base = f"http://localhost:{port}"
    variables = {"CRUX_SMTP_URL": f"smtp://127.0.0.1:{mailbox.port}", "CRUX_SIGN_UP": "open"}
    with (
        mailbox,
        Server("serve", data=new_data, port=port, CRUX_BASE_URL=base, **variables),
    ):
        page = visit(f"{base}/accounts/signup/", viewport={"width": 360, "height": 800})
        devices = page.context.new_cdp_session(page)
        devices.send("WebAuthn.enable")
        device = {"protocol": "ctap2", "transport": "usb"}
        devices.send("WebAuthn.addVirtualAuthenticator", {"options": device})

        def give_password(button):
            page.get_by_label("Email").fill("new@example.org")
            page.get_by_label("Password").fill(PASSWORD)
            press(page, button)

        page.get_by_label("Your name").fill("Test Newcomer")
        give_password("Create account")
        expect(page.get_by_label("Code from the email")).to_be_focused()
        shows(page, "Create your account")
        [email] = until(lambda: mailbox.messages)
        page.keyboard.type(re.search(r"[2-9A-Z]{8}", email.get_content())[0])
        press(page, "Create account")
        is_signed_in(page, "Test Newcomer")

        page.goto(f"{base}/accounts/security/")
        follow(page, "Add a passkey")
        shows(page, "Add a passkey")
        page.get_by_label("A name for it").fill("Work laptop")
        press(page, "Add")
        shows(page, "Recovery codes")

        page.context.clear_cookies()
        page.goto(f"{base}/accounts/security/")
        give_password("Sign in")
        shows(page, "Use your passkey")
        press(page, "Use a passkey")
        shows(page, "Password and sign-in")
        page.goto(f"{base}/accounts/confirm/passkey/?next=/accounts/security/")
        press(page, "Use a passkey")
        shows(page, "Password and sign-in")
        expect(page.get_by_text("Work laptop")).to_be_visible()
        page.on("dialog", lambda dialog: dialog.accept())
        press(page, "Remove")
        expect(page.get_by_text("Off", exact=True)).to_be_visible()
