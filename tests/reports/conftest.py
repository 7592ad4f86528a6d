import pytest

from tests.arguments.cast import Argued
from tests.replaying import step


@pytest.fixture
@step
def concluded(people, clock):
    return Argued(people).find_a_crux()


@pytest.fixture
def reader(people, signed_in):
    return signed_in(people.outsider)
