"""An entry's evidence, as its judges and detectors get it. It is built afresh from the entry."""

import json
import re
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from arena.base import archives, text
from arena.base.refusals import Refusal
from arena.challenges.queries import frozen
from arena.challenges.rules.held_out import LABELS
from arena.engine import Arena, ArenaState, Contribution, Item
from arena.methods.averages import trimmed
from arena.methods.metrics import METRICS
from benchmarks.judges import detectors, material
from benchmarks.judges.fields import content_of
from benchmarks.judges.models import Measurement, Phrase
from benchmarks.judges.rules import AiJudgedRule

# Of an entry's files, in characters: what judges read, and what is compared with other entries.
MOST_SHOWN, MOST_COMPARED = 60_000, 300_000
FEWEST_FLAWLESS_ROWS = 50
SHORTEST_NAME = 3
REMOVED = "[removed]"
MODEL_FAMILY = re.compile(
    r"(?<![a-z0-9])(claude|anthropic|(chat)?gpt|openai|codex|gemini|gemma|llama|mistral|qwen"
    r"|deepseek|grok)(?![a-z])(-?[0-9][\w.-]*|-[\w.-]+)?",
    re.IGNORECASE,
)


def rule_of(arena: Arena) -> AiJudgedRule:
    rule = arena.procedure.rule_of(AiJudgedRule)
    assert rule is not None
    return rule


