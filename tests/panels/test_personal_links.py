"""A guest's link opens their seat for them alone, and a list of addresses finds out nothing."""

import pytest
from django.test import Client

from arena.records.database import findings
from arena.setup.actions import invitations, seats
from arena.setup.queries import roster_files, rosters
from tests.cast import account, officer, refused, words
from tests.panels.cast import Delphi
from tests.web.test_api import Api

RATINGS = {"item1-rating": 7, "item2-rating": 2, "_do": "submit"}


@pytest.fixture
def panel(people, clock):
    return Delphi(people, audience="invited")


def invite(panel, address="guest@far.example"):
    body = {"people": f"email,name\n{address},Test Guest", "role": "panellist", "reason": "So."}
    return Api(panel.people.chair).post(f"arenas/{panel.arena.pk}/invitations", body)


def claim(link):
    browser = Client()
    browser.post(link, {"consent": "on"})
    return browser


def test_a_claimed_link_works_in_that_browser_alone_and_the_claim_is_shown(
    panel, people, signed_in
):
    [link] = invite(panel)["links"].values()
    guest = claim(link)
    guest.post(panel.url("answer/ratings/"), RATINGS)

    for other in (Client(), signed_in(people.chair)):
        page = other.post(link, {"consent": "on"}, follow=True)
        assert page.status_code == 403 and "It was claimed Mon 3 Mar" in words(page)
    guest.post("/accounts/logout/")
    assert "Your seat" in words(guest.post(link, follow=True))
    assert "link claimed Mon 3 Mar" in words(signed_in(people.chair).get(panel.url("seats/")))
    listed = Api(people.chair).get(f"arenas/{panel.arena.pk}")["seats"]
    assert [seat["holder"] for seat in listed if seat["link_claimed_at"]] == ["Test Guest"]


def test_a_new_link_is_recorded_ends_the_old_and_shows_no_earlier_answers(panel, people, signed_in):
    [link] = invite(panel)["links"].values()
    guest = claim(link)
    guest.post(panel.url("answer/ratings/"), RATINGS | {"item1-comment": "Private words."})
    for person in panel.panel:
        panel.rate(person, 5, 5)
    panel.screen()
    guest.post(panel.url("answer/ratings/"), {"item1-comment": "A draft.", "_do": "save"})
    seat, deadline = panel.arena.seats.last().key, panel.stage.due_at
    with refused("not-presiding"):
        panel.do(seats.reissue_link, panel.panel[0], seat=seat, reason="Mine now.")

    path = f"arenas/{panel.arena.pk}/seats/{seat}/reissue"
    [fresh] = Api(people.chair).post(path, {"reason": "A lost phone."})["links"]
    again = claim(fresh)

    pages = ("", "answer/ratings/", "items/1/", "record/", "export.json", "export.csv")
    shown = " ".join(words(again.get(panel.url(rest))) for rest in pages)
    assert "Alpha" in shown
    assert not any(own in shown for own in ("You gave", "(you)", "Private words", "A draft"))
    assert guest.get(panel.url()).status_code == 404
    assert "someone else may be answering" in words(guest.post(link))
    assert "Test Chair issued a new personal link for one seat: Panellist" in words(
        signed_in(panel.panel[0]).get(panel.url("record/"))
    )
    again.post(panel.url("answer/ratings/"), RATINGS)
    assert panel.stage.due_at == deadline
    for person in panel.panel:
        panel.rate(person, 5, 5)
    assert panel.figures("consensus")["responses"][1] == {
        "round": 2,
        "asked": 4,
        "answered": 4,
        "lost": 0,
    }
    assert findings(panel.arena) == []


def test_what_an_impostor_answered_can_be_discarded_with_the_link(panel, people):
    [link] = invite(panel)["links"].values()
    claim(link).post(panel.url("answer/ratings/"), RATINGS)
    seat = panel.arena.seats.last().key

    fresh = panel.do(seats.reissue_link, people.chair, seat=seat, reason="Not me.", discard=True)
    claim(fresh.path).post(panel.url("answer/ratings/"), RATINGS | {"item1-rating": 1})
    for person in panel.panel:
        panel.rate(person, 5, 5)

    [rated] = panel.figures("consensus")["statements"][0]["rounds"]
    assert rated["panel"]["counts"] == [1, 0, 0, 0, 3, 0, 0, 0, 0]


def test_a_link_that_crux_can_mail_is_shown_to_nobody(panel, settings):
    settings.SENDS_EMAIL, settings.BASE_URL = True, "http://testserver"
    assert invite(panel)["links"] == {}


@pytest.mark.parametrize("sends_email", [False, True])
def test_a_list_treats_a_member_as_it_treats_a_stranger(
    panel, people, signed_in, settings, sends_email
):
    settings.SENDS_EMAIL, settings.BASE_URL = sends_email, "http://testserver"
    member, chair = account("Test Member", email="known@far.example"), signed_in(people.chair)
    member.email_confirmed = True
    member.save()

    known, other = (invite(panel, f"{name}@far.example") for name in ("known", "other"))

    assert known["verdicts"][0]["words"] == other["verdicts"][0]["words"]
    assert len(known["links"]) == len(other["links"])
    pages = [
        panel.url("record/"),
        panel.url("export.json"),
        panel.admin(),
        "/admin/",
        "/admin/notices/",
    ]
    shown = " ".join(words(chair.get(page)) for page in pages)
    assert "Test Member" not in shown and shown.count("known@") == shown.count("other@")
    assert "Accept or decline: Panellist" in words(signed_in(member).get("/"))
    assert "invited as Panellist" in words(signed_in(member).get("/inbox/"))
    seat = panel.arena.seats.get(offered_to=member)
    panel.do(seats.take_seat, member, seat=seat.key)
    assert panel.rate(member, 5, 5) and panel.arena.seats.get(pk=seat.pk).link.ended == "used"


def test_only_an_administrator_is_told_that_an_address_is_a_members(people):
    entries = roster_files.read(f"{people.theorist.email}\nnew@far.example".encode())
    clerk = officer(people, "clerk")

    assert [v.kind for v in rosters.for_the_site(clerk, entries)] == ["invite", "invite"]
    assert [v.kind for v in rosters.for_the_site(people.administrator, entries)] == [
        "already",
        "invite",
    ]
    assert len(invitations.invite_to_site(actor=clerk, entries=entries, reason="So.")) == 2
