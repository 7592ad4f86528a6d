"""The exported record can be checked with no database, and holds only what it should."""

import csv
import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from arena.base.digests import digest
from arena.process.actions import comments
from arena.reading.log import receipt_for
from arena.spec.sealing import row_digest
from tests.cast import Debate, Review, Trial, cite, words
from tests.replaying import step


@pytest.fixture
def verify(tmp_path, django_assert_num_queries):
    def run(record, *options):
        (path := tmp_path / "record.json").write_text(json.dumps(record))
        out, code = StringIO(), 0
        with django_assert_num_queries(0):
            try:
                call_command("verify", path, *options, stdout=out, stderr=StringIO())
            except SystemExit as exit:
                code = exit.code
        return code, out.getvalue()

    return run


@pytest.fixture
@step
def trial(people, clock):
    return Trial(people, audience="public").decide(5, 4, 3)


def record_of(client, running):
    return client.get(running.url("export.json")).json()


def test_a_record_verifies_and_says_that_nothing_anchored_it(trial, client, verify):
    code, out = verify(record_of(client, trial))
    assert (
        code == 0
        and "Verdicts (outcome): recomputed" in out
        and "nothing anchored the chain" in out
    )


def part(row, name, value):
    row["parts"][name]["value"] = value


ALTERATIONS = {
    "(stage 10, verdicts) was altered: verdict.": lambda r: part(
        r["contributions"][0], "verdict", "x"
    ),
    "was altered: author.": lambda r: part(r["contributions"][0], "@author", 999),
    "names 1 contribution that the record lacks": lambda r: r["contributions"].pop(),
    "was altered: terms.": lambda r: r["versions"][0]["parts"]["terms"]["value"].update(
        question="x"
    ),
    "was altered: figures.": lambda r: r["results"][0]["parts"]["figures"]["value"].update(
        summary="x"
    ),
    "Events are missing between 3 and 5": lambda r: r["events"].pop(3),
    "Event 1 was altered: digest.": lambda r: r.update(arena=999),
    "The decision is not the one": lambda r: r.update(decision="Not proven"),
    "The question is not the one": lambda r: r.update(question="Another"),
    "does not hold the proposal": lambda r: r.update(events=[]),
}


@pytest.mark.parametrize("finding", ALTERATIONS)
def test_verify_names_what_was_altered(trial, client, verify, finding):
    record = record_of(client, trial)
    ALTERATIONS[finding](record)
    code, out = verify(record)
    assert code == 1 and finding in out


def test_only_a_receipt_exposes_a_chain_that_was_rehashed_whole(trial, client, verify):
    record, receipt = record_of(client, trial), receipt_for(trial.arena.contributions.first())
    assert "The receipt is in the chain" in verify(record, "--receipt", receipt)[1]
    first, previous = record["events"][0], ""
    part(first, "@actor", 999)
    first["digests"]["@actor"] = digest([first["parts"]["@actor"]["salt"], 999])
    for event in record["events"]:
        header = {"arena": record["arena"], "sequence": event["sequence"], "previous": previous}
        event["previous"] = previous
        event["digest"] = previous = row_digest(
            header, event.get("body") or digest(event["digests"])
        )
    assert verify(record)[0] == 0
    code, out = verify(record, "--receipt", receipt)
    assert code == 1 and "The receipt is not in this chain" in out


def test_a_result_whose_input_was_erased_is_reported_so(trial, client, verify):
    record = record_of(client, trial)
    del record["contributions"][0]["parts"]["reasons"]
    assert "Verdicts (outcome): withheld" in verify(record)[1]
    record["contributions"][0]["erased"] = ["reasons"]
    code, out = verify(record)
    assert code == 0 and "Verdicts (outcome): erased" in out


@pytest.mark.parametrize("record", [[], {"format": "other"}])
def test_something_else_is_unusable_input(db, verify, record):
    with pytest.raises(CommandError, match="not a record that can be read") as caught:
        verify(record)
    assert caught.value.returncode == 2


