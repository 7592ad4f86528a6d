import pytest

from tests.judges.cast import Bench


@pytest.fixture
def bench(people, clock, providers):
    return Bench(people, providers, clock)
