"""The admin: who gets in, the docket, and inviting a list."""

import html
import io
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from openpyxl import Workbook

from arena.base import heartbeat
from arena.base.digests import random_key
from arena.base.refusals import Refusal
from arena.people.models import Link
from arena.process.actions import chairing
from arena.process.models import Arena, Seat, Stage, Turn
from arena.reading import counts
from arena.setup.queries import roster_files
from tests.cast import Debate, Review, Trial, officer, refused, words
from tests.surfaces import paths

pytestmark = pytest.mark.usefixtures("clock")


def admin_paths(running):
    return [path for path in paths(running.arena, [], []) if path.startswith("/admin/")]


def test_the_admin_is_closed_to_those_with_no_office(people, signed_in):
    trial = Trial(people)
    for path in set(admin_paths(trial)) - {"/admin/login/"}:
        assert signed_in(None).get(path).url.startswith("/accounts/login/"), path
        for send in (signed_in(people.theorist).get, signed_in(people.theorist).post):
            assert send(path).status_code == 403, path


def test_there_is_no_stock_page_to_edit_a_row_or_filter_on_a_secret(people, clerk, signed_in):
    trial, client = Trial(people), signed_in(clerk)

    assert client.get(f"/admin/process/arena/{trial.arena.pk}/change/").status_code == 404
    probe = client.get("/admin/arenas/", {"blinding_seed__startswith": "a"})
    assert probe.url == "/admin/arenas/"
    assert trial.arena.question in words(client.get("/admin/arenas/", {"status__exact": "running"}))
    assert trial.arena.question not in words(
        client.get("/admin/arenas/", {"status__exact": "void"})
    )


def test_an_administrator_sees_no_arena_until_appointed(people, signed_in):
    trial, client = Trial(people, audience="invited"), signed_in(people.administrator)
    assert "appoint a clerk" in words(client.get("/admin/"))
    assert client.get(trial.admin()).status_code == 404

    form = {"holder": people.administrator.pk, "kind": "role:clerk", "reason": "A small lab."}
    client.post("/admin/offices/appoint/", form)

    assert trial.arena.question in words(client.get("/admin/"))
    assert "A small lab." in words(client.get("/admin/offices/"))


def test_the_docket_lists_each_kind_of_work_with_its_next_action(people, clerk, clock, signed_in):
    Debate(people, question="Late claim here").play_to("theorist")
    clock.forward(hours=49)
    Trial(people, question="Running matter here")
    Review(people, question="Gathering paper here", accept=False)
    Review(people, question="Paused paper here").do(chairing.pause, clerk, reason="A strike.")
    client = signed_in(clerk)

    def rows(**filters):
        shown = client.get("/admin/", filters).context["rows"]
        return {(row.question.split()[0], row.state, row.act) for row in shown}

    assert rows() == {
        ("Late", "overdue", "extend"),
        ("Paused", "blocked", "resume"),
        ("Gathering", "acceptance", "remind"),
        ("Running", "due", "extend"),
    }
    assert rows(state="blocked") == rows(q="paused") == {("Paused", "blocked", "resume")}
    assert rows(mechanism="debate") == {("Late", "overdue", "extend")}


def test_the_docket_is_grouped_and_a_group_is_extended_at_once(people, clerk, clock, signed_in):
    first = Trial(people, question="First").play_to("verdicts")
    clock.forward(hours=1)
    Trial(people, question="Second").play_to("verdicts")
    Review(people, question="Paused").do(chairing.pause, clerk, reason="A strike.")
    client = signed_in(clerk)

    page = client.get("/admin/")

    groups = [(one.state, one.question, len(one.rows)) for one in page.context["groups"]]
    assert groups == [("blocked", "Paused", 1), ("due", "First", 3), ("due", "Second", 3)]
    link = html.unescape(re.search(r'href="([^"]+)">Extend all 3', page.text)[1])
    client.post(link, {"by": 24 * 60, "zone": "UTC", "reason": "A holiday.", "confirm": ""})
    after = client.get("/admin/").context["groups"]
    assert [one.question for one in after] == ["Paused", "Second", "First"]
    moved = {row.due_at - first.stage.due_at for row in after[-1].rows}
    assert moved == {timedelta(days=1)}


