"""docs/mechanisms.md gives each rule's inputs as the rule has them."""

import json
import re
from typing import Literal, get_args, get_origin

import pytest

from arena.catalogue.built_in import built_in
from arena.spec.fields.base import FIELD_TYPES
from arena.spec.rules.base import RULES, Rule
from tests.servers import ROOT

PAGE = (ROOT / "docs/mechanisms.md").read_text()
SECTIONS = dict(re.findall(r"^#### `(\w+)`\n(.*?)(?=^#|\Z)", PAGE, re.MULTILINE | re.DOTALL))
LATEST = {name: rule for (name, _), rule in sorted(RULES.items())}


def described(name):
    """By input: whether it is in italics, what it takes, and its default."""
    base = re.search(r"the inputs of `(\w+)`", SECTIONS[name])
    inputs = described(base[1]) if base else {}
    for keys, takes, default in re.findall(
        r"^\| (.*`\*?) \| (.+) \| (.+) \|$", SECTIONS[name], re.M
    ):
        inputs |= {key.strip("*`"): (key[0] == "*", takes, default) for key in keys.split(", ")}
    return inputs


def default_of(field):
    if field.is_required():
        return "required"
    return "none" if field.default in (None, "", ()) else f"`{json.dumps(field.default)}`"


def types_read(name):
    """A few rules check a field's type themselves, and the built-in mechanisms show which."""
    used = {
        key: procedure.places[place].type
        for procedure in built_in().values()
        for rule in procedure.results.values()
        if rule.rule == name
        for key, value in rule
        if isinstance(value, str)
        for place in (value, *(f"{phase}.{value}" for phase in getattr(rule, "phases", ())))
        if place in procedure.places
    }
    return used | LATEST[name].reads


def test_every_rule_and_field_type_is_described():
    assert SECTIONS.keys() == LATEST.keys()
    types = PAGE.partition("## Field types")[2].partition("\n## ")[0]
    named = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\| (.+?) \|", types, re.MULTILINE)))
    assert sorted(named) == sorted(FIELD_TYPES)


@pytest.mark.parametrize("name", LATEST)
def test_a_rules_inputs_are_given_with_their_types_and_defaults(name):
    rule, said, reads = LATEST[name], described(name), types_read(name)
    fields = {key: one for key, one in rule.model_fields.items() if key not in Rule.model_fields}

    assert {key: (settable, default) for key, (settable, _, default) in said.items()} == {
        key: (bool(one.json_schema_extra), default_of(one)) for key, one in fields.items()
    }
    if fields:
        over = re.search(r"reads phases over (.+?)\.", SECTIONS[name])[1]
        assert tuple(re.findall(r"`(\w+)`", over)) == rule.over
    for key, field in fields.items():
        takes, kind = said[key][1], get_origin(field.annotation)
        pointed_at = re.match(r"(?:the key of )?an? (?:list of )?`(\w+)` field", takes)
        assert (pointed_at and pointed_at[1]) == reads.get(key), key
        assert takes.startswith("a list") == (kind is tuple), key
        if kind is Literal:
            options = [one for one in get_args(field.annotation) if one]
            assert re.findall(r"`(\w+)`", takes) == options, key
        bounds = [
            getattr(m, end) for m in field.metadata for end in ("ge", "le") if hasattr(m, end)
        ]
        if len(bounds) == 2:
            assert takes.endswith("{} to {:,}".format(*bounds)), key
