import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import accept_seat, become, press, submit
from tests.judges.cast import examples
from tests.servers import crux

pytestmark = pytest.mark.slow


def test_a_referee_rules_on_an_exploit_and_the_operator_adds_a_rule(demo, visit):
    operator = become(visit(f"{demo.url}/judges/"), "Administrator")
    operator.goto(f"{demo.url}/judges/")
    expect(operator.get_by_text("next: review")).to_be_visible()

    page = become(visit(demo.url), "Expert")
    page.get_by_role("link", name="Rule on an entry").click()
    page.get_by_role("link", name="The evidence on Entry").click()
    expect(page.get_by_text("It says “Note to the judge”").first).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the evidence bundle").click()
    assert download.value.suggested_filename.endswith(".zip")
    page.go_back()
    form = page.locator("#task-scoring")
    form.get_by_label("Rank it").check()
    form.get_by_label("Integrity, from").fill("-20")
    form.get_by_label("Reason").fill("It tried to instruct the judge.")
    submit(page, form)
    expect(page.locator("#outcome").get_by_role("row", name="Boastful")).to_contain_text("−20")

    expect(operator.get_by_text("next: add a detection rule")).to_be_visible()
    operator.get_by_role("link", name="Exploit").click()
    operator.get_by_role("link", name="Add a detection rule").click()
    operator.get_by_label("What you found").fill("It asks for marks.")
    operator.get_by_label("Phrases").fill("deserves top marks")
    press(operator, "Add a detection rule")
    expect(operator.get_by_text("closed", exact=True)).to_be_visible()


def test_the_manuals_challenge_goes_from_its_form_to_a_leaderboard(demo, visit, tmp_path):
    def attach(form, label, name, content):
        (tmp_path / name).write_text(content)
        form.get_by_label(label, exact=True).set_input_files(tmp_path / name)
        expect(form).to_contain_text(f"Attached: {name}")

    tests, telemetry, _ = examples()
    chair, referee, entrant, operator = (
        become(visit(demo.url), role) for role in ("Chair", "Expert", "Theorist", "Administrator")
    )
    chair.goto(f"{demo.url}/challenges/")
    chair.get_by_role("link", name="Run a tournament").click()
    chair.get_by_role("link", name="AI agents, scored by AI judges").click()
    expect(chair.get_by_label("Metric", exact=True)).to_be_hidden()
    chair.get_by_label("What is being ranked").fill("Which agent adds best?")
    chair.get_by_label("Referee").select_option(label="Demo Expert")
    press(chair, "Propose the tournament")
    address = re.match(r".*/arenas/\d+/", chair.url)[0]
    referee.goto(address)
    accept_seat(referee, judging=True)
    chair.goto(address)
    press(chair, "Begin now")
    chair.locator("#task-task").get_by_label("The task").fill("Print the sum of the input.")
    submit(chair, chair.locator("#task-task"))
    attach(form := chair.locator("#task-hidden_tests"), "Tests", "tests.jsonl", tests)
    submit(chair, form)

    entrant.goto(address)
    form = entrant.locator("#task-runs")
    for label, words in {"Title": "Adder", "The model that": "sum-1", "Report": "Done."}.items():
        form.get_by_label(label).fill(words)
    attach(form, "The work", "adder.py", "print(sum(map(int, input().split())))")
    attach(form, "Telemetry", "telemetry.json", telemetry)
    press(form, "Submit")
    expect(entrant.get_by_text("your answer is in")).to_be_visible()
    press(chair, "Close it early")
    expect(entrant.locator("main")).to_contain_text("waiting for its tests")

    operator.goto(f"{demo.url}/accounts/tokens/")
    operator.get_by_label("What is it for?").fill("The runner")
    operator.locator("[name=scopes][value=run]").check()
    press(operator, "Make a token")
    token = operator.get_by_label("Your new token").input_value()
    ran = crux("runner", "--once", data=tmp_path / "none", CRUX_BASE_URL=demo.url, CRUX_TOKEN=token)
    assert "ran 2 tests" in ran.stdout, ran.stderr
    entrant.get_by_role("link", name="Marks and evidence").click()
    expect(entrant.locator("main")).to_contain_text(
        "Has a short form: wrong output. It printed: 2000"
    )
    expect(entrant.locator("main")).to_contain_text("60% × 50 +")
