"""An address is trusted once its reader has confirmed it."""

import re

import pytest
from django.test import Client

from arena.notices import mail
from arena.notices.actions import choose_emails, preferences_of
from arena.people import actions, queries
from arena.people.actions import NewAccount
from arena.people.models import EmailCode, Link, User
from arena.process.actions.seating import Occupant
from arena.setup.actions import seats
from arena.setup.actions.invitations import invite_to_site
from arena.setup.queries.roster_files import RosterRow
from governance.actions.accounts import close_account
from tests.cast import PASSWORD, Debate, refused, words
from tests.people.steps import (
    ADDRESSES,
    TURN_ON,
    add_address,
    code_sent_to,
    turn_on,
    unconfirm,
    who,
    with_password,
)
from tests.people.test_accounts import NEWCOMER
from tests.people.test_providers import through

SIGN_UP, ADDRESS = "/accounts/signup/", "/accounts/address/"


@pytest.fixture
def is_open(settings):
    settings.OPEN_SIGN_UP = True


def confirm(client, mailbox, address, page=ADDRESS):
    client.post(page, {"email": address})
    return client.post(page, {"email": address, "code": code_sent_to(mailbox, address)})


@pytest.mark.parametrize(
    ("sends_email", "is_open", "trusted"),
    [(True, False, False), (True, True, False), (False, True, False), (False, False, True)],
)
def test_who_may_be_taken_to_own_an_address(people, settings, sends_email, is_open, trusted):
    settings.SENDS_EMAIL, settings.OPEN_SIGN_UP = sends_email, is_open
    User.objects.filter(pk=people.skeptic.pk).update(email_confirmed=False)

    owners = queries.owners_of([people.chair.email, people.skeptic.email, "new@example.org"])

    assert set(owners.values()) == ({people.chair, people.skeptic} if trusted else {people.chair})


def test_open_sign_up_makes_no_account_until_the_mailed_code_is_given(db, client, mailbox, is_open):
    asked = client.post(SIGN_UP, NEWCOMER)
    assert "We are sending a code to new@example.org" in words(asked)
    assert f'value="{PASSWORD}"' in asked.text and not User.objects.exists()

    code = code_sent_to(mailbox, "new@example.org")
    assert "That code is wrong" in words(client.post(SIGN_UP, NEWCOMER | {"code": "23456789"}))
    client.post(SIGN_UP, NEWCOMER | {"email": "other@example.org", "code": code})
    assert not User.objects.exists() and code not in str(list(EmailCode.objects.values()))

    client.post(SIGN_UP, NEWCOMER | {"code": f" {code[:4].lower()} {code[4:]}"})
    assert queries.owners_of(["new@example.org"])["new@example.org"].pk == who(client)


def test_a_code_lasts_an_hour_and_an_address_gets_three(db, client, mailbox, is_open, clock):
    for _ in range(5):
        client.post(SIGN_UP, NEWCOMER)
    code = code_sent_to(mailbox, "new@example.org")
    assert len(mailbox.messages) == 3

    clock.forward(hours=1)
    assert "That code is wrong" in words(client.post(SIGN_UP, NEWCOMER | {"code": code}))
    mail.send_due()
    assert EmailCode.objects.count() == 1


def test_a_code_that_could_not_be_sent_is_tried_again(db, client, mailbox, is_open, clock):
    client.post(SIGN_UP, NEWCOMER)
    mailbox.refusal = "451 Try later"
    mail.send_due()
    mailbox.refusal = None
    clock.forward(minutes=1)

    assert code_sent_to(mailbox, "new@example.org") and len(mailbox.messages) == 1


def test_a_closed_site_mails_no_stranger(db, client, mailbox):
    assert "by invitation" in words(client.post(SIGN_UP, NEWCOMER))
    assert not EmailCode.objects.exists()


def test_only_the_reader_of_an_address_learns_that_it_is_a_members(people, mailbox, is_open):
    def said(address, **more):
        page = Client().post(SIGN_UP, NEWCOMER | {"email": address, **more})
        return page.status_code, words(page).replace(address, "")

    assert said(people.chair.email) == said("new@example.org")
    assert said(people.chair.email, code="23456789") == said("new@example.org", code="23456789")
    code = code_sent_to(mailbox, people.chair.email)
    assert "already an account" in said(people.chair.email, code=code, claim="on")[1]


def test_the_action_itself_wants_the_code(db, mailbox):
    with refused("invalid", "code"):
        actions.register(NewAccount("Test Newcomer", "new@example.org", PASSWORD))


def invitation(people, kind):
    entries = [RosterRow(1, "new@example.org")]
    if kind == "site":
        return invite_to_site(actor=people.administrator, entries=entries, reason="So.")[0].link
    debate = Debate(people)
    occupant = Occupant(by_link=True, email="new@example.org")
    return debate.do(seats.add_seat, people.chair, role="audience", occupant=occupant)


@pytest.mark.parametrize("kind", ["site", "seat"])
def test_a_link_that_was_copied_by_hand_proves_no_address(people, client, mailbox, kind):
    path = invitation(people, kind).path

    assert "We are sending a code" in words(client.post(path, NEWCOMER))
    assert who(client) is None

    client.post(path, NEWCOMER | {"code": code_sent_to(mailbox, "new@example.org")})
    assert User.objects.get(pk=who(client)).email_confirmed


