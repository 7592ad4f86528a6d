import csv
import io
from collections import Counter
from fractions import Fraction

from django.core import mail
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from arena.catalogue.built_in import built_in
from arena.notices.mail import send_due
from arena.panels import actions
from arena.panels.queries.letters import letters
from arena.process.actions import chairing
from arena.records.checking import check
from arena.records.database import findings
from arena.records.exporting import export_of
from arena.spec import Terms
from arena.spec.deciding import tally_of
from arena.spec.fields.base import Dimension
from arena.spec.rules import Answer
from arena.spec.schema import RubricSet
from arena.spec.tailoring import Changes, changed
from tests.cast import refused, words
from tests.panels.cast import Grants
from tests.surfaces import paths
from tests.web.test_api import Api


def test_assignment_is_balanced_and_honours_conflicts_and_expertise(people):
    panel = Grants(people, [10] * 8)
    first, second = panel.reviewers[:2]
    panel.declare({first: {1: "conflict", 2: "outside", 3: "expert"}, second: {4: "conflict"}})
    owed = panel.owed()
    assert set(Counter(item for _, item in owed).values()) == {3}
    assert set(Counter(person for person, _ in owed).values()) == {6}
    assert (first, 3) in owed and not {(first, 1), (first, 2), (second, 4)} & set(owed)

    panel.disclose(first, item=3, steps_aside=True)
    assert {person for person, item in panel.owed() if item == 3} == set(panel.reviewers[1:])


def test_an_impossible_assignment_pauses_and_says_why(people, signed_in):
    panel = Grants(people, reviewers=3)
    panel.declare({panel.reviewers[0]: {2: "conflict"}})
    assert panel.arena.status == "paused"
    page = words(signed_in(people.chair).get(panel.url("assignments/")))
    assert "Application 2. It needs 3 and has 2. Of 3 reviewers, 1 declared a conflict." in page
    assert signed_in(panel.reviewers[1]).get(panel.url("assignments/")).status_code == 403
    panel.do(chairing.resume, people.chair)
    assert panel.review().phase == "meeting"


def test_an_assignment_can_be_overridden_but_never_onto_a_conflict(people):
    panel = Grants(people, reviewers=5)
    conflicted = panel.reviewers[0]
    panel.declare({conflicted: {1: "conflict"}})
    held = [person for person, item in panel.owed() if item == 1]
    (free,) = set(panel.reviewers) - {conflicted, *held}
    moved = {"item": 1, "instead_of": panel.seat_of(held[0]).key, "reason": "On leave."}
    with refused("invalid", "has a conflict"):
        panel.do(actions.assign, people.chair, seat=panel.seat_of(conflicted).key, **moved)
    with refused("not-presiding"):
        panel.do(actions.assign, free, seat=panel.seat_of(free).key, **moved)
    panel.do(actions.assign, people.chair, seat=panel.seat_of(free).key, **moved)
    panel.review().play_to("final_scores")
    assert {person for person, item in panel.owed() if item == 1} == {free, *held[1:]}


def test_files_come_in_a_heap_and_no_reviewer_opens_one_before_declaring(people, signed_in):
    panel, chair = Grants(people), signed_in(people.chair)
    table = SimpleUploadedFile("a.csv", b"Title,Email,File\napplication 1,one@lab.example,x.pdf\n")
    files = [
        SimpleUploadedFile(name, name.encode())
        for name in ("x.pdf", "02_lab.pdf", "Application 3.pdf")
    ]
    files.append(SimpleUploadedFile("3D printed valves.pdf", b"x"))
    many = panel.url("answer/intake/many/")
    preview = chair.post(many, {"table": table, "files": files})
    chosen = {field.name: field.value() or "" for field in preview.context["form"]}
    assert [chosen[f"file-{n}"] for n in range(4)] == [1, 2, 3, ""]
    assert "Not attached. Its name matches no title" in words(preview)
    assert "Another file is chosen" in words(chair.post(many, chosen | {"file-3": 3}))
    review = chair.post(many, chosen, follow=True)
    assert "one@lab.example" in words(review)
    chair.post(panel.url("answer/intake/?item=1,2,3"), dict(review.context["typed"], _do="submit"))

    second = panel.arena.contributions.get(item=2)
    address = panel.url(f"files/{second.key}/application/")
    free, conflicted = map(signed_in, panel.reviewers[:2])
    assert free.get(address).status_code == 404
    panel.declare({panel.reviewers[1]: {2: "conflict"}})
    assert b"".join(free.get(address).streaming_content) == b"02_lab.pdf"
    assert conflicted.get(address).status_code == 404
    assert "one@lab.example" not in words(free.get(panel.url("items/1/")))


