import pytest

from arena.process.actions import chairing
from arena.process.actions.seating import Occupant
from arena.setup.actions import seats
from tests.cast import Debate, refused, words
from tests.replaying import step


@pytest.fixture
@step
def partisan(people, clock):
    """The chair is also the Theorist, and it is the Skeptic's turn."""
    return Debate(people, seats={"theorist": people.chair}).play_to("skeptic")


def skip(debate, role):
    return debate.chair(chairing.skip, seat=debate.seat(role).key, reason="We are short of time.")


def swap(debate, role, person):
    seat = debate.seat(role).key
    seats.swap_seat(
        actor=debate.people.chair, arena=debate.arena, seat=seat, occupant=Occupant(person)
    )


@pytest.mark.parametrize("verb", ["advance", "skip", "add-time", "pause", "resume"])
@pytest.mark.parametrize("who", ["theorist", "administrator"])
def test_nobody_else_can_chair(debate, people, signed_in, verb, who):
    before = debate.kinds()
    form = {"stage": 1, "minutes": 5, "reason": "x", "seat": debate.seat("skeptic").key}
    page = signed_in(getattr(people, who)).post(debate.url(f"chair/{verb}/"), form, follow=True)
    assert "Only the chair or a clerk can do that." in words(page)
    assert debate.kinds() == before


def test_a_neutral_chair_skips_at_once_and_on_the_record(debate, people, signed_in):
    assert skip(debate.play_to("skeptic"), "skeptic") == []
    assert (debate.turn_states("skeptic"), debate.phase) == (["excused"], "expert")
    page = words(signed_in(people.spectator).get(debate.url()))
    assert "was skipped. Reason given: We are short of time." in page


def test_a_second_click_on_advance_skips_nobody(debate, people, signed_in):
    client = signed_in(people.chair)
    client.post(debate.url("chair/advance/"), {"stage": 1})
    again = client.post(debate.url("chair/advance/"), {"stage": 1}, follow=True)
    assert "nothing was changed" in words(again)
    assert debate.phase == "theorist"


@pytest.mark.parametrize("how", [lambda d: skip(d, "skeptic"), lambda d: d.advance()])
def test_a_chair_who_argues_needs_consent_to_skip(partisan, people, signed_in, how):
    assert [seat.holder for seat in how(partisan)] == [people.skeptic]
    assert partisan.phase == "skeptic"
    skeptic = signed_in(people.skeptic)
    assert "You are asked to give up this turn" in words(skeptic.get(partisan.url()))
    skeptic.post(partisan.url("skip-request/"), {"agree": "yes"})
    assert (partisan.turn_states("skeptic"), partisan.phase) == (["excused"], "expert")


def test_consent_can_be_refused_and_only_its_holder_gives_it(partisan, people):
    skip(partisan, "skeptic")
    with refused("not-asked"):
        chairing.answer_skip_request(actor=people.chair, arena=partisan.arena, agree=True)
    chairing.answer_skip_request(actor=people.skeptic, arena=partisan.arena, agree=False)
    assert partisan.argue("skeptic").author == people.skeptic


def test_after_the_deadline_no_consent_is_needed(partisan, clock):
    clock.forward(hours=48)
    assert skip(partisan, "skeptic") == []
    assert partisan.turn_states("skeptic") == ["missed"]


def test_a_chair_who_argues_cannot_swap_an_opponent_out_until_they_are_absent(
    partisan, people, clock
):
    with refused("needs-consent"):
        swap(partisan, "skeptic", people.spectator)
    clock.forward(hours=48)
    swap(partisan, "skeptic", people.spectator)
    assert partisan.seat("skeptic").holder == people.spectator


def test_leaving_a_seat_does_not_make_the_chair_neutral(partisan, people):
    seats.leave_seat(actor=people.chair, arena=partisan.arena, seat=partisan.seat("theorist").key)
    assert skip(partisan, "skeptic") != []


def test_a_replacement_takes_over_the_turn_with_its_whole_time(debate, people, clock):
    debate.play_to("expert")
    clock.forward(hours=60)
    swap(debate, "expert", people.spectator)
    with refused("out-of-turn"):
        debate.answer(people.expert, "expert", argument="Too late.")
    with refused("not-accepted"):
        debate.argue("expert")
    clock.forward(hours=40)
    seats.take_seat(actor=people.spectator, arena=debate.arena, seat=debate.seat("expert").key)
    clock.forward(hours=47)
    answer = debate.argue("expert")
    assert (answer.author, answer.late) == (people.spectator, False)


def test_withdrawing_needs_a_reason_and_ends_everything(debate, people, signed_in):
    debate.convince(people.expert, 37)
    with refused("invalid", "Give a reason"):
        chairing.withdraw(actor=people.chair, arena=debate.arena, reason=" ")
    chairing.withdraw(actor=people.chair, arena=debate.arena, reason="The claim was misworded.")
    with refused("over"):
        debate.answer(people.skeptic, "first_convictions", conviction=5)
    assert (debate.arena.due_at, debate.arena.outcomes.count()) == (None, 0)
    assert "Withdrawn The claim was misworded." in words(signed_in(people.expert).get(debate.url()))
    assert "Nothing is waiting" in words(signed_in(people.skeptic).get("/"))


def test_leaving_a_seat_and_taking_it_back_buys_no_time(debate, people, clock):
    debate.play_to("theorist")
    clock.forward(hours=49)
    for action in (seats.leave_seat, seats.take_seat):
        action(actor=people.theorist, arena=debate.arena, seat=debate.seat("theorist").key)
    assert debate.argue("theorist").late


def test_stepping_out_of_a_seat_before_speaking_does_not_make_the_chair_neutral(people, clock):
    debate = Debate(people, seats={"skeptic": people.chair}).play_to("theorist")
    seats.leave_seat(actor=people.chair, arena=debate.arena, seat=debate.seat("skeptic").key)
    assert [seat.holder for seat in debate.advance()] == [people.theorist]
