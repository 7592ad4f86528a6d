import pytest

from tests.skills.cast import Lab


@pytest.fixture
def lab(people, clock):
    return Lab(people, clock)