def test_a_queue_keeps_each_items_draft_and_carries_the_scores_to_the_final(people, signed_in):
    panel = Grants(people, [10, 10], reviewers=3).declare()
    reviewer = signed_in(panel.reviewers[0])

    def send(item, score, do):
        form = {f"item{item}-scores-{n}": score for n in range(4)} | {
            f"item{item}-feedback": f"On {item}."
        }
        return reviewer.post(panel.url(f"answer/reviews/?item={item}"), form | {"_do": do})

    send(2, 3, "save")
    assert send(1, 8, "submit").url == panel.url("items/2/")
    assert "On 2." in words(reviewer.get(panel.url("items/2/")))
    send(2, 4, "submit")
    panel.review().play_to("final_scores")
    assert (
        b'name="item1-scores-0" inputmode="decimal" autocomplete="off" value="8"'
        in reviewer.get(panel.url("items/1/")).content
    )
    panel.submit(panel.reviewers[0], "final_scores", {1: {"scores": panel.scores(9)}})
    panel.advance()
    marks = panel.figures("scores")["rows"][0]["marks"]
    assert sorted((one["first"], one["final"]) for one in marks) == [
        ("100", "100"),
        ("100", "100"),
        ("87.5", "100"),
    ]


def test_a_conflicted_chair_sees_nothing_of_that_item_and_the_deputy_presides(
    people, signed_in, clock
):
    panel = Grants(people).declare({people.chair: {2: "conflict"}})
    harsh = panel.reviewers[0]
    panel.review(lambda person, item: "6.37" if item == 2 else 3 if person == harsh else 9)
    assert panel.owed() == [(people.chair, 1), (panel.deputy, 2), (people.chair, 3)]
    panel.submit(people.chair, "meeting", {1: {}})
    chair, deputy = signed_in(people.chair), signed_in(panel.deputy)
    assert "leave the room" in words(chair.get(panel.url()))
    assert "now on 2 of 3 Test Synthesizer presides" in words(signed_in(harsh).get(panel.url()))
    panel.submit(panel.deputy, "meeting", {2: {"minutes": "Private on 2."}})
    panel.play_to("funding")
    assert panel.owed() == [(panel.deputy, None)]
    panel.submit(panel.deputy, "funding", {2: {"award": 41, "reason": "Private on 2."}})
    panel.answer(panel.deputy, "release", call="release")

    secrets = ["on 2.", "67.1", "6.37", "Funded", "It ranks"]
    token = {"Authorization": f"Bearer {Api(people.chair).secret}"}
    every = paths(panel.arena, list(panel.arena.contributions.filter(item=2)[:1]), [])
    own = [path for path in every if f"/arenas/{panel.arena.pk}" in path and "/do/" not in path]
    seen = "".join(chair.get(path, headers=token).content.decode() for path in own)
    assert [secret for secret in secrets if secret in seen] == []
    assert "Private on 1." in seen and "and so are the ranks" in seen
    theirs = words(deputy.get(panel.url("items/2/"))) + words(deputy.get(panel.url()))
    assert all(secret in theirs for secret in secrets)
    assert [letter.item for letter in letters(panel.access(people.chair))] == [1, 3]


