"""A finished arena reads as a paper, the same on its page, as a PDF and in Word."""

import re
from io import BytesIO

from django.db import transaction
from PIL import Image

from arena.process.actions import comments, outcomes, progress, remedies
from arena.process.actions.acting import lock
from arena.records.database import findings
from arena.reports import actions
from tests.arguments.cast import BLIND_TRIAL, SECOND_SOURCE, Argued
from tests.briefs.test_brief import retract
from tests.cast import Debate, Review, Trial, refused, words
from tests.panels.cast import Delphi
from tests.reports.cast import at, pdf_words, word_words

SECTIONS = ["Summary", "The crux", "The argument", "Results", "Method", "Who took part"]
HOSTILE = '#panic("x") #read("/etc/passwd") <script>alert(1)</script> $x @a *b_ \\ ]]> &amp;'


def every_form(reader, running, version=1):
    page, pdf, word = (
        reader.get(at(running, name, version)) for name in ("", "report.pdf", "report.docx")
    )
    return words(page), pdf_words(pdf.content), word_words(word.content)


def squeezed(text):
    return "".join(text.split())


def test_each_form_has_the_summary_crux_argument_and_numbered_references(concluded, reader):
    page = reader.get(concluded.url("report/latest/"), follow=True)
    headings = re.findall("<h2>([^<]+)</h2>", page.content.decode().partition("<aside")[0])

    assert page.redirect_chain == [(at(concluded), 302)]
    assert headings == [*SECTIONS, "How to verify it", "References"]
    for text in map(squeezed, every_form(reader, concluded)):
        for due in (
            f"Outcome. {concluded.outcome.decision}.",
            f"What would settle it. {BLIND_TRIAL}.",
            "Theorist. Two antibodies slowed decline [1] [2] (contested)",
            "Skeptic undercuts. They were unblinded.",
            "Figure 1. Belief in the claim",
            "2. PMID 37459141. Cited by the Theorist",
            "Test Synthesizer Synthesizer – No statement",
        ):
            assert squeezed(due) in text


def test_the_arena_s_page_opens_on_what_was_decided_why_and_what_is_next(people, clock, reader):
    review = Review(people).play_to("decision")
    assert "Read and cite" not in words(reader.get(review.url()))
    assert reader.get(review.url("report/latest/")).status_code == 404
    review.rule("reject")

    plan = review.arena.terms.outcome_plan
    due = f"Decided Reject provisional Why So be it. Next {plan} Read and cite the report"
    assert due in words(reader.get(review.url()))


def test_people_s_text_stays_text_in_every_form(people, clock, reader):
    background = (
        "CO~2~ rose:\n\n1. by **half**\n   - $x^2$\n\n| a | b |\n|---|---|\n| 1 |\n\n```\n#x\n```"
    )
    background += f"\n\n[Far](https://site.example/{'a' * 9000})"
    debate = Argued(people, question=HOSTILE, background=background)
    debate.say("skeptic", "rebut", "T1", f"`{HOSTILE}`")
    debate.play_to(None)

    page = reader.get(at(debate))
    assert b"<script>alert" not in page.content and b"<strong>half</strong>" in page.content
    assert b"<msup>" in page.content
    for text in every_form(reader, debate):
        assert squeezed(text).count(squeezed(HOSTILE)) >= 2 and "root:" not in text
    card = reader.get(at(debate, "report.png"))
    assert Image.open(BytesIO(card.content)).size == (1200, 630)


def test_everyone_gets_the_same_paper_and_it_names_no_blind_seat(people, clock, reader, signed_in):
    review = Review(people).play_to("decision")
    review.rule("accept")

    theirs, anyones = every_form(signed_in(people.chair), review), every_form(reader, review)
    assert theirs[1:] == anyones[1:]
    for text in theirs:
        assert "Test Skeptic" not in text and "Test Expert" not in text
        assert "Test Chair, Test Theorist and others whose names are withheld" in text
    with refused("blind"):
        review.do(actions.disclose, people.skeptic, interests="None")