def test_the_docket_warns_when_no_worker_has_run_lately(clerk, clock, signed_in):
    client = signed_in(clerk)
    assert "No worker has run yet" in words(client.get("/admin/"))
    heartbeat.beat()
    assert "No worker" not in words(client.get("/admin/"))
    clock.forward(minutes=3)
    assert "No worker has run since" in words(client.get("/admin/"))


def copies(trial, number):
    """Rows alone, since a thousand arenas made through the actions would take minutes."""

    def copy(row, **changes):
        values = {f.attname: getattr(row, f.attname) for f in row._meta.fields if f.name != "id"}
        return type(row)(**values | changes)

    original, turn = trial.arena, trial.stage.turns.first()
    arenas = Arena.objects.bulk_create(
        copy(original, request_key=random_key()) for _ in range(number)
    )
    stages = Stage.objects.bulk_create(copy(turn.stage, arena_id=arena.pk) for arena in arenas)
    seats = Seat.objects.bulk_create(
        copy(turn.seat, arena_id=a.pk, key=random_key()) for a in arenas
    )
    Turn.objects.bulk_create(
        copy(turn, stage_id=stage.pk, seat_id=seat.pk)
        for stage, seat in zip(stages, seats, strict=True)
    )


def test_the_docket_takes_as_many_queries_for_a_thousand_arenas_as_for_ten(
    people, clerk, signed_in
):
    officer(people, "conflict-officer", holder=clerk)
    trial, client = Trial(people), signed_in(clerk)
    trial.disclose(trial.jurors[0], "A tie.")

    def queries(rows):
        counts._counted.cache_clear()
        with CaptureQueriesContext(connection) as captured:
            assert client.get("/admin/").context["total"] == rows
        return len(captured)

    copies(trial, 9)
    few = queries(rows=12)
    copies(trial, 990)
    assert Arena.objects.count() == 1000 and queries(rows=1002) == few


def workbook(rows):
    book, saved = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


CLEAN = [("a@one.example", "Zoë A", "Juror"), ("b@two.example", "B", "")]
TABLE = "Name,E-mail,ROLE\nZoë A,a@one.example,Juror\nB,b@two.example,\n"


@pytest.mark.parametrize(
    "content",
    [
        TABLE.encode(),
        TABLE.encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        b"\xfe\xff" + TABLE.encode("utf-16-be"),
        TABLE.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        TABLE.replace(",", "\t").replace("\n", "\r").encode(),
        ("Our panel, 2031\n\n" + TABLE.replace(",", " , ").replace("\n", "\n\n")).encode(),
        workbook(
            [["Panel"], [], ["role", "email", "name"], *[(r, e.upper(), n) for e, n, r in CLEAN]]
        ),
    ],
    ids=lambda _: "",
)
def test_a_list_reads_the_same_however_it_was_saved(content):
    assert [(e.email, e.name, e.role) for e in roster_files.read(content)] == CLEAN


def test_addresses_can_be_pasted_from_a_mail_program():
    pasted = b"Panel\nAda B <a@one.example>\nb@two.example; c@two.example\nno address\n"

    assert [(e.line, e.email, e.name) for e in roster_files.read(pasted)] == [
        (1, "Panel", ""),
        (2, "a@one.example", "Ada B"),
        (3, "b@two.example", ""),
        (3, "c@two.example", ""),
        (4, "no address", ""),
    ]


@pytest.mark.parametrize(("line", "times"), [(b"x", 20_000_001), (b"a@b.example\n", 200_100)])
def test_a_huge_list_is_refused(line, times):
    with refused("too-big", "200,000 rows"):
        roster_files.read(line * times)


