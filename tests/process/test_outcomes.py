"""Finality, holds, disputes, actions, signals, requests and the archive."""

from datetime import date

import pytest

from arena.base import periodic_jobs
from arena.people.actions import create_agent, set_group
from arena.process.actions import chairing, comments, outcomes, requests
from arena.process.actions.seating import Occupant
from arena.process.queries.requests import queue
from arena.records.database import findings
from arena.setup.actions import mechanisms
from arena.spec import RubricSet, Stakes
from arena.spec.fields.base import Dimension
from tests.cast import Debate, Review, Trial, refused, words
from tests.replaying import step


def set_action(trial, kind="task", **details):
    action = outcomes.NewAction(
        kind, "Tell the journal", trial.people.theorist, date(2031, 4, 1), **details
    )
    return outcomes.set_action(actor=trial.people.chair, arena=trial.arena, action=action)


def complete(trial, action):
    outcomes.complete_action(
        actor=trial.people.theorist, arena=trial.arena, action=action.key, report=""
    )


def signal(running, person, favours, item=1):
    comments.signal(actor=person, arena=running.arena, item=item, favours=favours)


@pytest.fixture
@step
def disputed(people, clock):
    mechanisms.set_policy(actor=people.administrator, name="dispute", values={"spread_limit": 20})
    return Trial(people, items=["One", "Two"], stakes=Stakes(payout_tokens=10)).decide(5, 4, 2)


def test_an_irreversible_action_waits_for_the_appeal_window(people, clock, signed_in):
    trial = Trial(people).decide()
    complete(trial, set_action(trial))
    issue = set_action(trial, "github", repository="https://github.com/lab/work")
    owner = signed_in(people.theorist)
    assert "Action: Tell the journal" not in words(owner.get("/"))
    assert b"github.com" not in owner.get(trial.url()).content
    clock.forward(hours=72, seconds=-1)
    with refused("provisional", "until the outcome is final"):
        complete(trial, issue)
    clock.forward(seconds=1)
    periodic_jobs.run_once()
    assert trial.outcome.state == "final" and "Action: Tell the journal" in words(owner.get("/"))
    assert (
        b"https://github.com/lab/work/issues/new?title=Tell+the+journal"
        in owner.get(trial.url()).content
    )
    complete(trial, issue)


def test_a_high_stakes_outcome_stays_held_while_nobody_approves(people, clock):
    trial = Trial(people, stakes=Stakes(sanction=True)).decide()
    action = set_action(trial, irreversible=True)
    clock.forward(days=365)
    with refused("held"):
        complete(trial, action)
    with refused("senate"):
        hold = trial.arena.holds.get().key
        outcomes.resolve_dispute(actor=people.chair, arena=trial.arena, hold=hold, resolution="x")


def test_without_a_limit_or_within_it_a_spread_holds_nothing(people, clock):
    assert not Trial(people).decide(5, 3, 0).arena.holds.exists()
    mechanisms.set_policy(actor=people.administrator, name="dispute", values={"spread_limit": 20})
    assert not Trial(people).decide(5, 4, 4).arena.holds.exists()


def test_a_dispute_holds_the_payout_until_it_is_resolved(disputed, people, clock, signed_in):
    clock.forward(hours=72)
    periodic_jobs.run_once()
    chair = signed_in(people.chair)
    assert "Resolve a hold" in words(chair.get("/"))
    for hold in disputed.arena.holds.all():
        assert "10 tokens at stake. This waits until every hold" in words(chair.get(disputed.url()))
        chair.post(
            disputed.url(f"do/resolve/?on={hold.key}"), {"reason": "They read it differently."}
        )
    assert "10 tokens at stake. Nothing holds it." in words(chair.get(disputed.url()))
    assert findings(disputed.arena) == []


