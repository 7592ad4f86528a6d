import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.base import periodic_jobs
from arena.process.actions import comments
from arena.process.actions.seating import Occupant
from arena.records.database import findings
from arena.setup.actions import seats
from tests.cast import Review, refused, words
from tests.web.test_api import Api


@pytest.fixture
def review(people, clock):
    return Review(people, blinding="double_blind")


def sees(signed_in, review, person, rest=""):
    return words(signed_in(person).get(review.url(rest)))


def test_reviews_are_sealed_until_the_editor_releases_them(review, people, signed_in):
    def readers(text):
        everyone = ("chair", "theorist", "skeptic", "expert", "spectator")
        return [who for who in everyone if text in sees(signed_in, review, getattr(people, who))]

    review.play_to("reviews").review(people.skeptic, review="Flawed.", note="Between us.")
    assert readers("Flawed.") == ["skeptic"]
    review.review(people.expert)
    assert readers("Flawed.") == ["chair", "skeptic"]
    review.answer(people.chair, "release")
    assert len(readers("Flawed.")) == 5
    assert readers("Between us.") == ["chair", "skeptic"]


@pytest.mark.parametrize(
    ("blinding", "reviewer_named", "author_named"),
    [("single_blind", False, True), ("double_blind", False, False), ("open", True, True)],
)
def test_who_is_named_follows_the_blinding(
    people, clock, signed_in, blinding, reviewer_named, author_named
):
    review = Review(people, blinding=blinding).play_to("decision")
    assert ("Test Skeptic" in sees(signed_in, review, people.theorist)) == reviewer_named
    assert ("Test Theorist" in sees(signed_in, review, people.skeptic)) == author_named
    assert all(
        n in sees(signed_in, review, people.chair) for n in ("Test Skeptic", "Test Theorist")
    )


def test_a_blind_author_who_proposes_is_not_named_and_cannot_choose_reviewers(
    people, clock, signed_in
):
    terms = {"blinding": "double_blind", "proposer": people.theorist}
    with refused("blind", "Only the editor can choose who is Reviewer"):
        Review(people, seats={"editor": [people.chair]}, **terms)
    review = Review(people, seats={"editor": [people.chair], "reviewer": []}, opened=False, **terms)
    comments.comment(actor=people.theorist, arena=review.arena, kind="discussion", text="Be quick.")
    for rest in ("", "record/", "rules/", "seats/", "discussion/", "export.json", "export.md"):
        assert "Test Theorist" not in sees(signed_in, review, people.spectator, rest), rest
    assert "Be quick. Author" in sees(signed_in, review, people.spectator, "discussion/")


def test_a_blind_manuscript_loses_its_file_name(review, people, signed_in):
    author = signed_in(people.theorist)
    file = SimpleUploadedFile("Theorist-final.pdf", b"%PDF")
    author.post(
        review.url("answer/submission/"),
        {"abstract": "A.", "_file-manuscript": file, "_do": "submit"},
    )
    page = sees(signed_in, review, people.skeptic)
    assert "manuscript.pdf" in page and "Theorist-final" not in page


def test_a_revision_is_a_new_version_twice_at_most(review):
    for decision in ("major_revision", "minor_revision"):
        review.play_to("decision").rule(decision)
    with refused("invalid", "There can be no further round. Choose accept or reject."):
        review.play_to("decision").rule("minor_revision")
    review.rule("accept")
    assert [(item.number, item.version) for item in review.arena.items.all()] == [
        (1, 1),
        (1, 2),
        (1, 3),
    ]
    assert review.outcome.decision == "Accept"
    assert review.figures("decision")["earlier"] == ["Major revision", "Minor revision"]
    assert findings(review.arena) == []


def test_an_updated_review_replaces_the_first_and_starts_from_it(review, people, signed_in):
    form = {
        "review": "First thoughts.",
        "recommendation": "reject",
        "confidence": 2,
        "_do": "submit",
    }
    review.play_to("reviews")
    signed_in(people.skeptic).post(
        review.url("answer/reviews/"), form | {f"scores-{n}": 1 for n in range(4)}
    )
    review.review(people.expert, "minor_revision", score=3)
    page = signed_in(people.skeptic).get(review.play_to("updated_reviews").url())
    assert b"First thoughts.</textarea>" in page.content
    review.review(people.skeptic, "accept", score=5)
    review.play_to("decision").rule("accept")
    [judged] = review.figures("reviews")["items"]
    assert sorted(card["total"] for card in judged["cards"]) == ["100", "60"]
    assert judged["finding"] == "Minor revision" and "the later option stands" in judged["count"]


def test_authors_who_never_send_the_revision_get_no_decision(review, clock):
    review.play_to("decision").rule("major_revision")
    clock.forward(days=30)
    periodic_jobs.run_once()
    assert (review.outcome.decision, findings(review.arena)) == ("No decision", [])


def test_a_reviewer_may_decline_and_another_be_invited(review, people):
    review.play_to("reviews")
    own = review.arena.seats.get(holder=people.expert)
    seats.leave_seat(actor=people.expert, arena=review.arena, seat=own.key)
    seats.add_seat(
        actor=people.chair, arena=review.arena, role="reviewer", occupant=Occupant(people.outsider)
    )
    review.accept(review.arena.seats.get(holder=people.outsider))
    for reviewer in (people.skeptic, people.outsider):
        review.review(reviewer)
    assert review.phase == "release"


def test_a_proposing_author_cannot_probe_for_the_reviewers_or_take_the_editors_seat(
    people, clock, signed_in
):
    seating = {"editor": [people.chair], "author": [], "reviewer": []}
    review = Review(
        people, seats=seating, opened=False, blinding="double_blind", proposer=people.theorist
    )
    assert "Test Theorist" not in sees(signed_in, review, people.spectator, "record/")
    author = {"actor": people.theorist, "arena": review.arena}
    seats.take_seat(**author, seat=review.seat("author").key)
    seats.add_seat(
        actor=people.chair, arena=review.arena, role="reviewer", occupant=Occupant(people.skeptic)
    )
    for guess in (people.skeptic, people.outsider):
        with refused("blind", "only the editor changes seats now"):
            seats.add_seat(**author, role="author", occupant=Occupant(guess))
        with refused("blind", "only the editor changes seats now"):
            seats.swap_seat(**author, seat=review.seat("editor").key, occupant=Occupant(guess))


def test_a_blind_reviewer_who_has_written_nothing_is_in_no_row_count_or_filter(
    review, people, signed_in
):
    review.play_to("reviews")
    reviewer = people.skeptic
    asked = [f"{by}={who}" for by in ("participant", "judge") for who in ("Skeptic", reviewer.ref)]
    lists = [*(f"/arenas/?{one}" for one in asked), f"/people/{reviewer.pk}/"]

    def finds(person):
        client = signed_in(person)
        found = [path for path in lists if review.arena.question in words(client.get(path))]
        counts = [Api(person).get(f"arenas?{one}")["count"] for one in asked]
        return found, counts, "Test Skeptic" in words(client.get(review.url("seats/")))

    assert finds(people.theorist) == finds(people.spectator) == ([], [0] * 4, False)
    assert finds(reviewer)[1] == [1] * 4 and finds(people.chair)[2]
