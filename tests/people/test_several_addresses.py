"""An account adds, changes and removes addresses."""

from importlib import import_module

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps
from django.core.management import call_command
from django.test import Client

from arena.notices.actions import choose_emails, notify, preferences_of
from arena.notices.models import Notice, Preferences
from arena.people import actions, queries
from arena.people.actions import NewAccount
from arena.people.models import AccountEmail, Link, User
from arena.process.access import Access
from arena.process.actions.seating import Occupant
from arena.process.queries.names import Redactor, found_in
from arena.process.queries.ties import KnownTies
from arena.setup.actions import seats
from arena.setup.queries.roster_files import RosterRow
from arena.setup.queries.rosters import for_this_arena
from governance.actions.accounts import close_account
from governance.queries.personal_data import personal_data
from tests.cast import PASSWORD, refused, words
from tests.people.steps import (
    ADDRESSES,
    SECURITY,
    TURN_ON,
    add_address,
    code_sent_to,
    subjects,
    unconfirm,
    who,
    with_address,
    with_password,
)
from tests.people.test_accounts import NEWCOMER

HOME, NEW = "home@elsewhere.example", "another long phrase"


def signs_in(address, password=PASSWORD):
    client = Client()
    client.post("/accounts/login/", {"login": address, "password": password})
    return who(client)


@pytest.fixture
def chair(people, mailbox, clock):
    """The browser of a chair who has a second address."""
    client = with_password(people.chair)
    add_address(client, mailbox, HOME)
    return client


def test_an_address_is_added_made_main_and_the_old_removed(people, mailbox, chair):
    old = people.chair.email
    assert signs_in(HOME) == signs_in(old) == people.chair.pk
    assert "Make another address your main one" in words(with_address(chair, "remove", old))

    with_address(chair, "primary", HOME)
    with_address(chair, "remove", old)

    assert User.objects.get(pk=people.chair.pk).email == HOME
    assert (signs_in(HOME), signs_in(old)) == (people.chair.pk, None)
    assert queries.owners_of([old, HOME]) == {HOME: people.chair}
    assert subjects(mailbox, old) == [
        "An address was added to your account",
        "Your account has a new main address",
        "An address was removed from your account",
    ]
    assert HOME in mailbox.to(old)[0].get_content()


@pytest.mark.parametrize("action", ["add", "primary", "remove"])
def test_an_old_sign_in_must_give_the_password_first(people, mailbox, chair, clock, action):
    def state():
        return list(EmailAddress.objects.values()), AccountEmail.objects.count()

    clock.forward(minutes=6)
    before = state()

    page = with_address(chair, action, "third@example.org" if action == "add" else HOME)
    assert "Confirm that it is you" in words(page) and state() == before

    chair.post("/accounts/confirm/", {"password": PASSWORD, "next": ADDRESSES})
    assert state() != before


def test_an_address_that_was_only_typed_gives_nothing_and_blocks_nobody(people, mailbox, settings):
    settings.OPEN_SIGN_UP, address = True, NEWCOMER["email"].lower()
    client, owner = with_password(people.chair), Client()
    with_address(client, "add", address)
    assert "That code is wrong" in words(client.post(f"{ADDRESSES}code/", {"code": "BBBB-BBBB"}))
    with_address(client, "primary", address)

    assert not EmailAddress.objects.filter(email=address).exists()
    assert (queries.owners_of([address]), signs_in(address)) == ({}, None)
    owner.post("/accounts/signup/", NEWCOMER)
    owner.post("/accounts/signup/", NEWCOMER | {"code": code_sent_to(mailbox, address)})
    assert User.objects.get(email=address).pk == who(owner)


def test_only_its_reader_learns_that_an_address_is_taken(people, mailbox, chair, settings):
    client = with_password(people.skeptic)
    taken = [HOME, people.chair.email]
    pages = {words(with_address(client, "add", a)).replace(a, "") for a in ["a@b.example", *taken]}
    assert len(pages) == 1

    for address in taken:
        assert "belongs to another account" in words(add_address(client, mailbox, address))
    assert queries.owners_of(taken) == dict.fromkeys(taken, people.chair)
    actions.send_code(HOME)
    details = NewAccount("Test Newcomer", HOME, NEW, code=code_sent_to(mailbox, HOME), claim=True)
    for settings.SENDS_EMAIL in (True, False):
        with refused("invalid", "already an account"):
            actions.register(details)


def test_adding_takes_an_address_from_a_squatter_who_still_signs_in(people, mailbox):
    squatter = actions.create_account(NewAccount("Test Squatter", HOME, NEW), confirmed=False)

    add_address(with_password(people.chair), mailbox, HOME)

    assert queries.owners_of([HOME]) == {HOME: people.chair}
    theirs = with_password(squatter, NEW)
    assert with_address(theirs, "primary", HOME).status_code == 403
    assert ".invalid" not in words(with_address(theirs, "remove", HOME))
    assert (signs_in(HOME), signs_in(HOME, NEW)) == (people.chair.pk, squatter.pk)


def test_an_unconfirmed_address_is_told_of_a_new_one_but_not_which(people, mailbox):
    unconfirm(people.chair)

    add_address(with_password(people.chair), mailbox, HOME)

    assert subjects(mailbox, people.chair.email) == ["An address was added to your account"]
    assert HOME not in mailbox.to(people.chair.email)[0].get_content()
    assert queries.confirmed_addresses(User.objects.get(pk=people.chair.pk)) == [HOME]


def test_addresses_and_the_codes_sent_to_them_are_limited(people, mailbox, chair, clock):
    for number in range(3):
        add_address(chair, mailbox, f"{number}@example.org")
    assert "can have 5 addresses" in words(with_address(chair, "add", "sixth@example.org"))

    other = with_password(people.skeptic)
    asked = [with_address(other, "add", "a@b.example").status_code for _ in range(6)]
    assert asked == [200] * 5 + [429] and len(subjects(mailbox, "a@b.example")) == 5


