"""Fits a mechanism's deciding vote to one occasion."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.spec.files import validate
from arena.spec.schema import Procedure


@dataclass(frozen=True, kw_only=True)
class Voting:
    minutes: int
    quorum: str
    threshold: str | None = None
    # With options, the ballot ranks them.
    options: Sequence[str] = ()
    # The first ballot decides.
    by_any_one: bool = False


def with_voting(procedure: Procedure, voting: Voting) -> Procedure:
    rules, key = procedure.as_json(), procedure.outcome[0]
    rule = rules["results"][key]
    phase_key, field_key = rule["ballot"].split(".")
    phase = rules["phases"][procedure.position(phase_key)]
    phase["minutes"], rule["quorum"] = voting.minutes, voting.quorum
    if voting.threshold:
        rule["threshold"] = voting.threshold
    if voting.by_any_one:
        phase["needs"], rule["quorum"] = "any", "0"
    if voting.options:
        ranking = {
            "key": field_key,
            "type": "ranking",
            "label": "Your ranking",
            "options": voting.options,
        }
        phase["fields"] = [ranking if f["key"] == field_key else f for f in phase["fields"]]
        rule.pop("threshold")
        rule["rule"] = "ranked"
    return validate(rules)
