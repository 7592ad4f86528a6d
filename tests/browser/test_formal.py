"""A double-blind review and a trial, each from its proposal to its outcome."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import accept_seat, advance, become, press, score, submit
from tests.servers import crux

pytestmark = pytest.mark.slow


def propose(page, deciding, suggestion, seats):
    page.get_by_role("link", name="What are you deciding?").click()
    page.get_by_label("What you are deciding").fill(deciding)
    press(page, "Recommend a procedure")
    page.get_by_role("link", name=suggestion, exact=True).click()
    for seat, name in seats.items():
        choice = page.locator(f"[name=seat-{seat}]")
        person = choice.locator("option", has_text=f"Demo {name}").first
        choice.select_option(person.get_attribute("value"))


def seated(visit, address, role, **how):
    page = become(visit(address), role)
    accept_seat(page, **how)
    return page


def turn(page, phase):
    form = page.locator(f"#task-{phase}")
    expect(form).to_contain_text("Your turn")
    return form


def test_a_double_blind_review_with_a_revision(demo, visit, tmp_path):
    editor = become(visit(demo.url), "Chair")
    people = {"author-1": "Author", "reviewer-1": "Reviewer", "reviewer-2": "Expert"}
    propose(editor, "A manuscript on sleep and memory", "Start a review", people)
    editor.get_by_label("Double-blind").check()
    press(editor, "Propose the review")
    expect(editor.locator("#chair")).to_contain_text("Not ready. 3 seats not yet accepted")
    author = seated(visit, editor.url, "Author")
    reviewers = [seated(visit, editor.url, role, judging=True) for role in ("Reviewer", "Expert")]
    press(editor, "Begin now")
    (manuscript := tmp_path / "Demo Author.pdf").write_bytes(b"%PDF-1.7")

    for version, verdict in ((1, "Major revision"), (2, "Accept")):
        form = turn(author, "submission")
        form.get_by_label("Abstract or full text").fill(f"Sleep helps, in draft {version}.")
        form.get_by_label("Manuscript").set_input_files(manuscript)
        expect(form).to_contain_text("Attached: Demo Author.pdf")
        submit(author, form)
        for number, reviewer in enumerate(reviewers):
            form = turn(reviewer, "reviews")
            expect(reviewer.locator("#transcript")).to_contain_text(f"in draft {version}.")
            expect(reviewer.locator("#transcript")).not_to_contain_text(f"Opinion {version}")
            form.get_by_label("Review", exact=True).fill(f"Opinion {version} of judge {number}.")
            score(form, 2 * version)
            form.get_by_label(verdict).check()
            form.get_by_role("radio", name="4", exact=True).check()
            form.get_by_text("Optional:").click()
            form.get_by_label("Confidential note").fill("For the editor alone.")
            submit(reviewer, form)
        expect(editor.locator("#transcript")).to_contain_text(f"Opinion {version} of judge 1.")
        expect(author.locator("#transcript")).not_to_contain_text(f"Opinion {version}")
        submit(editor, turn(editor, "release"))
        expect(author.locator("#transcript")).to_contain_text(f"Opinion {version} of judge 1.")
        form = turn(author, "rebuttal")
        form.get_by_label("Rebuttal").fill("Noted, with thanks.")
        submit(author, form)
        form = turn(reviewers[0], "updated_reviews")
        expect(form.get_by_label("Review", exact=True)).to_have_value(
            f"Opinion {version} of judge 0."
        )
        submit(reviewers[0], form)
        editor.reload()
        advance(editor, "Updated reviews")
        form = turn(editor, "decision")
        form.get_by_label(verdict).check()
        form.get_by_label("Rationale").fill("As the reviewers advise.")
        submit(editor, form)

    expect(author.locator("#gist .decided")).to_contain_text("Accept")
    expect(author.locator("#aftermath")).to_contain_text("Provisional until")
    expect(author.locator("#outcome")).to_contain_text("Before this: major revision.")
    for hidden in ("Demo Reviewer", "Demo Expert", "For the editor alone."):
        expect(author.get_by_role("main")).not_to_contain_text(hidden)
    expect(reviewers[1].get_by_role("main")).not_to_contain_text("Demo Author")
    with reviewers[1].expect_download() as download:
        reviewers[1].get_by_role("link", name="manuscript.pdf").last.click()
    assert download.value.path().read_bytes() == b"%PDF-1.7"


def test_a_trial_with_a_rejected_exhibit_and_a_dissent(demo, visit, tmp_path):
    chair = become(visit(demo.url), "Chair")
    jury = ["Juror 1", "Reviewer", "Synthesizer"]
    people = {"proponent-1": "Theorist", "opponent-1": "Skeptic", "evidence_master-1": "Expert"}
    people |= {f"juror-{number}": name for number, name in enumerate(jury, 1)}
    propose(chair, "An allegation about a figure", "Start a trial", people)
    chair.get_by_label("Charges").fill("The figure was duplicated")
    press(chair, "Propose the trial")
    proponent, opponent, master = (
        seated(visit, chair.url, r) for r in ("Theorist", "Skeptic", "Expert")
    )
    jurors = [seated(visit, chair.url, role, judging=True) for role in jury]
    press(chair, "Begin now")

    for side in (proponent, opponent):
        form = turn(side, "openings")
        form.get_by_label("Opening statement").fill("Hear our side.")
        submit(side, form)
    for title in ("The two panels", "A corridor rumour"):
        form = turn(proponent, "exhibits")
        form.get_by_label("Title", exact=True).fill(title)
        form.get_by_label("What it shows").fill("See for yourselves.")
        submit(proponent, form)
    expect(proponent.locator("#task-exhibits")).to_contain_text("2 of at most 10 submitted")
    for side in (proponent, opponent):
        press(turn(side, "exhibits"), "I have no more")

    form = turn(opponent, "objections")
    form.get_by_role("group", name="A corridor rumour").get_by_label("Objection").fill("Hearsay.")
    submit(opponent, form)
    form = turn(master, "admissibility")
    for title, ruling in (("The two panels", "Admit"), ("A corridor rumour", "Reject")):
        exhibit = form.get_by_role("group", name=title)
        exhibit.get_by_label(ruling).check()
        exhibit.get_by_label("Reason").fill("As the rules require.")
    submit(master, form)
    for phase in ("Cross-examination", "Answers", "Nominate cruxes", "Closings"):
        advance(chair, phase)

    for juror, verdict in zip(jurors, ("Proven", "Proven", "Not proven"), strict=True):
        form = turn(juror, "verdicts")
        expect(juror.locator("#transcript")).to_contain_text(
            "Exhibit A: admitted. Exhibit B: rejected."
        )
        for hidden in ("corridor", "Hearsay", "I find it"):
            expect(juror.get_by_role("main")).not_to_contain_text(hidden)
        form.get_by_label(verdict, exact=True).check()
        form.get_by_label("Reasons").fill(f"I find it {verdict.lower()}.")
        score(form, 4)
        form.get_by_label("Exhibit A: The two panels").check()
        form.get_by_role("radio", name="3", exact=True).check()
        submit(juror, form)

    expect(opponent.locator("#gist .decided")).to_contain_text("Proven")
    expect(opponent.locator("#outcome")).to_contain_text(
        "Dissent: Demo SynthesizerI find it not proven."
    )
    juror.get_by_role("link", name="Record and exports").click()
    receipt = juror.get_by_label("Your private receipt").input_value()
    with juror.expect_download() as download:
        juror.get_by_role("link", name="Record as JSON").first.click()
    run = crux("verify", download.value.path(), "--receipt", receipt, data=tmp_path / "nowhere")
    assert run.returncode == 0 and "Verdicts (outcome): recomputed" in run.stdout
