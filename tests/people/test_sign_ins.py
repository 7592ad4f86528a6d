"""People see where they are signed in, and end it."""

from importlib import import_module

import pytest
from allauth.usersessions.models import UserSession
from django.apps import apps
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from arena.people.actions.sessions import forget_ended_sign_ins
from arena.people.browsers import browser_in_words
from governance.actions.accounts import close_account
from governance.queries.personal_data import personal_data
from tests.cast import PASSWORD, words
from tests.people.steps import turn_on, with_password

PAGE, NEW = "/accounts/sign-ins/", "another long phrase"
FIREFOX = "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:140.0) Gecko/20100101 Firefox/140.0"


def in_firefox(person):
    client = Client(headers={"User-Agent": FIREFOX}, REMOTE_ADDR="192.0.2.7")
    client.post("/accounts/login/", {"login": person.email, "password": PASSWORD})
    return client


def works(client):
    return client.get("/accounts/profile/").status_code == 200


def listed(client):
    return client.get(PAGE).context["sign_ins"]


def test_each_sign_in_is_listed_and_can_be_ended_by_its_holder_alone(people):
    here, there, third = with_password(people.chair), *map(in_firefox, [people.chair] * 2)
    colleague = with_password(people.skeptic)
    own, newest, older = listed(here)
    assert [one.is_current for one in (own, newest, older)] == [True, False, False]
    assert (older.browser, older.network) == ("Firefox on Windows", "192.0.2.7")
    assert "192.0.2.7" not in words(colleague.get(PAGE))
    assert colleague.post(PAGE, {"sign_in": older.id}).status_code == 404 and works(there)

    here.post(PAGE, {"sign_in": older.id})

    assert [works(one) for one in (here, there, third)] == [True, False, True]
    assert listed(here) == [own, newest]


def test_all_the_others_end_at_once_however_they_began(people, signed_in):
    here, colleague = with_password(people.chair), with_password(people.skeptic)
    others = [in_firefox(people.chair), signed_in(people.chair)]

    page = here.post(PAGE, {"others": ""}, follow=True)

    assert [works(one) for one in (here, colleague, *others)] == [True, True, False, False]
    assert "signed in nowhere else" in words(page)


@pytest.mark.parametrize("change", ["password", "second factor"])
def test_a_browser_stays_listed_when_its_key_changes(people, change):
    here, _ = with_password(people.chair), in_firefox(people.chair)

    if change == "password":
        given = {"oldpassword": PASSWORD, "password1": NEW, "password2": NEW}
        here.post("/accounts/password/", given)
    else:
        turn_on(here)

    assert [one.is_current for one in listed(here)] == [True]
    assert here.session.session_key not in str(list(UserSession.objects.values()))


def test_the_list_costs_the_same_for_many_and_other_pages_do_not_touch_it(people):
    def asked(path):
        with CaptureQueriesContext(connection) as seen:
            here.get(path)
        return [query["sql"] for query in seen]

    here = with_password(people.chair)
    asked(PAGE)
    alone = len(asked(PAGE))
    for _ in range(3):
        in_firefox(people.chair)

    assert len(asked(PAGE)) == alone
    assert [sql for sql in asked("/") if "usersession" in sql or "emailaddress" in sql] == []


def test_ended_and_expired_sign_ins_are_hidden_and_then_cleared(people, clock):
    in_firefox(people.chair)
    clock.forward(days=10)
    here, left = with_password(people.chair), in_firefox(people.chair)
    left.post("/accounts/logout/")
    clock.forward(days=5)
    assert (len(listed(here)), UserSession.objects.count()) == (1, 3)

    forget_ended_sign_ins()

    assert UserSession.objects.count() == Session.objects.count() == 1 and works(here)


def test_sign_ins_are_in_ones_data_and_go_with_the_account(people):
    in_firefox(people.chair)
    [held] = personal_data(people.chair)["sign_ins"]
    assert held == {"created_at": held["created_at"], "ip": "192.0.2.7", "user_agent": FIREFOX}

    close_account(actor=people.chair)

    assert not UserSession.objects.exists()


def test_a_sign_in_from_before_the_upgrade_can_be_ended(people):
    old = in_firefox(people.chair)
    UserSession.objects.all().delete()
    migration = import_module("arena.config.migrations.0001_list_addresses_and_sign_ins")

    migration.list_sign_ins(apps, None)

    here = with_password(people.chair)
    assert works(old) and "or earlier" in words(here.get(PAGE))
    here.post(PAGE, {"others": ""})
    assert not works(old)


@pytest.mark.parametrize(
    ("user_agent", "said"),
    [
        ("Mozilla/5.0 (Linux; Android 10; K) Chrome/140.0 Safari/537.36", "Chrome on Android"),
        ("Mozilla/5.0 (Macintosh) Chrome/140.0 Safari/537.36 Edg/140.0", "Edge on a Mac"),
        ("Mozilla/5.0 (iPhone; like Mac OS X) Version/18.0 Safari/604.1", "Safari on an iPhone"),
        ("<script>", "A browser"),
    ],
)
def test_a_browser_is_named_in_a_few_words(user_agent, said):
    assert browser_in_words(user_agent) == said
