"""A decision comes back, and stands on each option's brief."""

import html
import re

import pytest

from arena.base import periodic_jobs
from arena.decisions import actions
from arena.knowledge.actions import writing
from arena.labs.actions import publishing
from arena.process.models import Arena
from arena.reading.waiting import waiting_on
from tests.cast import cite, refused, words
from tests.decisions.cast import Choosing, as_it_stands, in_days, planned, report, written
from tests.governance.senate import findings
from tests.knowledge.debates import debated
from tests.labs.cast import agree, leave, of, usual_lab
from tests.services import article, settle
from tests.web.test_api import Api

pytestmark = pytest.mark.postgres


def calls_to(person):
    notices = person.notices.filter(text__contains="due for review")
    return [text.partition("review. ")[2] for text in notices.values_list("text", flat=True)]


def is_waiting_on(person):
    return "Review this decision" in [duty.what for duty in waiting_on(person)]


@pytest.fixture
def claims(people, clock):
    return [written(people.expert, statement, "public") for statement in ("A is", "B is")]


@pytest.fixture
def run(people, claims):
    return Choosing(people, [f"hypothesis:{pk}" for pk in claims], audience="public").play()


def test_it_comes_back_on_its_date_once_and_its_chair_can_let_it_stand(
    run, people, clock, signed_in
):
    clock.forward(days=89)
    periodic_jobs.run_once()
    assert not is_waiting_on(people.chair)
    clock.forward(days=1)
    periodic_jobs.run_once()
    periodic_jobs.run_once()

    assert calls_to(people.skeptic) == calls_to(people.chair) == ["Its date for review has come"]
    assert is_waiting_on(people.chair) and not is_waiting_on(people.skeptic)
    assert "This decision is due for review" in words(signed_in(people.outsider).get(run.url()))
    said = {"reason": "Nothing has changed.", "review_on": in_days(30)}
    with refused("not-presiding"):
        run.do(actions.reaffirm, people.skeptic, **said)
    with refused("invalid", "Give a day after today"):
        run.do(actions.reaffirm, people.chair, **said | {"review_on": in_days(-1)})

    chair = signed_in(people.chair)
    page = words(chair.post(run.url("decision/reaffirm/"), said, follow=True))

    assert "It was reviewed on" in page and "due for review" not in page
    assert "Nothing has changed." in words(chair.get(run.url("record/")))
    assert not is_waiting_on(people.chair) and findings() == []
    clock.forward(days=30)
    periodic_jobs.run_once()
    assert is_waiting_on(people.chair)


def test_a_result_on_an_option_that_was_left_brings_it_back(run, claims, people, client):
    report(people.expert, planned(people.expert, written(people.expert, "Unrelated")))
    assert calls_to(people.chair) == []

    report(people.expert, planned(people.expert, claims[1], audience="public"))

    assert calls_to(people.theorist) == ["A result bears on “Beta”"]
    assert "A result bears on “Beta”." in words(client.get(run.url()))
    [due] = Api(people.outsider).get(f"arenas/{run.arena.pk}/decision")["due_for_review"]
    assert (due["cause"], due["item"]) == ("result", 2) and is_waiting_on(people.chair)


def test_unlinking_it_from_a_brief_does_not_stop_its_review(run, claims, people, signed_in):
    run.do(writing.unlink_arena, people.expert, hypothesis=claims[0])
    report(people.expert, planned(people.expert, claims[0]))

    assert calls_to(people.chair) == ["A result bears on “Alpha”"]
    assert "taken on" not in words(signed_in(people.chair).get(f"/hypotheses/{claims[0]}/"))


def test_an_experiment_that_is_an_option_calls_once(claims, people):
    trial = planned(people.expert, claims[0])
    Choosing(people, [f"experiment:{trial}"]).play()
    report(people.expert, trial)

    assert calls_to(people.chair) == ["A result bears on “Alpha”"]


def test_a_private_result_is_known_only_to_those_who_may_see_it(run, claims, people, signed_in):
    report(people.skeptic, planned(people.skeptic, claims[0], audience="private"))

    assert calls_to(people.skeptic) == ["A result bears on “Alpha”"]
    assert "due for review" in words(signed_in(people.skeptic).get(run.url()))
    assert calls_to(people.chair) == [] and not is_waiting_on(people.chair)
    assert "due for review" not in words(signed_in(people.chair).get(run.url()))
    assert Api(people.chair).get(f"arenas/{run.arena.pk}/decision")["due_for_review"] == []


def test_someone_who_has_left_the_lab_hears_nothing(claims, people):
    lab = usual_lab(people)
    Choosing(people, [f"hypothesis:{claims[0]}"], **of(lab)).play()
    leave(lab, people.skeptic)
    report(people.expert, planned(people.expert, claims[0]))

    assert len(calls_to(people.theorist)) == 1 and calls_to(people.skeptic) == []


