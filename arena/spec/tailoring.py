"""Applies a proposer's choices, or an amendment, to a set of terms."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from arena.base import text
from arena.base.faults import Faults, read_all
from arena.base.refusals import Invalid, Refusal
from arena.base.settings import settings_of
from arena.base.strict import invalid
from arena.spec import item_tables
from arena.spec.effects import SUBJECT
from arena.spec.files import validate
from arena.spec.phases import Identity
from arena.spec.schema import Procedure, RubricSet
from arena.spec.terms import AUDIENCES, AppealTerms, LabTerms, LinkedSubject, Stakes, Terms

MOST_QUESTION = 500
MOST_SUBJECTS = 20
LONGEST = {"background": 10_000, "basis": 1000, "exit_criteria": 2000, "outcome_plan": 2000}


@dataclass(frozen=True, kw_only=True)
class Changes:
    """Whatever is None, or not mentioned, stays as it is."""

    question: str | None = None
    audience: str | None = None
    lab: LabTerms | None = None
    background: str | None = None
    subjects: Sequence[str] | None = None
    links: Mapping[str, LinkedSubject] = field(default_factory=dict)
    items: Sequence[str] | None = None
    # The columns of each of those items.
    details: Sequence[Mapping[str, Any]] | None = None
    basis: str | None = None
    exit_criteria: str | None = None
    outcome_plan: str | None = None
    providers: Sequence[str] | None = None
    private_help: bool | None = None
    may_be_shared: bool | None = None
    stakes: Stakes | None = None
    appeal: AppealTerms | None = None
    rubric: RubricSet | None = None
    most_rounds: int | None = None
    # By phase: its length, and what its answers must include.
    minutes: Mapping[str, int] = field(default_factory=dict)
    seconds: Mapping[str, int] = field(default_factory=dict)
    required: Mapping[str, Sequence[str]] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)


def changed(terms: Terms, changes: Changes) -> Terms:
    names = ["question", "audience", "subjects", "items", "stakes", "appeal", *LONGEST]
    given = {name: getattr(changes, name) for name in names}
    values = {name: getattr(terms, name) if given[name] is None else given[name] for name in names}
    procedure = _procedure(terms.procedure, changes)
    if values["audience"] not in AUDIENCES:
        raise Invalid("audience", f"Choose {text.listing(AUDIENCES, 'or')}.")
    values["lab"] = (changes.lab or terms.lab) if values["audience"] == "lab" else None
    if values["audience"] == "lab" and not values["lab"]:
        raise Invalid("lab", "Say which lab it is for.")
    for name, most in LONGEST.items():
        values[name] = text.checked(values[name], field=name, most=most)
    values["question"] = text.checked(
        text.one_line(values["question"]),
        field="question",
        most=MOST_QUESTION,
        missing=f"State the {procedure.words.question.lower()}.",
    )
    values["subjects"] = _lines("subjects", values["subjects"], 0, MOST_SUBJECTS)
    providers = terms.providers if changes.providers is None else changes.providers
    values["providers"] = tuple(sorted(set(_lines("providers", providers, 0, MOST_SUBJECTS))))
    if changes.private_help not in (None, terms.allows_private_help):
        values["private_help"] = changes.private_help
    if changes.may_be_shared is not None:
        values["may_be_shared"] = changes.may_be_shared
    values["links"] = terms.links | _links(procedure, changes.links)
    span = (procedure.items.min, procedure.items.max) if procedure.items else (0, 0)
    values["items"] = _lines("items", values["items"], *span)
    values["details"] = _details(terms, changes, len(values["items"]))
    route = text.one_line(values["appeal"].route) or AppealTerms().route
    values["appeal"] = values["appeal"].model_copy(update={"route": route})
    return terms.model_copy(update={**values, "procedure": procedure})


def formatted(terms: Terms, key: str | None) -> Terms:
    offered = [one.key for one in terms.procedure.formats]
    if key and key not in offered:
        raise Invalid("format", f"Choose {text.listing(offered, 'or') or 'none for this one'}.")
    return terms.model_copy(update={"procedure": terms.procedure.in_format(key)})


def blinded(procedure: Procedure, key: str | None) -> Procedure:
    """The procedure with one of its blindings applied: the first, unless another is named."""
    offered = {blinding.key: blinding for blinding in procedure.blindings}
    if key and key not in offered:
        raise Invalid("blinding", f"Choose {text.listing(offered, 'or') or 'none for this one'}.")
    if not offered:
        return procedure
    chosen = offered[key] if key else procedure.blindings[0]
    rules = {**procedure.as_json(), "blindings": [chosen.model_dump()]}
    for role in rules["roles"]:
        role["blind"] = role["blind"] or role["key"] in chosen.blind
    for phase in rules["phases"]:
        if phase["identity"] == Identity.NAMED and set(phase["who"]) & set(chosen.blind):
            phase["identity"] = Identity.BLIND
        if phase["key"] in chosen.secret:
            scores = {field.key for field in procedure.phase(phase["key"]).fields if field.is_score}
            phase["identity"] = Identity.AGGREGATE
            phase["fields"] = [field for field in phase["fields"] if field["key"] in scores]
    for key, rule in procedure.results.items():
        if rule.roll_in in chosen.secret:
            rules["results"][key] |= {"secret": True, "reason": None}
    return validate(rules)


def _links(procedure: Procedure, given: Mapping[str, LinkedSubject]) -> dict[str, LinkedSubject]:
    kinds = {link.key: link.kind for link in procedure.links}
    for key, link in given.items():
        if key not in kinds:
            known = text.listing(kinds) or "none"
            raise Invalid("links", f"There is no link called {key}. This mechanism has {known}.")
        if link.ref and not re.fullmatch(rf"{kinds[key]}:[1-9][0-9]{{0,8}}", link.ref):
            raise Invalid(f"links.{key}", f"Give it as {kinds[key]}:ID.")
    return {
        key: LinkedSubject(ref=link.ref, why_none="" if link.ref else text.one_line(link.why_none))
        for key, link in given.items()
    }


def _details(terms: Terms, changes: Changes, items: int) -> tuple[dict[str, Any], ...]:
    listed = terms.procedure.items
    kept = terms.details if changes.items is None else [{}] * items
    given = kept if changes.details is None else changes.details
    known = {column.key for column in listed.columns} if listed else set()
    known |= {SUBJECT} if listed and listed.picks else set()
    if unknown := {key for details in given for key in details} - known:
        raise Invalid("items", f"The items have no column called {text.listing(sorted(unknown))}.")
    if not (listed and known):
        return ()
    if len(given) != items:
        raise Invalid("items", f"There are {items} items, and details of {len(given)}.")
    if listed.picks:
        return _picked([details.get(SUBJECT) for details in given], listed.picks)
    placed = enumerate(given, 1)
    return tuple(read_all(lambda at: item_tables.checked(at[1], listed, f"Item {at[0]}"), placed))


def _picked(refs: Sequence[Any], kinds: Sequence[str]) -> tuple[dict[str, Any], ...]:
    for number, ref in enumerate(refs, 1):
        if ref and not re.fullmatch(rf"({'|'.join(kinds)}):[1-9][0-9]{{0,8}}", str(ref)):
            wanted = text.listing((f"{kind}:ID" for kind in kinds), "or")
            raise Invalid("items", f"Item {number}: give its {SUBJECT} as {wanted}.")
        if ref and ref in refs[: number - 1]:
            raise Invalid("items", f"Item {number} is the same as item {refs.index(ref) + 1}.")
    return tuple({SUBJECT: ref} if ref else {} for ref in refs)


def _set(procedure: Procedure, rules: dict[str, Any], settings: Mapping[str, Any]) -> None:
    known = procedure.settings
    if unknown := settings.keys() - known.keys():
        offered = text.listing(known) or "none"
        raise Invalid(
            "settings", f"There is no setting {min(unknown)}. This mechanism has {offered}."
        )
    for owner, way in procedure.settable_parts():
        data: Any = rules
        for step in way:
            data = data[step]
        own = {s.name: settings[s.name] for s in settings_of(owner) if s.name in settings}
        if not own:
            continue
        data.update(
            {name: text.one_line(v) if isinstance(v, str) else v for name, v in own.items()}
        )
        try:
            type(owner).model_validate(data)
        except ValidationError as error:
            emptied = next((name for name in own if not data[name]), "")
            faults = {name or emptied: fault for name, fault in invalid(error).fields.items()}
            raise _badly_set(procedure, faults) from None


def _badly_set(procedure: Procedure, faults: Mapping[str, str]) -> Refusal:
    named = {f"settings.{n}": f"{procedure.settings[n].label}: {f}" for n, f in faults.items()}
    return Refusal("invalid", " ".join(named.values()), named)


def _lines(name: str, given: Sequence[str], least: int, most: int) -> tuple[str, ...]:
    lines = [line for line in map(text.one_line, given) if line]
    if not least <= len(lines) <= most:
        span = f"exactly {most}" if least == most else f"from {least} to {most}"
        raise Invalid(name, f"Give {span}. There are {len(lines)}.")
    faults = Faults()
    for number, line in enumerate(lines, 1):
        if problem := text.too_long(line, item_tables.MOST_LINE):
            faults.add(Invalid(name, f"Item {number}: {problem}"))
    faults.refuse()
    return tuple(lines)


def _procedure(procedure: Procedure, changes: Changes) -> Procedure:
    rules = procedure.as_json()
    known = {phase.key for phase in procedure.phases}
    if unknown := {*changes.minutes, *changes.seconds, *changes.required} - known:
        raise Invalid("rounds", f"There is no phase called {text.listing(sorted(unknown))}.")
    for phase in rules["phases"]:
        if (minutes := changes.minutes.get(phase["key"], phase["minutes"])) != phase["minutes"]:
            phase.update(minutes=minutes, seconds=None)
        if phase["key"] in changes.seconds:
            phase["seconds"] = changes.seconds[phase["key"]]
        for output in changes.required.get(phase["key"], []):
            _require(phase, output)
        if phase["repeat"] and changes.most_rounds is not None:
            phase["repeat"]["max"] = changes.most_rounds
    _set(procedure, rules, changes.settings)
    chosen = changes.rubric
    if chosen and not procedure.rubrics:
        raise Invalid("rubrics", "Nothing is scored in this mechanism, so it takes no rubric.")
    rules["rubrics"] = [chosen.model_dump(mode="json")] if chosen else rules["rubrics"][:1]
    tailored = validate(rules)
    for rule in tailored.results.values():
        if faults := rule.misfits(tailored.rubric):
            raise _badly_set(tailored, faults)
    return tailored


def _require(phase: dict[str, Any], output: str) -> None:
    """An output that the phase does not ask for yet becomes a question of its own."""
    key = re.sub(r"[^a-z0-9]+", "_", output.lower()).strip("_")
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", key):
        raise Invalid(
            "rounds", f"“{output}” cannot name an output: start it with a letter from a to z."
        )
    for asked in phase["fields"]:
        if asked["key"] == key:
            asked["required"] = True
            return
    phase["fields"].append({"key": key, "type": "prose", "required": True, "brief": True})