def test_harsh_and_lenient_reviewers_are_flagged(people, signed_in):
    panel = Grants(people, reviewers=3).declare()
    usual = dict(zip(panel.reviewers, (3, 5, 7), strict=True))
    panel.review(lambda person, item: usual[person])
    page = words(signed_in(people.chair).get(panel.url()))
    assert (
        "Test Reviewer 1 harsh 3 -37.5 Test Reviewer 2 3 0 Test Reviewer 3 lenient 3 +37.5" in page
    )


def test_an_override_needs_a_reason_and_cannot_exceed_the_budget(people):
    panel = Grants(people).declare().review().play_to("funding")
    assert panel.line() == [(1, "funded", 60, 60), (2, "reserve", 0, 60), (3, "funded", 30, 90)]
    for given, message in (
        ({2: {"award": 50}}, "so this is needed"),
        ({2: {"award": 51, "reason": "So."}}, "more than the 50 requested"),
        (
            {1: {"award": 60, "reason": "So."}, 2: {"award": 41, "reason": "So."}},
            "The budget is 100",
        ),
    ):
        with refused("invalid", message):
            panel.submit(people.chair, "funding", given)
    panel.submit(people.chair, "funding", {2: {"award": 40, "reason": "Half a post."}})
    assert panel.line() == [(1, "funded", 60, 60), (2, "part", 40, 100), (3, "reserve", 0, 100)]
    panel.answer(people.chair, "release", call="redraw")
    panel.submit(people.chair, "funding", {})
    assert panel.line()[1] == (2, "reserve", 0, 60)


def test_a_tie_goes_to_the_named_criterion_and_then_to_a_lottery_that_can_be_checked(people):
    rubric = RubricSet(
        label="Two", dimensions=[Dimension(label=name, weight=1, high=10) for name in "AB"]
    )
    panel = Grants(people, [100] * 3, settings={"tie_criterion": "b"}, rubric=rubric).declare()
    for person, item in panel.owed():
        scores = panel.scores(*((9, 7) if item == 1 else (7, 9)))
        panel.submit(person, "reviews", {item: {"scores": scores, "feedback": "Good."}})
    panel.play_to(None)
    awards = panel.figures("funding")["awards"]
    assert [award["tie"] for award in awards] == ["Tied, and placed by lot."] * 2 + [
        "Tied, and placed by B."
    ]
    assert awards[2]["item"] == 1
    record = export_of(panel.arena.pk, people.chair)
    assert check(record).findings == []
    published = next(event for event in record.events if event.get("@kind") == "seed-published")
    published.parts["seed"] = published.parts["seed"].model_copy(update={"value": "another"})
    assert "The published seed is not the one that was committed to." in check(record).findings


def test_results_are_embargoed_and_each_letter_holds_only_its_own_feedback(
    people, signed_in, clock, settings
):
    settings.SENDS_EMAIL, settings.BASE_URL = True, "http://testserver"
    panel = Grants(
        people, [60, 50, 30, 10, 5], settings={"misfit": "stop", "floor": 80}, audience="public"
    )
    panel.submit(people.chair, "intake", {n: {"email": f"lab{n}@far.example"} for n in range(1, 6)})
    panel.submit(
        people.chair, "eligibility", {5: {"eligibility": "ineligible", "reason": "Too late."}}
    )
    panel.declare().review().play_to("release")
    clock.forward(days=60)
    with refused("embargoed"):
        letters(panel.access(people.chair))
    panel.do(chairing.resume, people.chair)
    assert "funded" not in words(Client().get(panel.url())).lower()
    panel.answer(people.chair, "release", call="release")
    assert [status for _, status, *_ in panel.line()] == [
        "funded",
        "reserve",
        "below",
        "below",
        "ineligible",
    ]
    assert "Decided 1 of 5 funded" in words(Client().get(panel.url()))
    assert b"reserve" not in Client().get(panel.url("export.json")).content.split(b'"results"')[-1]

    def letter_to(lab):
        send_due()
        body = [m.body for m in mail.outbox if m.to == [f"lab{lab}@far.example"]][-1]
        return words(Client().get(body[body.index("/letter/") :].split()[0]))

    reserve = letter_to(2)
    assert (
        "Dear Lab 2" in reserve
        and "is a reserve" in reserve
        and reserve.count("Feedback on 2.") == 3
    )
    assert not any(
        text in reserve for text in ("Private", "Feedback on 1", "Test Reviewer", "Application 1")
    )
    assert "Too late." in letter_to(5)
    assert signed_in(panel.reviewers[0]).get(panel.url("letters/")).status_code == 403

    mail.outbox.clear()
    panel.do(actions.withdraw_item, people.chair, item=1, reason="By email.")
    assert panel.line()[:2] == [(1, "declined", 0, 0), (2, "funded", 50, 50)]
    assert "is funded, with 50" in letter_to(2)
    assert (
        not any(m.to == ["lab3@far.example"] for m in mail.outbox) and findings(panel.arena) == []
    )