def test_a_call_about_a_labs_result_ends_for_whoever_leaves_it(run, claims, people, signed_in):
    lab = usual_lab(people)
    report(people.expert, planned(people.expert, claims[0], audience=f"lab:{lab.pk}"))
    assert len(calls_to(people.skeptic)) == 1
    leave(lab, people.skeptic)

    assert calls_to(people.skeptic) == [] and is_waiting_on(people.chair)
    assert "due for review" not in words(signed_in(people.skeptic).get(run.url()))


def test_a_lab_publishes_a_decision_without_what_is_still_its_own(claims, people, client):
    lab, refs = usual_lab(people), [f"hypothesis:{claims[0]}"]
    run = Choosing(people, refs, **of(lab)).play()
    trial = planned(people.expert, claims[0], "Our own assay", f"lab:{lab.pk}")
    weighing_it = Choosing(people, refs, question="And after that?", **of(lab)).play()
    with refused("too-private", "It names “Our own assay”"):
        weighing_it.do(publishing.ask_to_publish, people.chair, audience="public")
    report(people.expert, trial)

    run.do(publishing.ask_to_publish, people.chair, audience="public")
    agree(run, *run.members)

    page = words(client.get(run.url()))
    assert "Take on “Alpha”" in page and "due for review" not in page
    assert is_waiting_on(people.chair)


def test_a_retraction_brings_it_back(people, services, clock):
    pmid = cite()["ref"][5:]
    services.articles[pmid] = article(pmid, "The pivotal trial")
    claim = debated(people).arena.inquiry.hypothesis_id
    settle(clock)
    Choosing(people, [f"hypothesis:{claim}"]).play()
    services.articles[pmid] = article(pmid, "The pivotal trial", retracted=True)
    clock.forward(days=7)
    settle(clock)
    settle(clock)

    assert calls_to(people.chair) == ["A retraction, or a doubt about a source, bears on “Alpha”"]


def test_one_click_fills_in_a_new_round_which_takes_the_review_over(run, claims, people, signed_in):
    report(people.expert, planned(people.expert, claims[0]))
    chair = signed_in(people.chair)
    link = re.search(r'href="([^"]+)">Start a new round', chair.get(run.url()).content.decode())
    address = html.unescape(link[1])
    form = chair.get(address).context["form"]
    sent = as_it_stands(form)

    chair.post(address, sent)
    chair.post(address, sent)

    old, new = run.arena, Arena.objects.exclude(pk=run.arena.pk).get()
    assert (new.terms.items, new.terms.picked) == (old.terms.items, old.terms.picked)
    assert {seat.holder for seat in new.seats.all()} == set(run.scorers)
    suggested = new.procedure.places["criteria.criteria"].suggested
    assert [(one.name, one.weight) for one in suggested] == [("Importance", 60), ("Ease", 40)]
    assert "This is being reviewed, in a new round" in words(chair.get(run.url()))
    assert "This reviews the decision of" in words(chair.get(new.get_absolute_url()))
    assert not is_waiting_on(people.chair)
    assert "Only the chair" in words(signed_in(people.skeptic).get(address))


def test_each_option_s_brief_says_how_it_fared_to_those_who_may_see_the_decision(
    claims, people, signed_in
):
    Choosing(people, [f"hypothesis:{pk}" for pk in claims], audience="invited").play()
    taken, left = (words(signed_in(people.skeptic).get(f"/hypotheses/{pk}/")) for pk in claims)
    outside = words(signed_in(people.outsider).get(f"/hypotheses/{claims[0]}/"))

    assert "It was taken on, in a decision among 3 options, with 1 dissent" in taken
    assert "It was not taken on" in left and "The choice was “Alpha”: It matters most." in left
    assert "taken on" not in outside and "Which comes next" not in outside


def test_a_result_while_scores_can_change_is_passed_on_and_calls_no_review(claims, people):
    run = Choosing(people, [f"hypothesis:{claims[0]}"]).agree().score_all()
    report(people.expert, planned(people.expert, claims[0]))
    run.skip_the_discussion().score_all().decide()

    told = people.skeptic.notices.filter(text__contains="has news to weigh")
    assert told.get().text.endswith("A result bears on “Alpha”")
    assert not is_waiting_on(people.chair)


def test_a_result_after_the_last_scores_makes_the_decision_due_at_once(claims, people, signed_in):
    run = Choosing(people, [f"hypothesis:{claims[0]}"]).agree().score_all()
    run.skip_the_discussion().score_all()
    report(people.expert, planned(people.expert, claims[0]))

    page = words(signed_in(people.chair).get(run.url()))
    assert "Since the options were scored A result bears on “Alpha”" in page
    assert not is_waiting_on(people.chair)
    run.decide()
    assert is_waiting_on(people.chair)
