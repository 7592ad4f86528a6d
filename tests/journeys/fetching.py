"""Fetches pages for the sweeps, and notes which tables each of them reads."""

import re
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from zipfile import ZipFile

from django.db import connection
from django.template import Template
from django.urls import get_resolver

from arena.reading import counts
from tests.surfaces import EVERY_ADDRESS

# Apart, since a pattern that starts with plain text is found many times sooner.
RANDOM = [
    re.compile(rf'{name}\\?" value=\\?"\w+') for name in ("csrfmiddlewaretoken", "request_key")
]


@dataclass(frozen=True)
class Fetched:
    status: int
    body: str
    tables: set[str]


def text_of(response):
    body = b"".join(response.streaming_content) if response.streaming else response.content
    if response.get("Content-Type") == "application/zip":
        archive = ZipFile(BytesIO(body))
        body = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    text = body.decode()
    for pattern in RANDOM:
        text = pattern.sub("", text)
    return text


@cache
def tables_in(sql):
    return frozenset(re.findall(r'(?:FROM|JOIN) "?(\w+)', sql))


class Unwatched:
    """The masthead's cache, with its queries left out. A cache is found by its class's methods."""

    def __init__(self, fetcher, counted):
        self.fetcher, self.counted = fetcher, counted

    def __call__(self, *arguments):
        self.fetcher.counting = True
        try:
            return self.counted(*arguments)
        finally:
            self.fetcher.counting = False

    def cache_clear(self):
        self.counted.cache_clear()


class Fetcher:
    """The masthead's counts hold nobody's words, so what they read is left out."""

    def __init__(self, monkeypatch):
        self.counting = False
        # The test client would copy the context of every template.
        monkeypatch.setattr(Template, "_render", lambda it, context: it.nodelist.render(context))
        # The same addresses come again and again, and each is tried against hundreds of routes.
        for resolver in (get_resolver(), get_resolver(EVERY_ADDRESS)):
            monkeypatch.setattr(resolver, "resolve", cache(resolver.resolve))
        monkeypatch.setattr(counts, "_counted", Unwatched(self, counts._counted))

    def get(self, client, path, headers):
        tables = set()

        def watch(execute, sql, *others):
            if not self.counting:
                tables.update(tables_in(sql))
            return execute(sql, *others)

        with connection.execute_wrapper(watch):
            response = client.get(path, headers=headers)
            return Fetched(response.status_code, text_of(response), tables)
