"""Nothing that the old password could have made outlasts it."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from allauth.socialaccount.models import SocialAccount
from allauth.usersessions.models import UserSession
from asgiref.sync import async_to_sync, sync_to_async
from django.apps import apps
from django.contrib.sessions.models import Session
from django.test import Client

from arena.notices.actions import preferences_of
from arena.notices.models import Notice, Preferences
from arena.people import actions
from arena.people.issuers import VouchedIdentity
from arena.people.models import Token
from arena.process.actions.seating import Occupant
from arena.setup.actions import seats
from arena.setup.actions.invitations import invite_to_site
from arena.setup.queries.roster_files import RosterRow
from arena.web.live import hub
from tests.cast import PASSWORD, Debate, words
from tests.people.steps import begin_reset, finish_reset, who, with_password
from tests.web.test_live import Watcher

NEW = "another long phrase"
CHANGE = {"oldpassword": PASSWORD, "password1": NEW, "password2": NEW}


def call(token):
    return Client().get("/api/v1/me", headers={"Authorization": f"Bearer {token}"})


def made_by(person, people):
    """Returns what still works, of everything that a thief could have made."""
    agent = actions.create_agent(actor=person, name="Test Agent")
    own, agents = (
        actions.issue_token(actor=person, account=one, label="a", scopes=["read"])
        for one in (person, agent)
    )
    debate = Debate(SimpleNamespace(**vars(people) | {"chair": person}))
    seat = debate.do(seats.add_seat, person, role="audience", occupant=Occupant(by_link=True))
    actions.connect(
        actor=person, identity=VouchedIdentity("https://login.example", f"s{person.pk}")
    )
    paths = {
        "calendar": f"/calendar/{preferences_of(person.email).calendar_key}.ics",
        "seat": seat.path,
    }
    if person.is_superuser:
        paths["invitation"] = actions.invite_member(actor=person, note="").path
        paths["reset"] = actions.issue_reset_link(actor=person, account=people.outsider).path
    session = with_password(person)

    def working():
        found = {name: Client().get(path).status_code == 200 for name, path in paths.items()}
        found["token"] = call(own).status_code == 200
        found["agent's token"] = call(agents).status_code == 200
        found["session"] = session.get("/accounts/profile/").status_code == 200
        found["provider"] = SocialAccount.objects.filter(user=person).exists()
        return {name for name, works in found.items() if works}

    return working


@pytest.mark.parametrize("how", ["reset", "code", "change"])
def test_a_new_password_ends_all_that_the_old_could_have_made(people, mailbox, how):
    boss = people.administrator
    theirs, a_colleagues = made_by(boss, people), made_by(people.chair, people)
    assert (len(theirs()), len(a_colleagues())) == (8, 6)
    link, client = actions.issue_reset_link(actor=None, account=boss), with_password(boss)

    if how == "reset":
        client.post(link.path, {"password": NEW})
    elif how == "code":
        finish_reset(begin_reset(mailbox, boss.email, client), NEW)
    else:
        assert "checked" in str(client.get("/accounts/password/").context["form"]["end_access"])
        client.post("/accounts/password/", CHANGE | {"end_access": "on"})

    assert (theirs(), len(a_colleagues())) == (set(), 6)
    assert Client().get(link.path).status_code == 410
    assert client.get("/accounts/profile/").status_code == 200


def test_a_routine_change_can_keep_all_but_the_other_sessions(people):
    theirs = made_by(people.chair, people)
    before = theirs()

    with_password(people.chair).post("/accounts/password/", CHANGE)

    assert before - theirs() == {"session"}


def test_a_token_expires_and_says_so_but_one_from_the_first_release_does_not(people, clock):
    client = with_password(people.chair)
    form = {"make": "token", "label": "a", "account": people.chair.pk, "scopes": "read"}
    month, year, old = (
        client.post("/accounts/tokens/", form | more).context["secret"]
        for more in ({"days": 30}, {"label": "b"}, {"label": "old"})
    )
    Token.objects.filter(label="old").update(expires_at=None)

    clock.forward(days=30)
    assert [call(token).status_code for token in (month, year, old)] == [401, 200, 200]
    assert "expired on Wed 2 Apr 2031" in call(month).json()["message"]
    assert "expired" in words(with_password(people.chair).get("/accounts/tokens/"))
    clock.forward(days=335)
    assert [call(token).status_code for token in (year, old)] == [401, 200]


def test_a_copy_of_the_database_holds_no_usable_session_or_link(people, mailbox, settings):
    client = with_password(people.chair)
    own = preferences_of(people.chair.email)
    entries = [RosterRow(1, "new@example.org")]
    [invited] = invite_to_site(actor=people.administrator, entries=entries, reason="So.")
    rows = [
        row
        for model in (Session, UserSession, Preferences, Notice)
        for row in model.objects.values()
    ]

    cookie = client.cookies[settings.SESSION_COOKIE_NAME].value
    secrets = [cookie, own.calendar_key, own.unsubscribe_key, invited.link.secret]
    assert [secret for secret in secrets if secret in str(rows)] == []
    for seed in (own.calendar_seed, own.unsubscribe_seed):
        for path in (f"/calendar/{seed}.ics", f"/unsubscribe/{seed}/"):
            assert Client().get(path).status_code == 404
    thief = Client()
    thief.cookies[settings.SESSION_COOKIE_NAME] = Session.objects.get().pk
    assert UserSession.objects.get().session_key == Session.objects.get().pk
    assert (who(thief), who(client)) == (None, people.chair.pk)
    client.post("/accounts/logout/")
    assert not Session.objects.exists()


def test_sessions_and_links_from_the_first_release_still_work(people, settings):
    client, key = with_password(people.chair), "0123456789abcdef" * 2
    Session.objects.update(session_key=client.cookies[settings.SESSION_COOKIE_NAME].value)
    Preferences.objects.create(address=people.chair.email, calendar_seed=key, unsubscribe_seed=key)

    import_module("arena.people.migrations.0003_digest_sessions").digest_keys(apps, None)
    import_module("arena.notices.migrations.0003_digest_keys").digest_keys(apps, None)

    assert who(client) == people.chair.pk and key not in str(list(Preferences.objects.values()))
    for path in (f"/calendar/{key}.ics", f"/unsubscribe/{key}/"):
        assert Client().get(path).status_code == 200


@pytest.mark.django_db(transaction=True)
def test_a_reset_closes_an_open_socket(people, signed_in, monkeypatch):
    monkeypatch.setattr(hub, "RECHECK_SECONDS", 0.1)
    watcher = Watcher(signed_in(people.expert), Debate(people, audience="invited").url())
    link = actions.issue_reset_link(actor=None, account=people.expert)

    async def scenario():
        async with watcher:
            assert watcher.connected and await watcher.is_quiet()
            await sync_to_async(actions.reset_password)(secret=link.secret, password=NEW)
            assert (await watcher.next())["type"] == "websocket.close"

    async_to_sync(scenario)()
