"""Fetches pages for the leak sweep, and draws one again only if anything that it read has changed.

A page follows from the rows that its queries return. Running those queries again is many times
quicker than building them and rendering it, and most pages do not change from one step to the next.
"""

import re
from dataclasses import dataclass
from io import BytesIO
from zipfile import ZipFile

from django.db import connection, connections
from django.template import Template

from arena.reading import counts

RANDOM = re.compile(r'(csrfmiddlewaretoken|request_key)\\?" value=\\?"\w+')
# These move with every event, and the masthead's counts with them. Neither holds anyone's words.
COUNTERS = {"sequence", "head", "due_at"}


@dataclass
class Fetched:
    status: int
    body: str
    queries: list
    rows: list


def rows_of(sql, parameters):
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        names = [column[0] for column in cursor.description]
        skipped = COUNTERS if "blinding_seed" in names else ()
        kept = [n for n, name in enumerate(names) if name not in skipped]
        return [[row[n] for n in kept] for row in cursor.fetchall()]


def text_of(response):
    body = b"".join(response.streaming_content) if response.streaming else response.content
    if response.get("Content-Type") == "application/zip":
        archive = ZipFile(BytesIO(body))
        body = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    return RANDOM.sub("", body.decode())


class Fetcher:
    def __init__(self, monkeypatch):
        self.fetched, self.counting, self.rows = {}, False, {}
        monkeypatch.setattr(connections["default"], "execute_wrappers", [self.forget_on_a_write])
        # The test client would copy the context of every template.
        monkeypatch.setattr(Template, "_render", lambda it, context: it.nodelist.render(context))
        counted = counts._counted

        def unwatched(*arguments):
            self.counting = True
            try:
                return counted(*arguments)
            finally:
                self.counting = False

        monkeypatch.setattr(counts, "_counted", unwatched)

    def forget_on_a_write(self, execute, sql, *others):
        """Many pages make the same queries, so each is run once until anything is written."""
        if not sql.lstrip("( ").startswith("SELECT"):
            self.rows.clear()
        return execute(sql, *others)

    def rows_of(self, queries):
        for query in queries:
            if query not in self.rows:
                self.rows[query] = rows_of(*query)
        return [self.rows[query] for query in queries]

    def get(self, client, path, headers, *, afresh=False):
        known = self.fetched.get((client, path))
        if known and not afresh and self.rows_of(known.queries) == known.rows:
            return known
        queries = []

        def watch(execute, sql, parameters, *others):
            is_badge = self.counting or sql.startswith('SELECT "process_event"."digest" AS')
            if sql.lstrip("( ").startswith("SELECT") and not is_badge:
                queries.append((sql, tuple(parameters or ())))
            return execute(sql, parameters, *others)

        with connection.execute_wrapper(watch):
            response = client.get(path, headers=headers)
        found = Fetched(response.status_code, text_of(response), queries, self.rows_of(queries))
        self.fetched[client, path] = found
        return found
