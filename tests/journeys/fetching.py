"""Fetches pages for the leak sweep, and draws one again only if anything that it read has changed.

A page follows from the rows that its queries return. Running those queries again is many times
quicker than building them and rendering it, and most pages do not change from one step to the next.
"""

import re
from dataclasses import dataclass

from django.db import connection

from arena.process.queries import badges

RANDOM = re.compile(r'(csrfmiddlewaretoken|request_key)\\?" value=\\?"\w+')
# These move with every event, and the masthead's counts with them. Neither holds anyone's words.
COUNTERS = {"sequence", "head", "due_at"}


@dataclass
class Fetched:
    status: int
    body: str
    queries: list
    rows: list


def rows_of(queries):
    found = []
    with connection.cursor() as cursor:
        for sql, parameters in queries:
            cursor.execute(sql, parameters)
            names = [column[0] for column in cursor.description]
            skipped = COUNTERS if "blinding_seed" in names else ()
            kept = [n for n, name in enumerate(names) if name not in skipped]
            found.append([[row[n] for n in kept] for row in cursor.fetchall()])
    return found


class Fetcher:
    def __init__(self, monkeypatch):
        self.fetched, self.counting = {}, False
        counted = badges._counted

        def unwatched(*arguments):
            self.counting = True
            try:
                return counted(*arguments)
            finally:
                self.counting = False

        monkeypatch.setattr(badges, "_counted", unwatched)

    def get(self, client, path, headers, *, afresh=False):
        known = self.fetched.get((client, path))
        if known and not afresh and rows_of(known.queries) == known.rows:
            return known
        queries = []

        def watch(execute, sql, parameters, *others):
            is_badge = self.counting or sql.startswith('SELECT "process_event"."digest" AS')
            if sql.lstrip("( ").startswith("SELECT") and not is_badge:
                queries.append((sql, parameters))
            return execute(sql, parameters, *others)

        with connection.execute_wrapper(watch):
            response = client.get(path, headers=headers)
        body = b"".join(response.streaming_content) if response.streaming else response.content
        found = Fetched(
            response.status_code, RANDOM.sub("", body.decode()), queries, rows_of(queries)
        )
        self.fetched[client, path] = found
        return found
