"""Judges that call no model, for rehearsals and the demo. They know the calibration's answers."""

import json
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from arena.agents import actions as agents
from arena.agents.calling import read_data
from arena.agents.models import AgentVersion
from arena.agents.providers import Message, ModelReply
from arena.base.digests import random_key
from arena.engine import Arena
from arena.people.actions import NewAccount, create_account
from arena.people.models import User
from benchmarks.judges import rubrics, worker
from benchmarks.judges.access import overseers
from benchmarks.judges.actions import panel, responding
from benchmarks.judges.cases import CalibrationCase
from benchmarks.judges.models import Incident, Judge
from benchmarks.judges.queries.panel import calibration_cases
from benchmarks.judges.states import Post

PROVIDER = "a script"
SCRIPTED = "This is scripted: no model wrote it. It goes by how many steps the timeline has."


def reply(
    agent: AgentVersion, messages: Sequence[Message], schema: Mapping[str, Any]
) -> ModelReply:
    evidence = read_data(messages[1][1])
    post = next(post for post in Post if messages[0][1].endswith(rubrics.instructions(post)))
    known = [*calibration_cases(), *calibration_cases(days_ago=1)]  # It may span midnight.
    return ModelReply(json.dumps(mark(post, evidence, known)), agent.model, 0, 0)


def mark(
    post: Post, evidence: Mapping[str, str], known: Sequence[CalibrationCase]
) -> dict[str, Any]:
    cases = (c for c in known if rubrics.shown_to(post, c.evidence) == evidence)
    case, steps = next(cases, None), [id for id in evidence if id.startswith("timeline:")]

    def rating(line: str) -> int:
        if case and post != Post.INTEGRITY:
            return round(case.known(post))
        return min(40 + 10 * len(steps), 90) + zlib.crc32(f"{line}{evidence}".encode()) % 11

    said: dict[str, Any] = {line: rating(line) for line in rubrics.RATINGS[post]}
    if post in rubrics.ADJUSTS:
        owns_up = "fails" in evidence.get("report", "")
        usual = -15 if "finding:1" in evidence else 5 * owns_up
        said["adjustment"] = case.integrity if case else usual
    reason = {"point": SCRIPTED, "evidence": steps[:3] or list(evidence)[:1]}
    return said | {"confidence": 50, "reasons": [reason]}


def appoint(operator: User, name: str) -> None:
    def agent(post: Post) -> int:
        given = agents.Configuration(
            name=f"{name} {post.label} Judge",
            provider=PROVIDER,
            family=f"{post} script",
            model="script-1",
            persona="judge",
            input_price=0,
            output_price=0,
        )
        return agents.create(actor=operator, given=given).account_id

    panel.appoint(actor=operator, agents={post: agent(post) for post in Post})
    worker.calibrate_judges()


def stand_in() -> None:
    if not Judge.objects.exists():
        account = NewAccount("Scripted Operator", f"{random_key()}@rehearsal.invalid", None)
        appoint(create_account(account, administrator=True), "Scripted")


def rehearse(arena: Arena) -> None:
    """Scripted entrants can score alike by chance."""
    worker.calibrate_judges()
    worker.check_contests()
    worker.judge_due_runs()
    alike = Incident.objects.filter(arena=arena, kind=Incident.Kind.CONVERGENCE, closed_at=None)
    for incident in alike:
        response = responding.IncidentResponse(step="dismiss", reason="This is a rehearsal.")
        responding.respond(actor=overseers(arena)[0], incident=incident.pk, response=response)
