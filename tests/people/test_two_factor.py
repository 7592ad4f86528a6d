"""The second factor, and the operator's requirement of it."""

import re

import pytest
from allauth.mfa.models import Authenticator
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from arena.people import actions
from arena.people.models import Link
from arena.process.models import Office
from tests.cast import PASSWORD, Debate, officer, words
from tests.people.steps import CODE, SECURITY, TURN_ON, code_of, turn_on, who, with_password
from tests.surfaces import paths

CODES, TURN_OFF = "/accounts/two-factor/codes/", "/accounts/two-factor/off/"


@pytest.fixture
def required(settings):
    settings.TWO_FACTOR = "officers"


def api(client, actor, account=None):
    token = actions.issue_token(actor=actor, account=account or actor, label="a", scopes=["read"])
    return lambda: client.get("/api/v1/arenas", headers={"Authorization": f"Bearer {token}"})


def test_once_it_is_on_a_password_is_not_enough_even_for_the_admin(people, clock):
    key, _ = turn_on(with_password(people.administrator))
    client = with_password(people.administrator, onward="/admin/")
    assert (client.sent_to, who(client)) == (CODE, None)
    given = {"username": people.administrator.email, "password": PASSWORD}
    assert "Enter your code" in words(client.post("/admin/login/", given, follow=True))
    assert "That code is wrong" in words(client.post(CODE, {"code": code_of(key, ahead=-90)}))
    assert "Enter your code" in words(client.post(CODE, {})) and who(client) is None
    assert client.post(CODE, {"code": code_of(key)}).url == "/admin/"
    assert who(client) == people.administrator.pk


def test_each_code_works_once_and_new_recovery_codes_end_the_old(people, clock):
    own = with_password(people.chair)
    key, codes = turn_on(own)

    def works(code):
        return with_password(people.chair).post(CODE, {"code": code}).status_code == 302

    assert [works(code) for code in [code_of(key)] * 2 + codes[:1] * 2] == [True, False] * 2
    later = words(own.get(CODES))
    assert "9 of your 10" in later and codes[1] not in later
    own.post(f"{CODES}new/")
    assert not works(codes[1])


def test_guessing_is_stopped_after_five_codes(people, clock):
    key, _ = turn_on(with_password(people.chair))
    for _ in range(5):
        with_password(people.chair).post(CODE, {"code": "guess"})
    client = with_password(people.chair)
    assert "Too many failed attempts" in words(client.post(CODE, {"code": code_of(key)}))


def test_turning_it_on_needs_a_right_code_and_ends_other_sessions(people, signed_in):
    own, elsewhere = with_password(people.chair), signed_in(people.chair)
    colleague = signed_in(people.expert)
    own.get(TURN_ON)
    assert "That code is wrong" in words(own.post(TURN_ON, {"code": "wrong"}))
    assert who(elsewhere) == people.chair.pk
    turn_on(own)
    assert [who(c) for c in (own, elsewhere, colleague)] == [
        people.chair.pk,
        None,
        people.expert.pk,
    ]


def test_an_old_session_must_confirm_before_turning_it_off(people, clock):
    client = with_password(people.chair)
    key, _ = turn_on(client)
    clock.forward(minutes=6)
    assert "Confirm that it is you" in words(client.post(TURN_OFF, follow=True))
    assert with_password(people.chair).sent_to == CODE
    client.post("/accounts/confirm/code/", {"code": code_of(key)})
    client.post(TURN_OFF)
    assert with_password(people.chair).sent_to == "/" and not Authenticator.objects.exists()


def test_the_key_is_stored_encrypted_under_the_sites_own(people, settings):
    own = with_password(people.chair)
    key, _ = turn_on(own)
    assert key not in str([list(Authenticator.objects.values()), dict(own.session)])
    settings.SECRET_KEY = "another key"
    client = with_password(people.chair)
    assert "secret key has changed" in words(client.post(CODE, {"code": code_of(key)}))
    assert who(client) is None


@pytest.mark.parametrize("follower", [None, "administrator"])
def test_a_reset_link_does_not_skip_it(people, signed_in, follower):
    key, _ = turn_on(with_password(people.chair))
    link = actions.issue_reset_link(actor=people.administrator, account=people.chair)
    client = signed_in(follower and people.administrator)
    assert client.post(link.path, {"password": "another long phrase"}).url == CODE
    assert who(client) is None
    client.post(CODE, {"code": code_of(key)})
    assert who(client) == people.chair.pk


