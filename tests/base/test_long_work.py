"""A long computation is done with no lock held, and one whole run of its action commits."""

import pytest
from django.contrib.auth.models import Group
from django.db import connection, transaction

from arena.base.long_work import computed, computes_unlocked, random_below

pytestmark = pytest.mark.django_db(transaction=True)


def names():
    return sorted(Group.objects.values_list("name", flat=True))


class Counting:
    """An action that writes, counts the rows, and writes the count."""

    def __init__(self, meanwhile=lambda: None):
        self.meanwhile, self.locked = meanwhile, []

    def count(self, found):
        self.locked.append(connection.in_atomic_block)
        if not connection.in_atomic_block:
            self.meanwhile()
        return len(found)

    @computes_unlocked
    @transaction.atomic
    def act(self):
        Group.objects.create(name=f"drawn {random_below(10**12)}")
        total = computed("count", self.count, names())
        Group.objects.create(name=f"total {total}")
        return total


def test_it_is_computed_once_with_no_lock_and_each_write_is_made_once():
    seen = []
    counting = Counting(lambda: seen.append(names()))

    assert counting.act() == 1
    assert counting.locked == [False] and seen == [[]] and names()[1:] == ["total 1"]


def test_a_result_is_not_used_once_someone_has_changed_its_inputs():
    counting = Counting(lambda: Group.objects.create(name="another"))

    assert counting.act() == 2
    assert counting.locked == [False, True] and names()[2:] == ["total 2"]


def test_a_failure_while_computing_leaves_nothing_and_the_action_can_be_done_again():
    with pytest.raises(ZeroDivisionError):
        Counting(lambda: 1 / 0).act()

    assert names() == [] and Counting().act() == 1


def test_inside_a_callers_transaction_it_is_computed_in_place():
    counting = Counting()
    with transaction.atomic():
        assert counting.act() == 1

    assert counting.locked == [True]


def test_two_actions_share_no_draw_and_no_result():
    counting = Counting()
    counting.act()
    first = names()
    Group.objects.all().delete()
    counting.act()

    assert counting.locked == [False, False] and names() != first
