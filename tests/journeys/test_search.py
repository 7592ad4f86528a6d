"""The one search box."""

import re

import pytest

from arena.knowledge.actions import artifacts
from tests.cast import Debate, account, cite, words
from tests.governance.senate import Senate
from tests.labs.cast import leave, usual_lab

DEBATES = "Debates, reviews and votes"


def sections(client, sought):
    """Apart from the manual, which is the same whatever the site holds."""
    page = client.get("/search/", {"q": sought}).content.decode()
    return re.findall(r'<section class="card" aria-label="(?!Manual")([^"]+)"', page)


def about_okapis(people, audience):
    debate = Debate(people, question="Okapis hum", audience=audience).play_to("theorist")
    debate.argue("theorist", citations=[cite(title="Okapi calls")])
    seen_by = audience.replace("invited", "private")
    content = artifacts.Content("Okapi recordings", "Sounds.", seen_by)
    artifacts.create(actor=people.theorist, kind="dataset", content=content)


def test_it_finds_each_kind_of_thing_and_people_only_for_members(people, signed_in, client):
    about_okapis(people, "public")
    Senate(people).propose(title="Fund okapi research", public=True)
    account("Test Okapi Keeper")

    public = [DEBATES, "Hypotheses", "Evidence", "Artifacts", "Proposals to the Senate"]
    assert sections(client, "OKAPI") == public
    assert sections(signed_in(people.outsider), "okapi") == [*public, "People"]
    assert "Mechanisms" in sections(client, "delphi")


def test_what_is_private_is_found_only_by_those_who_may_see_it(people, signed_in, client):
    about_okapis(people, "invited")

    own = sections(signed_in(people.theorist), "okapi")
    assert own == [DEBATES, "Hypotheses", "Evidence", "Artifacts"]
    for other in (client, signed_in(people.outsider), signed_in(people.administrator)):
        assert sections(other, "okapi") == []


def test_a_lab_is_found_only_by_those_who_are_in_it(people, signed_in, client):
    lab = usual_lab(people)
    leave(lab, people.skeptic)

    page = signed_in(people.theorist).get("/search/", {"q": "assay"})
    assert f'href="/labs/{lab.pk}/">Assay Lab<' in page.text
    others = (people.skeptic, people.outsider, people.administrator)
    for other in (client, *map(signed_in, others)):
        assert sections(other, "assay") == []


def test_the_rest_of_a_long_list_is_one_link_away(people, client):
    for number in range(6):
        Debate(people, question=f"Okapis & zebras, {number}", audience="public")

    page = client.get("/search/", {"q": "okapis & zebras"}).content.decode()
    [more] = re.findall(r'href="(/arenas/\?q=[^"]+)">All 6<', page)

    assert "zebras, 0" in words(client.get(more))


@pytest.mark.parametrize("typed", ["<script>alert(1)</script>", 'zz" OR *', "%", "x" * 5000])
def test_odd_words_stay_text_and_find_nothing(people, client, typed):
    about_okapis(people, "public")

    page = client.get("/search/", {"q": typed})

    assert "Nothing that you can see" in words(page) and b"<script>alert" not in page.content
