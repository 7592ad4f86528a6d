"""Interests, suggestions, cases and recusals."""

import json

import pytest
from django.contrib.auth.models import AnonymousUser

from arena.base import periodic_jobs
from arena.officers.actions import offices
from arena.people.actions import create_agent, declare_interest, update_profile
from arena.process.access import blinded_in, scopes, visible_arenas
from arena.process.actions import chairing, conflicts, outcomes
from arena.process.actions.seating import Occupant
from arena.process.models import Arena
from arena.process.queries.ties import institution
from arena.reading.cases import awaiting
from arena.records import database
from arena.records.checking import check
from arena.records.exporting import export_of
from arena.setup.actions import seats
from arena.setup.actions.mechanisms import install
from arena.spec import Stakes
from tests.cast import PANEL_FILE, Debate, Review, Running, Trial, account, officer, refused, words

pytestmark = pytest.mark.usefixtures("clock")
HIGH = Stakes(sanction=True)


def affiliate(person, place):
    update_profile(actor=person, name=person.name, affiliations=place, orcid="", time_zone="")


def recuse(running, person, handler, ruler, **more):
    case = running.do(conflicts.report, handler, person=person, details="A secret tie.", **more)
    running.do(conflicts.propose, handler, case=case.key, remedy="recuse", reason="Too close.")
    running.do(conflicts.rule, ruler, case=case.key, agree=True, reason="Agreed.")


def verifies(running):
    report = check(export_of(running.arena.pk, AnonymousUser()))
    assert (report.findings, database.findings(running.arena)) == ([], [])
    return [state for _, state in report.results]


@pytest.mark.parametrize(
    ("email", "expected"),
    [
        ("a@med.stanford.edu", "stanford.edu"),
        ("a@psy.ox.ac.uk", "ox.ac.uk"),
        ("a@gmail.com", ""),
        ("a@yahoo.co.uk", ""),
        ("a@mail.huji.ac.il", "huji.ac.il"),
    ],
)
def test_only_an_institution_counts_as_a_shared_domain(email, expected):
    assert institution(email) == expected


def test_each_kind_of_tie_is_suggested(people):
    author = account("Test Author", email="a@bio.lab.example")
    judges = [account(f"Test Judge {n}") for n in range(5)]
    judges[0] = account("Test Neighbour", email="b@chem.lab.example")
    affiliate(author, "The Institute")
    affiliate(judges[1], "institute")
    Review(people, seats={"author": [author, judges[2]]})
    declare_interest(actor=judges[3], kind="relationship", details="Married", member=author)
    declare_interest(actor=judges[4], kind="financial", details="Shares", organisation="Institute")

    review = Review(
        people,
        seats={"author": [author], "reviewer": [*judges, people.outsider]},
        stakes=Stakes(payout_tokens=5),
    )

    assert {case.person: case.details for case in review.arena.conflicts.all()} == {
        judges[0]: "Shares the email domain lab.example with Test Author.",
        judges[1]: "Shares institute with Test Author.",
        judges[2]: "Is a co-author with Test Author of another item here.",
        judges[3]: "Has declared a tie to Test Author.",
        judges[4]: "May have a stake in the payout to Test Author.",
    }


def test_a_suggestion_blocks_nothing_at_low_stakes_and_is_kept_from_its_person(people, signed_in):
    review = Review(people, blinding="double_blind").play_to("reviews")
    affiliate(people.theorist, "One Lab")
    affiliate(people.skeptic, "One Lab")

    assert review.arena.conflicts.get().state == "suggested"
    assert "Test Theorist" not in words(signed_in(people.skeptic).get(review.url("conflicts/")))
    assert "One Lab" in words(signed_in(people.chair).get(review.url("conflicts/")))
    assert review.review(people.skeptic).turn.state == "submitted"


def test_a_suggestion_keeps_high_stakes_from_opening_and_is_raised_once(people, conflict_officer):
    trial = Trial(people, opened=False, stakes=HIGH)
    for person in (people.theorist, trial.jurors[0]):
        affiliate(person, "One Lab")
    with refused("not-ready", "possible conflict"):
        trial.open("Please.")

    case = trial.arena.conflicts.get()
    trial.do(conflicts.clear, conflict_officer, case=case.key, reason="A large lab.")
    affiliate(trial.jurors[0], "One Lab")

    assert [case.state for case in trial.arena.conflicts.all()] == ["cleared"]
    assert trial.open().phase == "openings"


