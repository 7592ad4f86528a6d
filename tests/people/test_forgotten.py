"""A forgotten password is reset with a code by email."""

import pytest
from django.test import Client

from arena.notices import mail
from arena.people import actions, queries
from arena.people.actions import NewAccount
from arena.people.models import AccountEmail, User
from governance.actions.accounts import close_account
from tests.cast import PASSWORD, words
from tests.people.steps import (
    CODE,
    FORGOTTEN,
    add_address,
    begin_reset,
    code_of,
    code_sent_to,
    finish_reset,
    subjects,
    turn_on,
    unconfirm,
    who,
    with_address,
    with_password,
)

NEW, ENTER = "another long phrase", f"{FORGOTTEN}code/"


def has_password(person, password):
    return User.objects.get(pk=person.pk).check_password(password)


def test_a_code_sets_a_new_password_once_and_its_holder_is_told(people, mailbox):
    client = Client()
    client.post(FORGOTTEN, {"email": people.chair.email.upper()})
    assert finish_reset(client, NEW).url == ENTER
    client.post(ENTER, {"code": code_sent_to(mailbox, people.chair.email).lower()})
    assert "too short" in words(finish_reset(client, "short"))

    finish_reset(client, NEW)

    assert who(client) == people.chair.pk
    assert finish_reset(client, "a third long phrase").url == FORGOTTEN
    assert has_password(people.chair, NEW)
    assert subjects(mailbox, people.chair.email) == [
        "Your code to choose a new password",
        "Your account has a new password",
    ]


def test_a_site_with_no_email_says_to_ask_an_administrator(people, client):
    page = client.post(FORGOTTEN, {"email": people.chair.email})

    assert "Ask an administrator" in words(page) and not AccountEmail.objects.exists()
    assert client.get(ENTER).url == "/accounts/login/"


def test_only_a_members_confirmed_address_gets_a_code_and_the_page_never_says(people, mailbox):
    unconfirm(people.skeptic)
    User.objects.filter(pk=people.expert.pk).update(is_active=False)
    closed = people.outsider.email
    close_account(actor=people.outsider)
    agent = actions.create_agent(actor=people.chair, name="Test Agent")
    guest = actions.create_guest(arena=1, name="Test Guest", address="guest@example.org")
    User.objects.filter(pk__in=[agent.pk, guest.pk]).update(
        password=people.chair.password, email_confirmed=True
    )
    by_provider = actions.create_account(NewAccount("Test Newcomer", "new@example.org", None))
    with_address(with_password(people.theorist), "add", "typed@example.org")
    AccountEmail.objects.all().delete()
    others = [people.skeptic, people.expert, people.outsider, agent, guest, by_provider]
    addresses = [closed, guest.address, "typed@example.org", *(one.email for one in others)]

    def said(address):
        client = Client()
        pages = [client.post(FORGOTTEN, {"email": address}, follow=True)]
        pages += [client.post(ENTER, {"code": "BBBB-BBBB"}, follow=True) for _ in range(3)]
        return [(page.status_code, words(page).replace(address, "")) for page in pages]

    members = said(people.chair.email)
    assert [address for address in addresses if said(address) != members] == []
    assert not mailbox.messages  # No page waited for the mail server.
    mail.send_due()
    assert [message["To"] for message in mailbox.messages] == [people.chair.email]


@pytest.mark.parametrize("fault", ["another browser", "late", "guessed"])
def test_a_code_works_in_one_browser_for_a_while_and_for_three_tries(people, mailbox, clock, fault):
    client = Client()
    client.post(FORGOTTEN, {"email": people.chair.email})
    code = code_sent_to(mailbox, people.chair.email)
    if fault == "another browser":
        client = Client()
        client.post(FORGOTTEN, {"email": people.chair.email})
    elif fault == "late":
        clock.forward(minutes=16)
    else:
        for _ in range(3):
            client.post(ENTER, {"code": "BBBB-BBBB"})

    client.post(ENTER, {"code": code})
    finish_reset(client, NEW)

    assert has_password(people.chair, PASSWORD) and who(client) is None


