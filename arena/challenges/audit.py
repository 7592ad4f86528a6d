"""For `crux verify`: each prediction file still earns the scores that were kept and counted."""

from collections.abc import Iterator
from math import isclose

from arena.base.refusals import Refusal
from arena.challenges import queries, scoring, stored
from arena.challenges.fields import Predictions
from arena.challenges.models import Scoring
from arena.challenges.rules import HeldOut
from arena.challenges.rules.held_out import summarised
from arena.engine import Arena, ArenaState
from arena.methods.metrics import Score


def findings() -> list[str]:
    found = []
    for arena in Arena.objects.filter(pk__in=Scoring.objects.values("arena")):
        try:
            found += [f"Arena {arena.pk}: {fault}" for fault in _faults(arena)]
        except Refusal as refusal:
            found.append(f"Arena {arena.pk}: a file cannot be scored again. {refusal.message}")
    return found


def _faults(arena: Arena) -> Iterator[str]:
    """What has been erased cannot be scored again. No cached score is trusted."""
    if (rule := arena.procedure.rule_of(HeldOut)) is None:
        return
    field = arena.procedure.places[rule.predictions]
    assert isinstance(field, Predictions)
    answers, seed = queries.frozen(ArenaState(arena), field.answers), arena.lot_seed
    key = answers and scoring.read_key(stored.content(answers["digest"]), rule.metric, seed)
    counted = [r.givens.get("measured", {}) for r in arena.results.exclude(outcome=None)]
    last = {}
    for kept in arena.scorings.select_related("contribution").order_by("contribution"):
        upload = kept.contribution
        last[upload.voice] = Score(kept.hidden[0], kept.hidden[1:])
        if key and (file := upload.values.get(field.key)):
            scored = scoring.score(key, stored.content(file["digest"]), rule.metric, seed)
            if not (_same(scored.public, kept.public) and _same(scored.hidden, kept.hidden)):
                yield f"the upload {upload.digest[:8]} does not earn the scores that were kept."
    for measured in counted:
        if measured != summarised(rule.metric, {v: last[v] for v in measured if v in last}):
            yield "a ranking counts other scores than the last uploads earned."


def _same(score: Score, kept: list[float]) -> bool:
    again = [score.value, *score.resampled]
    pairs = zip(again, kept, strict=False)
    return len(again) == len(kept) and all(isclose(a, b, abs_tol=1e-12) for a, b in pairs)
