import pytest
from django.contrib.auth.models import AnonymousUser

from arena.people.actions import declare_interest, issue_token
from arena.process.actions import comments, remedies
from arena.process.actions.acting import ruling_on
from arena.process.actions.deadlines import enforce_deadlines
from arena.process.queries.installed import mechanism
from arena.setup.actions.mechanisms import install
from benchmarks.quality import actions
from benchmarks.quality.models import Marked
from benchmarks.quality.queries import scores
from tests.cast import PERSONAS, Debate, Running, account, refused, words
from tests.governance.senate import findings, roll
from tests.replaying import step

SIX = [
    "citations",
    "mechanism",
    "evidence_quality",
    "uncertainty",
    "counterargument",
    "falsifiable",
]


def finished(people, moves=(10, 20, 0, 10), **terms):
    debate = Debate(people, **terms).play_to("final_convictions")
    for role, move in zip(PERSONAS, moves, strict=False):
        debate.convince(getattr(people, role), 50 + move)
    return debate.play_to(None) if moves[3:] else debate.advance() or debate


class Assessment(Running):
    """The Administrator, the Outsider and the Spectator took no part."""

    @classmethod
    def of(cls, debate):
        made = debate.do(actions.ask_for_review, debate.people.theorist)
        found = cls.found(debate.people, made.pk)
        found.debate = debate
        return found

    @property
    def assessors(self):
        return roll(self.arena, "assessor")

    def mark(self, assessor, cruxes="narrowing", evidence=50, **by_role):
        plain = {"strengths": SIX[:3], "failings": [], "moderation": "stands"}
        given = {n: plain | by_role.get(role, {}) for n, role in enumerate(PERSONAS, 1)}
        self.submit(assessor, "marks", given | {5: {"cruxes": cruxes}, 6: {"evidence": evidence}})

    def mark_all(self, **given):
        for assessor in self.assessors:
            self.mark(assessor, **given)
        return self

    @property
    def quality(self):
        return scores.quality(self.debate.access(self.people.outsider))

    @property
    def parts(self):
        return {part.label: part.percent for part in self.quality.parts}


@pytest.fixture
@step
def over(people, clock):
    return finished(people)


def test_a_debate_is_unrated_until_assessed_and_then_shows_its_score_and_working(
    over, people, signed_in
):
    client = signed_in(people.theorist)
    assert "Quality of the debate unrated Ask for an assessment" in words(client.get(over.url()))
    review = Assessment.found(people, int(client.post(over.url("assess/")).url.split("/")[2]))
    review.debate, (first, second, third) = over, review.assessors
    assert {first, second, third} == {people.administrator, people.outsider, people.spectator}
    assert "unrated It is being assessed" in words(client.get(over.url()))
    assert "The case of the skeptic." in words(signed_in(first).get(review.url()))

    flawed = {"failings": ["one_study", "in_vitro"], "moderation": "restatement"}
    review.mark(first, evidence=100, theorist={"strengths": SIX}, skeptic=flawed)
    review.mark(second, evidence=80, theorist={"strengths": SIX}, skeptic=flawed)
    review.mark(third, "multiplying", "unable", expert={"moderation": "noise"})

    # Turns: 15/18, 5/18, 9/18, 9/18. Moves: 10 of a full 25, at 90%.
    assert review.parts == {
        "Argument": "52.8",
        "Conviction shift": "36",
        "Follow-through": "0",
        "Surviving moderation": "75",
    }
    page = words(client.get(over.url()))
    assert "22 of 100" in page and "(52.8 + 36 + 0) ÷ 3 × 75% = 22" in page
    assert "Cycle 1: Skeptic Restatement 28 of 100" in page
    assert "Cycle 1 Narrowing the cruxes narrowing the cruxes: 2, multiplying the cruxes: 1" in page
    assert not any(one.name in words(client.get(review.url())) for one in review.assessors)
    assert findings() == []
    with refused("duplicate"):
        over.do(actions.ask_for_review, people.outsider)


def test_nobody_who_took_part_or_has_declared_a_tie_is_drawn(people, clock):
    voter, asker, friend = (account(f"Test {name}") for name in ("Voter", "Asker", "Friend"))
    declare_interest(actor=friend, kind="relationship", details="Married.", member=people.skeptic)
    debate = Debate(people)
    with refused("not-decided"):
        debate.do(actions.ask_for_review, people.outsider)
    debate.convince(voter, 10)
    debate.do(comments.comment, asker, kind="question", text="Why?")
    debate.do(comments.signal, people.spectator, item=1, favours=True)
    assert set(Assessment.of(debate.play_to(None)).assessors) == {
        people.administrator,
        people.outsider,
    }


