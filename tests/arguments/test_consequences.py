"""A crux is taken elsewhere, and what comes of it returns to the first debate."""

from arena.arguments.models import Crux
from arena.arguments.queries.consequences import open_cruxes
from tests.arguments.cast import BLIND_TRIAL, Argued
from tests.cast import SOURCE, Debate, refused, words
from tests.services import article
from tests.services import settle as look_up


def crux_ref(debate):
    return Crux.objects.get(arena=debate.arena, label="C1").ref


def settle(debate, verdict, **terms):
    test = Debate(debate.people, subjects=[crux_ref(debate)], **{"question": BLIND_TRIAL, **terms})
    test.play_to("synthesizer").argue("synthesizer", verdict=verdict)
    return test.play_to(None)


def test_one_click_drafts_the_test_with_the_crux_and_the_same_sides(concluded, people, signed_in):
    client = signed_in(people.chair)
    drafts = {
        slug: client.get(concluded.url(f"cruxes/C1/{slug}/")).context["form"].initial
        for slug in ("debate", "adversarial_collaboration", "prediction_market_review")
    }
    assert {draft["question"] for draft in drafts.values()} == {BLIND_TRIAL}
    assert drafts["debate"]["seat-skeptic-1"] == people.skeptic.pk
    assert drafts["adversarial_collaboration"]["seat-side-2"] == people.skeptic.pk

    form = client.get(concluded.url("cruxes/C1/debate/")).context["form"]
    typed = {field.html_name: field.value() for field in form if field.value() is not None}
    started = client.post(concluded.url("cruxes/C1/debate/"), typed | {"anyway": ""})
    assert started.url == Crux.objects.get(label="C1").tested_in.get().get_absolute_url()
    assert "The crux C1 is being tested in this debate" in words(client.get(concluded.url()))


def test_a_refuted_crux_fells_its_point_and_calls_in_what_each_side_said(
    concluded, people, signed_in
):
    settle(concluded, "falsified")
    page = words(signed_in(people.spectator).get(concluded.url()))
    assert f"A crux has been refuted: “{BLIND_TRIAL}”" in page
    assert (
        "Points that fall Two antibodies slowed decline T1 What they said The Theorist would go "
        "from 72% to 30% and the Skeptic would go from 22% to 10%. Reopen the question"
    ) in page
    told = "One of its cruxes has been refuted. See what follows"
    assert all(
        one.notices.filter(text=told).count() == 1 for one in (people.theorist, people.skeptic)
    )
    assert [crux.crux.label for crux in open_cruxes(people.spectator, None, 5)] == ["T2"]


def test_a_crux_that_is_shown_casts_doubt_on_the_objections_to_its_point(
    concluded, people, signed_in
):
    settle(concluded, "supported")
    page = words(signed_in(people.spectator).get(concluded.url()))
    assert "Now in doubt They were unblinded. T1.1" in page


def test_a_debate_without_a_verdict_settles_nothing(concluded, people, signed_in):
    settle(concluded, "unresolved")
    page = words(signed_in(people.spectator).get(concluded.url()))
    assert "was tested, and not settled" in page and "Points that fall" not in page


def test_a_private_test_shows_only_to_those_who_may_see_it(concluded, people, signed_in):
    settle(concluded, "falsified", audience="invited")
    assert "Since then" in words(signed_in(people.skeptic).get(concluded.url()))
    assert "Since then" not in words(signed_in(people.spectator).get(concluded.url()))
    assert len(open_cruxes(people.spectator, None, 5)) == 2


def test_a_private_debates_crux_can_be_neither_named_nor_listed_by_others(people, clock, signed_in):
    private = Argued(people, audience="invited").find_a_crux()
    with refused("invalid", "no crux"):
        Debate(people, proposer=people.outsider, subjects=[crux_ref(private)])
    assert BLIND_TRIAL not in words(signed_in(people.outsider).get("/senate/backlog/"))
    assert BLIND_TRIAL in words(signed_in(people.skeptic).get("/senate/backlog/"))


def test_a_retraction_fells_the_points_that_rest_on_it_alone(people, services, signed_in, clock):
    pmid = SOURCE.removeprefix("pmid:")
    services.articles[pmid] = article(pmid)
    debate = Argued(people)
    debate.say("skeptic", "undercut", "T1", f"{SOURCE} was unblinded by its side effects.")
    concluded = debate.find_a_crux()
    look_up(clock)
    services.articles[pmid] = article(pmid, retracted=True)
    clock.forward(days=7)
    look_up(clock)
    look_up(clock)

    page = words(signed_in(people.spectator).get(concluded.url()))
    assert (
        "Points that fall It holds at every stage T2 "
        "Now in doubt Two antibodies slowed decline T1 "
        "What they said If T2 failed, the Theorist would go from 72% to 60%"
    ) in page
    assert people.skeptic.notices.filter(
        text__startswith="A source under one of its points"
    ).exists()


def test_open_cruxes_show_on_the_hypothesis(concluded, people, signed_in):
    address = f"/hypotheses/{concluded.arena.inquiry.hypothesis_id}/"
    assert f"What would settle it {BLIND_TRIAL}" in words(signed_in(people.spectator).get(address))


def test_a_test_of_other_words_settles_nothing(concluded, people, signed_in):
    settle(concluded, "supported", question="The benefit vanishes in a properly blinded trial")
    page = words(signed_in(people.spectator).get(concluded.url()))
    assert "cannot settle it, is asked in this debate: The benefit vanishes" in page
    assert "Since then" not in page and len(open_cruxes(people.spectator, None, 5)) == 2


def test_saying_that_a_paper_was_retracted_fells_nothing(people, services, signed_in, clock):
    services.articles["777777"] = article("777777", retracted=True)
    debate = Argued(people)
    debate.say("skeptic", "undercut", "T1", "It leans on a retracted paper, PMID:777777.")
    look_up(clock)
    look_up(clock)
    page = words(signed_in(people.spectator).get(debate.url()))
    assert "paper, The Test Group 2020 (retracted)" in page and "Points that fall" not in page
