"""Nominating, rating and ranking cruxes, and what is then shown of whom."""

import json

import pytest
from django.contrib.auth.models import AnonymousUser

from arena.arguments.queries.findings import crux_report
from arena.catalogue.built_in import BUILT_IN
from arena.process.actions.seating import Occupant
from arena.records.checking import check
from arena.records.database import findings
from arena.records.exporting import export_of
from arena.setup.actions import seats
from arena.setup.actions.mechanisms import install
from arena.spec import parse
from arena.tools.tabular_cruxes import cruxes as tally_cruxes
from tests.arguments.cast import BLIND_TRIAL, Argued
from tests.cast import account, refused, words

ONE = [{"text": BLIND_TRIAL}]


def test_the_outcome_leads_with_the_crux_that_would_close_most(concluded, people, signed_in):
    page = words(signed_in(people.spectator).get(concluded.url()))
    said = (
        f"The crux {BLIND_TRIAL} C1 If this were shown, the Skeptic would go from 22% to 70%. "
        "If it were refuted, the Theorist would go from 72% to 30%. "
        "The sides differ by 50 points, and settling this should close 30 of them."
    )
    assert (
        page.index(said) < page.index("Still in dispute Two antibodies") < page.index("Synthesis")
    )
    assert [(c["crux"], c["closes"]) for c in concluded.figures("cruxes")["cruxes"]] == [
        ("C1", "30"),
        ("T2", "10"),
    ]
    assert findings(concluded.arena) == []


def test_tally_prints_the_same_figures_from_the_debates_own_table(concluded, people, signed_in):
    table = signed_in(people.spectator).get(concluded.url("answers.csv")).content
    assert {
        name: (100 * crux["closes"], {side: 100 * by for side, by in crux["moves"].items()})
        for name, crux in tally_cruxes(table)["cruxes"].items()
    } == {
        crux["crux"]: (
            pytest.approx(float(crux["closes"])),
            pytest.approx({side: float(by) for side, by in crux["moves"]}),
        )
        for crux in concluded.figures("cruxes")["cruxes"]
    }


def test_the_list_is_cut_to_five_by_support_and_then_by_each_persons_order(argued):
    def observed(who):
        return [{"text": f"{who} {n}"} for n in (1, 2)]

    argued.nominate(
        theorist=[*observed("Theorist"), {"crux": "S1"}],
        skeptic=[*observed("Skeptic"), {"crux": "T1"}],
        expert=[{"text": "Expert 1"}, {"crux": "T2"}, {"crux": "T1"}],
    )
    assert argued.figures("shortlist") == {
        "kept": ["T1", "C1", "C4", "C7", "C2"],
        "cut": ["C5", "T2", "S1"],
    }


@pytest.mark.parametrize(
    ("cruxes", "saying"),
    [
        ([{"text": str(n)} for n in range(4)], "at most 3"),
        ([{"crux": "T9"}], "not a point that still stands"),
        ([{"crux": "T2"}], "not a point that still stands"),
        ([{"text": "x", "about": "C1"}], "not a point that still stands"),
        ([{"text": " "}], "Say what could be observed"),
        ([{"text": "x" * 301}], "the limit is 300"),
        (["T1"], "A nomination has either"),
    ],
)
def test_a_faulty_nomination_is_named(argued, people, cruxes, saying):
    argued.say("theorist", "withdraw", "T2")
    with refused("invalid", saying):
        argued.play_to("nominations").answer(people.skeptic, "nominations", cruxes=cruxes)


def test_raters_are_told_how_they_will_be_shown_and_what_their_ratings_imply(
    argued, people, signed_in
):
    argued.nominate(skeptic=ONE)
    client, form = signed_in(people.skeptic), argued.url("answer/crux_ratings/")
    assert "will be shown by name , as Skeptic" in words(client.get(form))
    assert "Your ratings are pooled" in words(signed_in(people.spectator).get(form))

    typed = {"ratings-C1-likely": "20", "ratings-C1-if_true": "70%", "ratings-C1-if_false": ""}
    assert "Give all three ratings" in words(client.post(form, typed))
    page = words(client.post(form, typed | {"ratings-C1-if_false": "10"}, follow=True))
    assert "That puts the claim at 22% today." in page
    assert "22%" not in words(signed_in(people.chair).get(argued.url()))