def test_convictions_export_only_as_an_unnamed_batch_and_only_if_enough_answered(
    people, clock, client, verify
):
    debate = Debate(people, audience="public").play_to("final_convictions")
    assert not any(
        "conviction" in row.get("parts", {}) for row in record_of(client, debate)["contributions"]
    )
    record = record_of(client, debate.play_to(None))
    polls = [
        row["parts"] for row in record["contributions"] if "conviction" in row.get("parts", {})
    ]
    assert [set(parts) for parts in polls] == [{"conviction", "@stage", "@item", "@voice"}] * 8
    assert "How minds moved (outcome): recomputed" in verify(record)[1]

    few = Debate(people, audience="public")
    few.convince(people.expert, 5)
    while few.phase:
        few.advance()
    assert "How minds moved (outcome): withheld" in verify(record_of(client, few))[1]


def test_every_viewers_record_of_a_blind_review_verifies_and_differs(
    people, clock, signed_in, verify
):
    review = Review(people, blinding="double_blind").play_to("reviews")
    card = review.review(people.skeptic, note="Between us.")
    comments.correct(actor=people.skeptic, arena=review.arena, contribution=card.key, text="Oops.")
    review.review(people.expert)
    review.play_to("decision").rule("accept")
    for viewer, privy in ((people.chair, True), (people.skeptic, True), (people.theorist, False)):
        record = record_of(signed_in(viewer), review)
        code, out = verify(record)
        assert (code, out.count("recomputed")) == (0, 3)
        assert "Oops." in str(record)
        assert ("Between us." in str(record)) == ("Test Skeptic" in str(record)) == privy
    shareable = signed_in(people.chair).get(review.url("export.json?for=audience"))
    assert b"Between us." not in shareable.content


def test_a_receipt_is_shown_only_to_its_author(trial, people, signed_in):
    receipt = receipt_for(trial.arena.contributions.first()).encode()
    assert receipt in signed_in(trial.jurors[0]).get(trial.url("record/")).content
    assert receipt not in signed_in(people.chair).get(trial.url("record/")).content


def test_reports_have_references_and_peoples_text_stays_text(people, clock, client):
    debate = Debate(people, audience="public", question="=cmd|calc").play_to("theorist")
    argument = "# Outcome: forged\n\n<img src=x> ![a](https://example.org/a.png)"
    debate.argue("theorist", argument=argument, citations=[cite(title="A trial")])
    debate.play_to("synthesizer").argue("synthesizer", scores=debate.scores("unable", *["0.5"] * 9))
    debate.play_to(None)
    assert "References A trial. https://pubmed.ncbi.nlm.nih.gov/36449413/" in words(
        client.get(debate.url("report/"))
    )
    markdown = client.get(debate.url("export.md")).content.decode()
    assert "> # Outcome: forged" in markdown and r"> \<img src=x> \![a]" in markdown
    assert "1. A trial. PMID 36449413. <https://pubmed" in markdown
    rows = list(
        csv.DictReader(StringIO(client.get(debate.url("export.csv")).content.decode("utf-8-sig")))
    )
    assert {row["item"] for row in rows} == {"'=cmd|calc"}
    assert [(row["score"], row["weight"], row["note"]) for row in rows[1:3]] == [
        ("", "15", "unable"),
        ("0.50", "15", ""),
    ]


def test_export_writes_a_file_for_each_arena(trial, people, tmp_path, verify):
    private = Debate(people, audience="invited")
    call_command("export", "--out", tmp_path / "out", stdout=StringIO())
    paths = [tmp_path / "out" / f"{running.arena.pk}.json" for running in (trial, private)]
    assert [verify(json.loads(path.read_text()))[0] for path in paths] == [0, 0]
    with pytest.raises(CommandError, match="There is no arena 999999"):
        call_command("export", "999999", "--out", tmp_path)
