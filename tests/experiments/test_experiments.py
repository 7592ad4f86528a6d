"""An experiment is planned, committed on, run and reported."""

from decimal import Decimal
from fractions import Fraction

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from arena.briefs.queries import brief_of
from arena.experiments.actions import planning, results
from arena.experiments.models import Experiment
from arena.experiments.queries import experiment, experiments
from arena.knowledge.actions import writing
from arena.reading.waiting import waiting_on
from governance.queries.personal_data import personal_data
from tests.arguments.cast import BLIND_TRIAL, Argued
from tests.briefs.cast import CLAIM, brief, id_of, written
from tests.cast import officer, refused, words
from tests.experiments.cast import PLAN, commit, plan, planned, report
from tests.knowledge.debates import debated
from tests.labs.cast import leave, usual_lab
from tests.replaying import step
from tests.web.test_api import Api


@pytest.fixture
def question(people, clock):
    return written(people.chair, audience="public")


@pytest.fixture
@step
def staked(people, question):
    """The Theorist is at 72% and the Skeptic at 22%."""
    pk = planned(people.expert, question)
    commit(people.theorist, pk, "for", 70, 90, 30)
    commit(people.skeptic, pk, "against", 20, 70, 10)
    return pk


def sent(client, address, **typed):
    """The form at this address, as it is filled in, with some more typed."""
    form = client.get(address).context["form"]
    filled = {field.html_name: field.value() for field in form if field.value() is not None}
    return filled, client.post(address, filled | typed)


def test_it_comes_from_a_crux_with_the_cruxs_words_and_its_expected_learning(
    people, clock, signed_in
):
    debate = Argued(people).find_a_crux()
    address = f"/experiments/new/?arena={debate.arena.pk}&label=C1"
    assert address.replace("&", "&amp;") in signed_in(people.expert).get(debate.url()).text

    filled, response = sent(signed_in(people.expert), address, title="A trial", design="Blinded.")

    [found] = experiments(people.outsider)
    assert (filled["positive"], response.url) == (BLIND_TRIAL, found.address)
    assert (found.crux.crux.label, found.question.id) == ("C1", id_of(debate))
    # 0.7 × 18 + 0.3 × 42 for the Theorist, and 0.2 × 48 + 0.8 × 12 for the Skeptic.
    assert found.learning.points == (Fraction("25.2") + Fraction("19.2")) / 2
    assert [one.id for one in brief(people.outsider, debate).cruxes[0].experiments] == [found.id]


def test_it_comes_from_the_synthesizers_list_which_then_lacks_that_line(people, clock):
    debate = debated(people, experiments=["A long trial.", "A pooled analysis."])
    api = Api(people.skeptic)
    first, _ = api.get(f"hypotheses/{id_of(debate)}/brief")["suggested_experiments"]

    origin = {"arena": first["arena"], "suggestion": first["key"]}
    made = api.post("experiments", PLAN | {"cost": "5000.5"} | origin)

    assert (made["hypothesis"], made["cost"], made["currency"]) == (id_of(debate), "5000.50", "EUR")
    assert [one.words for one in brief(people.chair, debate).suggestions] == ["A pooled analysis."]


def test_validate_leads_to_an_experiment_and_is_done_when_that_is_planned(people, clock, signed_in):
    debate = debated(people, terms={"audience": "invited"})
    task, client = debate.arena.actions.get(), signed_in(people.chair)
    assert f'href="{task.draft_at}">Plan the experiment' in client.get(debate.url()).text

    filled, _ = sent(client, task.draft_at, title="A trial", design="Blinded.", positive="A gap.")

    assert debate.arena.actions.get().report == "An experiment has been planned."
    # It is as private as its debate, and both sides can commit themselves on it.
    assert filled["audience"] == "arena"
    assert [len(experiments(who)) for who in (people.skeptic, people.outsider)] == [1, 0]
    assert signed_in(people.outsider).get(task.draft_at).status_code == 404


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"title": " "}, "title"),
        ({"positive": ""}, "positive"),
        ({"cost": -1}, "cost"),
        ({"cost": 1e30}, "cost"),
        ({"currency": "euros"}, "currency"),
        ({"weeks": 0}, "weeks"),
        ({"audience": "arena"}, "audience"),
        ({"audience": "lab:7"}, "audience"),
        ({"hypothesis": None}, "hypothesis"),
        ({"hypothesis": 999}, "hypothesis"),
        ({"crux": 999}, "crux"),
    ],
)
def test_a_faulty_plan_names_its_fault(people, question, change, field):
    body = PLAN | {"cost": 5, "hypothesis": question} | change

    assert list(Api(people.chair).post("experiments", body, expect=422)["fields"]) == [field]
    assert not Experiment.objects.exists()


