"""Every page in the URL map speaks plainly and leads on. Those the demo lacks meet axe here."""

import html
import re
from urllib.parse import urlsplit

import pytest
from django.contrib.staticfiles import finders
from django.urls import resolve

from tests.browser.chromium import barriers, launched, with_axe
from tests.browser.test_every_page import ARENAS, PAGES
from tests.fuzzing.trying import undone
from tests.journeys.site import all_routes
from tests.journeys.visitors import Visitor

# A slug, a ref, JSON, a traceback, or a Python object. "doi:" is how papers write theirs.
RAW = re.compile(
    r"\b[a-z]+(?:_[a-z0-9]+)+\b|\b(?!doi:)[a-z_]+:[a-z0-9]\S*|[{\[]\s*[\"']\w+|Traceback|<\w+:"
)
NOT_PROSE = re.compile(r"<(head|script|code|pre|textarea|math)\b.*?</\1>|<[^>]+>", re.DOTALL)
FOR_PROGRAMMERS = "api_docs"
# A projector, or a phone in a room, shows that room and nothing else of the site.
WITHOUT_NAVIGATION = {
    "enter_code",
    "join_room",
    "take_room_seat",
    "pair_remote",
    "room_screen",
    "room_remote",
    "room_phone",
}


def drawn(site):
    """Each whole page, as the first person who may open it sees it."""
    visitors = [Visitor(site, person) for person in (None, *site.insiders)]
    for route in (one for one in all_routes() if one.method == "GET" and not one.operation):
        for target in site.targets(route):
            for visitor in visitors:
                with undone():
                    response = visitor.send(route, target)
                if response.status_code == 200:
                    if not response.streaming and response.content.startswith(b"<!doctype html>"):
                        kind = response.templates[0].name if response.templates else route.name
                        yield route.name, kind, response.content.decode()
                    break


def unplain(name, page):
    if name != FOR_PROGRAMMERS:
        yield from RAW.findall(html.unescape(NOT_PROSE.sub(" ", page)))
    if name in WITHOUT_NAVIGATION:
        return
    if 'class="masthead"' not in page:
        yield "lacks the navigation"
    if not re.search("<a |<button", page.partition('class="masthead"')[2].partition("</nav>")[2]):
        yield "leads nowhere"


def barriers_in(pages):
    def serve(route):
        path = urlsplit(route.request.url).path
        if path.startswith("/static/"):
            route.fulfill(path=finders.find(path.removeprefix("/static/")))
        elif path[1:] in pages:
            # A form that sends itself is seen as it stands while it waits.
            body = pages[path[1:]].replace(" data-automatic", "")
            route.fulfill(body=body, content_type="text/html")
        else:
            route.fulfill(status=404)

    with launched() as browser:
        page = with_axe(browser.new_page())
        page.route("**", serve)
        for kind in pages:
            page.goto(f"http://127.0.0.1/{kind}")
            yield from ((kind, found) for found in barriers(page))


def routes_seen_in_the_demo():
    paths = {path for some in PAGES.values() for path in some} - {"/absent/"}
    any_number = dict.fromkeys(ARENAS, 1)
    return {resolve(urlsplit(path.format(**any_number)).path).view_name for path in paths}


def test_the_demos_pages_are_all_in_the_url_map():
    assert len(routes_seen_in_the_demo()) > 50


def test_what_is_raw_or_a_dead_end_is_noticed():
    page = '<nav class="masthead"></nav><p>user:kim, peer_review, {"a": 1} <code>a_b</code></p>'
    assert list(unplain("", page)) == ["user:kim,", "peer_review", '{"a', "leads nowhere"]


@pytest.mark.slow
def test_a_barrier_in_either_look_is_noticed():
    page = """<!doctype html><html lang="en"><title>A test</title>
    <style>@media (prefers-color-scheme: dark) { p { color: #ddd } }</style>
    <p style="width: 400px">Faint in the dark, and too wide for a phone.</p>"""

    found = [found.partition(": <")[0] for _, found in barriers_in({"faulty": page})]

    assert found == ["dark: scrolls sideways", "dark: color-contrast"]


@pytest.mark.slow
@pytest.mark.parametrize("faulty", ['style="background: #222"', 'style="opacity: 0.2"'])
def test_text_that_passes_does_not_stand_for_text_that_is_painted_otherwise(faulty):
    start = '<!doctype html><html lang="en"><title>A test</title>'
    start += "<style>html { background: #fff }</style>"
    text = "<div><p>Some words.</p></div>"
    pages = {"sound": start + text, "faulty": f"{start}{text}<div {faulty}>{text}</div>"}

    found = [(kind, found.partition(": <")[0]) for kind, found in barriers_in(pages)]

    assert found == [("faulty", "light: color-contrast"), ("faulty", "dark: color-contrast")]


@pytest.mark.slow
def test_text_that_axe_cannot_judge_does_not_stand_for_the_rest_of_its_paint():
    page = """<!doctype html><html lang="en"><title>A test</title>
    <style>p { color: #ccc } div { position: absolute; inset: 0; height: 50px; z-index: -1 }</style>
    <div style="background: linear-gradient(#000, #111)"></div>
    <p>On a gradient.</p><p style="margin-top: 100px">Faint.</p>"""

    found = [found.partition(": <")[0] for _, found in barriers_in({"new": page, "again": page})]

    assert found == ["light: color-contrast", "dark: color-contrast"] * 2


@pytest.mark.slow
@pytest.mark.xdist_group("site")
def test_every_page_is_plain_and_accessible(whole_site, campus):
    pages = list(drawn(whole_site))
    in_the_demo = routes_seen_in_the_demo()
    seen = {kind for name, kind, _ in pages if name in in_the_demo}

    assert len(pages) > 150
    assert {(name, found) for name, _, page in pages for found in unplain(name, page)} == set()
    assert list(barriers_in({kind: page for _, kind, page in pages if kind not in seen})) == []
