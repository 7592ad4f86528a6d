"""From the criteria to the decision."""

import pytest

from arena.process.actions import remedies
from arena.process.models import Arena
from arena.process.queries import installed
from arena.setup.actions.proposing import amend
from arena.spec.tailoring import Changes
from tests.cast import Debate, refused, words
from tests.decisions.cast import CRITERIA, SCORES, Choosing, commit, in_days, planned, written
from tests.governance.senate import findings
from tests.labs.cast import of, usual_lab
from tests.web.test_api import Api


def ranking(run):
    return [(row["option"], row["rank"], row["total"]) for row in run.figures("ranking")["rows"]]


def test_the_outcome_shows_the_ranking_its_working_the_decision_and_the_dissent(
    people, clock, signed_in
):
    run = Choosing(people).agree().score_all().skip_the_discussion()
    run.score(people.skeptic, [(4, 4), (3, 3), (2, 1)])
    run.advance()
    run.decide(taken=[2], dissent="Alpha came first.")

    page = words(signed_in(people.outsider).get(run.url()))

    assert ranking(run) == [("Alpha", 1, "4.00"), ("Beta", 2, "3.40"), ("Gamma", 3, "2.00")]
    assert run.outcome.decision == "Take on “Beta”" and findings() == []
    for said in (
        "(60 × 14/3 + 40 × 3) ÷ 100 = 4.00. Before the discussion, 3.60.",
        "3 people scored, from 1 to 5. After the discussion, 1 changed a score.",
        # At a share s, Alpha has 3 + 5s/3 and Beta 4 - s.
        "Below 37.5% (down 22.5 points), “Beta” comes first.",
        "Importance of Alpha 3 apart, worth 1.8 of its total",
        "Test Skeptic: 2 , then 4",
        "This departs from the ranking, which puts “Alpha” higher.",
        "1 member supported it, and 1 dissented. Dissent: Test Skeptic Alpha came first.",
        "Alpha Unknown: no experiment that everyone here may see is planned for it.",
    ):
        assert said in page


def test_a_member_who_asks_for_a_change_gets_a_new_draft_and_that_is_what_is_scored(people, clock):
    run = Choosing(people)
    run.answer(people.chair, "criteria", criteria=[{"name": "Fame", "weight": 1}])
    with refused("invalid", "so this is needed"):
        run.answer(people.theorist, "assent", assent="change")
    run.answer(people.theorist, "assent", assent="change", reason="Fame is no reason.")
    run.answer(people.skeptic, "assent", assent="accept")
    run.answer(people.chair, "criteria", criteria=CRITERIA)
    run.answer(people.theorist, "assent", assent="accept")
    run.answer(people.skeptic, "assent", assent="object")

    with refused("invalid", "and no other: Importance and Ease"):
        run.submit(people.chair, "scoring", {n: {"scores": {"Fame": 3}} for n in (1, 2, 3)})
    figures = run.score_all().figures("ranking")

    assert [one["text"] for one in figures["criteria"]] == ["Importance", "Ease"]
    assert (figures["accepted"], figures["objected"]) == (1, 1)
    assert [(gap["item"], gap["criterion"], gap["at_stake"]) for gap in figures["gaps"]] == [
        (1, 0, "1.8"),
        (1, 1, "0.8"),
        (2, 1, "0.8"),
        (3, 1, "0.8"),
    ]


@pytest.mark.parametrize(
    ("criteria", "said"),
    [
        ([], "Give at least one criterion."),
        (
            [{"name": "Cost", "weight": 0}],
            "The weight of “Cost”: Give a whole number from 1 to 100",
        ),
        ([{"name": "Cost", "weight": 1}, {"name": "COST", "weight": 2}], "is given twice"),
        ([{"name": f"C{n}", "weight": 1} for n in range(9)], "at most 8 criteria"),
        ("Cost", "Give a list of criteria"),
    ],
)
def test_faulty_criteria_are_refused_with_the_cause(people, clock, criteria, said):
    with refused("invalid", said):
        Choosing(people).answer(people.chair, "criteria", criteria=criteria)


