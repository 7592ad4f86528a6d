"""No request to the API gives a 500.

Schemathesis writes requests from the API's own description, both valid and not. They go to real
arenas, from whoever has the right to make them, since a stranger would be turned away at the door.
"""

import json
from collections import Counter
from random import Random

import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, connection
from django.test import Client
from hypothesis import given
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error

from tests.fuzzing.mutations import spoil_value
from tests.fuzzing.trying import SEED, TIMES, bounded, seeded, undone
from tests.journeys.bodies import body_for, query_for
from tests.journeys.site import all_routes
from tests.journeys.visitors import Visitor

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _repeatable(whole_site, _repeatable):
    """The site comes before anything is patched, so that it need not be played again."""


@pytest.fixture
def application(db):
    """As with Django's test client, a request must not close the test's connection."""
    ends = (signals.request_started, signals.request_finished)
    for signal in ends:
        signal.disconnect(close_old_connections)
    with connection.execute_wrapper(as_strict_as_postgresql):
        yield get_wsgi_application()
    for signal in ends:
        signal.connect(close_old_connections)


def as_strict_as_postgresql(execute, sql, params, many, context):
    texts = [one for one in params or () if isinstance(one, str)]
    assert not any("\x00" in one for one in texts), f"A NUL reached the database: {sql[:80]}"
    return execute(sql, params, many, context)


def without_addresses_or_tokens():
    """Real ones are put in afterwards, so no example is spent on making them invalid."""
    description = Client().get("/api/v1/openapi.json").json()
    del description["components"]["securitySchemes"]
    for verbs in description["paths"].values():
        for described in verbs.values():
            del described["security"]
            described["parameters"] = [p for p in described["parameters"] if p["in"] == "query"]
    return description


def furthest(route, site, insiders):
    """Whoever gets furthest with a plain request, and where."""
    order, tried = [200, 422, 409, 403], []
    for visitor in insiders:
        for target in site.targets(route):
            status = visitor.visit(route, target).status
            assert status < 500, route.name
            if status == 200:
                return visitor, target
            tried.append((order.index(status) if status in order else len(order), visitor, target))
    return min(tried, key=lambda one: one[0])[1:]


def generated(operation, route, visitor, target, statuses):
    @seeded(route.name)
    @bounded(3)
    @given(
        operation.as_strategy(GenerationMode.POSITIVE)
        | operation.as_strategy(GenerationMode.NEGATIVE)
    )
    def answers(case):
        case.path_parameters = dict(target.values)
        with undone():
            response = case.call(headers=visitor.headers, base_url="http://localhost")
        statuses[response.status_code] += 1
        case.validate_response(response, checks=[not_a_server_error])

    answers()


def spoilt(route, visitor, target, statuses):
    """A description cannot say which ref or answer is a real one, so valid requests are spoilt."""
    random, body = Random(f"{SEED} {route.name}"), body_for(route, target.known)
    for _ in range(3 * TIMES if body and "file" not in body else 0):
        sent = json.dumps(spoil_value(random, body))
        with undone():
            response = visitor.program.generic(route.method, target.path, sent, "application/json")
        statuses[response.status_code] += 1
        assert response.status_code < 500, sent
    for name in target.values:
        odd = random.choice(["0", "-1", "9" * 30, "%20", "%ED%A0%80", "é" * 300])
        with undone():
            path = route.filled(target.values | {name: odd})
            query, sent = query_for(route), json.dumps({} if "file" in body else body)
            response = visitor.program.generic(
                route.method, path, sent, "application/json", query_params=query
            )
        assert response.status_code < 500, path


@pytest.mark.xdist_group("site")
def test_no_request_gives_a_server_error(whole_site, application):
    site, statuses, failures = whole_site, Counter(), []
    insiders = [Visitor(site, person) for person in site.insiders]
    schema = schemathesis.openapi.from_dict(without_addresses_or_tokens())
    schema.app = application
    for route in (route for route in all_routes() if route.operation):
        operation = schema.find_operation_by_id(route.name)
        visitor, target = furthest(route, site, insiders)
        try:
            generated(operation, route, visitor, target, statuses)
            spoilt(route, visitor, target, statuses)
        except Exception as error:
            error.add_note(f"In {route.name}")
            failures.append(error)

    if failures:
        raise ExceptionGroup("Some operations failed.", failures)
    assert statuses[200] > statuses.total() / 5 and statuses[422]
