"""One run, for someone who may see it, and its evidence bundle."""

import io
import json
import zipfile
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder

from arena.agents.models import AgentVersion, Call
from arena.agents.providers import temperature_of
from arena.base.refusals import NotFound, or_not_found
from arena.engine import Access, Contribution
from arena.methods.averages import trimmed
from arena.reading.uploads import served
from benchmarks.judges import rubrics, verdicts
from benchmarks.judges.access import sees_run
from benchmarks.judges.detectors import DETECTORS
from benchmarks.judges.fields import content_of
from benchmarks.judges.models import Mark, Run
from benchmarks.judges.queries.dossiers import Dossier
from benchmarks.judges.queries.preflight import CHECKS
from benchmarks.judges.queries.standings import as_measured, with_marks
from benchmarks.judges.states import Post

FORMAT_VERSION = 1
AGENT = ("provider", "family", "model", "instructions", "temperature", "max_tokens")
CALL = ("at", "reported_model", "input_tokens", "output_tokens", "cost", "milliseconds", "failure")


@dataclass(frozen=True)
class MarkCard:
    post: Post
    marked: verdicts.JudgeMark
    ratings: list[tuple[str, int]]
    mark: Mark

    @property
    def score(self) -> str:
        return trimmed(self.mark.score)


@dataclass(frozen=True)
class RunPage:
    access: Access
    run: Run
    dossier: Dossier

    @cached_property
    def rulings(self) -> list[dict[str, Any]]:
        """The answers that rule on this run, and that the viewer may read."""
        phase, key = self.dossier.rule.rulings.split(".")
        answers = filter(self._may_read, self.access.state.answers_in([phase]))
        this = (self.run.item, self.run.number)
        ruled = (one.values for one in answers if one.values.get(key))
        return [
            {"ruling": one[key], "reason": one.get("reason", "")}
            for one in ruled
            if (one[key]["item"], one[key]["run"]) == this
        ]

    @cached_property
    def line(self) -> verdicts.EntryVerdict:
        ruling = self.rulings[-1]["ruling"] if self.rulings else {}
        measured = as_measured(self.run, self.dossier.measurement)
        return verdicts.line(self.run.item, self.dossier.item.name, "", measured, ruling)

    @property
    def figures(self) -> list[tuple[str, str]]:
        shown = self.line.shown
        return [(key, shown[key]) for key in (*verdicts.COLUMNS, "confidence") if key in shown]

    @property
    def cards(self) -> list[MarkCard]:
        marks = {mark.post: mark for mark in self.run.marks.all()}
        return [MarkCard(post, one, rated, marks[post]) for post, one, rated in self.line.judges]

    @property
    def findings(self) -> list[tuple[str, str]]:
        return [(DETECTORS[kind].label, said) for kind, said in sorted(self.run.findings.items())]

    @cached_property
    def evidence(self) -> dict[str, str]:
        return self.dossier.evidence(self.run.findings)

    @property
    def passes(self) -> list[dict[str, Any]]:
        return [
            {
                "at": one.at,
                "is_audit": one.is_audit,
                "state": one.state,
                "checks": {check.label: key not in one.faults for key, check in CHECKS.items()},
            }
            for one in self.run.preflights.all()
        ]

    @property
    def siblings(self) -> list[Run]:
        others = Run.objects.filter(arena=self.run.arena_id, item=self.run.item)
        seen = (run for run in others if sees_run(self.access, run, self.dossier.entry))
        return [run for run in seen if run != self.run]

    @property
    def file_name(self) -> str:
        return f"run-{self.run.arena_id}-{self.run.item}-{self.run.number}.zip"

    def as_json(self) -> dict[str, Any]:
        run, taken = self.run, self.dossier.measurement
        return {
            "format": "crux-run",
            "format_version": FORMAT_VERSION,
            "arena": run.arena_id,
            "replaced": run.replaced,
            "why": run.why,
            "rule": self.dossier.rule.model_dump(mode="json"),
            "line": self.line.model_dump(mode="json", exclude={"voice", "rank"}),
            "rulings": self.rulings,
            "findings": run.findings,
            "measurement": taken
            and _of(taken, "at", "digest", "correctness", "consistency", "raw", "printed"),
            "passes": self.passes,
            "marks": [
                _of(mark, "post", "at", "digest", "rubric", "ratings", "adjustment")
                | _of(mark, "confidence", "reasons")
                | {"judge": _version(mark.judge.agent), "is_fallback": mark.judge.is_fallback}
                for mark in run.marks.all()
            ],
            "evidence": self.evidence,
        }

    def bundle(self) -> bytes:
        """A zip archive, which is the same whenever it is made."""
        parts = {"run.json": _written(self.as_json()), "calls.json": _written(self._calls())}
        for post in Post:
            parts[f"rubrics/{post}.txt"] = rubrics.instructions(post).encode()
        rule, state = self.dossier.rule, self.access.state
        frozen = (place.partition(".")[0] for place in (rule.task, rule.tests, rule.answers))
        for answer in filter(self._may_read, [self.dossier.entry, *state.answers_in(list(frozen))]):
            fields = self.access.procedure.phase(answer.stage.phase).fields
            values = self.access.visibility.values_of(answer)
            for key in (f.key for f in fields if f.takes_file and values.get(f.key)):
                file = served(self.access, answer, key)
                parts[f"{key}/{_base(file.name)}"] = content_of(file.digest)
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, content in parts.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        return packed.getvalue()

    def _calls(self) -> list[dict[str, Any]]:
        """Each prompt holds the task, so none is given while that is withheld."""
        words = ("input", "output") if self.dossier.task else ()
        calls = Call.objects.filter(about=self.run.key).select_related("agent")
        return [{"model": c.agent.model, **_of(c, *CALL, *words)} for c in calls if c.agent]

    def _may_read(self, answer: Contribution) -> bool:
        return self.access.visibility.sees_content(answer) and self.access.visibility.sees_words(
            answer
        )


def shown(access: Access, item: int, number: int) -> RunPage:
    runs = Run.objects.filter(arena=access.arena, item=min(item, 2**30), number=min(number, 2**30))
    run = or_not_found(with_marks(runs).first())
    dossier = Dossier(access.state, run.item)
    if not sees_run(access, run, dossier.entry):
        raise NotFound
    return RunPage(access, run, dossier)


def _of(row: object, *names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}


def _version(agent: AgentVersion) -> dict[str, Any]:
    shown = _of(agent, *AGENT) | {"temperature": temperature_of(agent)}
    return {"name": agent.name, "number": agent.number, **shown}


def _base(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2].strip(".") or "file"


def _written(value: Any) -> bytes:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1).encode()
