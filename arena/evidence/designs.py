"""Study designs, and which of them a service's description of a paper suggests."""

import re
from collections.abc import Iterable

DESIGNS = {
    "meta_analysis": "meta-analysis",
    "systematic_review": "systematic review",
    "randomised_trial": "randomised trial",
    "secondary_analysis": "secondary analysis",
    "replication": "replication",
    "experiment": "laboratory experiment",
    "cohort": "cohort study",
    "case_control": "case-control study",
    "cross_sectional": "cross-sectional study",
    "case_series": "case report or series",
    "genetic": "genetic study",
    "animal": "animal study",
    "in_vitro": "in vitro study",
    "computational": "model or simulation",
    "dataset": "dataset",
    "review": "review or opinion",
    "other": "other design",
}
POOLED = {"meta_analysis", "systematic_review"}
PRECLINICAL = {"animal", "in_vitro"}

# NLM's publication types and subject headings. The first design that has one is suggested.
TYPES = {
    "meta_analysis": ("Meta-Analysis", "Network Meta-Analysis"),
    "systematic_review": ("Systematic Review",),
    "randomised_trial": ("Randomized Controlled Trial",),
    "case_series": ("Case Reports", "Case Report"),
    "review": ("Review", "Review Article", "Scoping Review", "Editorial", "Comment"),
    "dataset": ("Dataset",),
}
HEADINGS = {
    "genetic": ("Genome-Wide Association Study", "Mendelian Randomization Analysis"),
    "case_control": ("Case-Control Studies",),
    "cohort": ("Cohort Studies", "Prospective Studies", "Longitudinal Studies"),
    "cross_sectional": ("Cross-Sectional Studies",),
    "in_vitro": (
        "In Vitro Techniques",
        "Cells, Cultured",
        "Cell Line",
        "Cell Line, Tumor",
        "HeLa Cells",
        "HEK293 Cells",
    ),
    "computational": ("Computer Simulation",),
}
# Headings that every study of people has one of, and that work on their cells seldom has.
AGES = ("Infant", "Child", "Adolescent", "Adult", "Middle Aged", "Aged")


IN_ANIMALS = ("Disease Models, Animal", "Mice, Transgenic", "Mice, Knockout")


def suggested_design(types: Iterable[str], headings: Iterable[str] = ()) -> str:
    kinds, topics = _folded(types), _folded(headings)
    found = [design for design, names in TYPES.items() if kinds & _folded(names)]
    if found and found[0] in (*POOLED, "review"):
        return found[0]
    if "clinical trial protocol" in kinds:  # It is indexed as a trial, and has no result.
        return ""
    in_people, in_cells = topics & _folded(AGES), topics & _folded(HEADINGS["in_vitro"])
    if topics & _folded(IN_ANIMALS) and not in_people:
        return "animal"
    if "animals" in topics and "humans" not in topics:
        return "in_vitro" if in_cells else "animal"
    if any("clinical trial" in kind for kind in kinds):  # Every trial is also "prospective".
        return next(iter(found), "")
    found += [design for design, names in HEADINGS.items() if topics & _folded(names)]
    is_mixed = "animals" in topics or in_people
    return next((design for design in found if not (design == "in_vitro" and is_mixed)), "")


def _folded(names: Iterable[str]) -> set[str]:
    """Europe PMC also has them as JATS spells them, such as "systematic-review"."""
    return {re.sub(r"[\s-]+", " ", name).strip().casefold() for name in names}
