import pytest
from playwright.sync_api import expect

from tests.agents import personas
from tests.browser.chromium import barriers, with_axe
from tests.browser.steps import press, sign_up
from tests.providers import Providers
from tests.servers import Server, crux, shell

pytestmark = pytest.mark.slow

KEY = "zz-pasted-key"
STORED = "from arena.agents import provider_store; print(provider_store.named('local').key)"


def until_the_skeptic_argues(path, body):
    is_arguing = "Your seat: Skeptic" in body and "One sentence, with no identifier" in body
    return 402 if is_arguing else personas.play(path, body)


def test_a_model_is_set_up_with_no_restart_and_its_key_survives_a_backup(new_data, visit, tmp_path):
    with Providers() as model, Server("serve", data=new_data) as site:
        model.replies, model.otherwise = [{"ready": True}, 500], until_the_skeptic_argues
        page = with_axe(visit(site.founding_link))
        sign_up(page, "Test Founder", "Create account")
        page.goto(site.url)
        page.get_by_role("link", name="set up a model").click()
        page.get_by_label("Provider").select_option("server")
        page.get_by_label("Key").fill(KEY)
        page.get_by_label("A server’s address").fill(model.urls["local"])
        press(page, "Connect, and list its models")
        page.get_by_label("a million tokens in").fill("3")
        page.get_by_label("a million tokens out").fill("15")
        assert list(barriers(page)) == []
        press(page, "Test")
        page.get_by_role("link", name="Stress-test a claim").click()
        page.get_by_label("A claim, or an abstract").fill("Sleep improves recall.")
        press(page, "Stress-test it")
        press(page, "Start the debate")

        expect(page.get_by_text("its quota or credit is used up").first).to_be_visible(
            timeout=90_000
        )
        page.get_by_text("Take a seat").click()
        press(page, "Be the Skeptic")
        form = page.locator("#task-skeptic")
        form.locator("textarea[name=argument]").fill("The trials were too short.")
        form.get_by_text("Private help with this draft").click()
        model.replies = [{"objection": {"says": "Recall is tested next day.", "evidence": []}}]
        press(form, "The strongest objection")
        expect(form.locator("#helped-skeptic")).to_contain_text("Recall is tested next day.")
        assert "The trials were too short." in model.asked[-1][2] and list(barriers(page)) == []

    backup, restored = tmp_path / "backup.zip", tmp_path / "restored"
    assert crux("backup", backup, data=new_data).returncode == 0
    assert crux("restore", backup, data=restored).returncode == 0
    assert shell(STORED, data=restored) == KEY and KEY not in site.output