def test_the_result_returns_to_the_brief_and_calls_the_commitments_in(
    staked, question, people, clock, signed_in
):
    writing.follow(actor=people.spectator, hypothesis=question)
    planning.start(actor=people.expert, experiment=staked)
    with refused("closed", "before it runs"):
        commit(people.chair, staked, "for", 50, 50, 50)
    clock.forward(days=1)

    report(people.expert, staked)

    found = brief_of(people.outsider, question)
    assert [(side.stance, side.count) for side in found.sides] == [
        ("supports", 0),
        ("contradicts", 1),
    ]
    assert found.main_changes[0].words == "“A blinded trial” came out negative"
    assert (found.headline, len(found.results_since)) == ("Not yet judged", 1)
    assert people.spectator.notices.get().text.startswith("An experiment came out negative")
    assert [duty.what for duty in waiting_on(people.theorist)] == [
        "Say where the result leaves you"
    ]

    with refused("invalid", "You said that you would go to 30%"):
        results.answer(actor=people.theorist, experiment=staked, belief=65)
    results.answer(actor=people.theorist, experiment=staked, belief=65, reason="The dose was low.")
    results.answer(actor=people.skeptic, experiment=staked, belief=12)

    page = words(signed_in(people.outsider).get(f"/experiments/{staked}/"))
    assert (
        "not as they said “Words of the for side.” Said that they would go from 72% to 30%" in page
    )
    assert "against it as they said" in page and waiting_on(people.theorist) == []
    mine = personal_data(people.theorist)
    assert (len(mine["commitments"]), mine["later_beliefs"][0]["belief"]) == (1, 65)


def test_a_positive_result_can_count_against_the_claim(people, question):
    pk = planned(people.expert, question, favours=False)

    report(people.expert, pk, "positive")

    assert experiment(people.chair, pk).outcome == "positive, which counts against the claim"


def test_the_result_offers_a_debate_that_starts_from_it(staked, question, people, signed_in):
    client, address = signed_in(people.chair), f"/experiments/{staked}/debate/"
    assert client.get(address).status_code == 404
    report(people.expert, staked)

    filled, _ = sent(client, address, anyway="")

    assert (filled["question"], filled["audience"]) == (CLAIM, "members")
    assert "has come out negative, which counts against the claim" in filled["background"]
    assert len(brief_of(people.chair, question).question.inquiries) == 1
    assert f"debate {CLAIM}" in words(client.get(f"/experiments/{staked}/"))


def test_a_result_needs_data_which_only_download_and_only_for_its_audience(
    staked, people, signed_in, client
):
    owner, address = signed_in(people.expert), f"/experiments/{staked}/"
    form = {"finding": "positive", "summary": "A gap of 27%."}
    for given, saying in (("", "Attach the data"), ("javascript:alert(1)", "Give a DOI")):
        page = words(owner.post(f"{address}result/", form | {"data_at": given}))
        assert saying in page and "A gap of 27%." in page

    owner.post(f"{address}result/", form | {"file": SimpleUploadedFile("a.html", b"<script>")})

    response = signed_in(people.outsider).get(f"{address}data/1/")
    assert b"".join(response.streaming_content) == b"<script>"
    assert response["Content-Disposition"] == 'attachment; filename="a.html"'
    assert client.get(f"{address}data/1/").status_code == 404


def test_a_program_reports_with_a_file(staked, people):
    api, address = Api(people.expert), f"/api/v1/experiments/{staked}/results"
    form = {"finding": "inconclusive", "summary": "Too few.", "file": SimpleUploadedFile("a", b"1")}

    api.client.post(f"{address}/file", form)

    assert b"".join(api.client.get(f"{address}/1/file").streaming_content) == b"1"
    assert api.get("experiments?state=reported")["items"][0]["results"][0]["file_name"] == "a"
    assert waiting_on(people.theorist) == []


