import pytest

from arena.people.actions import create_agent
from arena.people.models import User
from arena.people.subqueries import compiled

pytestmark = pytest.mark.postgres


def test_a_subquery_is_built_once_for_a_kind_of_account_and_answers_for_each_person(people):
    built = []

    @compiled
    def oneself_and_owner(person):
        built.append(person)
        theirs = User.objects.filter(pk__in=[person.pk, person.principal])
        return (theirs if person.is_active else theirs.filter(name="Nobody")).values("pk")

    def found(person):
        return set(User.objects.filter(pk__in=oneself_and_owner(person)))

    agents = [create_agent(actor=owner, name="Helper") for owner in (people.chair, people.expert)]
    people.skeptic.is_active = False

    assert [found(people.chair), found(people.expert)] == [{people.chair}, {people.expert}]
    assert [found(agent) for agent in agents] == [{agent, agent.owner} for agent in agents]
    assert found(people.skeptic) == set() and len(built) == 3
