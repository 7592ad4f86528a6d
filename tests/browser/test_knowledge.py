"""A retraction, from a writer's form to the notice on an old outcome, on a real server."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import from_menu, press, signed_in
from tests.servers import Server, crux, shell
from tests.services import Services, article

pytestmark = pytest.mark.slow

GATHER = """
from types import SimpleNamespace
from tests.cast import Debate, account
from tests.knowledge.debates import debated
roles = ["chair", "theorist", "skeptic", "expert", "synthesizer"]
people = SimpleNamespace(**{role: account(f"Test {role.capitalize()}") for role in roles})
debated(people, {"causal_claims": ["Plaque increases decline (PMID 36449413)"]})
Debate(people, question="Tau matters more").play_to("theorist")
"""
A_WEEK_PASSES = """
from datetime import timedelta
from django.db.models import F
from arena.evidence.models import Name
Name.objects.update(due_at=F("due_at") - timedelta(days=7))
"""
PMID = "36449413"


def test_a_retraction_from_its_discovery_to_the_notice_on_an_old_outcome(visit, new_data):
    def run(script):
        shell(script, data=new_data)

    with Services() as services:
        services.articles |= {PMID: article(PMID, "The pivotal trial"), "7": article(7, "Another")}
        with Server("serve", data=new_data, CRUX_LOOKUPS="on", **services.variables) as site:
            run(GATHER)
            writer = signed_in(visit, site, "Test Theorist")
            writer.goto(f"{site.url}/arenas/2/")
            writer.get_by_label("Cite evidence").fill("PMID 7")
            row = writer.get_by_role("group", name="PMID 7")
            expect(row).to_contain_text("The Test Group · Test Journal · 2020")
            expect(writer.get_by_text("This rests on one study.")).to_be_visible()

            chair = signed_in(visit, site, "Test Chair")
            chair.get_by_role("link", name="Evidence", exact=True).click()
            chair.get_by_role("link", name="The pivotal trial").click()
            expect(chair.locator("#marks")).to_contain_text("in PubMed")
            chair.goto(f"{site.url}/arenas/1/")
            services.articles[PMID] = article(PMID, "The pivotal trial", retracted=True)
            run(A_WEEK_PASSES)

            expect(chair.locator(".retraction")).to_contain_text("Retracted: The pivotal trial")
            from_menu(chair, "Your menu", "Inbox")
            chair.get_by_role("button", name="A source that it cites has been retracted").click()
            chair.get_by_role("link", name="What is known of this hypothesis").click()
            expect(chair.locator(".retraction")).to_contain_text("Retracted: The pivotal trial")
            chair.get_by_text("The causal pathway").click()
            edge = chair.get_by_role("link", name="Plaque increases decline, no evidence: read")
            edge.locator("text").first.click()
            expect(chair.locator(":target")).to_contain_text("The case of the theorist.")
            chair.get_by_role("link", name="Reopen the question").click()
            press(chair, "Start the debate")
            expect(chair.get_by_text("since its evidence has changed")).to_be_visible()

            writer.get_by_label("Cite evidence").fill(PMID)
            expect(writer.get_by_text(f"PMID {PMID} has been retracted.")).to_be_visible()

            chair.goto(f"{site.url}/evidence/imports/")
            file = {
                "name": "a.ris",
                "mimeType": "text/plain",
                "buffer": b"TY  - JOUR\nTI  - One\nER  -",
            }
            chair.get_by_label("File").set_input_files(file)
            press(chair, "Import")
            expect(chair.locator("#progress")).to_contain_text("1 added")

    assert crux("verify", data=new_data).returncode == 0
