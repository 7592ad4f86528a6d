"""Proposing, amending, accepting and opening."""

from datetime import timedelta

import pytest

from arena.people.actions import create_agent, set_group
from arena.process.actions.seating import Acceptance, Occupant
from arena.process.models import Arena
from arena.records.database import findings
from arena.setup.actions import mechanisms, proposing, seats
from arena.spec import AppealTerms, RubricSet, Stakes
from arena.spec.fields.base import Dimension
from arena.spec.tailoring import Changes
from tests.cast import PERSONAS, Debate, Review, Trial, refused, words


def rubric(label="Novelty", **details):
    return RubricSet(label="Own", dimensions=(Dimension(label=label, weight=1, **details),))


def amend(running, **changes):
    arena, changes = running.arena, Changes(**changes)
    actor = running.people.chair
    return proposing.amend(
        actor=actor, arena=arena, changes=changes, reason="Why", version=arena.latest_version
    )


def accept_all(running):
    for seat in running.arena.seats.filter(state="accepted"):
        arena = running.arena
        proposing.accept_amendment(actor=seat.holder, arena=arena, version=arena.latest_version)


def shown(form):
    return {
        field.name: field.value() for field in form if str(field.value()) not in ("None", "False")
    }


@pytest.mark.parametrize(
    ("deciding", "suggestion"),
    [
        ("whether to accept this manuscript", "peer review"),
        ("an allegation of fabricated data", "adversarial trial"),
        ("lunch", "four-persona debate"),
    ],
)
def test_what_are_you_deciding_recommends_a_mechanism(db, client, deciding, suggestion):
    assert f"We suggest: {suggestion}" in words(client.get("/arenas/new/", {"deciding": deciding}))


def test_the_editor_offers_the_catalogue_with_scales_and_evidence(people, clock, signed_in):
    client, path = signed_in(people.chair), "/arenas/new/peer_review/"
    form = shown(client.get(path).context["form"])
    lines = {
        value: name.removesuffix("-label")
        for name, value in form.items()
        if name.endswith("-label")
    }
    assert set(lines) == {
        *("Evidence quality", "Reproducibility", "Novelty", "Mission relevance", "Cost realism"),
        *("Risk", "Causal clarity", "Actionability", "Legitimacy"),
    }
    risk = lines["Risk"]
    edits = {f"{risk}-weight": 10, f"{risk}-scale": "1 to 9", f"{risk}-evidence": "the hazard"}
    client.post(path, form | edits | {"question": "A new assay"})
    terms = Arena.objects.get().terms
    expected = Dimension(
        label="Risk", weight=10, low=1, high=9, lower_is_better=True, evidence="the hazard"
    )
    assert (terms.procedure.rubric[4:], terms.appeal_hours) == ((expected,), 72)


def test_a_reversed_scale_counts_backwards_and_needs_its_evidence(people, clock):
    own = rubric("Risk", low=1, high=9, lower_is_better=True, evidence="the hazard")
    review = Review(people, rubric=own).play_to("reviews")
    with refused("invalid", "Risk: This score needs its evidence (the hazard)."):
        review.review(people.skeptic, score=3)
    for reviewer in review.reviewers:
        review.review(reviewer, score={"score": 3, "evidence": "Low dose."})
    assert review.play_to("decision").figures("reviews")["items"][0]["score"] == "75"


def test_a_clone_has_the_terms_and_none_of_the_people(people, clock, signed_in):
    original = Review(people, blinding="open", rubric=rubric(), stakes=Stakes(reputation=True))
    client = signed_in(people.spectator)
    client.post(original.url("clone/"), shown(client.get(original.url("clone/")).context["form"]))
    clone = Arena.objects.latest("pk")
    assert clone != original.arena and clone.terms == original.arena.terms
    assert {seat.holder for seat in clone.seats.all()} == {people.spectator, None}