def test_the_line_is_a_spreadsheet_for_the_panel_and_a_signature_stays_out_of_a_letter(
    people, signed_in
):
    panel = Grants(people, [60, 50], reviewers=3).play_to("eligibility")
    with refused("invalid", "so this is needed"):
        panel.submit(people.chair, "eligibility", {1: {"eligibility": "ineligible"}})
    panel.declare({panel.deputy: {2: "conflict"}}).review()
    panel.submit(people.chair, "meeting", {1: {"feedback": "Good. Yours, test  chair"}})
    panel.play_to(None)
    assert letters(panel.access(people.chair))[0].feedback[-1] == "Good. Yours, [a panel member]"
    table = signed_in(people.chair).get(panel.url("answers.csv")).content.decode("utf-8-sig")
    assert table.splitlines() == [
        "item,title,applicant,rank,mean,status,requested,award,running_total",
        "1,Application 1,Lab 1,1,100,Funded,60,60,60",
        "2,Application 2,Lab 2,2,87.5,Reserve 1,50,0,60",
    ]
    for other in (panel.deputy, people.spectator):
        assert signed_in(other).get(panel.url("answers.csv")).status_code == 404


def test_a_tie_criterion_is_checked_as_it_is_set(people):
    with refused("invalid", "“Novelty” is not in the rubric"):
        Grants(people, settings={"tie_criterion": "Novelty"})


def test_a_panel_cannot_open_without_a_budget(people):
    with refused("not-ready", "No budget has been set."):
        Grants(people, settings={"budget": None})


def test_the_iclr_scores_run_through_a_panels_ranking(reference_data):
    papers = list(
        csv.DictReader(io.StringIO((reference_data / "panels" / "iclr2017_scores.csv").read_text()))
    )
    scores = {
        n: [int(s) for s in paper["scores"].split(";") if s] for n, paper in enumerate(papers, 1)
    }
    changes = Changes(
        items=[paper["paper"] for paper in papers],
        details=[{"applicant": "A lab", "amount": 1}] * len(papers),
        rubric=RubricSet(
            label="ICLR", dimensions=[Dimension(label="Rating", weight=1, low=1, high=10)]
        ),
        settings={
            "budget": sum(paper["decision"].startswith("Accept") for paper in papers),
            "floor": 0,
        },
    )
    terms = changed(
        Terms(question="ICLR", audience="public", procedure=built_in()["grant_panel"]), changes
    )
    answers = [
        Answer("reviews", 1, item, str(judge), {"scores": {"Rating": {"score": str(score)}}})
        for item in scores
        for judge, score in enumerate(scores[item])
    ]
    tally = tally_of(terms, answers, 1)
    means = {item: Fraction(sum(own), len(own)) for item, own in scores.items() if own}
    ranks = {
        item: 1 + sum(other > mean for other in means.values()) for item, mean in means.items()
    }
    ranked = terms.procedure.rule("scores").compute(tally).rows
    assert {row.item: row.rank for row in ranked if row.rank} == ranks
    funded = [
        award.item for award in terms.procedure.rule("funding").compute(tally).awards if award.award
    ]
    accepted = sum(papers[item - 1]["decision"].startswith("Accept") for item in funded)
    assert len(funded) == terms.procedure.settings["budget"].value and accepted > 0.8 * len(funded)