def test_a_declared_interest_is_confirmed_for_one_item_on_the_page(people, signed_in):
    trial = Trial(people, accept=False)
    juror = signed_in(trial.jurors[0])
    juror.post("/accounts/interests/", {"kind": "financial", "details": "Shares in Acme"})
    take = trial.url(f"seats/take/?seat={trial.seat_of(trial.jurors[0]).key}")
    assert "Shares in Acme" in words(juror.get(take))

    interest = trial.jurors[0].interests.get()
    juror.post(take, {"has_conflict": "yes", "interests": [interest.pk], "item": 2})

    case = trial.arena.conflicts.get()
    assert (case.state, case.item, case.details) == ("disclosed", 2, "Shares in Acme")


def test_the_officer_proposes_and_the_presider_rules_without_the_details(
    people, conflict_officer, signed_in
):
    trial = Trial(people).play_to("verdicts")
    case = trial.disclose(trial.jurors[0], "A secret tie.")
    with refused("not-found"):
        trial.do(conflicts.clear, people.chair, case=case.key, reason="No.")
    trial.do(conflicts.propose, conflict_officer, case=case.key, remedy="mitigate", reason="Watch.")
    with refused("not-presiding", "the presiding officer"):
        trial.do(conflicts.rule, conflict_officer, case=case.key, agree=True, reason="Mine.")

    shown = words(signed_in(people.chair).get(trial.url("conflicts/")))
    assert "Watch." in shown and "A secret tie." not in shown
    assert "A secret tie." in words(signed_in(conflict_officer).get("/admin/conflicts/"))
    trial.do(conflicts.rule, people.chair, case=case.key, agree=False, reason="Not enough.")
    assert trial.arena.conflicts.get().state == "disclosed"
    trial.do(conflicts.propose, conflict_officer, case=case.key, remedy="mitigate", reason="More.")
    trial.do(conflicts.rule, people.chair, case=case.key, agree=True, reason="Enough.")
    assert len(trial.vote(trial.jurors[0], "proven", "proven")) == 2


def test_the_record_says_only_recused(people, conflict_officer, signed_in):
    trial = Trial(people)
    recuse(trial, trial.jurors[0], conflict_officer, people.chair)

    assert f"{trial.jurors[0]} was recused." in words(
        signed_in(people.spectator).get(trial.url("record/"))
    )
    stored = json.dumps(list(trial.arena.events.values_list("values", flat=True)))
    assert not any(text in stored for text in ("A secret tie.", "Too close.", "Agreed."))


def test_the_ombudsperson_rules_on_the_presider_who_is_then_replaced(
    people, conflict_officer, clerk, signed_in
):
    trial = Trial(people)
    case = trial.disclose(people.chair, "My student.")
    trial.do(conflicts.propose, conflict_officer, case=case.key, remedy="recuse", reason="Close.")
    with refused("own-case"):
        trial.do(conflicts.rule, people.chair, case=case.key, agree=False, reason="No.")
    assert "must first appoint" in words(signed_in(conflict_officer).get(trial.admin()))

    trial.do(
        conflicts.rule, officer(people, "ombudsperson"), case=case.key, agree=True, reason="Yes."
    )
    empty = trial.seat("presiding_officer")
    with refused("not-in-group"):
        trial.do(seats.take_seat, people.outsider, seat=empty.key)
    trial.do(
        seats.reassign, clerk, seat=empty.key, occupant=Occupant(people.outsider), reason="New."
    )
    trial.accept(trial.seat("presiding_officer"))

    assert (
        trial.access(people.outsider).member.presides
        and not trial.access(people.chair).visibility.sees_arena
    )


def test_nobody_handles_their_own_case(people, conflict_officer, signed_in):
    trial = Trial(people)
    case = trial.disclose(conflict_officer, "My own tie.")

    with refused("own-case"):
        trial.do(conflicts.clear, conflict_officer, case=case.key, reason="Fine.")
    assert "My own tie." not in words(signed_in(conflict_officer).get("/admin/conflicts/"))