@pytest.mark.parametrize(
    ("theorist", "skeptic", "state", "saying"),
    [
        ((70, 90, 30), None, "too_few", "Too few answered"),
        ((50, 80, 40), (50, 90, 34), "agreed", "no disagreement"),
        ((70, 90, 90), (20, 10, 10), "unmoved", "would move either of them"),
        ((50, 100, 60), (50, 40, 0), "no_closer", "would bring them closer"),
    ],
)
def test_no_crux_is_claimed_where_there_is_none(
    argued, people, signed_in, theorist, skeptic, state, saying
):
    argued.nominate(skeptic=ONE).rate("theorist", C1=theorist)
    argued.rate("skeptic" if skeptic else "expert", C1=skeptic or (10, 90, 10))
    report = crux_report(argued.play_to(None).access(people.spectator))
    assert (report.state, report.best) == (state, None)
    assert saying in words(signed_in(people.spectator).get(argued.url())).partition("No crux")[2]


def test_with_no_nomination_nobody_is_asked_to_rate(argued, people, signed_in):
    argued.play_to("nominations")
    for person in (people.theorist, people.skeptic, people.expert):
        argued.answer(person, "nominations")
    assert argued.phase == "synthesizer"
    page = words(signed_in(people.spectator).get(argued.play_to(None).url()))
    assert "No crux Nobody named anything that would change their mind" in page


@pytest.mark.parametrize("watching", [2, 3])
def test_neither_ratings_nor_convictions_unmask_the_other(people, clock, watching):
    for number in range(watching):
        setattr(people, f"watcher{number}", account(f"Test Watcher {number}"))
    watchers = [f"watcher{number}" for number in range(watching)]

    class Polled(Argued):
        def play_to(self, phase):
            for role in (
                ["theorist", "skeptic", *watchers] if self.phase == "first_convictions" else []
            ):
                self.convince(getattr(people, role), 61 if role in watchers else 97)
            if self.phase == "first_convictions":
                self.advance()
            return super().play_to(phase)

    debate = Polled(people, audience="public").nominate(skeptic=ONE)
    debate.rate("theorist", C1=(70, 90, 30))
    debate.rate("skeptic", C1=(20, 70, 10))
    for number, watcher in enumerate(watchers):
        debate.rate(watcher, C1=(41 + number, 83, 17))
    debate.play_to("final_convictions")
    for role in ["theorist", "skeptic", *watchers]:
        debate.convince(getattr(people, role), 62)
    debate.advance()

    is_shown = watching >= 3
    [crux] = debate.figures("cruxes")["cruxes"]
    assert [(r["name"], r["likely"]) for r in crux["raters"][2:]] == [("Audience", "42")] * is_shown
    assert debate.figures("shift")["pairs"] == [[61, 62]] * 3 * is_shown

    given = debate.arena.contributions
    rated, polled = (
        set(given.filter(stage__phase__endswith=end).values_list("voice", flat=True))
        for end in ("ratings", "convictions")
    )
    assert len(rated) == 2 + watching and not rated & polled
    record = export_of(debate.arena.pk, AnonymousUser())
    exported = json.dumps(json.loads(record.as_text()))
    assert ('"if_true": 83' in exported, '"value": 61' in exported) == (is_shown, is_shown)
    assert '"value": 97' not in exported
    report = check(record)
    assert is_shown == (("How minds moved (outcome)", "recomputed") in report.results)
    assert report.findings == [] and ("The crux (outcome)", "recomputed") in report.results


