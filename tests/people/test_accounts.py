import re

import pytest

from arena.people import actions
from arena.people.models import Link, User
from tests.cast import PASSWORD, refused, words

NEWCOMER = {"name": "Test Newcomer", "email": "New@Example.org", "password": PASSWORD}


def shown_link(response):
    return re.search(r'value="http://testserver(/link/[^"]+)"', response.content.decode())[1]


def sign_in(client, person, password=PASSWORD):
    return client.post("/accounts/login/", {"login": person.email, "password": password})


def test_the_founding_link_makes_one_administrator(db, client):
    stale, link = actions.issue_founding_link(), actions.issue_founding_link()
    assert client.get(stale.path).status_code == 410
    assert client.post(link.path, NEWCOMER).url == "/"
    assert User.objects.get(email="new@example.org").is_superuser
    assert actions.issue_founding_link() is None
    assert "already been used" in words(client.post(link.path, NEWCOMER | {"email": "b@c.org"}))
    assert User.objects.count() == 1


def test_sign_up_is_closed_until_the_operator_opens_it(db, client, settings):
    assert "by invitation" in words(client.post("/accounts/signup/", NEWCOMER))
    assert not User.objects.exists()
    settings.OPEN_SIGN_UP = True
    assert client.post("/accounts/signup/?next=//elsewhere.example", NEWCOMER).url == "/"
    assert not User.objects.get().is_superuser


def test_an_invitation_is_stored_hashed_and_used_up_only_by_a_post(people, signed_in, client):
    page = signed_in(people.administrator).post("/people/invite/", {"note": "a"}, follow=True)
    path = shown_link(page)
    assert path.split("/")[2] not in str(list(Link.objects.values()))
    assert client.get(path).status_code == client.get(path).status_code == 200
    client.post(path, NEWCOMER)
    assert "Test Newcomer" in words(client.get("/"))
    assert not User.objects.get(name="Test Newcomer").is_superuser
    assert client.get(path).status_code == 410


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"password": "short"}, "too short"),
        ({"email": "ME@Test-Chair.example"}, "already an account"),
        ({"name": " "}, "required"),
    ],
)
def test_a_failed_sign_up_does_not_use_the_link(people, client, change, complaint):
    link = actions.invite_member(actor=people.administrator, note="")
    assert complaint in words(client.post(link.path, NEWCOMER | change))
    assert client.post(link.path, NEWCOMER).status_code == 302


def test_links_expire_and_can_be_revoked(people, clock, client):
    revoked, old = (actions.invite_member(actor=people.administrator, note="") for _ in "ab")
    actions.revoke_link(actor=people.administrator, link=revoked.link)
    assert "revoked" in words(client.post(revoked.path, NEWCOMER))
    clock.forward(days=14)
    assert "expired" in words(client.post(old.path, NEWCOMER))
    assert "not recognised" in words(client.get("/link/unknown/"))
    assert not User.objects.filter(name="Test Newcomer").exists()


def test_only_an_administrator_manages_links(people, signed_in):
    link = actions.invite_member(actor=people.administrator, note="Hidden note").link
    client = signed_in(people.chair)
    for path in ("invite", f"{people.skeptic.pk}/reset", f"links/{link.pk}/revoke"):
        assert client.post(f"/people/{path}/").status_code == 403
    page = words(client.get("/people/"))
    assert "Test Skeptic" in page and "Hidden note" not in page and "me@" not in page
    assert Link.objects.get().ended is None


def test_the_page_warns_when_links_work_only_here(people, signed_in, settings):
    client = signed_in(people.administrator)
    assert "only on this machine" in words(client.get("/people/", headers={"host": "localhost"}))
    settings.BASE_URL = "https://crux.example.org"
    page = client.post("/people/invite/", follow=True, headers={"host": "localhost"})
    assert b'value="https://crux.example.org/link/' in page.content
    assert "only on this machine" not in words(page)


def test_a_reset_is_told_to_its_holder_and_signs_them_out_elsewhere(people, signed_in, client):
    holder = signed_in(people.skeptic)
    page = signed_in(people.administrator).post(f"/people/{people.skeptic.pk}/reset/", follow=True)
    assert "Test Administrator issued a password reset link" in words(holder.get("/arenas/"))
    assert "reset link" not in words(signed_in(people.expert).get("/arenas/"))

    used = client.post(shown_link(page), {"password": "another long phrase"}, follow=True)
    assert "It was used on" in words(used)
    assert holder.get("/accounts/profile/").status_code == 302
    assert sign_in(holder, people.skeptic, "another long phrase").url == "/"


def test_a_holder_can_revoke_a_reset_they_did_not_ask_for(people, signed_in):
    reset = actions.issue_reset_link(actor=people.administrator, account=people.skeptic)
    signed_in(people.skeptic).post(f"/people/links/{reset.link.pk}/revoke/")
    with refused("link-revoked"):
        actions.reset_password(secret=reset.secret, password="another long phrase")


def test_an_invitation_cannot_reset_a_password(people):
    invitation = actions.invite_member(actor=people.administrator, note="")
    with refused("not-found"):
        actions.reset_password(secret=invitation.secret, password="another long phrase")


def test_sign_in_is_rate_limited(people, clock, client):
    for _ in range(5):
        assert "do not match" in words(sign_in(client, people.chair, "wrong"))
    assert "Too many failed attempts" in words(sign_in(client, people.chair))
    assert sign_in(signed := client.__class__(), people.expert).url == "/"
    assert "Test Expert" in words(signed.get("/"))
    clock.forward(minutes=6)
    assert sign_in(client, people.chair).url == "/"


def test_a_password_can_be_changed(people, signed_in, client):
    new = "another long phrase"
    form = {"oldpassword": PASSWORD, "password1": new, "password2": new}
    signed_in(people.chair).post("/accounts/password/", form)
    assert sign_in(client, people.chair, new).url == "/"


def test_a_profile_holds_affiliations_orcid_and_zone(people, signed_in):
    form = {
        "name": "Test <Chair>",
        "affiliations": "First Institute\r\n\r\n Second Institute ",
        "orcid": "https://orcid.org/0000-0002-1694-233x",
        "time_zone": "Asia/Kolkata",
    }
    signed_in(people.chair).post("/accounts/profile/", form)
    people.chair.refresh_from_db()
    assert people.chair.time_zone == "Asia/Kolkata"
    shown = words(signed_in(people.expert).get(people.chair.get_absolute_url()))
    assert "Test <Chair> Affiliations First Institute; Second Institute" in shown
    assert "0000-0002-1694-233X" in shown


@pytest.mark.parametrize(
    ("orcid", "complaint"), [("0000-0002-1694-2331", "check digit"), ("1234", "sixteen")]
)
def test_a_mistyped_orcid_is_refused_at_its_field(people, signed_in, orcid, complaint):
    page = signed_in(people.chair).post("/accounts/profile/", {"name": "Kept", "orcid": orcid})
    assert complaint in words(page) and b'value="Kept"' in page.content
    assert User.objects.get(pk=people.chair.pk).name == "Test Chair"
