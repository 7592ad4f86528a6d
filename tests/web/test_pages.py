import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from arena.arguments.actions import ReplyTarget, reply
from arena.base import caches
from arena.notices.actions import notify
from arena.people.actions import update_profile
from arena.process.actions import chairing, comments
from arena.process.actions.seating import Occupant
from arena.process.models import Arena
from arena.reading import counts
from arena.spec import RubricSet
from arena.spec.fields.base import Dimension
from tests.cast import PERSONAS, Debate, cite, words
from tests.surfaces import arena_paths

START = "/arenas/new/debate/"


def start_form(client, **changes):
    """The form as the page fills it in."""
    form = client.get(START).context["form"]
    shown = {field.name: field.value() for field in form if field.value() is not None}
    return shown | {"question": "A testable claim"} | changes


def queries(client, path):
    """With the masthead's counts worked out afresh, as they are after any event."""
    counts._counted.cache_clear()
    with CaptureQueriesContext(connection) as captured:
        assert client.get(path).status_code == 200
    return len(captured)


def test_one_screen_starts_a_debate(people, clock, signed_in):
    client = signed_in(people.chair)
    seating = {"seat-theorist-1": people.chair.pk, "seat-skeptic-1": people.skeptic.pk}
    form = start_form(client, minutes=5, audience="public", **seating, **{"seat-expert-1": "link"})
    page = client.post(START, form, follow=True)
    arena = Arena.objects.get()
    assert (arena.question, arena.audience) == ("A testable claim", "public")
    assert {phase.minutes for phase in arena.procedure.phases} == {5}
    assert [(seat.role, seat.state) for seat in arena.seats.all()] == [
        ("chair", "accepted"),
        ("theorist", "accepted"),
        ("skeptic", "invited"),
        ("expert", "invited"),
        ("synthesizer", "open"),
    ]
    assert b"http://testserver/join/" in page.content
    client.post(START, form)
    assert Arena.objects.count() == 1


def test_the_proposer_can_edit_the_neutral_set_cycles_and_one_turn(people, clock, signed_in):
    client = signed_in(people.chair)
    edits = {
        "rubric-1-0-weight": 40,
        "rubric-1-1-label": "",
        "rubric-1-16-label": "Cost",
        "rubric-1-16-weight": 2,
        "minutes-expert": 60,
    }
    client.post(START, start_form(client, rubric=1, most_rounds=1, minutes=7 * 24 * 60, **edits))
    procedure = Arena.objects.get().procedure
    weights = {dimension.label: dimension.weight for dimension in procedure.rubric}
    assert (weights["Evidence strength"], weights["Cost"], len(weights)) == (40, 2, 10)
    assert "Theoretical plausibility" not in weights and "Druggability" not in weights
    assert [phase.minutes // 60 for phase in procedure.phases] == [
        24,
        168,
        168,
        1,
        24,
        24,
        168,
        24,
        24,
    ]
    assert procedure.most_rounds == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"question": "x" * 501}, "501 characters long"),
        ({"rubric-0-1-label": "novelty"}, "in the list twice"),
        ({"rubric-0-10-label": "Cost"}, "Give a weight"),
        ({f"rubric-0-{n}-weight": 0 for n in range(10)}, "at least one dimension"),
        ({"minutes": 1}, "valid choice"),
    ],
)
def test_a_faulty_start_keeps_what_was_typed(people, signed_in, change, message):
    client = signed_in(people.chair)
    page = words(client.post(START, start_form(client, background="Kept.", **change)))
    assert message in page and "Kept." in page
    assert not Arena.objects.exists()


def test_home_lists_what_is_waiting_on_me_most_urgent_first(people, clock, signed_in):
    Debate(people, question="Invited", accept=False)
    Debate(people, question="Slow").play_to("skeptic")
    Debate(people, question="Quick", minutes={"skeptic": 5}).play_to("skeptic")
    Debate(people, question="Not mine").play_to("theorist")
    duties = signed_in(people.skeptic).get("/").context["duties"]
    assert [(duty.question, duty.what) for duty in duties] == [
        ("Quick", "Your turn: Skeptic"),
        ("Slow", "Your turn: Skeptic"),
        ("Invited", "Accept or decline: Skeptic"),
    ]


def test_the_chair_is_told_when_a_poll_waits_only_on_them(debate, people, signed_in):
    for role in PERSONAS:
        debate.convince(getattr(people, role), 50)
    assert "Every seat has answered" in words(signed_in(people.chair).get("/"))


