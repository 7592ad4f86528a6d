"""An arena's page is remembered, and never past a change to anything that it shows."""

import re

import pytest
from django.db import connection
from django.test import Client

from arena.base import memo
from arena.people.actions import update_profile
from arena.people.models import User
from arena.process.actions import remedies
from tests.cast import Debate, Trial, words


def was_drawn(response):
    return "web/page_body.html" in [template.name for template in response.templates]


@pytest.fixture
def argued(debate):
    return debate.play_to("expert")


def remembering(client, running):
    first, again = client.get(running.url()), client.get(running.url())
    assert was_drawn(first) and not was_drawn(again) and words(first) == words(again)
    return lambda: client.get(running.url())


def test_a_page_is_drawn_again_only_for_a_change_of_its_own(people, argued, signed_in):
    view = remembering(signed_in(people.spectator), argued)

    Debate(people).play_to("skeptic")
    assert not was_drawn(view())

    argued.argue("expert")
    assert "The case of the expert." in words(view())


def test_a_change_that_is_no_event_shows_at_once(people, argued, signed_in):
    view = remembering(signed_in(people.spectator), argued)

    update_profile(actor=people.skeptic, name="Renamed", affiliations="", orcid="", time_zone="")

    assert "Renamed" in words(view()) and "Test Skeptic" not in words(view())


def test_nobody_is_given_another_s_page(people, clock, signed_in):
    trial = Trial(people).play_to("verdicts")
    trial.vote(trial.jurors[0], "proven", "proven", reasons="Sealed words.")

    assert "Sealed words." in words(remembering(signed_in(trial.jurors[0]), trial)())

    assert "Sealed words." not in words(signed_in(trial.jurors[1]).get(trial.url()))
    assert signed_in(None).get(trial.url()).status_code == 404


def test_it_does_not_outlive_a_recusal(people, clock, signed_in):
    trial = Trial(people, jury=4).play_to("verdicts")
    view = remembering(signed_in(trial.jurors[0]), trial)

    trial.disclose(trial.jurors[0], steps_aside=True)

    assert view().status_code == 403 and "Data were invented" not in words(view())


def test_it_does_not_outlive_an_erasure(people, argued, signed_in):
    view = remembering(signed_in(people.spectator), argued)
    assert "The case of the skeptic." in words(view())

    said = argued.arena.contributions.get(role="skeptic", stage__phase="skeptic")
    officers = {"by": people.chair, "seconder": people.administrator}
    remedies.erase(argued.arena, said, ["argument"], "Private.", **officers)

    assert "The case of the skeptic." not in words(view())


def test_it_does_not_outlive_a_deadline_or_half_a_minute(people, debate, clock, signed_in):
    clock.forward(hours=24, seconds=-1)
    view = remembering(signed_in(people.spectator), debate)
    assert "How convinced" in words(view())

    clock.forward(seconds=2)
    assert "How convinced" not in words(view()) and not was_drawn(view())

    clock.forward(seconds=30)
    assert was_drawn(view())


def test_each_browser_s_forms_carry_its_own_token(people, debate):
    for is_first in (True, False):
        browser = Client(enforce_csrf_checks=True)
        browser.force_login(people.expert)
        page = browser.get(debate.url())
        [token] = set(
            re.findall(r'"csrfmiddlewaretoken" value="(\w+)"', page.text.split("<main")[1])
        )
        assert was_drawn(page) == is_first
        form = {"csrfmiddlewaretoken": token}
        assert browser.post(debate.url("answer/theorist/discard/"), form).status_code == 302


def test_a_write_during_the_work_is_not_remembered_as_seen(people):
    names, made = memo.Memo(most_size=10), []

    def name():
        made.append(User.objects.get(pk=people.chair.pk).name)
        # Past Django, as another process's write would be.
        connection.connection.execute("UPDATE people_user SET name = 'Later'")
        return memo.Made(made[-1], size=1)

    assert [names.get("chair", name) for _ in range(3)] == ["Test Chair", "Later", "Later"]
    assert len(made) == 2


def test_the_oldest_make_room_for_the_newest(db):
    sizes, made = memo.Memo(most_size=10), []

    for key in "abcbca":
        sizes.get(key, lambda key=key: made.append(key) or memo.Made(key, size=5))

    assert made == list("abca")
