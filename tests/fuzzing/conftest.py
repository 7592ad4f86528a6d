import random

import pytest
from hypothesis.internal.conjecture import providers

from tests.fuzzing.trying import SEED


@pytest.fixture(autouse=True)
def _repeatable(monkeypatch):
    """Keys, lots and pseudonyms come from the seed. And Hypothesis takes no hints from the
    constants of whichever modules other tests happen to have imported."""
    monkeypatch.setattr(random, "_urandom", random.Random(SEED).randbytes)
    none = providers.Constants()
    monkeypatch.setattr(providers, "_get_local_constants", lambda: none)
    providers.CONSTANTS_CACHE.cache.clear()
