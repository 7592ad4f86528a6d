import pytest

from tests.cast import officer
from tests.governance.senate import Senate


@pytest.fixture
def senate(people, clock):
    return Senate(people)


@pytest.fixture
def steward(people):
    return officer(people, "wallet-steward")


@pytest.fixture
def moderator(people):
    return officer(people, "moderator")