def test_using_up_an_addresss_codes_does_not_bar_its_unconfirmed_account(people, mailbox):
    unconfirm(people.chair)
    other = with_password(people.skeptic)

    asked = [with_address(other, "add", people.chair.email) for _ in range(6)]

    assert asked[-1].status_code == 429 and signs_in(people.chair.email) == people.chair.pk


def test_a_site_with_no_email_changes_no_address(people):
    client = with_password(people.chair)

    assert "sends no email" in words(client.get(ADDRESSES))
    assert with_address(client, "add", HOME).status_code == 403
    assert not AccountEmail.objects.exists()


def test_choices_calendar_and_waiting_email_follow_the_main_address(people, mailbox, chair, clock):
    choose_emails(actor=people.chair, kinds=[Notice.Kind.OFFICE])
    before = preferences_of(people.chair.email)
    notify([people.chair], None, Notice.Kind.OFFICE, "You hold an office")

    with_address(chair, "primary", HOME)
    with_address(chair, "remove", people.chair.email)
    clock.forward(minutes=2)

    assert "You hold an office" in subjects(mailbox, HOME)
    assert "You hold an office" not in subjects(mailbox, people.chair.email)
    assert list(Preferences.objects.values_list("address", "muted")) == [(HOME, before.muted)]
    assert Client().get(f"/calendar/{before.calendar_key}.ics").status_code == 200
    assert Client().post(f"/unsubscribe/{before.unsubscribe_key}/").status_code == 404


def test_a_new_main_address_sets_up_no_second_factor_for_three_days(people, mailbox, chair, clock):
    with_address(chair, "primary", HOME)
    assert "has just changed" in words(chair.get(TURN_ON))

    change = {"oldpassword": PASSWORD, "password1": NEW, "password2": NEW, "end_access": "on"}
    chair.post("/accounts/password/", change)
    add_address(chair, mailbox, "third@example.org")
    assert User.objects.get(pk=people.chair.pk).email == "third@example.org"
    assert "has just changed" in words(chair.get(TURN_ON))

    clock.forward(days=3)
    assert chair.get(TURN_ON).url.startswith("/accounts/address/")


def test_whoever_owes_a_second_factor_can_confirm_an_address_but_not_change_one(
    people, mailbox, settings
):
    settings.TWO_FACTOR = "everyone"
    unconfirm(people.chair)
    client = with_password(people.chair)
    assert client.get(TURN_ON, follow=True).redirect_chain[-1][0] == ADDRESSES

    add_address(client, mailbox, people.chair.email, "send")

    assert client.get(TURN_ON).status_code == 200
    assert client.get(ADDRESSES).url == SECURITY
    assert with_address(client, "add", HOME).status_code == 403


def test_invitations_rosters_and_commands_know_a_second_address(people, mailbox, debate, capsys):
    add_address(with_password(people.outsider), mailbox, HOME)
    add_address(with_password(people.expert), mailbox, "seated@example.org")

    occupant = Occupant(by_link=True, email=HOME)
    issued = debate.do(seats.add_seat, people.chair, role="audience", occupant=occupant)
    assert issued.link.seat.offered_to == people.outsider
    entries = [RosterRow(1, "seated@example.org")]
    [verdict] = for_this_arena(Access(people.chair, debate.arena), entries, "audience")
    assert verdict.kind == "already"
    call_command("reset_link", HOME.upper())
    assert Link.objects.get(purpose="reset").account == people.outsider


def test_changing_the_main_address_hides_no_shared_institution(people, mailbox, chair):
    add_address(with_password(people.skeptic), mailbox, "other@med.elsewhere.example")

    known = KnownTies([people.chair.pk, people.skeptic.pk])

    assert [sign.words for sign in known.between(people.chair, people.skeptic, "them")] == [
        "Shares the email domain elsewhere.example with them."
    ]


def test_a_second_address_gives_a_blind_writer_away_too(people, chair):
    assert found_in(f"Write to {HOME}.", [people.chair]) == [HOME]
    assert HOME not in Redactor([people.chair], "[X]")(f"Write to {HOME} today.", None)


def test_addresses_are_in_ones_data_and_go_with_the_account(people, chair):
    assert personal_data(people.chair)["addresses"] == [
        {"email": people.chair.email, "verified": True, "primary": True},
        {"email": HOME, "verified": True, "primary": False},
    ]
    link = actions.issue_link(Link.Purpose.SEAT, by=people.skeptic, email=HOME).link
    preferences_of(HOME)
    assert AccountEmail.objects.exists()

    close_account(actor=people.chair)

    link.refresh_from_db()
    assert link.email == "" and not people.chair.emailaddress_set.exists()
    assert not (Preferences.objects.exists() or AccountEmail.objects.exists())


def test_an_upgrade_lists_each_persons_address_as_it_stood(people):
    unconfirm(people.skeptic)
    actions.create_agent(actor=people.chair, name="Test Agent")
    actions.create_guest(arena=1, name="Test Guest", address=HOME)
    actions.system_account()
    close_account(actor=people.outsider)
    rows = EmailAddress.objects.order_by("user").values_list("user", "email", "verified", "primary")
    before = list(rows.all())
    EmailAddress.objects.all().delete()
    EmailAddress.objects.create(user=people.chair, email="earlier@example.org")

    import_module("arena.config.migrations.0001_list_addresses_and_sign_ins").list_addresses(
        apps, None
    )

    assert list(rows.exclude(email="earlier@example.org")) == before
    assert list(User.objects.exclude(address_settles_at=None)) == [people.chair]
