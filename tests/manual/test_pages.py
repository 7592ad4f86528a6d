"""The manual is read inside the site, is found by its search, and is linked from its screens."""

from urllib.parse import urldefrag, urljoin

import pytest
from bs4 import BeautifulSoup
from django.contrib.auth.models import AnonymousUser

from arena.catalogue.built_in import built_in
from arena.manual import pages, screens, search
from arena.manual.contents import NAMES
from arena.process.queries.installed import mechanism
from arena.setup.actions.mechanisms import install
from arena.tools.rehearsal import Rehearsal
from tests.cast import PANEL_FILE
from tests.journeys.route_rules import RULES
from tests.servers import ROOT


def read(client, path):
    response = client.get(path)
    assert response.status_code == 200, path
    return BeautifulSoup(response.text, "lxml")


def help_on(client, path):
    links = BeautifulSoup(client.get(path).text, "lxml").select(".screen-help a")
    return [link["href"] for link in links]


def test_the_contents_list_every_page_once(db, client):
    listed = [link["href"] for link in read(client, "/manual/").select(".manual-contents a")]
    assert sorted(listed) == sorted(f"/manual/{one.stem}/" for one in ROOT.glob("docs/*.md"))


def test_every_link_in_the_manual_and_from_a_screen_leads_a_stranger_to_its_heading(db, client):
    shown = {path: read(client, path) for path in ("/manual/", *map(pages.address_of, NAMES))}
    links = {
        urljoin(path, one.get("href") or one["src"])
        for path, page in shown.items()
        for one in page.select("main a, main img")
    }
    places = (*screens.ROUTES, *screens.MECHANISMS, screens.ANY_MECHANISM)
    links |= set(map(pages.address_of, places))

    def leads_somewhere(link):
        path, anchor = urldefrag(link)
        if path not in shown:
            return link.startswith("https://") or client.get(link).status_code == 200
        return not anchor or len(shown[path].find_all(id=anchor)) == 1

    assert len(links) > 250 and [link for link in links if not leads_somewhere(link)] == []


def test_the_screens_that_are_explained_exist_and_each_has_one_place():
    routes = [*" ".join(screens.ROUTES.values()).split(), *screens.BY_MECHANISM]
    assert set(routes) - RULES.keys() == set() and len(routes) == len(set(routes))
    assert sorted(" ".join(screens.MECHANISMS.values()).split()) == sorted(built_in())


def test_a_screen_links_to_its_part_of_the_manual(db, client):
    assert help_on(client, "/hypotheses/graph/") == ["/manual/hypotheses/#the-causal-graph"]
    assert help_on(client, "/mechanisms/delphi/") == ["/manual/panels/#delphi"]
    assert help_on(client, "/manual/") == help_on(client, "/absent/") == []
    assert read(client, "/arenas/").footer.a["href"] == "/manual/"


def test_a_private_arenas_link_shows_its_mechanism_only_to_its_readers(db, client, signed_in):
    arena = Rehearsal(mechanism("peer_review"), audience="invited").arena
    path, chair = arena.get_absolute_url(), signed_in(arena.proposer)

    assert help_on(chair, path) == ["/manual/reviews/#peer-review"]
    assert help_on(chair, f"/admin{path}") == ["/manual/officers/#the-docket"]
    assert help_on(client, path) == help_on(client, "/arenas/999/") == []


def test_a_sites_own_mechanism_links_to_the_rules_that_all_share(db, client):
    slug = install(PANEL_FILE.read_text()).slug
    assert help_on(client, f"/mechanisms/{slug}/") == [pages.address_of(screens.ANY_MECHANISM)]


def test_a_page_has_githubs_anchors_and_no_html_of_its_own():
    text = "# Title\n\n## A `b`’s c\n\n<b>[x](api.md#tokens)</b>\n\n## A `b`’s c\n\n```\n<i>{}\n```"
    page = pages.laid_out("made-up", text)
    shown = BeautifulSoup(page.html, "lxml")

    assert [one.anchor for one in page.outline] == ["a-bs-c", "a-bs-c-1"]
    assert (shown.p.text, shown.p.a["href"]) == ("<b>x</b>", "/manual/api/#tokens")
    assert shown.select_one("[tabindex='0'] > pre").text == "<i>{}\n"


def test_a_picture_and_the_example_script_are_served(db, client):
    picture, script = (client.get(f"/manual/files/{n}") for n in ("debate.png", "debate_by_api.py"))
    assert picture["Content-Type"] == "image/png" and picture.content.startswith(b"\x89PNG")
    assert script["Content-Type"].startswith("text/plain") and "def main(" in script.text


@pytest.mark.parametrize("path", ["absent/", "files/api.md", "files/..%2Fmanage.py", "files/.."])
def test_nothing_else_is(db, client, path):
    assert client.get(f"/manual/{path}").status_code == 404


def test_the_search_box_finds_a_section_by_its_heading_first(db, client):
    found = read(client, "/search/?q=retraction").select("[aria-label=Manual] .headline")
    assert (found[0].text, found[0]["href"]) == (
        "Retractions · Evidence",
        "/manual/evidence/#retractions",
    )


def test_a_hit_shows_the_words_that_were_found():
    [hit] = search.find(AnonymousUser(), "pgbouncer pooling").hits
    assert hit.address == "/manual/deployment/#postgresql" and "PgBouncer" in hit.about
