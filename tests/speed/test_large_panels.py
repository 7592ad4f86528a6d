"""What a step of a large panel reads does not grow with the panel, and its results are right."""

from collections import Counter
from random import Random

import pytest
from django.db.models.signals import post_init

from arena.methods import allocation
from arena.panels.views import items
from arena.process.models import Contribution
from benchmarks.speed.grants import GrantPanel, drawn_scores
from tests.cast import words


def loaded_by(work, model=None):
    loaded = []

    def count(**_):
        loaded.append(1)

    post_init.connect(count, model)
    try:
        work()
    finally:
        post_init.disconnect(count, model)
    return len(loaded)


@pytest.fixture
def meetings(db):
    panels = [GrantPanel(drawn_scores(many), 3) for many in (3, 9)]
    for panel in panels:
        panel.play_to("meeting")
    return panels


def test_a_step_of_a_meeting_and_its_page_read_only_that_application(meetings, signed_in):
    def cost(panel):
        chair, address = signed_in(panel.chair), f"{panel.arena.get_absolute_url()}items/2/"
        step = loaded_by(next(panel.steps(panel.stage)))
        assert "The aims are clear" in words(chair.get(address))
        return step, loaded_by(lambda: chair.get(address), Contribution)

    assert cost(meetings[0]) == cost(meetings[1])


def test_long_lists_are_paged(meetings, signed_in, monkeypatch):
    monkeypatch.setattr(items, "LISTED", 4)
    panel = meetings[1]
    panel.play_to(None)

    for name in ("items", "assignments", "letters"):
        address = f"{panel.arena.get_absolute_url()}{name}/?page="
        pages = [words(signed_in(panel.chair).get(f"{address}{n}")) for n in (1, 2, 3)]
        shown = [[n for n in range(1, 10) if f"Application {n} " in page] for page in pages]
        assert shown == [[1, 2, 3, 4], [5, 6, 7, 8], [9]], name


def test_a_panel_past_the_largest_exact_size_is_assigned_in_batches(db, monkeypatch):
    monkeypatch.setattr(allocation, "MOST_PAIRS", 10)
    monkeypatch.setattr(allocation, "AT_ONCE", 3)
    panel = GrantPanel(drawn_scores(8), 6)
    panel.play_to("reviews")

    turns = list(panel.stage.turns.values_list("seat", "item"))
    assert Counter(item for _, item in set(turns)) == dict.fromkeys(range(1, 9), 3)
    assert set(Counter(seat for seat, _ in turns).values()) == {4}


@pytest.mark.parametrize("seed", range(3))
def test_batches_keep_conflicts_out_and_loads_even_and_follow_expertise(seed):
    random, reviewers, papers = Random(seed), range(40), range(1, 251)
    barred = {(one, item) for item in papers for one in random.sample(reviewers, 4)}
    keen = {item: random.sample(reviewers, 8) for item in papers}

    def fit(one, item):
        return None if (one, item) in barred else 1.0 if one in keen[item] else 0.5

    pairs = allocation.in_batches(dict.fromkeys(papers, 3), reviewers, fit, keen, {0: 5})

    loads = Counter(one for one, _ in pairs) + Counter({0: 5})
    assert Counter(item for _, item in set(pairs)) == dict.fromkeys(papers, 3)
    assert barred.isdisjoint(pairs) and max(loads.values()) - min(loads.values()) <= 1
    assert sum(one in keen[item] for one, item in pairs) > 0.95 * len(pairs)