def test_high_stakes_suspend_access_until_the_ruling(people, conflict_officer, signed_in):
    trial = Trial(people, stakes=HIGH).play_to("verdicts")
    juror = signed_in(trial.jurors[0])

    reply = juror.post(trial.url("do/disclose/"), {"has_conflict": "yes", "conflict": "A tie."})
    assert reply.url == "/" and trial.arena.question not in words(juror.get("/"))
    assert "until your conflict is ruled on" in words(juror.get(trial.url()))

    trial.do(conflicts.clear, conflict_officer, case=trial.arena.conflicts.get().key, reason="No.")
    assert trial.arena.question in words(juror.get(trial.url()))


@pytest.mark.parametrize("how", ["steps_aside", "direct_benefit"])
def test_a_recusal_before_the_reveal_takes_the_vote_out_and_keeps_it(people, how, signed_in):
    trial = Trial(people, jury=4).play_to("verdicts")
    trial.vote(trial.jurors[0], "not_proven", "not_proven", reasons="Struck words.")

    assert trial.disclose(trial.jurors[0], **{how: True}).state == "recused"
    for juror in trial.jurors[1:]:
        trial.vote(juror, "proven", "proven")

    assert trial.figures("verdicts")["judges"] == 3 and not trial.arena.holds.exists()
    assert trial.arena.contributions.filter(author=trial.jurors[0]).count() == 2
    assert "Struck words." not in words(signed_in(people.chair).get(trial.url("export.json")))
    assert verifies(trial) == ["recomputed"] * 5  # Two on the way, and the outcome's three.
    with refused("recused"):
        trial.do(seats.add_seat, trial.jurors[0], role="audience", occupant=Occupant(by_link=True))


def test_a_recusal_after_the_reveal_holds_the_outcome_until_it_is_superseded(
    people, conflict_officer, clerk, signed_in
):
    trial = Trial(people, jury=5).play_to("verdicts")
    for juror, verdict in zip(trial.jurors, ["proven"] * 3 + ["not_proven"] * 2, strict=True):
        trial.vote(juror, verdict, verdict)
    first = trial.outcome

    recuse(trial, trial.jurors[0], conflict_officer, people.chair)
    hold = trial.arena.holds.get(released_at=None)
    assert (
        hold.kind == "recusal"
        and trial.access(people.chair).outcomes.why_not_irreversible().code == "held"
    )
    with refused("not-a-dispute"):
        trial.do(outcomes.resolve_dispute, people.chair, hold=hold.key, resolution="Let it be.")
    trial.do(outcomes.recount, clerk, hold=hold.key, reason="After the recusal.")

    assert [o.state for o in trial.arena.outcomes.all()] == ["superseded", "provisional"]
    assert "Not proven" in trial.outcome.decision and "Not proven" not in first.decision
    assert not trial.arena.holds.filter(released_at=None).exists()
    assert "not counted" in words(signed_in(people.spectator).get(trial.url()))
    assert verifies(trial) == ["recomputed"] * 8  # Two on the way, and three for each outcome.


def test_an_extra_judge_can_take_a_recused_one_s_place_in_the_count(people):
    trial = Trial(people).decide()
    trial.disclose(trial.jurors[0], steps_aside=True)
    hold = trial.arena.holds.get(released_at=None)

    trial.do(
        outcomes.call_extra_judge, people.chair, hold=hold.key, occupant=Occupant(people.outsider)
    )
    trial.accept(trial.seat_of(people.outsider))
    trial.vote(people.outsider, "proven", "proven")

    assert trial.figures("verdicts")["judges"] == 3 and trial.outcome.state == "provisional"
    assert not trial.arena.holds.filter(released_at=None).exists()


def test_an_open_case_holds_an_outcome_and_clearing_it_lets_go(people, conflict_officer):
    trial = Trial(people).decide()
    case = trial.disclose(trial.jurors[0], "Perhaps.")
    assert [hold.kind for hold in trial.arena.holds.filter(released_at=None)] == ["conflict"]

    trial.do(conflicts.clear, conflict_officer, case=case.key, reason="Too remote.")
    assert not trial.arena.holds.filter(released_at=None).exists()
    assert trial.arena.outcomes.count() == 1


