import csv
import io
from fractions import Fraction

import pytest
from django.core import mail
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from arena.catalogue.built_in import built_in
from arena.notices.mail import send_due
from arena.people.queries import members
from arena.process.actions import chairing, comments
from arena.process.models import Arena
from arena.records.checking import check
from arena.records.database import findings
from arena.records.exporting import export_of
from arena.setup.actions import invitations, proposing
from arena.setup.queries import roster_files
from arena.spec import Terms
from arena.spec.item_tables import read_items
from arena.spec.tailoring import Changes, changed
from arena.tools.tabular_panels import delphi as tally
from tests.cast import Debate, refused, words
from tests.panels.cast import Delphi
from tests.web.test_api import Api

ESTIMATED = {"items": ["How likely?"], "details": [{"unit": "%"}]}


def verdicts(panel):
    statements = panel.figures("consensus")["statements"]
    return {s["item"]: (s["rounds"][-1]["text"], s["rounds"][-1]["verdict"]) for s in statements}


def test_three_rounds_keep_lineage_and_need_no_fresh_acceptance(people, signed_in):
    panel = Delphi(people, items=["Alpha", "Beta", "Gamma"])
    for person in panel.panel:
        panel.rate(person, 9, 5, 5)
    form = signed_in(people.chair).get(panel.url("answer/screening/")).content.decode()
    assert 'name="item1-next" value="retire" checked' in form
    assert 'name="item2-next" value="retire" checked' not in form
    changes = {
        1: {"next": "retire"},
        2: {"wording": ["Beta, clearly"]},
        3: {"wording": ["G1", "G2"]},
    }
    panel.screen(changes, additions=["Delta"])
    for person in panel.panel:
        panel.rate(person, 8, 1, 5, 5)
    panel.screen({2: {"next": "retire"}, 4: {"next": "retire"}})
    for person in panel.panel[:2]:
        panel.rate(person, 9, "unable")
    panel.advance()

    assert verdicts(panel) == {
        1: ("Alpha", "in"),
        2: ("Beta, clearly", "in"),
        3: ("Gamma", "no_consensus"),
        4: ("G1", "out"),
        5: ("G2", "in"),
        6: ("Delta", "no_consensus"),
    }
    page = words(signed_in(people.spectator).get(panel.url()))
    assert "1 reworded, 2 split from others and 1 added" in page
    assert "In round 3, 2 of 3 answered (66.7%), and 1 from the round before did not." in page
    assert "It was once worded: Beta" in words(
        signed_in(people.spectator).get(panel.url("items/2/"))
    )
    assert (panel.arena.version, panel.arena.status, findings(panel.arena)) == (1, "decided", [])
    report = check(export_of(panel.arena.pk, people.spectator))
    assert report.findings == [] and {state for _, state in report.results} == {"recomputed"}


@pytest.mark.parametrize(
    ("chosen", "verdict"),
    [
        ({}, "in"),
        ({"agree": 81}, "no_consensus"),
        ({"method": "groups"}, "no_consensus"),
        ({"method": "rand"}, "in"),
    ],
)
def test_the_rule_is_chosen_beforehand_and_the_long_table_reproduces_it(
    people, signed_in, chosen, verdict
):
    panel = Delphi(people, ["Doctors"] * 5 + ["Patients"] * 5, items=["=Alpha"], settings=chosen)
    for person, rating in zip(panel.panel, [9] * 8 + [5] * 2, strict=True):
        panel.rate(person, rating)
    assert verdicts(panel) == {1: ("=Alpha", verdict)}
    table = signed_in(people.spectator).get(panel.url("answers.csv")).content
    again, stored = tally(table, **chosen), panel.figures("consensus")
    assert again["items"]["1"]["verdict"] == verdict and again["response"] == stored["responses"]
    groups = stored["statements"][0]["rounds"][0]["groups"]
    assert {g["group"]: g["counts"] for g in groups} == {
        n: g["counts"] for n, g in again["items"]["1"]["groups"].items()
    }
    assert b"Test Panellist" not in table and b",'=Alpha," in table
    with refused("too-late"):
        panel.do(
            proposing.amend,
            people.chair,
            changes=Changes(settings={"oppose": 40}),
            reason="So.",
            version=1,
        )


def test_a_group_with_under_five_answers_is_not_broken_out(people, signed_in):
    panel = Delphi(people, ["Doctors"] * 5 + ["Patients"] * 5)
    for person in panel.panel[:6]:
        panel.rate(person, 9, 1)
    panel.advance()
    chair = signed_in(people.chair)
    for rest in ("", "answers.csv", "export.json", "items/1/"):
        assert b"Patients" not in chair.get(panel.url(rest)).content


