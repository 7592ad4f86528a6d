"""What a point rests on, and what a reader should know before leaning on that."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from arena.base.text import listing
from arena.evidence.citations import Citation
from arena.evidence.designs import POOLED, PRECLINICAL


@dataclass(frozen=True)
class Support:
    # Such as "randomised trial ×2 and cohort study".
    summary: str
    cautions: tuple[str, ...]


def support_of(citations: Iterable[Citation]) -> Support:
    """A source that is retracted, not found or ruled out supports nothing."""
    cited = list({citation.same: citation for citation in citations}.values())
    counted = [citation for citation in cited if citation.counts]
    designs = Counter(citation.design_label or "source" for citation in counted)
    summary = listing(design if n == 1 else f"{design} ×{n}" for design, n in designs.items())
    if not counted:
        return Support("nothing that stands" if cited else "", ())
    own_data = [one for one in counted if one.design not in (*POOLED, "review")]
    shared = Counter(number for one in own_data for number in trials_of(one))
    cautions = {
        "one study": len(counted) == len(own_data) == 1,
        "only preprints": all(one.work.is_preprint for one in counted),
        "only animal or cell work": all(map(_is_preclinical, counted)),
    }
    return Support(
        summary,
        (
            *(caution for caution, holds in cautions.items() if holds),
            *(
                f"one cohort cited {'twice' if n == 2 else f'{n} times'} ({number})"
                for number, n in sorted(shared.items())
                if n > 1
            ),
        ),
    )


def trials_of(citation: Citation) -> set[str]:
    """The trial's own registration can be cited too."""
    return {*citation.work.trials, *filter(None, [citation.work.value_of("nct")])}


def _is_preclinical(citation: Citation) -> bool:
    """Whatever its citer calls it, if it is indexed under animals and not under humans."""
    return citation.design in PRECLINICAL or citation.work.design == "animal"
