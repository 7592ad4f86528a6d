"""The masthead has five sections at most, and leaves out what the site does not use."""

import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from arena.browse.queries.sections import SECTIONS
from arena.reading import counts
from tests.cast import officer, words
from tests.governance.senate import Senate
from tests.markets.cast import Market


def links(client, path="/mechanisms/"):
    """Those in plain sight, those under More, and those in the person's own menu."""
    masthead = client.get(path).text.partition('id="masthead"')[2].partition("</nav>")[0]
    starts = ('class="site-sections"', 'id="more-menu"', 'id="own-menu"')
    parts = (re.split("<div|</div", masthead.partition(start)[2])[0] for start in starts)
    return [re.findall(r"<a [^>]*>([A-Za-z ]*[a-z])", part) for part in parts]


def test_a_new_site_shows_only_what_every_site_has(people, client, signed_in):
    main = ["Debates", "Questions", "Evidence"]

    assert links(client) == [main, ["Mechanisms", "Manual", "All of Crux"], []]
    assert links(signed_in(people.outsider)) == [
        main,
        ["People", "Mechanisms", "Manual", "All of Crux"],
        ["Inbox", "Labs", "Your profile"],
    ]
    assert "Admin" in links(signed_in(officer(people, "clerk")))[2]


def test_a_part_appears_as_soon_as_it_is_used(people, clock, client):
    before = links(client)

    Senate(people)
    Market(people, audience="public")

    assert "Senate" not in before[0] and "Markets" not in before[1]
    assert links(client)[:2] == [
        ["Debates", "Questions", "Evidence", "Senate"],
        ["Markets", "Mechanisms", "Manual", "All of Crux"],
    ]


def test_a_private_market_is_not_given_away(people, clock, client):
    Senate(people)
    Market(people, audience="invited")

    assert "Markets" not in links(client)[1]


def test_what_is_out_of_sight_is_listed_and_found(people, signed_in):
    client = signed_in(people.outsider)
    listed = client.get("/search/").text.partition('id="sections"')[2]

    for section in SECTIONS:
        assert f'href="{section.address}">{section.label}<' in listed
        assert client.get(section.address).status_code == 200
    assert "Go to Markets Prediction markets" in words(client.get("/search/", {"q": "market"}))


def test_the_section_that_is_open_is_marked(people, client):
    def marked(path):
        masthead = client.get(path).text.partition('id="masthead"')[2].partition("</nav>")[0]
        return re.findall(r"current[^>]*>(\w+)", masthead)

    paths = ("/", "/hypotheses/graph/", "/mechanisms/")
    assert list(map(marked, paths)) == [[], ["Questions"], ["More", "Mechanisms"]]


def test_what_is_in_use_is_read_once_for_everyone(people, client, signed_in, monkeypatch):
    monkeypatch.setattr(counts, "monotonic", lambda: 0)
    member = signed_in(people.chair)

    with CaptureQueriesContext(connection) as made:
        for visitor in (client, member, client):
            visitor.get("/mechanisms/")

    assert sum("markets_market" in query["sql"] for query in made) == 1