def test_a_rule_over_groups_is_not_met_while_one_is_missing(people, signed_in):
    groups = ["Doctors"] * 5 + ["Nurses"] * 5 + ["Patients"] * 5
    panel = Delphi(people, groups, items=["Alpha"], settings={"method": "groups"})
    for person in panel.panel[:10]:
        panel.rate(person, 9)
    panel.advance()
    chair = signed_in(people.chair)
    assert verdicts(panel) == {1: ("Alpha", "no_consensus")}
    assert "Too few answered in some group" in words(chair.get(panel.url()))
    again = tally(chair.get(panel.url("answers.csv")).content, method="groups")
    assert again["items"]["1"]["verdict"] == "no_consensus"
    with refused("no-header", "needs a column called group"):
        tally(b"item,panellist,rating\n1,a,9\n", method="groups")


def test_a_rule_over_groups_needs_groups(people):
    with refused("not-ready", "nobody is in one"):
        Delphi(people, [""] * 5, settings={"method": "groups"})


def test_split_and_added_statements_stand_in_place_with_their_feedback(people, signed_in):
    panel = Delphi(people, details=[{"section": "Safety"}, {"section": "Cost"}])
    said = [panel.rate(who, 5, 6, comment="Two things.") for who in panel.panel]
    split = {"wording": ["A1", "A2"], "passed_on": [said[0].voice]}
    panel.screen({1: split}, additions=["# Safety", "Gamma"])
    form = signed_in(panel.panel[0]).get(panel.url("answer/ratings/")).context["form"]
    assert [
        (g.section, g.item, g.comments, [b.own.words for b in g.beside]) for g in form.groups[:-1]
    ] == [
        ("Safety", "A1", ["Two things."], ["5"]),
        ("", "A2", ["Two things."], ["5"]),
        ("", "Gamma", [], []),
        ("Cost", "Beta", [], ["6"]),
    ]


def test_the_scale_and_the_consent_are_the_proposers_to_word(people, signed_in):
    with refused("invalid", "The words of consent: The consent setting cannot be left empty"):
        changed(
            Terms(question="Q", audience="public", procedure=built_in()["delphi"]),
            Changes(settings={"consent": ""}),
        )
    panel = Delphi(people, settings={"high": "critical", "consent": "As the board approved."})
    assert "9 is critical" in words(signed_in(panel.panel[0]).get(panel.url("answer/ratings/")))
    assert panel.arena.procedure.role("panellist").consent == "As the board approved."


def test_a_table_with_other_columns_is_not_taken_for_plain_lines():
    items = built_in()["delphi"].items
    with refused("invalid", "no column called statement"):
        read_items(b"Domain,Outcome\nA,one\nA,two", items)
    assert read_items(b"Pain, at rest\nPain, on moving", items)[0][0] == "Pain, at rest"


def test_feedback_marks_ones_own_answer_and_holds_only_screened_comments(people, signed_in):
    panel = Delphi(people, items=["Alpha"])
    said = [panel.rate(who, n, comment=f"Comment {n}.") for n, who in enumerate(panel.panel, 4)]
    assert "Comment 5." in words(signed_in(people.chair).get(panel.url("answer/screening/")))
    panel.screen({1: {"passed_on": [said[1].voice]}})
    page = signed_in(panel.panel[2]).get(panel.url("answer/ratings/"))
    assert "You gave 6" in words(page) and b'class="own" cx="110"' in page.content
    assert "Comment 5." in words(page) and "Comment 4." not in words(page)
    assert Api(panel.panel[0]).get("turns")["items"][0]["items"][0]["feedback"][-1] == "Comment 5."


def test_a_comment_does_not_tell_the_facilitator_a_pseudonym(people):
    panel = Delphi(people)
    panel.do(comments.comment, panel.panel[0], kind="discussion", text="A question.")
    assert panel.arena.comments.get().alias == "A panellist"


def test_an_estimate_is_refused_out_of_order_and_only_warned_of_otherwise(people):
    panel = Delphi(people, **ESTIMATED)
    api = Api(panel.panel[0])

    def verdict(*numbers):
        estimate = dict(zip(("lowest", "best", "highest"), numbers, strict=True))
        return api.post(
            f"turns/{panel.arena.pk}.1/validate", {"answers": {1: {"estimate": estimate}}}
        )

    assert "lowest ≤ best ≤ highest" in verdict(40, 30, 50)["fields"]["1.estimate"]
    assert "from 0 to 100" in verdict(40, 50, 101)["fields"]["1.estimate"]
    assert verdict(20, 30, 50) == {"valid": True, "fields": {}, "warnings": []}
    for numbers, warning in (((30, 30, 30), "are equal"), ((0.2, 0.3, 0.5), "If you meant 30%")):
        assert verdict(*numbers)["valid"] and warning in verdict(*numbers)["warnings"][0]