@pytest.mark.parametrize("kind", ["site", "seat"])
def test_the_link_in_an_email_proves_that_address_and_no_other(people, client, mailbox, kind):
    invitation(people, kind)
    mail.send_due()
    link = re.search(r"http\S+", mailbox.to("new@example.org")[0].get_content())[0]

    other = client.post(link, NEWCOMER | {"email": "other@example.org"})
    assert "We are sending a code" in words(other)
    client.post(link, NEWCOMER)
    assert User.objects.get(pk=who(client)).email_confirmed


def test_a_providers_word_confirms_no_address(campus, client, mailbox, is_open):
    through(client, campus)
    given = {"name": "Test Newcomer", "email": "new@example.org"}

    assert "We are sending a code" in words(client.post(f"{SIGN_UP}provider/", given))
    assert not User.objects.exists()
    client.post(f"{SIGN_UP}provider/", given | {"code": code_sent_to(mailbox, given["email"])})
    assert User.objects.get(pk=who(client)).email_confirmed


def test_the_first_administrator_does_not_depend_on_email_working(db, client, mailbox):
    page = client.post(actions.issue_founding_link().path, NEWCOMER, follow=True)

    assert "Confirm your address" in words(page) and not User.objects.get().email_confirmed


def test_an_unconfirmed_account_is_asked_once_and_sent_nothing_else(people, mailbox, clock):
    unconfirm(people.theorist)
    debate = Debate(people)
    for _ in range(2):
        clock.forward(minutes=2)
        mail.send_due()
        debate.play_to("theorist")

    [email] = mailbox.to(people.theorist.email)
    assert ADDRESSES in email.get_content() and "Plaque" not in email.as_string()
    assert set(people.theorist.notices.values_list("mail", flat=True)) == {"withheld"}

    client = with_password(people.theorist)
    add_address(client, mailbox, people.theorist.email, "send")
    assert "Confirm your address" not in words(client.get("/"))
    debate.play_to("skeptic").play_to(None)
    clock.forward(minutes=2)
    mail.send_due()
    assert "Plaque" in mailbox.to(people.theorist.email)[-1].get_content()


@pytest.fixture
def squatter(people):
    """As 0.1.0 stored every account, and as one is made while the site has no email."""
    return actions.register(NewAccount("Test Squatter", "new@example.org", "another long phrase"))


def test_a_squatter_can_neither_take_nor_mute_an_invitation(people, squatter, mailbox):
    choose_emails(actor=squatter, kinds=[])

    assert invitation(people, "seat")
    mail.send_due()
    assert "You are invited" in mailbox.to("new@example.org")[0].get_content()


def test_the_reader_of_an_address_takes_it_from_a_squatter_who_keeps_their_account(
    people, squatter, client, mailbox, is_open
):
    feed = f"/calendar/{preferences_of(squatter.email).calendar_key}.ics"
    client.post(SIGN_UP, NEWCOMER)
    given = NEWCOMER | {"code": code_sent_to(mailbox, "new@example.org")}
    assert "If it is yours, sign in" in words(client.post(SIGN_UP, given))
    assert who(client) is None

    client.post(SIGN_UP, given | {"claim": "on"})

    assert User.objects.get(email="new@example.org").pk == who(client) != squatter.pk
    assert Client().get(feed).status_code == 404
    theirs = with_password(squatter, "another long phrase")
    assert who(theirs) == squatter.pk and "Give an address of your own" in words(theirs.get("/"))
    add_address(theirs, mailbox, "own@example.org")
    assert queries.owners_of(["own@example.org"]) == {"own@example.org": squatter}


def test_the_code_before_a_second_factor_goes_only_to_the_main_address(people, mailbox):
    client = with_password(people.chair)
    actions.send_code("thief@example.org")
    code = code_sent_to(mailbox, "thief@example.org")

    client.post(ADDRESS, {"email": "thief@example.org", "code": code})

    assert client.get(TURN_ON).url.startswith(ADDRESS)
    assert not User.objects.filter(email="thief@example.org").exists()


def test_a_password_alone_sets_up_no_second_factor(people, mailbox, clock):
    client = with_password(people.chair)
    sent_to = client.get(TURN_ON).url
    assert sent_to.startswith(ADDRESS) and client.post(TURN_ON, {"code": "1"}).url == sent_to
    assert client.get("/accounts/passkeys/add/").url.startswith(ADDRESS)

    assert confirm(client, mailbox, people.chair.email, sent_to).url == TURN_ON
    turn_on(client)
    assert queries.has_second_factor(people.chair)


def test_a_reset_undoes_the_trust_in_an_address_that_a_thief_gave(people, squatter, mailbox):
    add_address(with_password(squatter, "another long phrase"), mailbox, "thief@example.org")
    assert who(with_password(squatter, "another long phrase")) == squatter.pk
    squatter.refresh_from_db()
    assert queries.owners_of(["thief@example.org"]) == {"thief@example.org": squatter}

    reset = actions.issue_reset_link(actor=None, account=squatter)
    actions.reset_password(secret=reset.secret, password=PASSWORD)

    assert queries.owners_of(["thief@example.org"]) == {}


def test_closing_an_unconfirmed_account_leaves_the_real_owners_invitation(people, mailbox):
    User.objects.filter(pk=people.outsider.pk).update(email_confirmed=False)
    people.outsider.refresh_from_db()
    link = actions.issue_link(Link.Purpose.SEAT, by=people.chair, email=people.outsider.email).link

    close_account(actor=people.outsider)

    link.refresh_from_db()
    assert link.revoked_at is None and link.email
