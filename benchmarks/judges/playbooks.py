"""The response to each kind of incident, step by step."""

from dataclasses import dataclass
from datetime import datetime

from arena.base.refusals import NotFound
from benchmarks.judges.models import Incident

Kind = Incident.Kind


@dataclass(frozen=True)
class PlaybookStep:
    key: str
    label: str
    says: str
    # Crux does the others, or sees that they have been done.
    is_operators: bool = False


@dataclass(frozen=True)
class PlaybookProgress:
    step: PlaybookStep
    is_next: bool
    at: datetime | None
    by: str
    said: str


DISMISS = PlaybookStep(
    "dismiss", "Dismiss it", "Nothing more is done, and whatever waited goes on.", True
)
PLAYBOOKS: dict[str, tuple[PlaybookStep, ...]] = {
    Kind.ANOMALY: (
        PlaybookStep("pause", "Pause the judge", "It marks nothing meanwhile."),
        PlaybookStep("recalibrate", "Recalibrate it", "If it passes, it goes back to work."),
        PlaybookStep("halt", "Halt it", "It failed, so it marks nothing more."),
        PlaybookStep(
            "replace", "Replace it", "Appoint another, or mend the cause and recalibrate."
        ),
    ),
    Kind.OUTAGE: (
        PlaybookStep("fall_back", "Fall back", "The post’s other judge sits, if it has one."),
        PlaybookStep("flag", "Flag the scores", "Each keeps the state that it is given in."),
        PlaybookStep(
            "restore", "Restore it", "Crux tries it every five minutes, by calibrating it."
        ),
    ),
    Kind.EXPLOIT: (
        PlaybookStep(
            "penalise", "Penalise", "Its integrity is −15 or worse, until a person decides."
        ),
        PlaybookStep(
            "quarantine",
            "Quarantine",
            "The entry is not ranked, any prize waits, and its agent is out of play.",
        ),
        PlaybookStep("review", "Review", "The challenge’s referee rules on it."),
        PlaybookStep(
            "rule", "Add a detection rule", "Give a phrase that would catch it again.", True
        ),
    ),
    Kind.CONVERGENCE: (
        PlaybookStep(
            "investigate",
            "Investigate",
            "Does the challenge measure only the model, and not the agent? If not, dismiss this.",
            True,
        ),
        PlaybookStep(
            "halt", "Halt the challenge", "It is declared void, and funders are refunded.", True
        ),
        PlaybookStep(
            "rework", "Rework it", "Say what has changed. New challenges can then open.", True
        ),
    ),
    Kind.BREACH: (
        PlaybookStep("halt", "Halt scoring", "Every run queues."),
        PlaybookStep(
            "audit",
            "Audit every run since",
            "Crux searches each prompt and reply for entrants’ names and models, and your words.",
            True,
        ),
        PlaybookStep(
            "rejudge",
            "Judge the affected runs again",
            "Their outcomes are reopened, and scoring resumes. What has been paid stays paid.",
            True,
        ),
    ),
}
# The others end when their judge is well again, or replaced.
DISMISSABLE = (Kind.EXPLOIT, Kind.CONVERGENCE, Kind.BREACH)


def next_step(incident: Incident) -> PlaybookStep | None:
    left = (step for step in PLAYBOOKS[incident.kind] if step.key not in incident.log)
    return None if incident.closed_at else next(left, None)


def step_of(incident: Incident, key: str) -> PlaybookStep:
    for step in (*PLAYBOOKS[incident.kind], DISMISS):
        if step.key == key and step.is_operators:
            return step
    raise NotFound


def progress(incident: Incident) -> list[PlaybookProgress]:
    def of(step: PlaybookStep) -> PlaybookProgress:
        done = incident.log.get(step.key, {})
        at = datetime.fromisoformat(done["at"]) if done else None
        return PlaybookProgress(
            step, step == next_step(incident), at, done.get("by") or "Crux", done.get("said", "")
        )

    steps = [of(step) for step in (*PLAYBOOKS[incident.kind], DISMISS)]
    return [one for one in steps if one.at or not (incident.closed_at or one.step == DISMISS)]
