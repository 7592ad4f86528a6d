from datetime import timedelta

from django.utils import timezone

from arena.base import periodic_jobs
from arena.process.actions import chairing
from arena.process.models import Arena
from arena.records.database import findings
from tests.cast import Debate, refused, words


def test_a_deadline_fires_once_with_nobody_there(debate, clock):
    debate.play_to("theorist")
    clock.forward(hours=48, seconds=-1)
    periodic_jobs.run_once()
    assert "overdue" not in debate.kinds()
    clock.forward(seconds=1)
    periodic_jobs.run_once()
    periodic_jobs.run_once()
    assert debate.kinds().count("overdue") == 1


def test_a_late_turn_is_accepted_and_recorded_as_late(debate, clock, people, signed_in):
    debate.play_to("theorist")
    clock.forward(hours=49)
    assert debate.argue("theorist").late
    assert debate.turn_states("theorist") == ["late"]
    client = signed_in(people.spectator)
    assert "Test Theorist late" in words(client.get(debate.url()))
    assert "Test Theorist answered, late." in words(client.get(debate.url("record/")))


def test_a_missed_turn_is_recorded_and_the_next_gets_its_whole_time(
    debate, clock, people, signed_in
):
    debate.play_to("theorist")
    clock.forward(days=30)
    periodic_jobs.run_once()
    assert (debate.turn_states("theorist"), debate.phase) == (["missed"], "skeptic")
    assert debate.stage.due_at == timezone.now() + timedelta(hours=48)
    page = words(signed_in(people.spectator).get(debate.url()))
    assert "The Theorist (Test Theorist) missed this turn." in page


def test_an_action_checks_the_clock_itself(debate, clock):
    debate.play_to("theorist")
    clock.forward(hours=72)
    with refused("closed", "was due on Wed 5 Mar 2031, 09:00 UTC"):
        debate.argue("theorist")


def test_a_poll_closes_to_the_audience_at_its_deadline(debate, clock, people):
    clock.forward(hours=24)
    with refused("closed"):
        debate.answer(people.spectator, "first_convictions", conviction=5)


def test_a_debate_that_nobody_answers_ends_in_no_decision(debate, clock, people, signed_in):
    for _ in range(8):
        clock.forward(days=4)
        periodic_jobs.run_once()
    assert debate.arena.outcomes.get().decision == "No decision"
    assert findings(debate.arena) == []
    assert "No assessment was submitted" in words(signed_in(people.chair).get(debate.url()))


def test_one_broken_arena_does_not_stop_the_others(debate, people, clock, caplog):
    other = Debate(people)
    Arena.objects.filter(pk=debate.arena.pk).update(rules={})
    clock.forward(hours=24)
    periodic_jobs.run_once()
    assert other.phase == "theorist"
    assert f"arena {debate.arena.pk} failed" in caplog.text


def test_a_pause_stops_the_clock_and_gives_the_time_back(debate, clock, people):
    debate.play_to("theorist")
    clock.forward(hours=47)
    chairing.pause(actor=people.chair, arena=debate.arena)
    clock.forward(days=9)
    periodic_jobs.run_once()
    with refused("paused"):
        debate.argue("theorist")
    chairing.resume(actor=people.chair, arena=debate.arena)
    assert debate.arena.due_at == timezone.now() + timedelta(hours=1)
    assert not debate.argue("theorist").late


def test_time_added_to_an_overdue_turn_runs_from_now(debate, clock):
    debate.play_to("theorist")
    clock.forward(hours=50)
    debate.chair(chairing.add_time, minutes=15)
    assert debate.arena.due_at == timezone.now() + timedelta(minutes=15)
    assert not debate.argue("theorist").late
