"""Reports, sanctions, erasure, and a person's own data."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from arena.evidence import files
from arena.people.actions import declare_interest
from arena.process.actions import answering, comments
from arena.records.checking import check
from arena.records.exporting import export_of
from governance.actions import appeals, moderation
from governance.actions.accounts import close_account
from governance.actions.appeals import Filing
from governance.models import Report
from tests.cast import Debate, Review, Trial, refused, words
from tests.governance.senate import findings, hear

pytestmark = pytest.mark.usefixtures("clock")
RUDE = "Rude-words"


def everything(client, running):
    rest = ("", "record/", "report/", "discussion/", "export.json", "export.md", "export.csv")
    return "".join(client.get(running.url(path)).content.decode() for path in rest)


def whole_database():
    with connection.cursor() as cursor:
        rows = []
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            rows += cursor.fetchall()
        return str(rows)


def rude_verdict(people):
    trial = Trial(people).play_to("verdicts")
    trial.vote(trial.jurors[0], "not_proven", "proven", reasons="Plain.", dissent="")
    card = {"verdict": "proven", "scores": trial.scores(3), "confidence": 3}
    [rude, _] = trial.submit(
        trial.jurors[1], "verdicts", {1: {**card, "reasons": RUDE}, 2: {**card, "reasons": "So."}}
    )
    trial.vote(trial.jurors[2], "proven", "proven")
    return trial, rude


def sanction(running, said, people, moderator, action, **more):
    report = running.do(moderation.report, people.spectator, said=said.key, reason="It is abusive.")
    moderation.decide(actor=moderator, report=report, action=action, reason="Abuse.", **more)
    return report.sanctions.first()


def appeal_against(imposed):
    imposed.person.refresh_from_db()
    return appeals.appeal_sanction(
        actor=imposed.person, sanction=imposed, filing=Filing("proportion", "Too harsh.")
    )


def test_withheld_words_show_nowhere_their_scores_stay_and_an_appeal_brings_them_back(
    senate, people, moderator, signed_in
):
    trial, rude = rude_verdict(people)
    decision, reader = trial.outcome.decision, signed_in(people.outsider)
    assert RUDE in everything(reader, trial)

    imposed = sanction(trial, rude, people, moderator, "withholding")

    assert RUDE not in everything(
        reader, trial
    ) and "Withheld by a moderator: Abuse." in everything(reader, trial)
    assert trial.arena.question not in words(reader.get("/arenas/", {"q": RUDE}))
    assert RUDE in everything(signed_in(rude.author), trial)
    assert trial.outcome.decision == decision and findings() == []
    appeal = appeal_against(imposed)
    assert RUDE in words(signed_in(senate.members[0]).get(appeal.get_absolute_url(), follow=True))
    assert reader.get(appeal.get_absolute_url()).status_code == 404

    hear(appeal, *["void"] * 3)
    assert RUDE in everything(reader, trial)


def test_a_comment_can_be_withheld_and_restored(people, moderator, signed_in):
    debate, reader = Debate(people), signed_in(people.outsider)
    asked = debate.do(comments.comment, people.expert, kind="question", text=RUDE)

    imposed = sanction(debate, asked, people, moderator, "withholding")
    assert RUDE not in everything(reader, debate) and findings() == []
    moderation.lift(actor=moderator, sanction=imposed, reason="Misread.")
    assert RUDE in everything(reader, debate)


def test_a_suspended_author_can_only_appeal_and_the_penalty_cannot_grow(
    senate, people, moderator, clock
):
    debate = Debate(people).play_to("theorist")
    imposed = sanction(debate, debate.argue("theorist"), people, moderator, "suspension", days=10)
    people.theorist.refresh_from_db()
    with refused("suspended", "until Thu 13 Mar 2031"):
        debate.do(comments.comment, people.theorist, kind="question", text="Why?")

    appeal = appeal_against(imposed)
    with refused("invalid"):
        hear(appeal, "modify", share=150)
    hear(appeal, *["modify"] * 3)

    clock.forward(days=5)
    people.theorist.refresh_from_db()
    assert not people.theorist.is_suspended


def test_a_moderator_is_not_told_who_a_blind_author_is(people, moderator, signed_in):
    review = Review(people).play_to("rebuttal")
    said = review.arena.contributions.get(author=people.skeptic)
    signed_in(people.theorist).post(review.url(f"said/{said.key}/report/"), {"reason": "Unfair."})

    client, page = signed_in(moderator), f"/senate/reports/{Report.objects.get().pk}/"
    assert "Reviewer" in words(client.get(page))
    client.post(page, {"action": "warning", "reason": "Be civil."})

    assert "Test Skeptic" not in words(client.get(page)) + words(client.get("/senate/moderation/"))
    assert "Be civil." in words(signed_in(people.skeptic).get("/senate/"))


def test_nothing_sealed_can_be_reported_and_only_moderators_decide(people, moderator):
    review = Review(people).play_to("reviews")
    with refused("not-found"):
        review.do(
            moderation.report,
            people.spectator,
            said=review.review(people.skeptic).key,
            reason="So.",
        )

    report = review.do(
        moderation.report,
        people.spectator,
        said=review.arena.contributions.first().key,
        reason="So.",
    )
    with refused("not-presiding"):
        moderation.decide(actor=people.chair, report=report, action="warning", reason="So.")


def test_erasure_takes_two_officers_destroys_every_copy_and_leaves_the_chain_valid(
    people, moderator, clerk, signed_in
):
    trial, rude = rude_verdict(people)
    trial.do(comments.correct, rude.author, contribution=rude.key, text=f"{RUDE}, I meant.")
    erasure = trial.do(
        moderation.ask_to_erase, moderator, said=rude.key, names=["reasons"], reason="Private."
    )
    for alone, code in ((moderator, "own-case"), (people.chair, "not-presiding")):
        with refused(code):
            moderation.answer_erasure(actor=alone, erasure=erasure, agree=True)
    assert RUDE in whole_database()

    moderation.answer_erasure(actor=clerk, erasure=erasure, agree=True)

    assert RUDE.lower() not in whole_database().lower() and findings() == []
    assert "Erased, in whole or part: Private." in everything(signed_in(people.outsider), trial)
    rude.refresh_from_db()
    assert rude.values["verdict"] == "proven"
    results = check(export_of(trial.arena.pk, people.outsider)).results
    assert [one for one in results if one[1] != "recomputed"] == [("verdicts", "erased")]


def test_an_erased_file_is_destroyed(
    people, moderator, clerk, signed_in, django_capture_on_commit_callbacks
):
    review = Review(people)
    upload = review.do(
        answering.upload, people.theorist, file=SimpleUploadedFile("secret.pdf", b"Patients")
    )
    said = review.answer(people.theorist, "submission", abstract=RUDE, manuscript=upload.digest)
    names = ["abstract", "manuscript"]
    erasure = review.do(
        moderation.ask_to_erase, clerk, said=said.key, names=names, reason="Private."
    )

    with django_capture_on_commit_callbacks(execute=True):
        moderation.answer_erasure(actor=moderator, erasure=erasure, agree=True)

    assert not files.is_intact(upload.digest) and "secret.pdf" not in whole_database()
    review.play_to("decision").rule("reject")
    assert findings() == [] and "Erased" in everything(signed_in(people.chair), review)


def test_a_person_downloads_their_own_data_and_nobody_else_s(people, signed_in):
    debate = Debate(people).play_to("expert")
    declare_interest(actor=people.theorist, kind="other", details="A patent")

    data = signed_in(people.theorist).get("/accounts/data/").json()

    assert data["accounts"][0]["email"] == people.theorist.email
    assert [row["stage__phase"] for row in data["contributions"]] == [
        "first_convictions",
        "theorist",
    ]
    assert "A patent" in json.dumps(data) and "of the skeptic" not in json.dumps(data)
    assert data["seats"][0]["arena"] == debate.arena.pk


def test_closing_an_account_unlinks_its_name_and_keeps_the_record(senate, people, signed_in):
    debate, email = Debate(people).play_to("expert"), people.skeptic.email
    senate.carry("sanction", {"person": people.skeptic.pk, "days": 0})
    client = signed_in(people.skeptic)

    assert "not this account" in words(
        client.post("/accounts/close/", {"email": "other@x.example"})
    )
    client.post("/accounts/close/", {"email": email})

    assert not any(trace in whole_database().lower() for trace in ("test skeptic", "test-skeptic"))
    assert "A former member" in words(signed_in(people.chair).get(debate.url()))
    assert debate.seat("skeptic").state == "open" and findings() == []
    with refused("last-administrator"):
        close_account(actor=people.administrator)