def test_a_private_debate_is_not_opened_to_assessors(people, clock):
    debate = finished(people, audience="invited")
    with refused("lacks-people", "2 more people who can see it"):
        debate.do(actions.ask_for_review, people.chair)
    with refused("not-found"):
        debate.do(actions.ask_for_review, people.outsider)


def test_nothing_in_30_days_is_zero_and_comments_count_for_nothing(over, people, clock):
    review = Assessment.of(over).mark_all()
    clock.forward(days=1)
    over.do(comments.comment, people.skeptic, kind="discussion", text="So long. " * 500)
    clock.forward(days=30)
    assert review.parts == {
        "Argument": "50",
        "Conviction shift": "20",
        "Follow-through": "0",
        "Surviving moderation": "100",
    }


def test_a_debate_is_unrated_again_if_one_who_marked_it_is_recused(over):
    review = Assessment.of(over).mark_all()
    review.disclose(review.assessors[0], steps_aside=True)
    assert review.quality.state == "unrated" and not Marked.objects.exists()


def test_a_shift_that_is_not_published_is_left_out(people, clock):
    assert (
        Assessment.of(finished(people, moves=(30, 30))).mark_all().parts["Conviction shift"] is None
    )


def test_a_profile_shows_assessed_turns_with_n_and_not_the_withheld(over, people, signed_in):
    review = Assessment.of(over).mark_all(skeptic={"failings": ["authority"]})
    reader = signed_in(people.outsider)
    page = words(reader.get(people.skeptic.get_absolute_url()))
    assert "33 of 100, on average (n = 1)" in page and "− Authority without mechanism (1)" in page
    assert scores.record_of(AnonymousUser(), people.skeptic) is None

    with ruling_on(over.arena) as arena:
        said = arena.contributions.get(stage__phase="skeptic")
        remedies.withhold(arena, said, "Abuse.", by=people.administrator)
    assert "Assessed" not in words(reader.get(people.skeptic.get_absolute_url()))
    assert review.parts["Surviving moderation"] == "75"


def test_an_anonymous_turn_never_counts_on_a_profile(people, clock):
    source = mechanism("debate", version=1).source.replace(
        'who = ["skeptic"]', 'who = ["skeptic"]\nidentity = "pseudonym"\nreveal = "at_close"'
    )
    install(source)
    review = Assessment.of(finished(people)).mark_all()
    assert len(review.quality.marks.turns) == 4
    assert {one.contribution.role for one in Marked.objects.all()} == set(PERSONAS) - {"skeptic"}
    assert scores.record_of(people.skeptic, people.skeptic) is None


def test_one_assessment_is_no_rating_and_another_review_can_be_asked_for(over, clock):
    review = Assessment.of(over)
    review.mark(review.assessors[0])
    clock.forward(days=15)
    enforce_deadlines()
    assert (review.outcome.decision, review.quality.state) == ("No decision", "unrated")
    assert Assessment.of(over).mark_all().quality.state == "rated"


def test_a_recused_assessor_is_replaced(over):
    review, late = Assessment.of(over), account("Test Latecomer")
    gone, *others = review.assessors
    review.disclose(gone, steps_aside=True)
    assert review.assessors == [*others, late]
    assert review.mark_all().quality.marks.assessors == 3


def test_the_api_asks_and_gives_the_score(over, people, client):
    token = issue_token(
        actor=people.chair, account=people.chair, label="T", scopes=["read", "participate"]
    )
    asking = {"headers": {"Authorization": f"Bearer {token}"}}
    path = f"/api/v1/arenas/{over.arena.pk}/quality"
    assert client.get(path, **asking).json()["state"] == "unrated"
    review = Assessment.found(people, client.post(path, **asking).json()["review"])
    with refused("invalid", "of any of citations"):
        review.mark(review.assessors[0], expert={"strengths": ["charm"]})
    review.mark_all()
    assert client.get(path, **asking).json()["working"] == "(50 + 20 + 0) ÷ 3 × 100% = 23"
    assert client.get(f"/api/v1/people/{people.expert.pk}/quality", **asking).json()["n"] == 1
    assert client.get(path).status_code == 404