def test_scores_are_sealed_from_the_chair_until_all_are_in(people, clock, signed_in):
    run = Choosing(people).agree()
    run.score(people.theorist, SCORES[1])
    chair = signed_in(people.chair)

    assert "Importance: 5" not in words(chair.get(run.url("items/1/")))
    run.score(people.skeptic, SCORES[2])
    run.score(people.chair, SCORES[0])
    assert "Importance: 5" in words(chair.get(run.url("items/1/")))


def test_what_nobody_could_score_counts_for_no_option_and_a_tie_is_shared(people, clock):
    sheet = [(4, 1), (4, "unable"), ("unable", "unable")]
    run = Choosing(people).agree().score_all([sheet] * 3)

    assert ranking(run) == [("Alpha", 1, "4.00"), ("Beta", 1, "4.00"), ("Gamma", None, None)]
    assert [one["share"] for one in run.figures("ranking")["criteria"]] == ["100", None]


def test_with_no_answers_at_all_there_is_no_decision(people, clock, signed_in):
    run = Choosing(people)
    while run.phase:
        run.advance()

    assert run.outcome.decision == "No decision" and findings() == []
    assert "It has too few scores to be ranked." in words(signed_in(people.chair).get(run.url()))


def test_a_decision_needs_a_day_to_come_and_may_take_on_nothing(people, clock):
    run = Choosing(people).agree().score_all().skip_the_discussion().score_all()
    said = {"taken": [1], "rationale": "So.", "review_on": in_days(30)}
    for fault, why in (
        ({"review_on": in_days(0)}, "Give a day after today"),
        ({"taken": [1, "none"]}, "cannot go with an option"),
        ({"taken": [4]}, "any of 1, 2, 3 or none"),
    ):
        with refused("invalid", why):
            run.answer(people.chair, "deciding", **said | fault)

    assert run.decide(taken=["none"]).outcome.decision == "Take on none of them"


def test_the_start_screen_takes_options_from_a_link_and_in_words(people, clock, signed_in):
    tau, secret = written(people.expert, "Tau spreads"), written(people.expert, "zz", "private")
    trial, chair = planned(people.expert, tau, "Block the spread"), signed_in(people.chair)
    refs = [f"experiment:{trial}", f"hypothesis:{tau}"]
    address = f"/arenas/new/choose/?option={refs[0]}&option={refs[1]}&option=hypothesis:{secret}"

    form = chair.get(address).context["form"]
    sent = {"question": "What next for tau?", "audience": "members", "request_key": "a"}
    chair.post(address, {**sent, "option": form.initial["option"], "items": "Do nothing"})

    assert [ref for ref, _ in form.fields["option"].choices] == refs
    terms = Arena.objects.get().terms
    assert terms.items == ("Block the spread", "Tau spreads", "Do nothing")
    assert terms.picked == dict(enumerate(refs, 1))


def test_each_option_s_brief_is_on_the_form_and_first_scores_are_filled_in(
    people, clock, signed_in
):
    claim = Debate(people).play_to(None).arena.inquiry.hypothesis_id
    run, client = Choosing(people, [f"hypothesis:{claim}"]).agree(), signed_in(people.theorist)

    first = client.get(run.url("answer/scoring/"))
    again = client.get(run.score_all().skip_the_discussion().url("answer/rescoring/"))

    assert "60%" in words(first) and f'href="/hypotheses/{claim}/' in first.content.decode()
    assert "checked" not in first.content.decode()
    assert 'name="item2-scores-1" value="4" checked' in again.content.decode()
    assert "Ranked 1, with 3.60. Importance: 4 (from 2 to 5)." in words(again)


def test_an_option_must_be_open_to_everyone_who_can_watch(people, clock):
    lab = usual_lab(people)
    own = f"hypothesis:{written(people.chair, 'Mine alone', 'private')}"
    ours = f"hypothesis:{written(people.chair, 'The lab’s', f'lab:{lab.pk}')}"
    theirs = f"hypothesis:{written(people.expert, 'Another’s', 'private')}"
    for ref, terms in (
        (own, {"audience": "members"}),
        (own, of(lab)),
        (ours, {"audience": "invited"}),
        (f"hypothesis:{written(people.chair, 'For members')}", {"audience": "public"}),
    ):
        with refused("invalid", "Not everyone who could watch this may see “Alpha”"):
            Choosing(people, [ref], **terms)
    with refused("invalid", "Item 1 stands for nothing that you may see"):
        Choosing(people, [theirs], audience="invited")
    with refused("invalid", "Item 2 is the same as item 1"):
        Choosing(people, [ours, ours], **of(lab))

    assert Choosing(people, [ours], **of(lab)).phase == "criteria"
    run = Choosing(people, [own], audience="invited")
    with refused("invalid", "Not everyone who could watch"):
        run.do(amend, people.chair, changes=Changes(audience="members"), reason="So.", version=1)