def test_the_replicats_estimates_give_their_published_means_and_medians(people, reference_data):
    def rows(name):
        return list(csv.DictReader(io.StringIO((reference_data / "panels" / name).read_text())))

    given, published = rows("replicats_estimates.csv"), rows("replicats_expected.csv")
    papers, experts = (
        [row["paper_id"] for row in published],
        sorted({row["expert"] for row in given}),
    )
    panel = Delphi(people, [""] * len(experts), items=papers, details=[{"unit": "%"}] * len(papers))
    for round in ("round_1", "round_2"):
        for person, expert in zip(panel.panel, experts, strict=True):
            own = (row for row in given if (row["expert"], row["round"]) == (expert, round))
            answers = {
                papers.index(row["paper_id"]) + 1: {
                    "estimate": {
                        "lowest": row["lower"],
                        "best": row["best"],
                        "highest": row["upper"],
                    }
                }
                for row in own
            }
            panel.submit(person, "ratings", answers)
        panel.screen(call="again" if round == "round_1" else "conclude")
    found = [s["rounds"][-1]["estimate"] for s in panel.figures("consensus")["statements"]]
    assert [(Fraction(e["mean"]) / 100, Fraction(e["median"]) / 100) for e in found] == [
        (Fraction(row["mean"]), Fraction(row["median"])) for row in published
    ]


def test_statements_come_from_a_file_or_from_lines_and_can_be_previewed(people, signed_in):
    chair, form = signed_in(people.chair), {"question": "Core outcomes", "audience": "invited"}
    file = SimpleUploadedFile(
        "s.csv", b"Section;Statement;Unit\nPain;It hurts, a lot;\nCost;How long?;months\n"
    )
    refused_page = chair.post(
        "/arenas/new/delphi/", form | {"request_key": "a", "items_file": file, "settings.agree": 7}
    )
    assert "Percent that must agree: Input should be" in words(refused_page)
    kept = refused_page.context["form"]["items"].value()
    chair.post("/arenas/new/delphi/", form | {"request_key": "a", "items": kept})
    lines = '# Pain\n"It hurts, a lot\n# Cost\nIt is dear'
    url = chair.post("/arenas/new/delphi/", form | {"request_key": "b", "items": lines}).url
    assert [arena.terms.listed_items for arena in Arena.objects.order_by("pk")] == [
        ["It hurts, a lot (Pain)", "How long? (Cost; months)"],
        ['"It hurts, a lot (Pain)', "It is dear (Cost)"],
    ]
    preview = words(chair.get(f"{url}answer/ratings/preview/"))
    assert "Cost 2. It is dear" in preview and "I consent" in preview


def test_a_personal_link_needs_consent_and_opens_only_that_seat(people, clock, settings):
    settings.SENDS_EMAIL, settings.BASE_URL = True, "http://testserver"
    panel, other = Delphi(people, audience="invited"), Debate(people)
    entries = roster_files.read(b"email,name,group\nguest@far.example,Test Guest,Carers\n")
    link = panel.do(
        invitations.invite_to_arena, people.chair, entries=entries, role="panellist", reason="So."
    )[0].link.path
    browser, deadline = Client(), panel.stage.due_at
    clock.forward(days=1)
    assert "tick the box" in words(browser.post(link))
    assert browser.post(link, {"consent": "on"}).url == panel.url("answer/ratings/")
    assert panel.stage.due_at == deadline and panel.arena.seats.last().stratum == "Carers"
    assert not members().filter(name="Test Guest").exists()
    assert browser.get(other.url()).status_code == 404
    for path in ("/people/", "/accounts/tokens/", "/arenas/new/debate/", panel.url("clone/")):
        assert browser.get(path).url.startswith("/accounts/login/")

    browser.post(
        panel.url("answer/ratings/"), {"item1-rating": 7, "item2-rating": 2, "_do": "submit"}
    )
    for person in panel.panel:
        panel.rate(person, 5, 5)
    panel.screen()
    clock.forward(minutes=2)
    send_due()
    body = next(m.body for m in mail.outbox if m.to == ["guest@far.example"])
    for way_back in (link, body[body.index("/join/") :].split()[0]):
        phone = Client()
        assert "You gave 7" in words(phone.post(way_back, follow=True))
    assert Client().post(way_back[:-3] + "zz/").status_code == 404


def test_it_waits_for_a_facilitator_who_is_late(people, clock):
    panel = Delphi(people)
    for person in panel.panel:
        panel.rate(person, 5, 5)
    clock.forward(days=30)
    panel.do(chairing.resume, people.chair)
    assert (panel.phase, panel.arena.status) == ("screening", "running")