def test_a_secret_ballot_is_rerun_under_new_pseudonyms(people, signed_in):
    install(PANEL_FILE.read_text())
    raters = [people.theorist, people.skeptic, people.expert, people.synthesizer]
    panel = Running(people, "rating_panel", {"rater": raters}, items=["A", "B", "C"])

    def rate(person, rating):
        return panel.submit(person, "rate", {n: {"rating": rating} for n in (1, 2, 3)})[0].voice

    def play(who, rating):
        voices = set()
        while panel.stage:
            if panel.phase == "rate":
                voices |= {rate(person, rating) for person in who}
            else:
                panel.advance()
        return voices

    before = play(raters, 2)
    panel.disclose(raters[0], steps_aside=True)
    assert panel.stage.is_rerun and panel.arena.holds.get().released_at is None
    assert not any(c.turn.state == "struck" for c in panel.arena.contributions.all())

    after = play(raters[1:], 5)
    assert len(after) == 3 and not before & after
    assert panel.arena.outcomes.first().state == "superseded"
    assert panel.outcome.decision != panel.arena.outcomes.first().decision
    assert panel.arena.holds.get().released_at and set(verifies(panel)) == {"recomputed"}


def test_a_lone_decision_is_taken_again_by_whoever_comes_next(people, clerk):
    review = Review(people).play_to("decision")
    review.rule("accept")

    review.disclose(people.chair, direct_benefit=True)
    empty = review.seat("editor").key
    review.do(seats.reassign, clerk, seat=empty, occupant=Occupant(people.outsider), reason="New.")
    review.accept(review.seat("editor"))
    review.answer(people.outsider, "decision", decision="reject", rationale="No.")

    assert [(o.decision, o.state) for o in review.arena.outcomes.all()] == [
        ("Accept", "superseded"),
        ("Reject", "provisional"),
    ]
    assert set(verifies(review)) == {"recomputed"}


def test_a_running_tally_is_brought_up_to_date(people, signed_in):
    third = account("Test Third")
    review = Review(people, seats={"reviewer": [people.skeptic, people.expert, third]})
    review.reviewers.append(third)
    review.play_to("decision").disclose(third, steps_aside=True)

    assert review.figures("reviews")["judges"] == 2
    review.rule("accept")
    assert set(verifies(review)) == {"recomputed"}


def test_a_chair_who_is_an_administrator_sees_nothing_of_an_item_they_are_recused_from(
    people, signed_in
):
    people.chair.is_superuser = True
    people.chair.save()
    trial = Trial(people).play_to("verdicts")
    trial.disclose(people.chair, item=2, steps_aside=True)
    card = {"verdict": "proven", "scores": trial.scores(3), "confidence": 3}
    for juror in trial.jurors:
        trial.submit(
            juror, "verdicts", {n: {**card, "reasons": f"About item {n}."} for n in (1, 2)}
        )

    chair = signed_in(people.chair)
    surfaces = [
        trial.url(rest) for rest in ("", "report/", "export.json", "export.md", "export.csv")
    ]
    surfaces += [trial.admin(), trial.admin("history/"), "/admin/", "/arenas/", "/inbox/"]
    seen = " ".join(words(chair.get(path)) for path in surfaces)
    assert "About item 1." in seen
    assert "About item 2." not in seen and trial.outcome.decision not in seen
    for search in ("/arenas/", "/admin/arenas/"):
        assert trial.arena.question not in words(chair.get(search, {"q": "About item 2."}))
    assert trial.outcome.decision in words(signed_in(people.spectator).get(trial.url()))


def test_a_judge_recused_from_one_item_still_judges_the_other(people):
    trial = Trial(people, jury=4).play_to("verdicts")
    trial.disclose(trial.jurors[0], item=2, steps_aside=True)

    trial.vote(trial.jurors[0], "proven")
    for juror in trial.jurors[1:]:
        trial.vote(juror, "proven", "proven")

    assert [item["valid"] for item in trial.figures("verdicts")["items"]] == [4, 3]


def test_a_recusal_reaches_the_person_s_agents(people):
    trial = Trial(people)
    agent = create_agent(actor=trial.jurors[0], name="Helper")
    trial.disclose(trial.jurors[0], steps_aside=True)

    assert not trial.access(agent).visibility.sees_arena
    with refused("recused"):
        trial.do(seats.add_seat, people.chair, role="juror", occupant=Occupant(agent))


