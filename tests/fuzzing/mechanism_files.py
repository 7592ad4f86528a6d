"""Random mechanism files. Each grows from a valid one, by changes that leave it valid."""

import json
import tomllib
from copy import deepcopy

from arena.base.refusals import Refusal
from arena.catalogue.built_in import BUILT_IN
from arena.spec.files import validate
from arena.spec.roles import RoleRef

YES = {"field": "verdict", "equals": "yes"}
VERDICT = {"key": "verdict", "type": "choice", "required": True}
VERDICT["options"] = {"yes": "Yes", "no": "No", "abstain": "Abstain"}
WORDS = {"key": "words", "type": "prose", "required": True}
MERIT = {"key": "merit", "type": "scale", "required": True, "min": 1, "max": 9}
MORE_FIELDS = [
    {"key": "lines", "type": "list"},
    {"key": "lines", "type": "list", "once": True},
    {"key": "chance", "type": "probability", "required": True},
    {"key": "range", "type": "interval", "unit": "mg"},
    {"key": "paper", "type": "file", "required": True},
    {"key": "sources", "type": "citations", "min": 1},
    {"key": "frozen", "type": "citations", "min": 1, "frozen_only": True},
    {"key": "shown", "type": "exhibits", "required": True},
    {"key": "edges", "type": "claims"},
    {"key": "confirmed", "type": "confirmations", "required": True},
    {"key": "aside", "type": "prose", "only": ["chair"]},
    {"key": "stake", "type": "pledge"},
    {"key": "when", "type": "moment", "required": True},
    {"key": "order", "type": "ranking", "options": {"one": "One", "two": "Two"}},
]
SMALL = {
    "slug": "random",
    "version": 1,
    "use_when": "Never.",
    "items": {"min": 1, "max": 2},
    "outcome": ["ratings"],
    "roles": {
        "chair": {"ref": "role:presiding-officer"},
        "author": {"ref": "role:submitter"},
        "rater": {"ref": "role:scoring-panelist", "seats": {"min": 1, "max": 2}},
    },
    "phases": [
        {"key": "first", "who": ["author"], "hours": 1, "fields": [WORDS, VERDICT]},
        {"key": "second", "who": ["rater"], "hours": 1, "fields": [WORDS, VERDICT]},
        {"key": "rating", "who": ["rater"], "hours": 1, "fields": [MERIT, VERDICT]}
        | {"over": "each_item", "reveal": "at_close"},
    ],
    "results": {
        "ratings": {"label": "Ratings", "rule": "medians", "version": 1, "rating": "rating.merit"}
    },
}


def phase_changes(data, random):
    roles, phases = [*data["roles"], "audience"], [phase["key"] for phase in data["phases"]]
    role, phase = random.choice(roles), random.choice(phases)
    result = random.choice([*data["results"]])
    overs = ["arena", "each_item", "all_items", "each_exhibit", "opposing_exhibits"]
    flags = ["optional", "freeze", "releases", "shuffled", "extends_once", "tells_owner"]
    flags += ["skip_in_last_round", "skip_if_none"]
    return [
        *[{"who": random.sample(roles, random.choice([1, 1, 2]))}] * 3,
        *[{"over": random.choice([*overs, "each_admitted"])}] * 2,
        *[{random.choice(flags): random.random() < 0.8}] * 3,
        {"over": "assigned_items", "assign": {"per_item": random.choice([1, 2, 3])}},
        {"over": "assigned_items", "assigned_in": phase},
        {"over": "each_item", "pace": random.choice(["queue", "in_order"])},
        {"pace": random.choice(["together", "queue", "in_order"])},
        {"needs": random.choice(["each", "any", "jointly"])},
        {"needs": "jointly", "fields": [WORDS], "on_impasse": phase},
        {"answers": "replaceable", "reveal": "at_close"},
        {"answers": "repeatable", "quota": 2},
        {"reveal": random.choice(["at_once", "at_close", "on_release", "at_outcome"])},
        {"identity": random.choice(["blind", "pseudonym", "aggregate"]), "reveal": "at_close"},
        {"on_miss": random.choice(["skip", "late", "forfeit", "pause"])},
        {"creates": random.choice(["exhibit", "amendment", "entry", "version"])}
        | {"reveal": "at_close"},
        {"over": "each_exhibit", "admits": YES},
        {random.choice(["stops", "drops", "recuses"]): YES},
        {random.choice(["adds", "rewords"]): "lines"},
        {"only": [role]},
        {"starts_from": phase},
        {random.choice(["tally", "shows"]): [result]},
        {"asks": result},
        {"repeat": {"from": phase, "max": 2} | random.choice([{}, {"when": YES}])},
    ]


def role_changes(data, random):
    role, phase = random.choice([*data["roles"]]), random.choice(data["phases"])["key"]
    least = random.choice([0, 1, 2])
    return [
        {"ref": random.choice(list(RoleRef)).value},
        {"seats": {"min": least, "max": random.choice([least or 1, 2])}},
        {random.choice(["blind", "by_list", "interested", "named_at_last"]): True},
        {"consent": "I agree."},
        {"deputy": role},
        {"not_with": [role]},
        {"joins_in": phase},
    ]


def file_changes(data, random):
    role = random.choice([*data["roles"]])
    return [
        {random.choice(["casual", "convened", "disputable"]): True},
        {"items": random.choice([None, {"min": 0, "max": 1}, {"min": 2, "max": 2}])},
        {"draw": {"role": role, "size": 3, "alternates": 0}},
    ]


def change(data, random):
    phase, role = random.choice(data["phases"]), random.choice([*data["roles"].values()])
    chance = random.random()
    if chance < 0.7:
        phase |= random.choice(phase_changes(data, random))
    elif chance < 0.82:
        phase["fields"] = [*phase["fields"], random.choice(MORE_FIELDS)]
    elif chance < 0.95:
        role |= random.choice(role_changes(data, random))
    else:
        data |= random.choice(file_changes(data, random))


def grown(start, random, changes):
    for _ in range(50 * changes):
        changed = deepcopy(start)
        change(changed, random)
        try:
            validate(changed)
        except Refusal:
            continue
        start, changes = changed, changes - 1
        if not changes:
            break
    return start


def shipped(slug):
    data = tomllib.loads((BUILT_IN / f"{slug}.toml").read_text())
    data.pop("format_version", None)
    return data | {"slug": "random"}


def as_toml(data):
    return "\n".join(_pairs(data))


def _pairs(table):
    return [f"{json.dumps(k)} = {_inline(v)}" for k, v in table.items() if v is not None]


def _inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(_pairs(value)) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
