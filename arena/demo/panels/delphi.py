"""A Delphi in its second round, which still waits for the Demo Expert."""

from random import Random
from typing import Any

from arena.demo.panels.playing import CROWD, Play

# Each with its section, and where the two groups tend to put it.
STATEMENTS = [
    ("Outcomes", "Every trial should report daily function as the patient rates it.", 8, 9),
    ("Outcomes", "A fall in brain amyloid is enough to show that a drug works.", 2, 2),
    ("Outcomes", "Trials should report the burden on carers.", 6, 8),
    ("Conduct", "Follow-up should be long enough.", 6, 6),
    ("Conduct", "Participants should be told their genotype before they consent.", 5, 8),
]
ESTIMATE = "What share of people with early disease would meet a typical trial’s entry criteria?"
REWORDED = "Blinded follow-up should last at least three years."


def play() -> None:
    panel = [*CROWD[:10], "expert"]
    groups = {
        key: "Clinicians" if n % 2 == 0 else "Patients and carers" for n, key in enumerate(panel)
    }
    delphi = Play(
        "delphi",
        {"panellist": panel},
        groups,
        question="What should trials in early Alzheimer’s disease report?",
        items=[*(text for _, text, *_ in STATEMENTS), ESTIMATE],
        details=[*({"section": s[0]} for s in STATEMENTS), {"section": "Reach", "unit": "%"}],
    )
    random = Random(1)

    def answers(position: int, items: list[int]) -> dict[int, dict[str, Any]]:
        tends = {n: lean[position % 2] for n, (_, _, *lean) in enumerate(STATEMENTS, 1)}
        best = random.randint(8, 30)
        estimate = {"estimate": {"lowest": best // 2, "best": best, "highest": best + 12}}
        return {
            n: {"rating": min(tends[n] + random.randint(-1, 1), 9)} if n in tends else estimate
            for n in items
        }

    for position, key in enumerate(panel):
        given = answers(position, [1, 2, 3, 4, 5, 6])
        if position == 0:
            given[4]["comment"] = "Nobody could disagree with this. Say how long."
        delphi.answer(key, given)
    commented = next(c for c in delphi.arena.contributions.all() if c.values["comment"])
    screening = {
        **{settled: {"next": "retire"} for settled in (1, 2)},
        4: {"wording": [REWORDED], "passed_on": [commented.voice]},
    }
    delphi.answer("chair", screening, call="again")
    for position, key in enumerate(panel[:-1]):
        delphi.answer(key, answers(position, [3, 4, 5, 6]))
