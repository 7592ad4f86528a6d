"""What a person does to sign in."""

import re
import time
from base64 import b32decode

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.contrib.auth import SESSION_KEY
from django.test import Client

from arena.notices import mail
from tests.cast import PASSWORD

SECURITY, CODE, TURN_ON = "/accounts/security/", "/accounts/login/code/", "/accounts/two-factor/on/"
ADDRESSES, FORGOTTEN = "/accounts/addresses/", "/accounts/forgotten/"


def code_of(key, ahead=0):
    """As an authenticator app works it out, and not as the site does."""
    return TOTP(b32decode(key), 6, SHA1(), 30).generate(time.time() + ahead).decode()


def who(client):
    return int(client.session.get(SESSION_KEY, 0)) or None


def with_password(person, password=PASSWORD, onward=""):
    client = Client()
    given = {"login": person.email, "password": password, "next": onward}
    client.sent_to = client.post("/accounts/login/", given).url
    return client


def turn_on(client):
    """Returns the app's key, and the recovery codes."""
    key = re.search(r'value="(\w+)" aria-label="Key"', client.get(TURN_ON).text)[1]
    shown = client.post(TURN_ON, {"code": code_of(key)}, follow=True)
    return key, re.findall(r"<li>(\d{8})</li>", shown.text)


def code_sent_to(mailbox, address):
    mail.send_due()
    bodies = "".join(message.get_content() for message in mailbox.to(address))
    return re.findall(r"^[-0-9A-Z]{8,9}(?=\s)", bodies, re.MULTILINE)[-1]


def subjects(mailbox, address):
    mail.send_due()
    return [message["Subject"].removeprefix("[Crux] ") for message in mailbox.to(address)]


def with_address(client, action, address):
    """Presses "add", "send", "primary" or "remove" on the page of addresses."""
    return client.post(ADDRESSES, {"email": address, f"action_{action}": ""}, follow=True)


def add_address(client, mailbox, address, action="add"):
    with_address(client, action, address)
    return client.post(f"{ADDRESSES}code/", {"code": code_sent_to(mailbox, address)}, follow=True)


def begin_reset(mailbox, address, client=None):
    """Returns a browser that has only to choose the password."""
    client = client or Client()
    client.post(FORGOTTEN, {"email": address})
    client.post(f"{FORGOTTEN}code/", {"code": code_sent_to(mailbox, address)})
    return client


def finish_reset(client, password):
    return client.post(f"{FORGOTTEN}new/", {"password1": password, "password2": password})


def unconfirm(person):
    """As 0.1.0 left every account."""
    person.email_confirmed = False
    person.save(update_fields=["email_confirmed"])
    person.emailaddress_set.update(verified=False)