def test_learning_for_the_cost_is_ranked_within_a_currency_and_sealed(people, clock, signed_in):
    alpha, beta, gamma = (written(people.expert, words) for words in ("A is", "B is", "C is"))
    for claim, title, cost, currency, moves in (
        (alpha, "Dear", 9000, "EUR", 30),
        (alpha, "Cheap", 2000, "EUR", 10),
        (beta, "Cheaper", 3000, "EUR", 20),
        (beta, "Abroad", 50, "JPY", 20),
    ):
        trial = planned(people.expert, claim, title, cost=cost, currency=currency)
        commit(people.theorist, trial, 50 + moves, 50 - moves)
    planned(people.expert, gamma, "Unrated", cost=10)
    commit(people.chair, planned(people.chair, alpha, "zzsecret", "private", cost=1), 90, 10)
    run = Choosing(people, [f"hypothesis:{pk}" for pk in (alpha, beta, gamma)]).agree().score_all()
    run.skip_the_discussion().score_all()
    planned(people.expert, gamma, "Too late", cost=1)

    learning = run.decide().figures("ranking")["learning"]

    assert [(one["title"], one["per_point"], one["rank"]) for one in learning] == [
        ("Cheaper", "150", 1),
        ("Cheap", "200", 2),
        ("Abroad", "2.5", 1),
        ("Unrated", None, None),
    ]
    chair = signed_in(people.chair)
    page = words(chair.get(run.url()))
    assert "EUR 3,000 ÷ 20 points = EUR 150 a point." in page and "are not compared" in page
    assert "Unknown: nobody has said how far its result would move them." in page
    export = chair.get(run.url("export.json")).content.decode()
    assert "Dear" in export and "zzsecret" not in export and "Too late" not in export
    assert findings() == []


def test_erasing_a_dissent_or_scores_takes_them_out_of_the_results(people, clock, signed_in):
    run = Choosing(people).play(dissent="zzregret")
    for phase, names in (("dissent", ["reason"]), ("scoring", ["scores"])):
        said = run.arena.contributions.get(author=people.skeptic, stage__phase=phase)
        remedies.erase(
            run.arena, said, names, "Asked for.", by=people.administrator, seconder=people.expert
        )

    page = words(signed_in(people.outsider).get(run.url()))

    assert "zzregret" not in page and "Test Skeptic: 2" not in page and "Test Chair: 5" in page
    assert findings() == []


def test_a_program_starts_a_decision_and_reads_it(people, clock):
    claim, api = written(people.expert, "Tau spreads"), Api(people.chair)
    body = {"mechanism_kind": "choose", "question": "What next?", "items": ["Tau", "Rest"]}

    fault = api.post("arenas", body | {"item_details": [{"subject": "artifact:1"}, {}]}, expect=422)
    made = api.post("arenas", body | {"item_details": [{"subject": f"hypothesis:{claim}"}, {}]})

    assert "hypothesis:ID or experiment:ID" in str(fault)
    options = api.get(f"arenas/{made['id']}/decision")["options"]
    assert [(one["hypothesis"], one["taken"]) for one in options] == [(claim, None), (None, None)]


@pytest.mark.parametrize(
    ("deciding", "slug"),
    [
        ("Which of these hypotheses should we take on?", "choose"),
        ("Which of these three experiments comes first", "choose"),
        ("which of these theories is worth our year", "choose"),
        ("Which of these grant applications do we fund from the budget?", "grant_panel"),
        ("Is this hypothesis true?", "debate"),
    ],
)
def test_the_recommender_offers_it_for_which_of_these(db, deciding, slug):
    assert installed.recommended(deciding).slug == slug
