"""Does at the start of a server what its first visitor would otherwise wait for."""

from pathlib import Path

from django.contrib.auth.models import AnonymousUser
from django.template import engines
from django.template.loader import get_template
from django.urls import reverse

from arena.process.access import Access
from arena.process.models import Arena, Mechanism
from arena.reading.history import ArenaHistory
from arena.spec import Terms
from arena.web.views.shared_regions import SharedRegions

# Those of an arena's page.
TEMPLATES = ("*", "web/**/*", "reading/*", "fields/*", "evidence/*", "parts/*", "*/arena_panel")
# The routes that it links to, with one argument and with two.
OF_THE_PAGE = ("arena", "arena_evidence", "map", "ask", "hypothesis")
OF_ITS_PARTS = ("report_words", "sentences", "correct", "answer", "draft")


def compile_templates() -> None:
    folder = Path(engines["django"].dirs[0])
    for pattern in (
        *TEMPLATES,
        "knowledge/warnings",
        "arguments/awaited",
        "arguments/awaits",
        "arguments/latest",
        "arguments/tabs",
    ):
        for path in folder.glob(f"{pattern}.html"):
            get_template(path.relative_to(folder).as_posix())


def compile_addresses() -> None:
    """Django compiles a route's pattern the first time that it is reversed."""
    for route in OF_THE_PAGE:
        reverse(route, args=[1])
    for route in OF_ITS_PARTS:
        reverse(route, args=[1, "any"])


def prepare_thread() -> str:
    """Drawing a blank arena connects, and compiles the page's queries and addresses."""
    blank = Arena(pk=0, mechanism=Mechanism.objects.earliest("pk"))
    blank.terms = Terms(question="", audience="public", procedure=blank.mechanism.procedure)
    return SharedRegions(Access(AnonymousUser(), blank, ArenaHistory(blank))).cursor
