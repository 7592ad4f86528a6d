"""A clerk and a conflict officer, neither an administrator, clear a docket on a real server."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import from_menu, press, signed_in
from tests.cast import PASSWORD
from tests.mailbox import Mailbox
from tests.servers import Server, crux, shell, until

pytestmark = pytest.mark.slow

GATHER = """
from types import SimpleNamespace
from tests.cast import Trial, account, officer
roles = ["chair", "theorist", "skeptic", "expert", "outsider"]
people = SimpleNamespace(
    **{role: account(f"Test {role.capitalize()}") for role in roles},
    administrator=account("Test Administrator", administrator=True),
)
officer(people, "clerk"), officer(people, "conflict-officer")
trial = Trial(people, jury=4, alternates=1, items=["Data were invented"]).play_to("verdicts")
trial.vote(trial.jurors[0], "proven")
import json; print(json.dumps([juror.name for juror in (*trial.jurors, *trial.alternates)]))
"""


def give_reason(page, button, reason="As agreed by telephone."):
    page.locator("textarea[name=reason]").fill(reason)
    press(page, button)


def vote(page, site, verdict):
    page.goto(f"{site.url}/arenas/1/")
    form = page.locator("#task-verdicts")
    form.get_by_label(verdict, exact=True).check()
    form.get_by_label("Reasons").fill("On the record as it stands.")
    for box in form.locator(".line input.number").all():
        box.fill("3")
    form.get_by_role("group", name="Confidence").get_by_label("3").check()
    press(form, "Review and submit")
    press(page, "Submit for good")
    expect(page.get_by_text("your answer is in")).to_be_visible()


def test_an_extension_a_no_show_a_replacement_and_a_late_recusal(visit, new_data):
    with Mailbox() as mailbox:
        email = {
            "CRUX_SMTP_URL": f"smtp://127.0.0.1:{mailbox.port}",
            "CRUX_BASE_URL": "http://crux.example",
        }
        with Server("serve", data=new_data, **email) as site:
            made = shell(GATHER, data=new_data)
            first, slow, absent, leaving, spare = json.loads(made)
            clerk = signed_in(visit, site, "Test Clerk")
            from_menu(clerk, "Your menu", "Admin")
            expect(clerk.get_by_text("No worker has run")).to_be_hidden()

            clerk.get_by_label("Tick all that are due").check()
            press(clerk, "Remind those ticked")
            expect(clerk.get_by_text("A reminder to 3 people.")).to_be_visible()
            give_reason(clerk, "Remind")
            expect(clerk.get_by_text("Done for 1 of 1.")).to_be_visible()

            clerk.locator(".docketed", has_text=slow).get_by_role("link", name="Extend").click()
            clerk.get_by_label("Add").select_option(label="2 days")
            give_reason(clerk, "Preview the dates")
            expect(clerk.locator("#preview")).to_contain_text(f"Verdicts, for {slow}")
            press(clerk, "Extend")
            expect(clerk.get_by_text("1 deadline extended.")).to_be_visible()

            def line(name):
                return clerk.locator("#grid tr", has_text=name)

            expect(line(first)).to_contain_text("in")
            line(absent).get_by_role("link", name="Seat an alternate").click()
            give_reason(clerk, "Seat an alternate", "No reply to two reminders.")
            expect(line(spare)).to_contain_text("owed")

            line(leaving).get_by_role("link", name="Reassign").click()
            clerk.get_by_label("Give it to").select_option("link")
            clerk.get_by_label("Address to send the link to").fill("newcomer@elsewhere.example")
            give_reason(clerk, "Reassign")
            [invitation] = until(lambda: mailbox.to("newcomer@elsewhere.example"))
            newcomer = visit(site.url + re.search(r"/join/\S+", invitation.get_content())[0])
            newcomer.get_by_label("No, none").check()
            newcomer.get_by_label("Your name").fill("Test Newcomer")
            newcomer.get_by_label("Password").fill(PASSWORD)
            press(newcomer, "Create account and accept the seat")
            expect(newcomer.locator("#task-verdicts")).to_be_visible()

            vote(newcomer, site, "Proven")
            vote(signed_in(visit, site, slow), site, "Proven")
            vote(signed_in(visit, site, spare), site, "Not proven")

            officer = signed_in(visit, site, "Test Conflict Officer")
            officer.goto(f"{site.url}/admin/arenas/1/")
            officer.get_by_role("link", name="Open a case").click()
            officer.get_by_label("About").select_option(label=first)
            officer.get_by_label("What the conflict is").fill("Supervised the proponent.")
            press(officer, "Open a case")
            expect(officer.get_by_text("Supervised the proponent.")).to_be_in_viewport()
            officer.get_by_label("Recusal").check()
            give_reason(officer.locator("#propose"), "Propose a remedy", "Too close to one side.")

            chair = signed_in(visit, site, "Test Chair")
            chair.get_by_role("link", name="A conflict needs you").click()
            expect(chair.get_by_text("Supervised the proponent.")).to_be_hidden()
            chair.get_by_role("link", name="Rule on it").click()
            chair.get_by_label("Adopt the proposal").check()
            give_reason(chair, "Rule on it")
            expect(chair.get_by_text("Your ruling is on file.")).to_be_visible()

            clerk.goto(f"{site.url}/admin/")
            clerk.get_by_role("link", name="Recount").click()
            give_reason(clerk, "Recount", "After the recusal.")
            expect(clerk.locator("#outcome-state")).to_contain_text("It supersedes")
            clerk.get_by_role("link", name="History").click()
            expect(clerk.get_by_text(f"{first} was recused.")).to_be_visible()
            expect(clerk.get_by_text("Supervised the proponent.")).to_be_hidden()

    assert crux("verify", data=new_data).returncode == 0