def test_an_address_gets_five_codes_an_hour_whether_or_not_it_is_a_members(people, mailbox, clock):
    for address in (people.chair.email, "nobody@example.org"):
        asked = [Client().post(FORGOTTEN, {"email": address}).status_code for _ in range(6)]
        assert asked == [302] * 5 + [429]
    assert len(subjects(mailbox, people.chair.email)) == 5


def test_a_code_does_not_skip_the_second_factor(people, settings, mailbox):
    settings.SENDS_EMAIL = False
    key, _ = turn_on(with_password(people.chair))
    settings.SENDS_EMAIL = True
    client = begin_reset(mailbox, people.chair.email, with_password(people.skeptic))

    assert finish_reset(client, NEW).url == CODE and who(client) is None

    client.post(CODE, {"code": code_of(key, ahead=30)})
    assert who(client) == people.chair.pk


@pytest.mark.parametrize("change", ["password", "address removed", "closed"])
def test_a_code_dies_when_the_account_changes(people, mailbox, change):
    owner = with_password(people.chair)
    add_address(owner, mailbox, "thief@example.org")
    thief = begin_reset(mailbox, "thief@example.org")
    if change == "password":
        actions.change_password(actor=people.chair, password=NEW, end_access=False)
    elif change == "closed":
        close_account(actor=people.chair)
    else:
        with_address(owner, "remove", "thief@example.org")

    assert "has changed since" in words(finish_reset(thief, "the thief's phrase"))
    assert who(thief) is None and not has_password(people.chair, "the thief's phrase")


@pytest.mark.parametrize("made_main", [False, True])
def test_a_reset_leaves_a_thief_no_address_to_reset_from(people, mailbox, made_main):
    own, thief = people.chair.email, with_password(people.chair)
    add_address(thief, mailbox, "thief@example.org")
    if made_main:
        with_address(thief, "primary", "thief@example.org")

    finish_reset(begin_reset(mailbox, own), NEW)

    people.chair.refresh_from_db()
    assert queries.confirmed_addresses(people.chair) == [own] == [people.chair.email]
    assert queries.resettable_at("thief@example.org") is None


def test_a_reset_from_a_second_address_keeps_the_one_that_the_account_began_with(people, mailbox):
    add_address(with_password(people.chair), mailbox, "home@example.org")

    finish_reset(begin_reset(mailbox, "home@example.org"), NEW)

    account = User.objects.get(pk=people.chair.pk)
    assert queries.confirmed_addresses(account) == [people.chair.email, "home@example.org"]


def test_emails_name_the_configured_site_and_wait_encrypted(people, mailbox, settings):
    settings.BASE_URL, settings.ALLOWED_HOSTS = "https://crux.example.org", ["other.example"]
    client = Client(headers={"Host": "other.example"})
    client.post(FORGOTTEN, {"email": people.chair.email})
    queued = str(list(AccountEmail.objects.values()))
    code = code_sent_to(mailbox, people.chair.email)
    client.post(ENTER, {"code": code})
    finish_reset(client, NEW)
    mail.send_due()

    assert code not in queued and not AccountEmail.objects.exists()
    first, second = (message.get_content() for message in mailbox.messages)
    assert settings.BASE_URL in first and settings.BASE_URL + FORGOTTEN in second
    assert "other.example" not in first + second


def test_a_code_that_cannot_be_sent_in_time_is_dropped(people, mailbox, clock):
    Client().post(FORGOTTEN, {"email": people.chair.email})
    mailbox.refusal = "451 Try later"
    mail.send_due()
    assert AccountEmail.objects.count() == 1
    mailbox.refusal = None
    clock.forward(minutes=15)

    assert subjects(mailbox, people.chair.email) == [] and not AccountEmail.objects.exists()