@pytest.mark.postgres
def test_the_lists_and_the_policy_agree(people, clerk, conflict_officer):
    ombudsperson = officer(people, "ombudsperson")
    officer(people, "clerk", holder=people.theorist)
    trials = [Trial(people, audience=who, stakes=HIGH) for who in ("invited", "members", "public")]
    trials[0].disclose(clerk, steps_aside=True)
    trials[0].disclose(trials[0].jurors[0], "Perhaps.")
    trials[1].disclose(conflict_officer, steps_aside=True)
    trials[1].disclose(trials[1].jurors[0], "Perhaps.", item=1)
    case = trials[2].disclose(people.chair, "Perhaps.")
    trials[2].do(conflicts.propose, conflict_officer, case=case.key, remedy="recuse", reason="So.")

    everyone = [*vars(people).values(), clerk, conflict_officer, ombudsperson]
    for trial in trials:
        for person in [*everyone, *trial.jurors]:
            access, here = trial.access(person), {"pk": trial.arena.pk}
            assert [
                visible_arenas(person).filter(**here).exists(),
                Arena.objects.filter(pk__in=blinded_in(person), **here).exists(),
                scopes.clerked_by(person).filter(**here).exists(),
                scopes.run_by(person).filter(**here).exists(),
                list(scopes.cases_for(person).filter(arena=trial.arena)),
            ] == [
                access.visibility.sees_arena,
                not access.visibility.sees_outcome,
                access.member.clerks,
                access.member.is_officer,
                awaiting(access),
            ], (person, trial.arena.audience)
    with refused("not-presiding"):
        trials[1].do(chairing.pause, people.theorist, reason="I am a clerk elsewhere.")


def test_a_presider_never_comes_by_what_was_told_to_a_conflict_officer(
    people, conflict_officer, signed_in
):
    trial = Trial(people)
    trial.disclose(trial.jurors[0], "A secret tie.")
    with refused("not-administrator"):
        trial.do(
            offices.appoint,
            people.chair,
            holder=people.chair,
            kind="role:conflict-officer",
            reason="Me.",
        )

    trial.disclose(conflict_officer, steps_aside=True)

    assert "A secret tie." not in words(signed_in(people.chair).get(trial.url("conflicts/")))


def test_whoever_took_over_owes_what_a_later_recusal_strikes(people, clerk):
    trial = Trial(people).play_to("verdicts")
    first = trial.jurors[0]
    trial.vote(first, "proven", "proven")
    about = {"seat": trial.seat_of(first).key, "occupant": Occupant(people.outsider)}
    trial.do(seats.reassign, clerk, reason="Ill.", **about)
    trial.accept(trial.seat_of(people.outsider))

    trial.disclose(first, steps_aside=True)

    assert len(trial.vote(people.outsider, "proven", "proven")) == 2


def test_each_recusal_keeps_its_hold_until_there_are_enough_judges(people):
    trial = Trial(people).decide()
    for item, juror in enumerate(trial.jurors[:2], 1):
        trial.disclose(juror, item=item, steps_aside=True)

    for extra in (people.outsider, people.spectator):
        hold = trial.arena.holds.filter(released_at=None).first()
        trial.do(outcomes.call_extra_judge, people.chair, hold=hold.key, occupant=Occupant(extra))
        trial.accept(trial.seat_of(extra))
        trial.vote(extra, "proven")

    assert trial.outcome.decision == "Proven: all 2"
    assert not trial.arena.holds.filter(released_at=None).exists()


def test_nobody_is_marked_missing_while_their_case_waits(people, clock):
    trial = Trial(people, stakes=HIGH).play_to("verdicts")
    trial.disclose(trial.jurors[0], "Perhaps.")

    clock.forward(hours=73)
    periodic_jobs.run_once()

    assert trial.arena.status == "paused" and set(trial.turn_states("verdicts")) == {"open"}


def test_a_sealed_answer_to_a_poll_leaves_the_count_too(people):
    debate = Debate(people)
    debate.convince(people.synthesizer, 90)

    debate.disclose(people.synthesizer, steps_aside=True)

    assert debate.arena.contributions.get().turn.state == "struck"
