from unittest.mock import patch

import pytest

from arena.evidence.services import pacing
from tests.cast import Debate
from tests.literature.cast import stock


@pytest.fixture
def literature(services, clock):
    # `monkeypatch` would end the replaying, though the pace matters to no step that is replayed.
    with patch.dict(pacing.INTERVALS, dict.fromkeys(pacing.INTERVALS, 0.001)):
        yield stock(services)


@pytest.fixture
def debate(people, literature):
    """In public, at the Theorist's turn."""
    return Debate(people, audience="public").play_to("theorist")