@pytest.mark.parametrize(
    "change",
    [
        {"question": "Another question entirely"},
        {"rubric": rubric()},
        {"stakes": Stakes(reputation=True)},
        {"audience": "public"},
        {"minutes": {"verdicts": 60}},
        {"required": {"verdicts": ["dissent"]}},
        {"appeal": AppealTerms(window_hours=1)},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_material_change_waits_for_everyone_and_blocks_opening(people, clock, change):
    trial = Trial(people, opened=False)
    before = trial.arena.terms
    amend(trial, **change)
    assert trial.arena.terms == before
    with refused("not-ready", "Version 2 of the rules is not yet accepted"):
        trial.open("Now.")
    accept_all(trial)
    assert trial.arena.version == 2 and trial.arena.terms != before
    assert (trial.open("Now.").phase, findings(trial.arena)) == ("openings", [])


def test_more_time_and_new_background_take_effect_at_once(debate):
    due_at = debate.stage.due_at
    amend(debate, minutes={"first_convictions": 25 * 60}, background="More context.")
    assert debate.arena.due_at == due_at + timedelta(hours=1)
    assert (debate.arena.version, debate.arena.terms.background) == (2, "More context.")


def test_a_private_debate_stays_private_until_its_last_speaker_agrees(
    people, clock, signed_in, client
):
    debate = Debate(people, audience="invited").play_to("skeptic")
    amend(debate, audience="public")
    for role in PERSONAS:
        assert client.get(debate.url()).status_code == 404
        speaker = signed_in(getattr(people, role))
        assert "Read and accept an amendment" in words(speaker.get("/"))
        speaker.post(debate.url("rules/accept/"), {"version": 2})
    assert client.get(debate.url()).status_code == 200


def test_the_amendment_page_shows_a_diff_and_an_untouched_form_changes_nothing(
    people, clock, signed_in
):
    trial, client = Trial(people, opened=False), signed_in(people.chair)
    form = shown(client.get(trial.url("rules/amend/")).context["form"]) | {"reason": "Precision."}
    assert "That changes nothing." in words(client.post(trial.url("rules/amend/"), form))
    page = client.post(
        trial.url("rules/amend/"), form | {"question": "Plaque removal halts decline"}, follow=True
    )
    assert b"Plaque removal <del>slows </del> <ins>halts </ins>decline" in page.content


def test_nobody_accepts_a_version_that_they_have_not_seen(people, clock):
    trial = Trial(people, accept=False)
    amend(trial, question="Changed meanwhile, quietly")
    with refused("rules-changed", "version 2"):
        seat = trial.seat("proponent").key
        seats.take_seat(
            actor=people.theorist, arena=trial.arena, seat=seat, acceptance=Acceptance(1)
        )


def test_the_rubric_is_fixed_once_anything_is_scored(debate):
    amend(debate.play_to("synthesizer"), rubric=rubric())
    debate.argue("synthesizer")
    assert (debate.arena.version, debate.arena.pending_version) == (1, None)
    with refused("too-late", "Scores have been given"):
        amend(debate, rubric=rubric())


def test_a_judge_must_disclose_and_only_officers_read_it(people, clock, signed_in):
    trial = Trial(people, accept=False)
    seat, juror = trial.seat("juror"), signed_in(trial.seat("juror").holder)
    assert "This field is required" in words(
        juror.post(trial.url("seats/take/"), {"seat": seat.key})
    )
    juror.post(
        trial.url("seats/take/"),
        {"seat": seat.key, "has_conflict": "yes", "conflict": "My student."},
    )
    for other in trial.arena.seats.filter(state="invited"):
        trial.accept(other)
    assert "My student." in words(signed_in(people.chair).get(trial.url("conflicts/")))
    for rest in ("conflicts/", "seats/", "record/", "export.json"):
        assert "My student." not in words(signed_in(people.skeptic).get(trial.url(rest)))
    with refused("not-ready", "has a possible conflict that is not settled"):
        trial.open("Please.")
    signed_in(people.chair).post(
        trial.url(f"do/propose/?on={trial.arena.conflicts.get().key}"),
        {"remedy": "mitigate", "reason": "Long ago."},
    )
    assert trial.open().phase == "openings"


def test_a_conflict_found_later_stops_that_judge_until_it_is_ruled_on(people, clock):
    trial = Trial(people).play_to("verdicts")
    trial.disclose(trial.jurors[0], "I funded it.")
    with refused("conflict"):
        trial.vote(trial.jurors[0], "proven", "proven")


@pytest.mark.parametrize(
    ("terms", "reason"),
    [
        ({"outcome_plan": ""}, "no plan for what will be done"),
        (
            {"stakes": Stakes(payout_tokens=5), "appeal": AppealTerms(window_hours=0)},
            "no time to appeal",
        ),
        ({"seats": {"opponent": []}}, "1 seat not yet accepted: Opponent."),
    ],
)
def test_opening_is_refused_whatever_the_override(people, clock, terms, reason):
    with refused("not-ready", reason):
        Trial(people, opened=False, **terms).open("I insist.")


def test_powers_are_kept_apart_only_at_high_stakes(people, clock):
    party = {"proponent": [create_agent(actor=people.chair, name="Test Advocate")]}
    assert Trial(people, seats=party, stakes=Stakes(payout_tokens=1000)).phase == "openings"
    with refused("not-ready", "Presiding officer and Proponent must be different people"):
        Trial(people, seats=party, stakes=Stakes(payout_tokens=1001))


def test_an_owner_and_their_agent_are_one_person_except_in_a_casual_debate(people, clock):
    agent = create_agent(actor=people.theorist, name="Test Agent")
    with refused("party-and-judge", "an owner and their agents count as one"):
        Review(people, seats={"reviewer": [agent, people.expert]})
    assert Debate(people, seats={"synthesizer": agent}).phase == "first_convictions"


@pytest.mark.parametrize(
    ("terms", "warning"),
    [
        ({"question": "Is it good?"}, "too vague"),
        ({"rubric": rubric("Number of comments")}, "rewards activity"),
        (
            {"question": "Does the known twin survive"},
            "“The known twin: does it survive?” is already",
        ),
    ],
)
def test_a_warning_needs_an_override_which_is_recorded(people, clock, signed_in, terms, warning):
    Debate(people, question="The known twin: does it survive?")
    trial = Trial(people, opened=False, override="", **terms)
    with refused("warned", warning):
        trial.open()
    trial.open("It differs in scope.")
    assert "It differs in scope." in words(signed_in(people.spectator).get(trial.url("record/")))


def test_a_duplicate_that_the_proposer_may_not_see_is_not_mentioned(people, clock):
    Debate(people, proposer=people.outsider, audience="invited")
    assert Trial(people, override="").phase == "openings"


def test_a_casual_debate_is_warned_on_its_one_screen(debate, people, signed_in):
    client, path = signed_in(people.outsider), "/arenas/new/debate/"
    form = shown(client.get(path).context["form"]) | {"question": debate.arena.question}
    assert "is already under way" in words(client.post(path, form))
    client.post(path, form | {"anyway": ""})
    assert Arena.objects.latest("pk").overridden == ["duplicate"]


def test_a_debate_with_stakes_is_no_longer_casual(people, clock):
    debate = Debate(people, stakes=Stakes(reputation=True), opened=False)
    assert debate.arena.status == "gathering"
    assert debate.open().play_to(None).outcome.state == "provisional"


def test_a_seat_for_a_group_is_claimed_by_one_of_its_members(people, clock, signed_in):
    group = set_group(
        actor=people.administrator, handle="checkers", purpose="", members=[people.outsider]
    )
    debate = Debate(people, audience="invited", seats={"expert": Occupant(group=group)})
    with refused("not-in-group"):
        seats.take_seat(actor=people.skeptic, arena=debate.arena, seat=debate.seat("expert").key)
    assert "For @checkers: Domain Expert" in words(signed_in(people.outsider).get("/"))
    seats.take_seat(actor=people.outsider, arena=debate.arena, seat=debate.seat("expert").key)
    assert debate.phase == "first_convictions"


def test_an_edited_policy_is_a_new_version_and_running_arenas_keep_theirs(people, clock, signed_in):
    before = Trial(people)
    with refused("not-administrator"):
        mechanisms.set_policy(actor=people.chair, name="dispute", values={"spread_limit": 15})
    client = signed_in(people.administrator)
    assert "less than or equal to 100" in words(
        client.post("/policies/", {"policy": "dispute", "dispute-spread_limit": 101})
    )
    client.post("/policies/", {"policy": "dispute", "dispute-spread_limit": 15})
    after = Trial(people).arena.terms
    assert (before.arena.terms.spread_limit, after.spread_limit) == (None, 15)
    assert "Disputes, version 2" in after.policies


def test_a_newcomer_is_shown_the_rules_in_force_and_the_amendment(people, clock, signed_in):
    trial = Trial(people, accept=False)
    trial.accept(trial.seat("opponent"))
    amend(trial, question="Plaque removal halts decline")
    page = signed_in(people.theorist).get(
        trial.url(f"seats/take/?seat={trial.seat('proponent').key}")
    )
    assert "Version 1 of the rules" in words(page) and b"<ins>halts </ins>" in page.content
