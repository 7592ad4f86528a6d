import pytest

from arena.people.actions.groups import USUAL, set_group
from tests.cast import account
from tests.replaying import step


@pytest.fixture
def reviewer(people):
    """Of citations, and of replications."""
    return appoint_a_reviewer(people)


@step
def appoint_a_reviewer(people):
    person = account("Test Reviewer")
    for handle, purpose in USUAL.items():
        set_group(actor=people.administrator, handle=handle, purpose=purpose, members=[person])
    return person