@pytest.mark.parametrize(
    ("who", "query", "expected"),
    [
        (None, "", ["Public done"]),
        ("outsider", "", ["Members open", "Public done"]),
        ("administrator", "q=private", []),
        ("skeptic", "q=PRIVATE", ["Private running"]),
        ("skeptic", "status=decided", ["Public done"]),
        ("skeptic", "audience=invited", ["Private running"]),
        ("outsider", "seats=open", ["Members open"]),
        ("expert", "seats=mine", ["Private running", "Public done"]),
        ("expert", "q=SKEP+case", ["Public done"]),
        ("expert", "q=%25", []),
        (None, "seats=mine&page=99&status=x", []),
    ],
)
def test_the_list_filters_what_the_viewer_may_see(people, clock, signed_in, who, query, expected):
    Debate(people, question="Public done", audience="public").play_to(None)
    Debate(people, question="Private running", audience="invited")
    Debate(people, question="Members open", seats={"expert": Occupant()})
    page = signed_in(who and getattr(people, who)).get(f"/arenas/?{query}")
    assert [line.question for line in page.context["arenas"]] == expected


@pytest.mark.parametrize("who", [None, "outsider", "administrator"])
@pytest.mark.slow
def test_a_private_debate_answers_just_as_one_that_does_not_exist(people, clock, signed_in, who):
    debate = Debate(people, audience="invited").play_to("skeptic")
    client, before = signed_in(who and getattr(people, who)), debate.kinds()
    assert client.get(debate.url()).status_code == 404
    for path in arena_paths(debate.arena):
        absent = path.replace(debate.url(), "/arenas/999999/")
        for send in (client.get, client.post):
            ours, none = send(path), send(absent)
            assert (ours.status_code, words(ours)) == (none.status_code, words(none)), path
    assert debate.kinds() == before


@pytest.mark.slow
def test_markup_in_any_field_stays_text(people, clock, signed_in):
    evil = "<i onclick='x'>\"{{7*7}}{actor}"
    for person in (people.chair, people.theorist):
        update_profile(actor=person, name=evil, affiliations=evil, orcid="", time_zone="")
    rubric = RubricSet(label=evil, dimensions=(Dimension(label=evil, weight=1),))
    debate = Debate(people, question=evil, background=evil, rubric=rubric).play_to("theorist")
    cited = [cite(title=evil, label=evil)]
    argument = debate.argue("theorist", argument=f"{evil}\n\n=={evil}==", citations=cited)
    reply(actor=people.skeptic, arena=debate.arena, to=ReplyTarget("T1"), move="rebut", text=evil)
    comments.correct(
        actor=people.theorist, arena=debate.arena, contribution=argument.key, text=evil
    )
    comments.comment(kind="question", actor=people.spectator, arena=debate.arena, text=evil)
    debate.chair(chairing.advance, reason=evil)
    for phase in ("synthesizer", None):
        debate.play_to(phase)
        for person in (people.chair, people.synthesizer):
            client = signed_in(person)
            argued = map(debate.url, ("map/", "points/T1/"))
            for path in ("/", "/arenas/", "/people/", START, *arena_paths(debate.arena), *argued):
                response = client.get(path)
                if not response.get("Content-Disposition", "").startswith("attachment"):
                    assert "<i onclick" not in response.content.decode(), path
            assert words(client.get(debate.url())).count(evil) >= 10
            assert evil in words(client.get(debate.url("record/")))


@pytest.mark.parametrize("who", [None, "spectator", "theorist", "chair"])
@pytest.mark.slow
def test_the_pages_query_count_does_not_grow_with_its_turns(people, clock, signed_in, who):
    debate = Debate(people, audience="public", most_rounds=10).play_to("skeptic")
    client = signed_in(who and getattr(people, who))
    notify([people.chair], debate.arena, "rules", "With none unread, they are not counted")

    def first_and_second_views():
        caches.clear_all()
        return queries(client, debate.url()), queries(client, debate.url())

    for cycle in range(9):
        argument = debate.play_to("expert").argue("expert", citations=[cite(f"pmid:{cycle + 1}")])
        comments.correct(
            actor=people.expert, arena=debate.arena, contribution=argument.key, text="x"
        )
        comments.comment(
            kind="question", actor=people.spectator, arena=debate.arena, text=f"Why {cycle}?"
        )
        clock.forward(minutes=5)
        debate.play_to("another_cycle").call("again")
        debate.play_to("skeptic")
        if not cycle:
            few = first_and_second_views()
    assert len(re.findall("<article", client.get(debate.url()).content.decode())) == 46
    assert first_and_second_views() == few


@pytest.mark.parametrize("path", ["/", "/arenas/"])
@pytest.mark.slow
def test_a_list_makes_as_many_queries_for_one_row_as_for_many(debate, people, signed_in, path):
    client = signed_in(people.theorist)
    few = queries(client, path)
    for phase in ("first_convictions", "theorist", "expert", None):
        Debate(people).play_to(phase)
    Debate(people, accept=False)
    assert queries(client, path) == few


def test_a_cached_turn_is_shown_in_each_viewers_own_zone(debate, people, signed_in):
    debate.play_to("skeptic")
    for zone, shown in (("Asia/Kolkata", "14:30 IST"), ("Etc/GMT+12", "21:00 AoE")):
        update_profile(actor=people.spectator, name="S", affiliations="", orcid="", time_zone=zone)
        assert f"{shown} · link" in words(signed_in(people.spectator).get(debate.url()))
