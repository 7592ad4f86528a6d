"""An outcome names its winner as far as the rules allow, and tells each person where they stand."""

import pytest
from django.contrib.auth.models import AnonymousUser
from django.test import Client

from arena.panels.queries.letters import letters
from arena.process.actions import comments, remedies
from arena.reading.gist import latest_gist, own_part
from arena.reading.history import open_arena
from tests.cast import SOURCE, Debate, Review, Trial, words
from tests.challenges.cast import Bounty, Tournament
from tests.panels.cast import Delphi, Grants
from tests.panels.test_council import Council

pytestmark = pytest.mark.usefixtures("clock")


def reading(running, person):
    return open_arena(person or AnonymousUser(), running.arena.pk)


def finished(running):
    while not running.arena.is_over:
        running.advance()
    return running


def test_a_councils_winner_is_quoted_to_all_and_named_only_to_who_may_know(people, signed_in):
    council = Council(people, audience="public")
    council.judge([10, 1, 2], [9, 10, 10], [6, 4, 0])
    finished(council)
    second, third, first = council.members

    winners = {
        who: latest_gist(reading(council, who)).winner for who in (None, second, people.chair)
    }
    [won] = (f"No. {voice} is “Plan 2”" for voice, plan in council.plans.items() if plan == 2)
    assert winners == {
        None: won,
        second: won,
        people.chair: f"{won}, by Test Member 3",
    }
    places = [own_part(reading(council, who)).partition(" came ")[2] for who in council.members]
    assert places == ["2nd of 3.", "3rd of 3.", "1st of 3."]
    assert "came 3rd of 3." in words(signed_in(third).get(council.url()))
    public = words(Client().get(council.url())) + words(Client().get(council.url("report/v1/")))
    assert f"Winner. {won}." in public and " came " not in public
    assert f"by {first.name}" not in public


def test_a_bountys_winner_is_named_by_title_and_author(people):
    bounty = Bounty(people, audience="public").award()

    assert latest_gist(reading(bounty, None)).winner == "Entry A is “Binder 1”, by Test Submitter 1"
    assert "Entry A is “Binder 1”, by Test Submitter 1 Why" in words(Client().get(bounty.url()))
    assert [own_part(reading(bounty, who)) for who in bounty.submitters] == [
        "Yours, Entry A, came 1st of 2.",
        "Yours, Entry B, came 2nd of 2.",
        "",
    ]


def test_nobody_wins_a_bounty_that_gives_no_award(people):
    bounty = Bounty(people, audience="public").fund().enter(2)
    bounty.screen("pass", "pass").score([80, 50], [5, 3])
    bounty.replicate("reproduced", "reproduced").vote(*["none"] * 3)

    gist = latest_gist(reading(bounty, None))
    assert (gist.decided, gist.winner) == ("No award", "")


def test_entrants_who_tie_are_told_so(people):
    tournament = Tournament(people)
    for entrant, wrong in zip(tournament.entrants, [(), (), (10, 11)], strict=True):
        tournament.predict(entrant, wrong)
    finished(tournament)

    assert [own_part(reading(tournament, who)) for who in tournament.entrants] == [
        "You came joint 1st of 3.",
        "You came joint 1st of 3.",
        "You came 3rd of 3.",
    ]


def test_a_panellist_sees_their_own_ratings_in_a_rounds_result_and_nobody_elses(people, signed_in):
    delphi = Delphi(people, groups=("",) * 7)
    *most, lone = delphi.panel
    for person in most:
        delphi.rate(person, 9, 1)
    delphi.rate(lone, 2, 3)
    delphi.screen(call="conclude")

    def shown(client):
        page = words(client.get(delphi.url()))
        return [page.count(f"You gave {n}.") for n in (9, 1, 2, 3)], page

    assert shown(signed_in(most[0]))[0][2:] == [0, 0]
    counts, page = shown(signed_in(lone))
    assert counts[:2] == [0, 0] and all(counts[2:])
    assert "You rated 2 that the panel settled, and were with it on 1." in page
    assert not any(shown(signed_in(people.chair))[0] + shown(Client())[0])


def test_a_juror_and_a_reviewer_are_set_beside_the_panel(people):
    trial = Trial(people).play_to("verdicts")
    for juror, second in zip(trial.jurors, ["proven", "proven", "not_proven"], strict=True):
        trial.vote(juror, "proven", second)
    assert [own_part(reading(trial, who))[-7:] for who in trial.jurors] == [
        "2 of 2.",
        "2 of 2.",
        "1 of 2.",
    ]

    review = Review(people).play_to("decision")
    review.rule("accept")
    assert own_part(reading(review, people.skeptic)).startswith("You gave “Accept”, and the panel")
    assert own_part(reading(review, people.theorist)) == ""


def test_a_debater_sees_their_own_change_of_mind_beside_the_median(people):
    debate, speakers = Debate(people), [people.theorist, people.skeptic, people.expert]
    for person, conviction in zip(speakers, (90, 20, 60), strict=True):
        debate.convince(person, conviction)
    debate.play_to(debate.arena.procedure.rule("shift").after.partition(".")[0])
    for person, conviction in zip(speakers, (70, 20, 50), strict=True):
        debate.convince(person, conviction)
    finished(debate)

    assert [own_part(reading(debate, who)) for who in speakers[:2]] == [
        "You went from 90 to 70. The median went from 60 to 50.",
        "You stayed at 20. The median went from 60 to 50.",
    ]


def test_an_applicant_is_told_their_rank_and_score_and_no_other(people):
    panel = Grants(people).declare().review().play_to("release")
    panel.answer(people.chair, "release", call="release")
    means = [award["mean"] for award in panel.figures("funding")["awards"]]

    letter = letters(panel.access(people.chair))[1]
    page = words(Client().get(letter.path))
    assert f"It ranked 2 of 3, with a mean score of {means[1]} of 100." in page
    assert len(set(means)) == 3 and f"of {means[0]} of" not in page and means[2] not in page
    assert own_part(reading(panel, panel.reviewers[0])).startswith("You scored ")


def test_a_debates_reason_is_its_synthesizers_own_until_that_is_withheld_or_corrected(people):
    debate = Debate(people, audience="public").play_to("synthesizer")
    debate.argue("synthesizer", argument=f"Two *large* trials agree {SOURCE}. So it holds.")
    finished(debate)
    turn = debate.arena.contributions.get(stage__phase="synthesizer")

    def why():
        return latest_gist(reading(debate, None)).why

    assert why() == "The Synthesizer: “Two large trials agree. So it holds.”"
    remedies.withhold(debate.arena, turn, "It names a patient.", by=people.outsider)
    assert why().startswith("Where it weighs most")
    remedies.restore(debate.arena, debate.arena.tombstones.last(), "No.", by=people.outsider)
    assert "Two large trials" in why()
    debate.do(comments.correct, people.synthesizer, contribution=turn.key, text="Only one did.")
    assert why().startswith("Where it weighs most")


def test_someone_with_a_conflict_on_one_item_is_told_why_they_see_no_outcome(people, signed_in):
    panel = Grants(people)
    recused = panel.reviewers[0]
    panel.declare({recused: {1: "conflict"}}).review().play_to("release")
    panel.answer(people.chair, "release", call="release")

    theirs, chairs = (words(signed_in(who).get(panel.url())) for who in (recused, people.chair))

    assert "The outcome is not shown to you" in theirs and "of 3 funded" not in theirs
    assert "The outcome is not shown to you" not in chairs and "of 3 funded" in chairs
