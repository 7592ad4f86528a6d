"""An address is trusted once its reader has confirmed it."""

import pytest

from arena.people import queries
from arena.people.models import User


@pytest.mark.parametrize(
    ("sends_email", "is_open", "trusted"),
    [(True, False, False), (True, True, False), (False, True, False), (False, False, True)],
)
def test_who_may_be_taken_to_own_an_address(people, settings, sends_email, is_open, trusted):
    settings.SENDS_EMAIL, settings.OPEN_SIGN_UP = sends_email, is_open
    User.objects.filter(pk=people.skeptic.pk).update(email_confirmed=False)

    owners = queries.owners_of([people.chair.email, people.skeptic.email, "new@example.org"])

    assert set(owners.values()) == ({people.chair, people.skeptic} if trusted else {people.chair})