def test_an_extra_judge_is_blind_and_their_card_makes_a_new_outcome(disputed, people, signed_in):
    def call(person):
        hold = disputed.arena.holds.first().key
        outcomes.call_extra_judge(
            actor=people.chair, arena=disputed.arena, hold=hold, occupant=Occupant(person)
        )

    with refused("not-blind"):
        call(disputed.jurors[0])
    call(people.outsider)
    disputed.accept(disputed.arena.seats.get(holder=people.outsider))
    extra = signed_in(people.outsider)
    rests = (
        "",
        "record/",
        "report/?for=audience",
        "export.json?for=audience",
        "export.md",
        "export.csv",
    )
    for path in ("/", "/arenas/", *map(disputed.url, rests)):
        seen = words(extra.get(path))
        assert (
            "As argued" not in seen
            and "Proven: all 2" not in seen
            and "apart" not in seen.replace("of 100 apart", "")
        ), path
    assert "As argued" not in words(signed_in(people.spectator).get(disputed.url()))
    assert "As argued" in words(signed_in(people.skeptic).get(disputed.url()))
    assert extra.get("/arenas/?outcome=proven").context["arenas"] == []
    assert extra.get("/arenas/?q=argued").context["arenas"] == []

    disputed.vote(people.outsider, "not_proven", score=3)
    assert [outcome.state for outcome in disputed.arena.outcomes.all()] == [
        "superseded",
        "provisional",
    ]
    assert [len(item["cards"]) for item in disputed.figures("verdicts")["items"]] == [4, 3]
    assert [hold.released_at is None for hold in disputed.arena.holds.all()] == [False, True]
    assert "As argued" in words(extra.get(disputed.url()))
    assert findings(disputed.arena) == []


def test_an_extra_judge_who_never_answers_leaves_the_dispute_as_it_was(disputed, people, clock):
    hold = disputed.arena.holds.first().key
    outcomes.call_extra_judge(
        actor=people.chair, arena=disputed.arena, hold=hold, occupant=Occupant(by_link=True)
    )
    clock.forward(days=4)
    periodic_jobs.run_once()
    assert (disputed.arena.status, disputed.arena.outcomes.count()) == ("decided", 1)
    assert disputed.arena.holds.filter(released_at=None).count() == 2


def test_signals_are_one_a_person_and_kept_from_judges_until_the_outcome(people, clock, signed_in):
    trial = Trial(people, audience="public")
    signal(trial, people.spectator, False)
    signal(trial, create_agent(actor=people.spectator, name="Test Agent"), True)
    signal(trial, people.outsider, True)
    comments.comment(actor=people.outsider, arena=trial.arena, kind="critique", text="Guilty!")
    with refused("seated"):
        signal(trial, trial.jurors[0], True)
    with refused("judging"):
        comments.comment(actor=trial.jurors[0], arena=trial.arena, kind="discussion", text="Psst.")

    def sees(person):
        client = signed_in(person)
        pages = words(client.get(trial.url())) + words(client.get(trial.url("discussion/")))
        return {"2 for, 0 against" in pages, "Guilty!" in pages}

    assert [sees(who) for who in (people.outsider, trial.jurors[0], None)] == [
        {True},
        {False},
        {False},
    ]
    assert trial.decide().figures("verdicts")["items"][0]["score"] == "60"
    assert sees(trial.jurors[0]) == sees(None) == {True}
    with refused("closed"):
        signal(trial, people.administrator, True)


def test_a_rubric_can_weight_the_signals(people, clock):
    rubric = RubricSet(label="Own", dimensions=(Dimension(label="A", weight=3),), signal_weight=1)
    trial, debate = Trial(people, rubric=rubric), Debate(people, rubric=rubric)
    for running in (trial, debate):
        signal(running, people.spectator, True)
    [signalled, silent] = trial.decide(0.6, 0.6, 0.6).figures("verdicts")["items"]
    assert (signalled["score"], silent["score"]) == ("70", "60")
    assert debate.play_to(None).figures("assessment")["composite"] == "0.63"
    assert findings(trial.arena) == findings(debate.arena) == []


