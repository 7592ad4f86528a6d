"""The leak sweep is tested too: it must fail on each fault that is planted in the access policy."""

import pytest

from arena.process.access import footing, sight
from arena.process.procedure import Reveal
from tests.journeys.test_leak_sweep import play_and_sweep

pytestmark = pytest.mark.slow

Sight, is_revealed, sees_author = sight.Sight, sight.is_revealed, sight.Sight.sees_author


def revealed_early(arena, stage):
    on_release = arena.procedure.phase(stage.phase).reveal == Reveal.ON_RELEASE
    return on_release or is_revealed(arena, stage)


# What is replaced, by what, and the check of the sweep's that must object.
FAULTS = {
    "sealed reviews can be read before their release": (
        (sight, "is_revealed", revealed_early),
        "check_markers",
    ),
    "confidential fields are shown to everyone": (
        (Sight, "values_of", lambda self, answer: dict(answer.values)),
        "check_markers",
    ),
    "blind roles are named to every member": (
        (Sight, "sees_holder", lambda self, role, holder: self.person is not None),
        "check_names",
    ),
    "officers are told whose a blind answer is": (
        (Sight, "sees_author", lambda self, answer: self.is_officer or sees_author(self, answer)),
        "check_what_is_hidden_changes_nothing",
    ),
    "any member can enter an arena that is by invitation": (
        (Sight, "sees_arena", property(lambda self: self.person is not None)),
        "check_markers",
    ),
    "a recusal does not outrank an office": (
        (footing.Conflict, "bars", False),
        "check_markers",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_sweep_catches(db, clock, signed_in, settings, monkeypatch, fault):
    planted, check = FAULTS[fault]
    monkeypatch.setattr(*planted)
    private = "invitation" in fault or "recusal" in fault

    with pytest.raises(AssertionError) as caught:
        case = (
            "peer_review",
            None,
            "double_blind",
            "invited" if private else "public",
            not private,
        )
        play_and_sweep(clock, signed_in, settings, monkeypatch, *case)

    assert caught.traceback[-1].name == check
