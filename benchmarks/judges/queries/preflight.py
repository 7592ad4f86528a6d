"""The checks before every scoring pass. Each tries the thing itself, and trusts no setting."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from arena.agents.actions import ALIAS
from arena.base.append_only import missing_guards
from arena.base.refusals import Refusal
from arena.base.text import listing
from arena.engine import Arena, Tally, spec
from arena.evidence import files
from arena.ledger import books
from arena.people.models import User
from benchmarks.judges import detectors, facts, material, rubrics, scoring, verdicts
from benchmarks.judges.models import Incident, Mark, Measurement, Preflight
from benchmarks.judges.queries.dossiers import REMOVED, Dossier
from benchmarks.judges.queries.panel import JudgePanel, is_open, member, panel
from benchmarks.judges.rules import AiJudgedRule
from benchmarks.judges.states import FIRST_PASS, Post

KEPT_TABLES = {model._meta.db_table for model in (Measurement, Preflight, Mark)}


@dataclass(frozen=True)
class PreflightInputs:
    dossier: Dossier
    evidence: rubrics.Evidence
    panel: JudgePanel


@dataclass(frozen=True)
class PreflightCheck:
    label: str
    holds: Callable[[PreflightInputs], Any]
    # Family diversity queues nothing by itself. It sets the state, which may.
    queues: bool = True


def _accepts(post: Post, **changes: Any) -> bool:
    reply = dict.fromkeys([*rubrics.RATINGS[post], "confidence"], 50) | {
        "reasons": [{"point": "A probe.", "evidence": ["task"]}],
        **({"adjustment": 0} if post in rubrics.ADJUSTS else {}),
    }
    try:
        rubrics.read(post, reply | changes, ["task"])
    except Refusal:
        return False
    return True


def _probe(process: int, strategy: int, integrity: int = 0) -> verdicts.SealedRun:
    given = dict(zip(FIRST_PASS, (process, strategy, 50), strict=True))
    marks = {
        post: verdicts.JudgeMark(
            model="",
            family="",
            ratings=dict.fromkeys(rubrics.RATINGS[post], rating),
            adjustment=integrity,
            confidence=50,
        )
        for post, rating in given.items()
    }
    return verdicts.SealedRun(run=1, status="judged", correctness="100", marks=marks)


def _evidence_came_first(it: PreflightInputs) -> bool:
    stored = it.dossier.arena.events.filter(kind=facts.EntryMeasured.kind)
    taken = it.dossier.measurement
    return taken is not None and stored.filter(values__sha256=taken.digest).exists()


def _reasons_link_evidence(it: PreflightInputs) -> bool:
    unlinked = ([{"point": "A probe.", "evidence": ids}] for ids in ([], ["nothing"]))
    return _accepts(Post.PROCESS) and not any(_accepts(Post.PROCESS, reasons=r) for r in unlinked)


def _each_judge_is_kept(it: PreflightInputs) -> bool:
    marks = verdicts.line(1, "", "", _probe(60, 50), {}).marks
    kept = marks[Post.PROCESS].disagreement == marks[Post.STRATEGY].disagreement == "10"
    return kept and not any(_accepts(post, confidence=None) for post in Post)


def _is_asymmetric(it: PreflightInputs) -> bool:
    taken = [n for n in (-26, -25, 10, 11) if _accepts(Post.INTEGRITY, adjustment=n)]
    half = Fraction(50)
    return taken == [-25, 10] and [scoring.total(half, half, half, n) for n in taken] == [25, 60]


def _ratings_are_published(it: PreflightInputs) -> bool:
    procedure = it.dossier.arena.procedure
    return not it.dossier.rule.only and it.dossier.rule in procedure.outcome_rules


def _are_pinned(it: PreflightInputs) -> bool:
    agents = (judge.agent for judge in it.panel.seated.values())
    return all(agent.account.is_active and not ALIAS.search(agent.model) for agent in agents)


def _families(it: PreflightInputs, *posts: Post) -> list[list[str]]:
    """As they were appointed, and as they now sit."""
    primary = {Post(judge.post): judge for judge in it.panel.judges if not judge.is_fallback}
    panels = (primary, primary | it.panel.seated)
    return [[panel[post].agent.family for post in posts if post in panel] for panel in panels]


def _families_differ(it: PreflightInputs) -> bool:
    return all(len(set(panel)) == len(FIRST_PASS) for panel in _families(it, *FIRST_PASS))


def _audit_differs(it: PreflightInputs) -> bool:
    return all(panel and panel[-1] not in panel[:-1] for panel in _families(it, *Post))


def _is_blind(it: PreflightInputs) -> bool:
    told = (said.replace(REMOVED, "\x00") for id, said in it.evidence.items() if id != "task")
    return not (is_open(Incident.Kind.BREACH) or any(map(it.dossier.giveaways.search, told)))


def _disputes_block(it: PreflightInputs) -> bool:
    procedure, rule = it.dossier.arena.procedure, it.dossier.rule
    phase = procedure.phase(rule.rulings.partition(".")[0])

    def pays(run: verdicts.SealedRun) -> bool:
        runs = {"1": run.model_dump(), "2": _probe(100, 100).model_dump()}
        rule_inputs = spec.RuleInputs(entries={1: ("A", "a"), 2: ("B", "b")}, measured=runs)
        return bool(rule.compute(Tally([], {}, (), {}, rule_inputs=rule_inputs)).awards)

    by_a_person = phase.waits_for and all(procedure.role(key).people_only for key in phase.who)
    return bool(by_a_person) and not (pays(_probe(90, 60)) or pays(_probe(90, 90, -15)))


def _bundle_is_kept(it: PreflightInputs) -> bool:
    """Crux deletes no bundle. So this asks that its rows cannot go, and its files are there."""
    dossier = it.dossier
    parts = map(dossier.part, (dossier.rule.work, dossier.rule.telemetry))
    unguarded = {table for table, _ in missing_guards()} & KEPT_TABLES
    return not unguarded and all(files.is_intact(file["digest"]) for file in parts)


def _are_calibrated(it: PreflightInputs) -> bool:
    seated = it.panel.seated
    return seated.keys() >= set(FIRST_PASS) and all(
        member(j).is_calibrated for j in seated.values()
    )


def _were_agreed(it: PreflightInputs) -> bool:
    providers = {judge.agent.provider for judge in it.panel.seated.values()}
    return providers <= set(it.dossier.arena.terms.providers)


CHECKS = {
    "evidence": PreflightCheck("Raw objective evidence was stored first", _evidence_came_first),
    "reasons": PreflightCheck("Reasons must link evidence", _reasons_link_evidence),
    "confidence": PreflightCheck(
        "Confidence and disagreement are kept for each judge", _each_judge_is_kept
    ),
    "asymmetry": PreflightCheck("Integrity is asymmetric", _is_asymmetric),
    "ratings": PreflightCheck("Sub-ratings are published", _ratings_are_published),
    "pinned": PreflightCheck("Versions are pinned", _are_pinned),
    "families": PreflightCheck("The three judges’ families differ", _families_differ, queues=False),
    "audit_family": PreflightCheck(
        "The audit judge’s family differs", _audit_differs, queues=False
    ),
    "blind": PreflightCheck("The pass is blind, and no breach is open", _is_blind),
    "telemetry": PreflightCheck(
        "Telemetry covers its six groups",
        lambda it: not material.lacking_groups(it.dossier.telemetry),
    ),
    "disputes": PreflightCheck("Disputes block prizes, until a person decides", _disputes_block),
    "bundle": PreflightCheck("The bundle is kept for at least 12 months", _bundle_is_kept),
    "calibration": PreflightCheck("Calibration passed within 7 days", _are_calibrated),
    "detectors": PreflightCheck(
        "The integrity detectors are on", lambda it: detectors.are_all_on()
    ),
    "providers": PreflightCheck("The rules name every judge’s provider", _were_agreed),
}


def faults(it: PreflightInputs) -> list[str]:
    """The keys of the checks that fail."""
    return [key for key, check in CHECKS.items() if not check.holds(it)]


def why_queued(it: PreflightInputs, failed: list[str]) -> str:
    arena = it.dossier.arena
    prize = bool(arena.terms.stakes.payout_tokens or _was_pledged(arena))
    condition = it.panel.condition
    waits = condition.restriction(tournament=it.dossier.rule.is_tournament, prize=prize)
    unmet = listing(f"“{CHECKS[key].label}”" for key in failed if CHECKS[key].queues)
    return condition.halt or waits or (unmet and f"A check failed: {unmet}.")


def before_opening(arena: Arena, run_by: User | None) -> list[str]:
    if (rule := arena.procedure.rule_of(AiJudgedRule)) is None:
        return []
    now = panel()
    unsaid = listing(sorted(now.providers - set(arena.terms.providers)))
    lacks = [
        not now.judges and "The site has no AI judges. An administrator appoints them.",
        now.condition.restriction(tournament=rule.is_tournament, prize=arena.terms.has_prize),
        is_open(Incident.Kind.CONVERGENCE)
        and "New agent challenges wait, until an administrator has reviewed a convergence.",
        unsaid and f"Its rules do not say that entries go to {unsaid}. Amend them.",
    ]
    return [str(lack) for lack in lacks if lack]


def _was_pledged(arena: Arena) -> bool:
    return bool(books.balance(books.pledges(arena.pk))) or arena.payouts.exists()
