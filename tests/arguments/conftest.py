import pytest

from tests.arguments.cast import Argued


@pytest.fixture
def argued(people, clock):
    return Argued(people)


@pytest.fixture
def concluded(argued):
    return argued.find_a_crux()
