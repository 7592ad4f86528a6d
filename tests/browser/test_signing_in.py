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
from tests.servers import Server, free_port, shell, until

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


@pytest.mark.parametrize("scripts", [True, False])
def test_a_member_changes_address_resets_a_password_and_ends_a_sign_in(new_data, visit, scripts):
    port, mailbox = free_port(), Mailbox()
    base, smtp = f"http://localhost:{port}", f"smtp://127.0.0.1:{mailbox.port}"
    shell("from tests.cast import account; account('Test Chair')", data=new_data)
    first, second = "me@test-chair.example", "a.rather.long.address@department.elsewhere.example"
    browser = {
        "java_script_enabled": scripts,
        "color_scheme": "dark" if scripts else "light",
        "viewport": {"width": 360, "height": 800},
    }

    def sign_in(address, password):
        page = visit(f"{base}/accounts/login/?next=/accounts/profile/", **browser)
        page.get_by_label("Email").fill(address)
        page.get_by_label("Password").fill(password)
        press(page, "Sign in")
        reaches(page, "Your profile")
        return page

    def reaches(page, heading):
        expect(page.get_by_role("heading", name=heading, level=1)).to_be_visible()
        if scripts:
            shows(page, heading)

    def give_code(page, purpose, button):
        page.get_by_label("Email", exact=True).fill(second)
        press(page, "Send a code")
        reaches(page, "Enter the code")
        [email] = until(lambda: [one for one in mailbox.to(second) if purpose in one["Subject"]])
        page.get_by_label("Code").fill(re.search(r"[A-Z]{4}-[A-Z]{4}", email.get_content())[0])
        press(page, button)

    with mailbox, Server("serve", data=new_data, port=port, CRUX_BASE_URL=base, CRUX_SMTP_URL=smtp):
        page = sign_in(first, PASSWORD)
        follow(page, "Your email addresses")
        give_code(page, "confirm this address", "Confirm")
        reaches(page, "Email addresses")
        press(page, f"Make main: {second}")
        expect(page.get_by_text("Your main address is changed.")).to_be_visible()

        other = visit(f"{base}/accounts/login/", **browser)
        follow(other, "Forgotten it?")
        reaches(other, "Forgotten your password?")
        give_code(other, "choose a new password", "Continue")
        reaches(other, "Choose a new password")
        other.get_by_label("New password").fill("another long phrase")
        other.get_by_label("The same again").fill("another long phrase")
        press(other, "Set password")
        expect(other.get_by_text("Your password is changed.")).to_be_visible()
        page.reload()
        reaches(page, "Sign in")

        page = sign_in(second, "another long phrase")
        follow(page, "Password and sign-in")
        reaches(page, "Password and sign-in")
        follow(page, "Where you are signed in")
        reaches(page, "Where you are signed in")
        page.get_by_role("button", name="Sign out Chrome on Linux").click()
        expect(page.get_by_text("You are signed in nowhere else.")).to_be_visible()
        other.goto(f"{base}/accounts/profile/")
        reaches(other, "Sign in")
