import pytest

from arena.evidence.services import pacing
from tests.cast import Debate
from tests.literature.cast import stock


@pytest.fixture
def literature(services, clock, monkeypatch):
    for service in pacing.INTERVALS:
        monkeypatch.setitem(pacing.INTERVALS, service, 0.001)
    return stock(services)


@pytest.fixture
def debate(people, literature):
    """In public, at the Theorist's turn."""
    return Debate(people, audience="public").play_to("theorist")