def test_a_correction_keeps_the_first_report_and_asks_again_if_the_finding_changes(staked, people):
    report(people.expert, staked)
    report(people.expert, staked)
    results.answer(actor=people.skeptic, experiment=staked, belief=10)
    with refused("invalid", "Say why it is corrected"):
        report(people.expert, staked, "positive")

    report(people.expert, staked, "positive", reason="The arms were swapped.")

    found = experiment(people.skeptic, staked)
    assert [one.finding for one in found.results] == ["negative", "positive"]
    assert (found.own.promised, found.own.is_owed) == (70, True)


def test_commitments_do_not_carry_over_to_another_design(staked, people):
    planning.revise(actor=people.expert, experiment=staked, plan=plan(cost=Decimal(9)))
    assert len(experiment(people.chair, staked).commitments) == 2

    planning.revise(actor=people.expert, experiment=staked, plan=plan(positive="Any gap at all."))

    found = experiment(people.chair, staked)
    assert (found.commitments, len(found.replaced), found.learning) == ([], 2, None)
    assert found.row.earlier_designs[0]["positive"] == PLAN["positive"]
    assert people.skeptic.notices.get().text.startswith("The design has changed")
    with refused("stale"):
        commit(people.skeptic, staked, "against", 20, 70, 10)
    planning.start(actor=people.expert, experiment=staked)
    with refused("invalid", "its design can no longer change"):
        planning.revise(actor=people.expert, experiment=staked, plan=plan())


def test_a_changed_commitment_counts_once(staked, people):
    commit(people.theorist, staked, "for", 50, 100, 0)

    found = experiment(people.chair, staked)

    assert [one.belief for one in found.commitments] == ["22", "50"]
    assert (
        found.learning.working == "From 2 commitments: the mean of 19.2 (against) and 50.0 (for)."
    )


def test_only_its_owner_runs_it_and_can_hand_it_over_or_drop_it(staked, question, people):
    for action in (planning.start, lambda **about: planning.drop(**about, reason="No.")):
        with refused("not-yours"):
            action(actor=people.chair, experiment=staked)
    Api(people.expert).post(f"experiments/{staked}/owner", {"owner_ref": "user:test-chair"})

    planning.drop(actor=people.chair, experiment=staked, reason="No money.")

    assert brief_of(people.outsider, question).main_changes[0].why == "No money."
    with refused("closed", "already dropped"):
        report(people.chair, staked)
    planning.withhold(actor=officer(people, "moderator"), experiment=staked, reason="Abuse.")
    assert experiments(people.outsider) == []


def test_a_labs_experiment_leaves_it_only_by_a_lead_and_commitments_only_by_their_authors(
    people, question
):
    lab = usual_lab(people)
    own = f"lab:{lab.pk}"
    pk = planned(people.expert, question, audience=own)
    writing.follow(actor=people.outsider, hypothesis=question)
    commit(people.skeptic, pk, "against", 20, 70, 10)
    report(people.expert, pk)
    assert brief_of(people.outsider, question).experiments == []
    assert not people.outsider.notices.exists()
    with refused("invalid", "Only a lead"):
        planning.revise(actor=people.expert, experiment=pk, plan=plan())
    leave(lab, people.expert)
    assert experiments(people.expert) == []

    planning.revise(actor=people.chair, experiment=pk, plan=plan())

    assert experiment(people.outsider, pk).commitments == []
    results.show_commitment(actor=people.skeptic, experiment=pk)
    assert len(experiment(people.outsider, pk).commitments) == 1


def test_the_list_makes_as_many_queries_for_many_as_for_one(
    staked, question, people, signed_in, django_assert_num_queries
):
    client = signed_in(people.chair)
    client.get("/experiments/")
    with CaptureQueriesContext(connection) as one:
        client.get("/experiments/")
    needed = len(one)
    for number in range(3):
        commit(
            people.skeptic, planned(people.chair, question, title=f"No. {number}"), "for", 1, 2, 3
        )
    client.get("/experiments/")

    with django_assert_num_queries(needed):
        assert words(client.get("/experiments/")).count("EUR 5,000") == 4