def test_a_list_of_115_with_11_duplicates_invites_104(people, clerk, signed_in):
    trial, client = Trial(people, audience="invited"), signed_in(clerk)
    addresses = [people.outsider.email, *(f"guest{n}@lab.example" for n in range(103))]
    repeated = [address.upper() for address in addresses[5:16]]
    form = {
        "people": "\n".join(["Email", *addresses, *repeated]),
        "role": "audience",
        "reason": "Open day.",
    }

    preview = client.post(trial.admin("invite/"), form)
    assert "104 people to invite" in words(preview)
    assert f"11 duplicates are left out: {', '.join(addresses[5:16])}." in words(preview)
    assert not trial.arena.seats.filter(role="audience").exists()

    confirm = {
        "confirm": "",
        "roster": preview.context["roster"],
        "role": "audience",
        "reason": "Open day.",
    }
    done = client.post(trial.admin("invite/"), confirm)
    assert (
        words(done).count("/join/") == 104 and trial.access(people.outsider).visibility.sees_arena
    )
    assert "nobody new" in words(client.post(trial.admin("invite/"), confirm))
    assert trial.arena.seats.filter(role="audience").count() == 104


def test_one_bad_row_invites_nobody_and_each_is_named(people, clerk, signed_in):
    trial, client = Trial(people), signed_in(clerk)
    rows = [
        "email,role",
        "a@lab.example,Juror (alternate)",
        "not an address,Juror",
        "b@lab.example,Jester",
        "c@lab.example,Opponent",
        f"{people.theorist.email},juror",
    ]
    form = {"people": "\n".join(rows), "role": "audience", "reason": "More."}

    preview = client.post(trial.admin("invite/"), form)
    verdicts = {v.entry.line: v.words for v in preview.context["verdicts"]}
    assert verdicts[2] == "Gets a link as Juror (alternate)."
    expected = ["not an email address", "is not a role", "1 seat at most", "cannot also be"]
    assert all(part in verdicts[row] for row, part in enumerate(expected, 3))

    reply = client.post(
        trial.admin("invite/"), {**form, "confirm": "", "roster": preview.context["roster"]}
    )
    assert "Nobody was invited, since 4 rows cannot be used. Row 3" in words(reply)
    assert not Link.objects.exists()


def test_a_list_of_new_members_gets_links_that_are_safe_in_a_spreadsheet(people, clerk, signed_in):
    client = signed_in(clerk)
    form = {"people": f"=cmd@lab.example\n{people.chair.email}", "reason": "New lab."}
    roster = client.post("/admin/invite/", form).context["roster"]

    links = (
        client.post("/admin/invite/", {**form, "confirm": "", "roster": roster})
        .context["links"]
        .splitlines()
    )

    assert len(links) == 3 and links[1].startswith("'=cmd@lab.example,http://testserver/link/")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            b'email,name\na@x.example,"Ann\nb@x.example,Bob\n',
            "Row 2: a quotation mark is never closed",
        ),
        (b"a@x.example,Ann,Juror\n", "Row 1 has several columns"),
        (b"email,role,Role\na@x.example,Juror,Juror\n", "more than one column called role"),
        (workbook([["email"], ["a@x.example"], ["=A2"]]), "Row 3: a formula has no value"),
    ],
    ids=lambda _: "",
)
def test_what_is_ambiguous_is_refused_with_its_row_and_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        roster_files.read(content)


def test_a_list_that_was_edited_after_its_preview_is_previewed_again(people, clerk, signed_in):
    client, form = signed_in(clerk), {"people": "a@lab.example", "reason": "New."}
    roster = client.post("/admin/invite/", form).context["roster"]

    edited = {**form, "people": "b@lab.example", "roster": roster, "confirm": ""}

    assert "1 person to invite" in words(client.post("/admin/invite/", edited))
    assert not Link.objects.exists()
