"""The list of hypotheses reads only its page, and has the order of the whole."""

import pytest
from django.contrib.auth.models import AnonymousUser

from arena.knowledge.actions import writing
from arena.knowledge.queries import finding
from tests.cast import Debate, words


@pytest.fixture
def several(people, clock, monkeypatch):
    monkeypatch.setattr(finding, "FIRST_BATCH", 1)
    for n, audience in enumerate(["public", "invited", "public", "members"]):
        clock.forward(hours=1)
        Debate(people, question=f"Marker {n} predicts decline", audience=audience)
        clock.forward(hours=1)
        wording = writing.Wording(f"Protein {n} slows decline", audience="public")
        writing.write_down(actor=people.chair, wording=wording)


@pytest.mark.parametrize("q", ["", "decline", "marker decline", "protein 2", "absent", "?"])
def test_the_first_few_are_the_first_of_all(people, several, q):
    for viewer in (AnonymousUser(), people.outsider, people.chair):
        every = sorted(finding.standings(viewer), key=lambda one: one.last_taken_up, reverse=True)
        wanted = [one.id for one in every if not q or finding.fulltext.matches(one.statement, q)]
        for most in (1, 3, 20, None):
            assert [one.id for one in finding.search(viewer, q, most=most)] == wanted[:most]


def test_a_page_past_the_end_is_empty_and_a_mistyped_one_is_the_first(several, client):
    assert "Protein 3" in words(client.get("/hypotheses/?page=x"))
    assert "Protein 3" not in words(client.get("/hypotheses/?page=999999"))