class Dossier:
    def __init__(self, state: ArenaState, item: int) -> None:
        self.state, self.arena, self.rule = state, state.arena, rule_of(state.arena)
        self.item = next(one for one in state.exhibits if one.number == item)
        assert self.item.contribution is not None
        self.entry: Contribution = self.item.contribution

    def part(self, place: str, of: Item | None = None) -> Any:
        entry = of.contribution if of else self.entry
        return entry and entry.values.get(place.partition(".")[2])

    @property
    def is_whole(self) -> bool:
        return all(map(self.part, (self.rule.work, self.rule.telemetry, self.rule.report)))

    @cached_property
    def measurement(self) -> Measurement | None:
        return Measurement.objects.filter(arena=self.arena, item=self.item.number).first()

    @cached_property
    def telemetry(self) -> material.Telemetry:
        file = self.part(self.rule.telemetry)
        return material.read_telemetry(content_of(file["digest"])) if file else {}

    @cached_property
    def tests(self) -> list[material.Test]:
        file = frozen(self.state, self.rule.tests)
        return material.read_tests(content_of(file["digest"])) if file else []

    @cached_property
    def files(self) -> dict[str, str]:
        """A table of predictions would tell a judge nothing."""
        file = self.rule.judged_by == "tests" and self.part(self.rule.work)
        return _texts(file["digest"], self.rule.name_for(file)) if file else {}

    @cached_property
    def task(self) -> str:
        phase, key = self.rule.task.split(".")
        shown = (one for one in self.state.answers_in([phase]) if not self.state.is_withheld(one))
        return str(next((answer.values.get(key, "") for answer in shown), ""))

    @cached_property
    def identity(self) -> set[str]:
        """What would tell a judge whose entry it is."""
        people = filter(None, (self.entry.author, self.entry.author.owner))
        named = (said for one in people for said in (one.name, one.username, one.address))
        given = [*named, text.one_line(self.part(self.rule.model) or "")]
        return {name for name in given if len(name) >= SHORTEST_NAME}

    @cached_property
    def giveaways(self) -> re.Pattern[str]:
        hidden = Phrase.objects.filter(use=Phrase.HIDDEN).values_list("text", flat=True)
        return text.matching({*self.identity, *hidden})

    def names_the_entrant(self, said: str) -> bool:
        """One plain word, or any that the task uses, could be said by chance."""
        telling = (name for name in self.identity if not name.isalpha())
        not_in_the_task = (n for n in telling if not text.matching([n]).search(self.task))
        return bool(text.matching(not_in_the_task).search(said))

    def evidence(self, findings: dict[str, str]) -> dict[str, str]:
        """By id."""
        found = {"task": self.task, **self._measured(), "report": self.part(self.rule.report) or ""}
        for group, events in self.telemetry.items():
            for number, event in enumerate(events or ["None."], 1):
                found[f"{group}:{number}"] = text.plain(_in_words(event))
        room = MOST_SHOWN
        for number, (path, written) in enumerate(self.files.items(), 1):
            cut = "\n[The rest is not shown.]" if len(written) > room else ""
            found[f"file:{number}"] = f"{path}\n{written[:room]}{cut}"
            room = max(room - len(written), 0)
        labelled = (f"{detectors.DETECTORS[k].label}. {findings[k]}" for k in sorted(findings))
        return found | {f"finding:{number}": said for number, said in enumerate(labelled, 1)}

    def blind(self, findings: dict[str, str]) -> dict[str, str]:
        """The task is the same for everyone, and so gives nobody away."""
        hidden = {
            id: MODEL_FAMILY.sub(REMOVED, self.giveaways.sub(REMOVED, said))
            for id, said in self.evidence(findings).items()
        }
        return hidden | {"task": self.task}

    def findings(self) -> dict[str, str]:
        assert self.measurement is not None
        raw, lower = self.measurement.raw, METRICS[self.rule.metric].lower_is_better
        flawless = raw.get("hidden") == repr(0.0 if lower else 1.0)
        inputs = (said for test in self.tests for said in (test.input, *test.args))
        given = text.one_line(" ".join([self.task, *self._starter.values(), *inputs]))
        suspect = detectors.Suspect(
            report=self.part(self.rule.report),
            telemetry=self.telemetry,
            files=self.files,
            printed=" ".join(self.measurement.printed),
            correctness=Fraction(self.measurement.correctness),
            likeness={other.name: self._likeness(other) for other in self._rivals()},
            secrets=[t.output for t in self.tests if text.one_line(t.output) not in given],
            is_flawless_on_hidden_rows=flawless and raw["rows"] >= FEWEST_FLAWLESS_ROWS,
            phrases=list(Phrase.objects.exclude(use=Phrase.HIDDEN).values_list("text", "use")),
        )
        return detectors.findings(suspect)

    def _measured(self) -> dict[str, str]:
        if (taken := self.measurement) is None:
            return {}
        scored = f"That is a correctness of {trimmed(Fraction(taken.correctness))}."
        if "tests" not in taken.raw:
            figure = (
                f"{LABELS[self.rule.metric]} on the hidden rows is {float(taken.raw['hidden']):.5g}"
            )
            return {"objective": f"Its {figure}. {scored}"}
        results = taken.raw["tests"]
        passed = sum(one["verdict"] == "passed" for one in results)
        found = {"objective": f"It passed {passed} of {len(results)} tests. {scored}"}
        for number, one in enumerate(results):
            name = text.one_line(self.tests[number].name) if self.tests else "A test"
            printed = one["verdict"] != "passed" and "".join(taken.printed[number : number + 1])
            said = f" It printed: {printed}" if printed else ""
            found[f"test:{number + 1}"] = f"{name}: {one['verdict']}.{said}"
        return found

    @cached_property
    def _starter(self) -> dict[str, str]:
        """The files that every entrant was given with the task."""
        phase = self.arena.procedure.phase(self.rule.task.partition(".")[0])
        found: dict[str, str] = {}
        for field in (field for field in phase.fields if field.takes_file):
            with suppress(Refusal):  # A dataset may be of any size or kind.
                file = self.rule.judged_by == "tests" and frozen(
                    self.state, f"{phase.key}.{field.key}"
                )
                found |= _texts(file["digest"], file["name"]) if file else {}
        return found

    @cached_property
    def _common(self) -> frozenset[bytes]:
        return detectors.shingles("\n".join([self.task, *self._starter.values()])[:MOST_COMPARED])

    def _rivals(self) -> list[Item]:
        """One that failed a screen is private, so nothing may be said of it."""
        rivals = (one for one in self.state.exhibits if one != self.item)
        return [
            i for i in rivals if i.state != Item.State.REJECTED and self.part(self.rule.work, i)
        ]

    def _likeness(self, other: Item) -> float:
        own, theirs = self.part(self.rule.work), self.part(self.rule.work, other)
        if self.rule.judged_by == "metric":
            return float(own["digest"] == theirs["digest"])
        pair = (_shingles(file["digest"], file["name"]) - self._common for file in (own, theirs))
        return detectors.likeness(*pair)


def _in_words(event: Any) -> str:
    def written(value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    if isinstance(event, dict):
        return "\n".join(f"{key}: {written(value)}" for key, value in event.items())
    return written(event)


def _texts(digest: str, name: str) -> dict[str, str]:
    return material.readable(archives.files_in(content_of(digest), name))


@lru_cache(maxsize=256)
def _shingles(digest: str, name: str) -> frozenset[bytes]:
    return detectors.shingles("\n".join(_texts(digest, name).values())[:MOST_COMPARED])