def test_a_retraction_a_correction_and_a_void_stand_at_the_top(concluded, people, reader, clock):
    clock.forward(minutes=1)
    retract(SECOND_SOURCE)
    turn = concluded.turn("theorist").key
    concluded.do(comments.correct, people.theorist, contribution=turn, text="It was one trial.")

    for text in every_form(reader, concluded):
        top = squeezed(text.partition("Summary")[0])
        assert squeezed("Source retracted. A retracted trial [2], which was cited here") in top
        assert "Correction.TestTheorist," in top and squeezed("“It was one trial.”") in top
    assert "Source retracted" in reader.get(at(concluded, "report.bib")).content.decode()
    concluded.do(outcomes.void, people.administrator, reason="It was rigged.")
    assert "Void. This outcome no longer stands." in words(reader.get(at(concluded)))


def test_an_appeal_makes_a_new_version_and_the_old_address_keeps_its_own(people, clock, reader):
    trial = Trial(people).decide()
    assert "Provisional. It is not final before" in words(reader.get(at(trial)))
    clock.forward(minutes=1)
    with transaction.atomic():
        progress.remand(lock(trial.arena.pk), "Look again.")
    assert "Sent back." in words(reader.get(at(trial)))
    clock.forward(minutes=1)
    for juror in trial.play_to("verdicts").jurors:
        trial.vote(juror, "not_proven", "not_proven", reasons="On reflection.")

    first, second = (words(reader.get(at(trial, version=n))) for n in (1, 2))
    assert "Superseded. A later version" in first and "Outcome. Proven" in first
    assert "As argued." in first and "On reflection." not in first
    assert "Outcome. Not proven" in second and "On reflection." in second
    assert "As argued." not in second and "Superseded" not in second
    assert reader.get(trial.url("report/latest/")).url == at(trial, version=2)
    assert [reader.get(at(trial, version=n)).status_code for n in (0, 3)] == [404, 404]


def test_a_participant_states_their_interests_and_a_moderator_can_withhold_them(
    concluded, people, reader, signed_in
):
    people.theorist.orcid = "0000-0002-1825-0097"
    people.theorist.save()
    for said in ("None", "I hold a patent."):
        signed_in(people.theorist).post(concluded.url("report/interests/"), {"interests": said})

    row = "Test Theorist Theorist 0000-0002-1825-0097* I hold a patent."
    assert all(squeezed(row) in squeezed(text) for text in every_form(reader, concluded))
    assert "I hold a patent." in words(reader.get(concluded.url("discussion/")))
    with refused("no-seat"):
        concluded.do(actions.disclose, people.outsider, interests="None")
    with refused("invalid"):
        concluded.do(actions.disclose, people.skeptic, interests=" ")
    with transaction.atomic():
        arena = lock(concluded.arena.pk)
        remedies.withhold(arena, arena.comments.last(), "Abuse.", by=people.chair)
        remedies.withhold(arena, concluded.turn("theorist"), "Abuse.", by=people.chair)
    for text in every_form(signed_in(people.theorist), concluded):
        assert "patent" not in text and "Two antibodies" not in text
    assert findings(concluded.arena) == []


def test_what_was_disclosed_in_confidence_stays_out(people, clock, reader, conflict_officer):
    debate = Debate(people).play_to(None)
    debate.disclose(people.synthesizer, "My spouse runs the trial")

    assert not any("spouse" in text for text in every_form(reader, debate))


def test_a_delphi_s_report_has_its_method_flow_and_tables(people, clock, reader):
    delphi = Delphi(people, groups=("",) * 4)
    while delphi.phase != "ratings":
        delphi.advance()
    for person, second in zip(delphi.panel, (1, 5, 5, 9), strict=True):
        delphi.rate(person, 9, second)
    delphi.screen({1: {"next": "retire"}, 2: {"wording": ["Gamma"]}})
    for person in delphi.panel[:3]:
        delphi.rate(person, 8)
    while delphi.phase:
        delphi.advance()

    text = words(reader.get(at(delphi)))
    assert "The panel considered 2 statements in 2 rounds" in text
    assert "Statements 1 4 4 100% – 2 2 4 3 75% 1 1" in text
    assert "1. Alpha 1 In" in text and "2. Gamma 2 In" in text
    assert "1 9 · In – 2 5 · No consensus 8 · In" in text
    assert "2 2 Reworded from “Beta”" in text and "Test Panellist" not in text
    assert "The flow of panellists" in pdf_words(reader.get(at(delphi, "report.pdf")).content)
