import pytest

from tests.labs.cast import usual_lab


@pytest.fixture
def lab(people, clock):
    return usual_lab(people)
