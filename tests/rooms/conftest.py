import pytest

from tests.rooms.cast import Meeting


@pytest.fixture
def meeting(people, clock):
    """Four guests have joined, and the chair has yet to start."""
    return Meeting(people.chair)
