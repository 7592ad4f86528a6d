"""What a person does to sign in."""

import re
import time
from base64 import b32decode

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.contrib.auth import SESSION_KEY
from django.test import Client

from tests.cast import PASSWORD

SECURITY, CODE, TURN_ON = "/accounts/security/", "/accounts/login/code/", "/accounts/two-factor/on/"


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