def test_verify_recomputes_the_statuses_from_the_records_own_replies(concluded, people):
    record = export_of(concluded.arena.pk, people.spectator)
    assert ("How the points stand (outcome)", "recomputed") in check(record).results
    assert ["T1", "contested"] in concluded.figures("points")["statuses"]

    [reply] = record.comments
    reply.parts["@kind"] = reply.parts["@kind"].model_copy(update={"value": "concede"})
    assert (
        "The result “points” was not given the replies that the record holds."
        in check(record).findings
    )


def test_a_cycle_in_which_one_side_is_silent_undoes_no_finding(argued, people, signed_in):
    argued.nominate(skeptic=ONE).rate("theorist", C1=(70, 90, 30))
    argued.rate("skeptic", C1=(20, 70, 10))
    argued.play_to("another_cycle").call("again")
    argued.play_to("crux_ratings").rate("theorist", C1=(1, 2, 3))
    page = words(signed_in(people.spectator).get(argued.play_to(None).url()))
    assert "should close 30 of them. As rated in cycle 1" in page and findings(argued.arena) == []


def test_a_crux_keeps_the_words_in_which_it_was_rated_and_what_is_withdrawn_drops_out(
    argued, people
):
    argued.play_to("nominations")
    argued.answer(people.skeptic, "nominations", cruxes=[{"crux": "T2"}, {"crux": "S1"}])
    argued.say("skeptic", "withdraw", "S1")
    argued.play_to("crux_ratings").rate("theorist", T2=(70, 90, 30))
    argued.rate("skeptic", T2=(20, 70, 10))
    argued.say("theorist", "narrow", "T2", "It holds in mice.")
    report = crux_report(argued.play_to(None).access(people.spectator))
    assert [crux.said.words for crux in report.ranked] == ["it holds at every stage"]


def test_after_a_swap_a_seat_has_one_rating(argued, people):
    argued.nominate(skeptic=ONE).rate("theorist", C1=(70, 90, 30))
    argued.rate("skeptic", C1=(90, 99, 50))
    seat = argued.seat("skeptic").key
    argued.do(
        seats.swap_seat, people.chair, seat=seat, occupant=Occupant(people.outsider), reason="Ill."
    )
    argued.accept_all().rate("outsider", C1=(20, 70, 10))
    [crux] = argued.play_to(None).figures("cruxes")["cruxes"]
    assert [(one["name"], one["likely"]) for one in crux["raters"]] == [
        ("Theorist", "70"),
        ("Skeptic", "20"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "saying"),
    [
        ('sides = ["theorist", "skeptic"]', 'sides = ["theorist", "sceptic"]', "`sides` names"),
        ('asks = "shortlist"', 'asks = "points"', "to name a shortlist"),
        ('reveal = "at_close"\nidentity = "aggregate"', 'reveal = "at_close"', "aggregate"),
        (
            'tally = ["shortlist"]',
            'tally = ["shortlist"]\nreveal = "at_close"',
            "read by all at once",
        ),
        ('rule = "shift"\nversion = 2', 'rule = "shift"\nversion = 1', "would unmask"),
        (
            'who = ["theorist", "skeptic", "expert", "discussant"], quota',
            'who = ["theorist"], quota',
            "`replies`",
        ),
        ('colour = "rust"', "blind = true", "would name its author"),
    ],
)
def test_a_file_that_misuses_them_is_refused_with_the_reason(old, new, saying):
    source = (BUILT_IN / "debate.toml").read_text()
    with refused("faulty-mechanism", saying):
        parse(source.replace(old, new))


def test_statuses_that_are_tallied_early_still_verify(people, clock):
    source = (BUILT_IN / "debate.toml").read_text()
    install(source.replace('key = "skeptic"\n', 'key = "skeptic"\ntally = ["points"]\n'))
    debate = Argued(people)
    debate.argue("expert", argument="==A later point==")
    assert findings(debate.play_to(None).arena) == []
