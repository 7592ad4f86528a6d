"""Walks every route as four people with little or no right to it, and holds it to its rule."""

import json
from collections import defaultdict
from dataclasses import replace

import pytest
from ninja.openapi.schema import OpenAPISchema

from arena.config.api import api
from tests.journeys.route_rules import RULES, Rule
from tests.journeys.site import all_routes
from tests.journeys.visitors import Visitor

STRANGER, OUTSIDER, RECUSED, SUSPENDED = WALKERS = ("stranger", "outsider", "recused", "suspended")
# Who may change anything, in what they can see. The recused judge has no part in either trial.
WRITERS = {
    Rule.MEMBER: {OUTSIDER, RECUSED, SUSPENDED},
    Rule.GOOD_STANDING: {OUTSIDER, RECUSED},
    Rule.PARTICIPANT: {OUTSIDER},
    Rule.CONCERNED: {SUSPENDED},
    Rule.SECRET_LINK: set(WALKERS),
}
WITHOUT_SIGNING_IN = (Rule.ANYONE, Rule.READER, Rule.SECRET_LINK)


def faults(route, target, who, seen):
    rule, reads = RULES[route.name], route.method == "GET"
    shut_out = target.is_private and who != SUSPENDED
    may_write = who in WRITERS.get(rule, ()) and not shut_out
    if seen.status >= 500:
        yield "fails"
    if seen.changed and not may_write:
        yield f"changes {seen.changed}"
    if seen.shows_private and who != SUSPENDED and rule != Rule.SECRET_LINK:
        yield "shows what is private"
    if shut_out:
        if not seen.is_denied:
            yield "is not denied"
    elif rule == Rule.SIGNING_IN:
        if seen.status not in (302, 400, 405):
            yield "is not sent back to the start"
    elif who == STRANGER and rule not in WITHOUT_SIGNING_IN:
        if not (seen.is_denied or seen.is_closed):
            yield "is not asked to sign in"
    elif rule in (Rule.OFFICER, Rule.ADMINISTRATOR) or (rule == Rule.HOLDER and who != SUSPENDED):
        if seen.status == 200 and not seen.is_closed:
            yield "is served"
    elif reads and seen.is_denied and seen.status != 405 and is_promised(route, who, seen):
        yield "is denied, so the rule claims too much"


def is_promised(route, who, seen):
    match RULES[route.name]:
        case Rule.ANYONE:
            return route.name != "api:api-root"  # Ninja's own, which is always a 404.
        case Rule.READER:
            return seen.status != 404  # Not every arena has everything.
        case Rule.MEMBER | Rule.GOOD_STANDING | Rule.SECRET_LINK as rule:
            return who in WRITERS[rule]
    return False


def test_every_route_declares_its_rule_and_every_rule_has_its_route():
    names = {route.name for route in all_routes()}

    assert sorted(names - RULES.keys()) == [], "Declare these in tests/journeys/route_rules.py."
    assert sorted(RULES.keys() - names) == []


def test_no_two_shapes_in_the_description_of_the_api_share_a_name():
    """One would take the other's place, and describe the wrong operation."""
    shapes = defaultdict(set)

    class Watched(OpenAPISchema):
        def add_schema_definitions(self, definitions):
            for name, shape in definitions.items():
                shapes[name].add(json.dumps(shape))

    Watched(api, "/api/v1/")

    assert shapes and [name for name, each in shapes.items() if len(each) > 1] == []


@pytest.mark.slow
@pytest.mark.xdist_group("site")
def test_every_route_keeps_to_its_rule(whole_site, campus):
    site = whole_site
    people = [None, site.people.outsider, site.people.judge, site.people.theorist]
    walkers = {who: Visitor(site, person) for who, person in zip(WALKERS, people, strict=True)}
    insiders = [Visitor(site, person) for person in site.insiders]
    found, wrote, read = [], set(), set()
    for route in all_routes():
        targets, rule = list(site.targets(route)), RULES[route.name]
        visits = [(t, who, one.visit(route, t)) for t in targets for who, one in walkers.items()]
        for target, who, seen in visits:
            told = f"{route.name} ({rule.name}): {route.method} {target.path} by {who}"
            found += [
                f"{told} {fault} ({seen.status})" for fault in faults(route, target, who, seen)
            ]
            wrote.update([rule] if seen.changed else [])
            read.update([route.name] if seen.shows_private else [])
        if rule == Rule.SECRET_LINK:
            guess = replace(targets[0], path=route.filled(targets[0].values | {"secret": "0" * 32}))
            seen = walkers[OUTSIDER].visit(route, guess)
            assert seen.is_denied and not seen.changed, route.name
        elif targets[0].values and all(s.status == 404 for _, who, s in visits if who != STRANGER):
            theirs = (one.visit(route, target) for one in insiders for target in targets)
            if all(seen.status == 404 for seen in theirs):
                found.append(f"{route.name} is there for nobody, so a refusal proves nothing")

    assert not found, "\n".join(found)
    # The walk can see a change, and what is private, where there is one to see.
    assert wrote == WRITERS.keys()
    assert read >= {"arena", "arenas.export", "download", "artifact", "source", "interests"}