def test_the_operator_can_remove_it_for_someone_who_lost_their_device(people, monkeypatch):
    monkeypatch.setattr("arena.base.commands.require_installation", lambda: None)
    turn_on(lost := with_password(people.chair))
    call_command("reset_two_factor", people.chair.email.upper())
    assert who(lost) is None and who(with_password(people.chair)) == people.chair.pk
    for email, complaint in [(people.chair.email, "no second factor"), ("a@b.c", "No account")]:
        with pytest.raises(CommandError, match=complaint):
            call_command("reset_two_factor", email)


def test_it_is_required_of_all_who_can_open_the_admin(debate, people, signed_in, required):
    holders = [officer(people, kind.removeprefix("role:")) for kind in Office.Kind.values]
    officer(people, "clerk", debate.arena, people.outsider)
    for person in (*holders, people.outsider, people.administrator, people.chair):
        assert signed_in(person).get("/admin/").url == SECURITY, person
    assert "Waiting on you" in words(signed_in(people.theorist).get("/"))


def test_it_can_be_required_of_everyone_but_guests(people, signed_in, settings):
    debate = Debate(people, audience="public")
    settings.TWO_FACTOR = "everyone"
    assert signed_in(people.theorist).get("/").url == SECURITY
    guest = actions.create_guest(arena=debate.arena.pk, name="Test Guest", address="")
    assert signed_in(guest).get(debate.url()).status_code == 200


def test_until_an_officer_has_it_every_other_page_is_closed(debate, people, signed_in, required):
    client = signed_in(people.administrator)
    pages = [path for path in paths(debate.arena, [], [people.chair]) if "/api/" not in path]
    assert {path for path in pages if client.get(path).get("Location") != SECURITY} == {
        # It says how to set one up, and strangers may read it too.
        *("/manual/", "/manual/compatibility/", "/manual/files/debate_by_api.py"),
        *(SECURITY, TURN_ON, "/accounts/confirm/", "/accounts/logout/", "/accounts/forgotten/"),
        *("/accounts/address/", "/accounts/passkeys/add/", "/link/unknown/", "/healthz"),
        *("/accounts/forgotten/code/", "/accounts/forgotten/new/"),
    }
    links = Link.objects.count()
    assert "Nothing was saved" in words(client.post("/people/invite/"))
    assert Link.objects.count() == links


def test_setting_it_up_opens_an_officers_pages_and_tokens(people, client, required):
    boss = people.administrator
    agent = actions.create_agent(actor=boss, name="Test Agent")
    calls, own = [api(client, boss), api(client, boss, agent)], with_password(boss)
    assert api(client, people.expert)().status_code == 200
    assert [call().status_code for call in calls] == [401, 401]
    assert "two-factor" in calls[0]().json()["message"]
    assert "requires two-factor sign-in of you" in words(own.get("/", follow=True))
    turn_on(own)
    assert [own.get("/admin/").status_code, *(call().status_code for call in calls)] == [200] * 3
    own.post(TURN_OFF)
    assert (own.get("/admin/").url, calls[0]().status_code) == (SECURITY, 401)


def test_where_it_is_optional_pages_and_tokens_ask_nothing_about_it(people, signed_in, client):
    own, call = signed_in(people.administrator), api(client, people.administrator)
    with CaptureQueriesContext(connection) as made:
        assert own.get("/").status_code == call().status_code == 200
    assert made and [q for q in made if "mfa_" in q["sql"] or "socialaccount" in q["sql"]] == []


def test_a_passkey_is_offered_only_where_a_browser_would_make_one(people, signed_in, settings):
    def is_offered(base):
        settings.BASE_URL, settings.ALLOWED_HOSTS = base, ["*"]
        page = signed_in(people.chair).get(SECURITY, headers={"host": base.partition("//")[2]})
        return "Add a passkey" in words(page)

    bases = ["https://a.example", "http://localhost:8000", "http://a.example", "https://192.0.2.7"]
    assert [*map(is_offered, bases)] == [True, True, False, False]


@pytest.mark.parametrize("credential", ["{", "[]", "7", '{"id": "a", "response": {}}'])
def test_what_is_not_a_passkey_adds_none_and_signs_nobody_in(people, credential):
    def is_refused(page):
        return re.search(r"(?<!hidden)>That passkey was not accepted", page.text)

    own = with_password(people.chair)
    own.get("/accounts/passkeys/add/")
    assert is_refused(own.post("/accounts/passkeys/add/", {"credential": credential}))
    assert not Authenticator.objects.exists()
    turn_on(own)

    client = with_password(people.chair)
    assert client.post(CODE, {"credential": credential}).status_code in (200, 403)
    assert who(client) is None
