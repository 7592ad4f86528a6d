"""Someone who tries a route, in a browser or with a token, and leaves no trace."""

import json
import re
from copy import deepcopy
from dataclasses import dataclass

from django.contrib import messages
from django.db import connection
from django.test import Client

from tests.fuzzing.trying import undone
from tests.journeys.bodies import body_for, form_for, query_for
from tests.journeys.site import MARKER

WRITE = re.compile(r'(?:INSERT(?: OR IGNORE)? INTO|UPDATE|DELETE FROM) "(\w+)"')
BOOKKEEPING = {"django_session", "crux_cache"}


@dataclass(frozen=True)
class Seen:
    status: int
    # It is sent to sign in, sent back with an error, or told that it lacks a role.
    is_turned_away: bool
    # A form that says why it cannot be sent.
    is_closed: bool
    shows_private: bool
    changed: list[str]

    @property
    def is_denied(self):
        return self.status in (401, 403, 404, 405) or self.is_turned_away


class Visitor:
    def __init__(self, site, person):
        self.headers = {"Authorization": f"Bearer {site.token(person)}"} if person else {}
        self.browser, self.program = (
            Client(raise_request_exception=False),
            Client(headers=self.headers),
        )
        if person:
            self.browser.force_login(person)

    def visit(self, route, target):
        """Whatever it does is undone, and the tables that it wrote to are compared."""
        written = set()

        def watch(execute, sql, *rest):
            written.update(WRITE.findall(sql))
            return execute(sql, *rest)

        cookies = deepcopy(self.browser.cookies)
        with undone(), connection.execute_wrapper(watch):
            response = self.send(route, target)
            content = response.getvalue() if not response.streaming else b"".join(response)
            after = {table: rows_of(table) for table in written - BOOKKEEPING}
        self.browser.cookies = cookies
        return Seen(
            status=response.status_code,
            is_turned_away=_turns_away(response),
            is_closed=any(
                layer.get("closed") or layer.get("problem") for layer in _layers(response.context)
            ),
            shows_private=MARKER.encode() in content,
            changed=sorted(table for table in after if after[table] != rows_of(table)),
        )

    def send(self, route, target):
        known = target.known
        if route.operation is None:
            if route.method == "GET":
                return self.browser.get(target.path)
            return self.browser.post(target.path, form_for(route, known))
        if route.method == "GET":
            return self.program.get(target.path, query_for(route) or None)
        body = body_for(route, known)
        if "file" in body:
            return self.program.post(target.path, body)
        return self.program.generic(route.method, target.path, json.dumps(body), "application/json")


def _turns_away(response):
    if response.status_code == 409 and response["Content-Type"] == "application/json":
        return response.json()["code"] == "not-seated"
    if response.status_code != 302:
        return False
    told = messages.get_messages(response.wsgi_request)
    return response.url.startswith("/accounts/login/") or any(
        m.level == messages.ERROR for m in told
    )


def _layers(context):
    return context if isinstance(context, list) else [context or {}]


def rows_of(table):
    with connection.cursor() as cursor:
        cursor.execute(f'SELECT * FROM "{table}" ORDER BY 1')
        return cursor.fetchall()
