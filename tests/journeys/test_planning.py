from tests.journeys.planning import Visit, plan
from tests.journeys.situations import Situation, Walk

SEALED, SHOWN, OLD = (Situation(Walk.ANSWERS, (name,)) for name in ("sealed", "shown", "old"))
FORM = Situation(Walk.MAIN, ("form",))


def test_each_new_situation_is_walked_once_and_a_later_visit_can_do_for_an_earlier():
    visits = [
        Visit(0, "chair", frozenset({SEALED, OLD})),
        Visit(0, "judge", frozenset({FORM})),
        Visit(1, "chair", frozenset({SEALED, SHOWN, OLD})),
        Visit(2, "judge", frozenset({SHOWN})),
    ]

    assert plan(visits, {SEALED, SHOWN, FORM}) == [
        Visit(0, "judge", frozenset({FORM})),
        Visit(1, "chair", frozenset({SEALED, SHOWN})),
    ]
