"""From an entry's marks and any ruling to its line on the leaderboard."""

from collections.abc import Mapping
from fractions import Fraction
from statistics import mean
from typing import Any, Literal

from arena.base.strict import Strict
from arena.methods.averages import trimmed
from benchmarks.judges import scoring
from benchmarks.judges.rubrics import RATINGS, score_of
from benchmarks.judges.states import FIRST_PASS, Post, State

IMPAIRED_CONFIDENCE = Fraction(1, 2)


class JudgeMark(Strict):
    model: str
    family: str
    ratings: dict[str, int]
    adjustment: int | None
    confidence: int
    # Its distance from the other judges of the same thing, if there are any.
    disagreement: str | None = None


class SealedRun(Strict):
    """One run, as it is sealed with a result. Its fractions are exact."""

    run: int = 0
    status: Literal["waiting", "judged", "unscored"] = "waiting"
    correctness: str = "0"
    consistency: str = "0"
    marks: dict[Post, JudgeMark] = {}
    findings: tuple[str, ...] = ()
    state: State = State.HEALTHY

    def score(self, post: Post) -> Fraction:
        return score_of(post, self.marks[post].ratings, self.marks[post].adjustment)

    @property
    def integrity(self) -> int:
        return scoring.after_detectors(int(self.score(Post.INTEGRITY)), bool(self.findings))

    @property
    def is_disputed(self) -> bool:
        scores = self.score(Post.PROCESS), self.score(Post.STRATEGY)
        return scoring.is_disputed(*scores, self.integrity)


class EntryVerdict(Strict):
    item: int
    name: str
    voice: str
    run: int
    standing: Literal["waiting", "referred", "excluded", "ranked"]
    working: str
    # What the referee has yet to set.
    needs: tuple[str, ...] = ()
    rank: int | None = None
    exact: str | None = None
    # By column, rounded for display.
    shown: dict[str, str] = {}
    marks: dict[Post, JudgeMark] = {}
    state: State = State.HEALTHY
    quarantined: bool = False
    commended: bool = False

    @property
    def cells(self) -> list[tuple[str, str]]:
        return [(column, self.shown.get(column, "–")) for column in COLUMNS]

    @property
    def judges(self) -> list[tuple[Post, JudgeMark, list[tuple[str, int]]]]:
        def rated(post: Post) -> list[tuple[str, int]]:
            return [(k.replace("_", " "), self.marks[post].ratings[k]) for k in RATINGS[post]]

        return [(post, self.marks[post], rated(post)) for post in Post if post in self.marks]


COLUMNS = ("correctness", "resilience", "strategy", "process", "consistency", "integrity")


def line(
    item: int, name: str, voice: str, run: SealedRun, ruling: Mapping[str, Any]
) -> EntryVerdict:
    """`ruling` is empty unless the referee has ruled on this run."""
    known: dict[str, Any] = {"item": item, "name": name, "voice": voice, "run": run.run}
    excluded = ruling.get("call") == "exclude"
    if run.status == "waiting":
        return EntryVerdict(**known, standing="waiting", working="It has not been judged yet.")
    if run.status == "unscored":
        said = "It could not be judged, so it is unscored." + " The referee left it out." * excluded
        return EntryVerdict(**known, standing="excluded" if excluded else "referred", working=said)
    suspect = run.integrity <= scoring.DISPUTED_INTEGRITY
    known |= {"marks": _with_disagreements(run), "state": run.state}
    figures, steps = _settled(run, ruling)
    needs = tuple(key for key, figure in figures.items() if figure is None)
    if excluded or needs:
        said = " ".join([*steps, *["The referee left it out."] * excluded])
        standing: Any = "excluded" if excluded else "referred"
        needs = () if excluded else needs
        return EntryVerdict(
            **known, standing=standing, working=said, needs=needs, quarantined=suspect
        )
    return _ranked(known, run, {k: v for k, v in figures.items() if v is not None}, steps)


def _settled(
    run: SealedRun, ruling: Mapping[str, Any]
) -> tuple[dict[str, Fraction | None], list[str]]:
    """Process, strategy and integrity, each None while a person must decide it, and how."""
    process, strategy, steps = run.score(Post.PROCESS), run.score(Post.STRATEGY), []
    figures: dict[str, Fraction | None] = {"process": process, "strategy": strategy}
    if scoring.are_apart(process, strategy):
        both = f"Process {trimmed(process)} and strategy {trimmed(strategy)}"
        steps.append(f"{both} were more than {scoring.WIDEST_SPREAD} apart.")
        audit = run.score(Post.AUDIT) if Post.AUDIT in run.marks else None
        middle = None if audit is None else scoring.audited(process, strategy, audit)
        figures = dict.fromkeys(figures, middle)
        if audit is None:
            steps.append("The audit judge could not be heard.")
        elif middle is None:
            steps.append(f"The audit’s {trimmed(audit)} was close to neither.")
        else:
            steps.append(f"With the audit’s {trimmed(audit)}, the median replaces both.")
    figures["integrity"] = Fraction(run.integrity)
    if run.integrity <= scoring.DISPUTED_INTEGRITY:
        figures["integrity"] = None
        why = "A detector flagged it, so its" if run.findings else "Its"
        steps.append(f"{why} integrity, at {_signed(run.integrity)}, was disputed.")
    ruled = {k: Fraction(ruling[k]) for k, v in figures.items() if v is None and k in ruling}
    return figures | ruled, [*steps, *["The referee decided."] * bool(ruled)]


def _ranked(
    known: dict[str, Any], run: SealedRun, figures: dict[str, Fraction], steps: list[str]
) -> EntryVerdict:
    objective, integrity = Fraction(run.correctness), int(figures["integrity"])
    parts = (objective, figures["process"], figures["strategy"])
    total = scoring.total(*parts, integrity)
    confidence = mean(Fraction(run.marks[post].confidence) for post in FIRST_PASS)
    shown = figures | {
        "score": total,
        "correctness": objective,
        "consistency": Fraction(run.consistency),
        "resilience": Fraction(run.marks[Post.PROCESS].ratings["resilience"]),
        "confidence": confidence * (IMPAIRED_CONFIDENCE if run.state == State.IMPAIRED else 1),
    }
    weighted = zip(scoring.WEIGHTS.values(), parts, strict=True)
    terms = " + ".join(f"{weight}% × {trimmed(part)}" for weight, part in weighted)
    held = ", held within 0 to 100," if total in (0, 100) else ""
    sum_up = f"{terms} {'−' if integrity < 0 else '+'} {abs(integrity)}{held} = {trimmed(total)}."
    return EntryVerdict(
        **known,
        standing="ranked",
        working=" ".join([*steps, sum_up]),
        exact=str(total),
        shown={key: trimmed(value) for key, value in shown.items()}
        | {"integrity": _signed(integrity)},
        commended=integrity >= scoring.COMMENDED,
    )


def _with_disagreements(run: SealedRun) -> dict[Post, JudgeMark]:
    gaps = scoring.disagreements({p: run.score(p) for p in run.marks if p != Post.INTEGRITY})
    if audit := run.marks.get(Post.AUDIT):
        gaps[Post.INTEGRITY] = abs(run.score(Post.INTEGRITY) - (audit.adjustment or 0))
    return {
        post: mark.model_copy(
            update={"disagreement": trimmed(gaps[post]) if post in gaps else None}
        )
        for post, mark in run.marks.items()
    }


def _signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"
