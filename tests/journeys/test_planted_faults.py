"""The leak sweep is tested too: it must fail on each fault that is planted in the access policy."""

import pytest

from arena.process.access import visibility
from arena.process.access.identities import Identities
from arena.process.access.visibility import Visibility
from arena.process.models import Conflict
from arena.spec import Reveal
from tests.journeys.test_leak_sweep import play_and_sweep

pytestmark = pytest.mark.slow

is_revealed, sees_author = visibility.is_revealed, Identities.sees_author


def revealed_early(arena, stage):
    on_release = arena.procedure.phase(stage.phase).reveal == Reveal.ON_RELEASE
    return on_release or is_revealed(arena, stage)


# What is replaced, by what, and the check of the sweep's that must object.
FAULTS = {
    "sealed reviews can be read before their release": (
        (visibility, "is_revealed", revealed_early),
        "check_markers",
    ),
    "confidential fields are shown to everyone": (
        (Visibility, "values_of", lambda self, answer: dict(answer.values)),
        "check_markers",
    ),
    "blind roles are named to every member": (
        (Identities, "sees_holder", lambda self, role, holder: self.person is not None),
        "check_names",
    ),
    "officers are told whose a blind answer is": (
        (
            Identities,
            "sees_author",
            lambda self, answer: self.member.is_officer or sees_author(self, answer),
        ),
        "check_what_is_hidden_changes_nothing",
    ),
    "any member can enter an arena that is by invitation": (
        (Visibility, "sees_arena", property(lambda self: self.person is not None)),
        "check_markers",
    ),
    "a recusal does not outrank an office": (
        (Conflict, "bars", False),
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
