"""Combines the studies that were included, by the method that the protocol chose."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from arena.base.text import count, listing
from arena.catalogue.fields.studies import BY_RATIOS, study_data
from arena.catalogue.rules.synthesis_figures import Span, Study, SynthesisFigures, brief
from arena.methods import odds, pooling
from arena.spec.fields.base import UNABLE, Field
from arena.spec.fields.choice import Choice
from arena.spec.rules import RULES, CurrentItem, Place, Rule, Tally

# For each study that counts: its `span`, and any `weight` and result `without` it.
Findings = dict[int, dict[str, Any]]


@RULES.add
class Synthesis(Rule):
    rule: str = "synthesis"
    method: Place
    # An option whose key ends in "ratio" is pooled as a logarithm.
    measure: Place
    prior: Place
    # A later one's answer takes the place of an earlier one's.
    appraisals: tuple[Place, ...] = ()

    figures = SynthesisFigures
    reads = {
        "method": "choice",
        "measure": "choice",
        "appraisals": "choice",
        "prior": "probability",
    }
    over = ("arena", "all_items")
    wants = ("current_items",)
    cumulative = True

    @property
    def explanation(self) -> str:
        return (
            "The included studies are combined as the protocol says: by inverse variance, or "
            "as likelihood ratios, of which each group of dependent studies gives one."
        )

    def faults(self, fields: Mapping[str, Field]) -> list[str]:
        field, known = fields.get(self.method), [*pooling.MODELS, BY_RATIOS]
        usable = not isinstance(field, Choice) or field.labels.keys() <= set(known)
        return [] if usable else [f"the options of {self.method} must be among {listing(known)}"]

    def compute(self, tally: Tally) -> SynthesisFigures:
        method, measure, prior = (
            next((value for _, value in tally.given(place)), "")
            for place in (self.method, self.measure, self.prior)
        )
        by_ratios, logs = method == BY_RATIOS, measure.endswith("ratio")
        included = {
            n: entry.details for n, entry in tally.current_items.items() if not entry.dropped_in
        }
        usable = {n: d for n, d in included.items() if ("ratio" if by_ratios else "effect") in d}
        findings: Findings = {}
        whole: dict[str, Any] = {}
        if usable and by_ratios and prior not in ("", UNABLE):
            findings, whole = _updated(usable, float(prior))
        elif usable and method in pooling.MODELS:
            findings, whole = _pooled(usable, method, logs)

        def label(place: str, key: str) -> str:
            return tally.describe(place, key) if key else ""

        appraised: dict[int | None, set[str]] = {}
        for place in self.appraisals:
            found = defaultdict(set)
            for answer, value in tally.given(place):
                found[answer.item].add(label(place, value))
            appraised |= found
        studies = (
            _study(entry, " or ".join(sorted(appraised.get(n, ()))), findings.get(n))
            for n, entry in tally.current_items.items()
        )
        return SynthesisFigures(
            method=label(self.method, method),
            measure="Likelihood ratio" if by_ratios else label(self.measure, measure),
            is_ratio=by_ratios or logs,
            is_probability=by_ratios,
            studies=tuple(studies),
            **whole,
        )


def _study(entry: CurrentItem, appraisal: str, finding: dict[str, Any] | None) -> Study:
    return Study(
        text=entry.text,
        data=study_data(entry.details),
        source=entry.details.get("source", ""),
        group=entry.details.get("group", ""),
        appraisal=appraisal,
        left_out="Excluded." if entry.dropped_in else "" if finding else "It gives no estimate.",
        **finding or {},
    )


def _pooled(studies: Mapping[int, Any], method: str, logs: bool) -> tuple[Findings, dict[str, Any]]:
    from scipy.special import chdtrc  # Slow to import, and seldom needed.

    def span(effect: pooling.Effect) -> Span:
        return Span.of(effect.estimate, *effect.interval, logs=logs)

    effects = [pooling.Effect(float(s["effect"]), float(s["variance"])) for s in studies.values()]
    model, freedom = pooling.MODELS[method], len(effects) - 1
    fit, q = model(effects), pooling.cochran_q(effects)
    findings = {
        item: {
            "span": span(effects[n]),
            "weight": round(100 * fit.weights[n], 1),
            "without": span(model(effects[:n] + effects[n + 1 :])) if freedom else None,
        }
        for n, item in enumerate(studies)
    }
    notes = ["Intervals are 95%. Each study weighs 1 ÷ (its variance + τ²)."]
    if freedom:
        p = float(chdtrc(freedom, q))
        notes.append(
            f"Heterogeneity: Q = {brief(q)} on {count(freedom, 'degree')} of freedom "
            f"({'p < 0.001' if p < 0.001 else f'p = {p:.3f}'}), "
            f"I² = {100 * pooling.i_squared(effects):.0f}%, τ² = {brief(fit.tau2)}."
        )
    return findings, {"result": span(fit), "notes": tuple(notes)}


def _updated(studies: Mapping[int, Any], prior: float) -> tuple[Findings, dict[str, Any]]:
    groups = defaultdict[object, list[int]](list)
    for item, study in studies.items():
        groups[study.get("group", "").casefold() or item].append(item)
    own = {item: odds.Ratio(*map(float, study["ratio"])) for item, study in studies.items()}
    ratios = {name: odds.as_one([own[item] for item in items]) for name, items in groups.items()}

    def posterior(skip: object = None) -> Span:
        used = [ratio for name, ratio in ratios.items() if name != skip]
        ends = ([getattr(ratio, end) for ratio in used] for end in ("best", "low", "high"))
        return Span.of(*(100 * odds.updated(prior / 100, end) for end in ends))

    findings = {
        item: {
            "span": Span.of(own[item].best, own[item].low, own[item].high),
            "without": posterior(name),
        }
        for name, items in groups.items()
        for item in items
    }
    product = " × ".join(brief(ratio.best) for ratio in ratios.values())
    notes = (
        f"The prior of {prior:g}% is odds of {prior:g} to {100 - prior:g}. Those × {product} give "
        f"{brief(posterior().best)}%.",
        "A group of dependent studies counts once, by its geometric mean. The range takes every "
        "group at its lowest, and then at its highest.",
    )
    return findings, {"result": posterior(), "notes": notes}
