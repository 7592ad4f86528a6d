"""The leak sweep is tested too: it must fail on each fault that is planted in the access policy."""

import pytest

from arena.process.access import visibility
from arena.process.access.identities import Identities
from arena.process.access.visibility import Visibility
from arena.process.models import Conflict
from arena.spec import Reveal
from tests.journeys.situations import Situations
from tests.journeys.sweep import Sweep, Walked

pytestmark = pytest.mark.slow

is_revealed, sees_author = visibility.is_revealed, Identities.sees_author


def revealed_early(arena, stage):
    on_release = arena.procedure.phase(stage.phase).reveal == Reveal.ON_RELEASE
    return on_release or is_revealed(arena, stage)


# What is replaced and by what, the check that must object, and the phase by which it must.
FAULTS = {
    "sealed reviews can be read before their release": (
        (visibility, "is_revealed", revealed_early),
        "check_markers",
        "reviews",
    ),
    "confidential fields are shown to everyone": (
        (Visibility, "values_of", lambda self, answer: dict(answer.values)),
        "check_markers",
        "rebuttal",
    ),
    "blind roles are named to every member": (
        (Identities, "sees_holder", lambda self, role, holder: self.person is not None),
        "check_names",
        "submission",
    ),
    "officers are told whose a blind answer is": (
        (
            Identities,
            "sees_author",
            lambda self, answer: self.member.is_officer or sees_author(self, answer),
        ),
        "check_what_is_hidden_changes_nothing",
        "submission",
    ),
    "any member can enter an arena that is by invitation": (
        (Visibility, "sees_arena", property(lambda self: self.person is not None)),
        "check_markers",
        "submission",
    ),
    "a recusal does not outrank an office": (
        (Conflict, "bars", False),
        "check_markers",
        "submission",
    ),
}


def objection(play, monkeypatch, fault):
    """The name of the check that fails."""
    monkeypatch.setattr(*FAULTS[fault][0])
    audience = "invited" if "invitation" in fault or "recusal" in fault else "public"
    if audience == "public":
        # As if other mechanisms had been first into every situation that is not about an answer.
        monkeypatch.setattr(Situations, "of_viewer", lambda self, viewer: set())
    case = ("peer_review", None, "double_blind", audience)
    with pytest.raises(AssertionError) as caught:
        play(Walked(), *case, until=FAULTS[fault][2]).walk_back()
    return caught.traceback[-1].name


@pytest.mark.parametrize("fault", FAULTS)
def test_the_walks_catch(play, monkeypatch, fault):
    monkeypatch.setattr(Sweep, "check_the_policy", lambda self, viewer: None)

    assert objection(play, monkeypatch, fault) == FAULTS[fault][1]


@pytest.mark.parametrize("fault", FAULTS)
def test_where_no_walk_is_due_the_sweep_still_catches(play, monkeypatch, fault):
    monkeypatch.setattr(Sweep, "walk_back", lambda self: None)

    assert objection(play, monkeypatch, fault) == "check_the_policy"
