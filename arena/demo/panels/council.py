"""A council that has chosen among three plans."""

from arena.catalogue.fields.linting import SENTINEL
from arena.demo.accounts import user
from arena.demo.panels.playing import Play

INPUT = """The freezer holds 1,200 plasma samples, in 15 boxes.
Each sample can be thawed twice.
One assay plate takes 80 samples, and plates differ by about 8%.
Cases were collected in the first year, and controls in the second.
"""
# Each member's candidate, the score that it tends to get, its strength and its risk.
CANDIDATES = {
    "theorist": (
        "Run the boxes in order, one to a plate, and correct for plate in the analysis.",
        4,
        "It is the least handling.",
        "Boxes follow the year of collection (notes/samples.md:4), so plate is confounded "
        "with disease.",
    ),
    "skeptic": (
        "Randomise samples to plates within case and control, with the same four pools on "
        "each plate.",
        9,
        "It balances the plate effect of notes/samples.md:3 by design.",
        "Picking from 15 boxes for each plate risks warming them.",
    ),
    "expert": (
        "Aliquot everything once on dry ice, then assay each sample twice, on different plates.",
        7,
        "It keeps within the two thaws of notes/samples.md:2.",
        "It doubles the cost of the assay.",
    ),
}


def play() -> None:
    council = Play(
        "council",
        {"member": list(CANDIDATES), "synthesiser": ["synthesizer"], "verifier": ["spectator"]},
        question="How should 1,200 plasma samples be laid out on assay plates?",
    )
    council.answer("chair", path="notes/samples.md", file=council.upload("samples.md", INPUT))
    council.finish("chair")
    for key, (candidate, *_) in CANDIDATES.items():
        council.answer(key, candidate=candidate)
    judged = {candidate: rest for candidate, *rest in CANDIDATES.values()}
    for key in CANDIDATES:
        offered = council.context(key).earlier["candidates"]
        verdicts = (
            "## Candidate {}\n\nScore: {}\n\nStrengths: {}\n\nRisks: {}".format(
                said.label, *judged[said.values["candidate"]]
            )
            for said in offered
        )
        council.answer(
            key, ballot="\n\n".join(["## Inputs read\n\n- notes/samples.md", *verdicts, SENTINEL])
        )
    council.answer("chair", call="conclude")
    runner_up = council.arena.contributions.get(
        stage__phase="candidates", author=user("expert")
    ).voice
    council.answer(
        "synthesizer",
        synthesis="Aliquot once on dry ice. Then randomise the aliquots to plates, with "
        "four pools on each.",
        grafts={runner_up: "Aliquoting first, which answers the risk of warming the boxes."},
    )
    council.answer("spectator", checks={f"notes/samples.md:{line}": "holds" for line in (2, 3, 4)})