def test_a_request_lands_in_its_groups_queue_and_shows_its_answer(people, clock, signed_in):
    checkers = [people.outsider, people.spectator, people.skeptic]
    set_group(actor=people.administrator, handle="citations", purpose="", members=checkers)
    debate = Debate(people, audience="invited").play_to("theorist")
    debate.argue(
        "theorist",
        argument="Mail a@citations or @nobody.",
        request="Please @Citations verify table 2",
    )
    [queued] = queue(people.outsider)
    assert (queued.text, queued.question, queue(people.skeptic)) == (
        "@Citations verify table 2",
        "",
        [],
    )
    requests.claim(actor=people.outsider, request=queued.key)
    with refused("claimed", "Test Outsider"):
        requests.answer(actor=people.spectator, request=queued.key, text="Me first.")
    assert "Waiting for @citations" in words(signed_in(people.expert).get(debate.url()))
    signed_in(people.outsider).post("/requests/", {"request": queued.key, "text": "It is right."})
    assert "It is right." in words(signed_in(people.expert).get(debate.url()))
    assert (
        queue(people.outsider) == []
        and signed_in(people.outsider).get(debate.url()).status_code == 404
    )


def test_reputation_shows_on_named_participants_profiles_only(people, clock, signed_in):
    review = Review(people, stakes=Stakes(reputation=True), audience="invited", question="At stake")
    review.play_to("decision").rule("accept")
    Review(people, question="Nothing staked").play_to("decision").rule("accept")

    def profile(viewer, person):
        return words(signed_in(viewer).get(person.get_absolute_url()))

    assert "At stake Author Accept Provisional" in profile(people.skeptic, people.theorist)
    assert "Nothing staked" not in profile(people.skeptic, people.theorist)
    assert "At stake" not in profile(people.theorist, people.skeptic) + profile(
        people.outsider, people.theorist
    )


def test_pausing_and_voiding_need_a_reason_and_a_neutral_hand(people, clock, signed_in):
    trial = Trial(people)
    with refused("invalid", "Give a reason"):
        chairing.pause(actor=people.chair, arena=trial.arena)
    action = set_action(trial.decide())
    with refused("own-case"):
        outcomes.void(actor=people.skeptic, arena=trial.arena, reason="I lost.")
    outcomes.void(actor=people.administrator, arena=trial.arena, reason="A juror was bribed.")
    assert (trial.outcome.state, trial.arena.due_at) == ("void", None)
    with refused("void"):
        complete(trial, action)
    assert "Void A juror was bribed." in words(signed_in(people.spectator).get(trial.url()))


def test_an_archived_arena_is_frozen(people, clock):
    trial = Trial(people).decide()
    with refused("provisional"):
        outcomes.archive(actor=people.chair, arena=trial.arena)
    clock.forward(hours=72)
    outcomes.archive(actor=people.chair, arena=trial.arena)
    key = trial.arena.contributions.first().key
    for attempt in (
        lambda: comments.comment(
            actor=people.chair, arena=trial.arena, kind="discussion", text="x"
        ),
        lambda: comments.correct(
            actor=trial.jurors[0], arena=trial.arena, contribution=key, text="x"
        ),
        lambda: outcomes.void(actor=people.chair, arena=trial.arena, reason="x"),
        lambda: set_action(trial),
    ):
        with refused("archived"):
            attempt()


@pytest.mark.postgres
def test_the_archive_is_searched_by_what_is_revealed_and_named(people, clock, signed_in):
    expected = {
        "q=ÉTUDE": ["Trial"],
        "q=as+argued": ["Trial"],
        "q=sound": [],
        "subject=gse1297": ["Review"],
        "participant=skeptic": ["Trial"],
        "participant=user:test-theorist": ["Review", "Trial"],
        "judge=juror": ["Trial"],
        "judge=skeptic": [],
        "rubric=novelty": ["Review"],
        "status=archived": ["Trial"],
        "outcome=proven": ["Trial"],
    }
    trial = Trial(people, question="Trial", background="Une étude").decide()
    clock.forward(hours=72)
    outcomes.archive(actor=people.chair, arena=trial.arena)
    Review(people, question="Review", subjects=["GSE1297"]).play_to("release")
    client = signed_in(people.spectator)
    found = {query: client.get(f"/arenas/?{query}").context["arenas"] for query in expected}
    assert {query: [line.question for line in found[query]] for query in found} == expected
