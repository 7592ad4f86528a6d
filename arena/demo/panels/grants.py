"""A grant round, to its letters. One reviewer has a conflict."""

from random import Random
from typing import Any

from arena.demo.panels.playing import CROWD, Play

# Each with its amount, and where reviewers tend to score it.
APPLICATIONS = [
    ("A blood test for tau in primary care", 120_000, 8),
    ("Sleep and glymphatic clearance in shift workers", 90_000, 7),
    ("Repeating the lithium microdose trial", 150_000, 7),
    ("A registry of people who stop antibody treatment", 60_000, 6),
    ("Hearing aids and cognitive decline after five years", 110_000, 6),
    ("An app that predicts dementia from typing", 80_000, 3),
]
REVIEWERS = ["reviewer", "second_reviewer", *CROWD[:2]]
FEEDBACK = [
    "The question matters, and the design can answer it. Say how you will handle drop-out.",
    "The sample is sized for an optimistic effect. A smaller aim would be more convincing.",
    "The team is well placed. The budget for analysis looks thin.",
]


def play() -> None:
    panel = Play(
        "grant_panel",
        {"reviewer": REVIEWERS, "deputy": ["synthesizer"]},
        question="Seed grants for dementia research",
        items=[title for title, *_ in APPLICATIONS],
        details=[
            {"applicant": f"Demo Lab {n}", "amount": a[1]} for n, a in enumerate(APPLICATIONS, 1)
        ],
        settings={"budget": 400_000, "currency": "EUR", "misfit": "part"},
    )
    random, rubric = Random(2), panel.arena.procedure.rubric

    def scores(key: str, item: int) -> dict[str, Any]:
        tends = APPLICATIONS[item - 1][2] - (key == REVIEWERS[-1])
        return {"scores": {d.label: min(tends + random.randint(-1, 1), 9) for d in rubric}}

    files = (
        panel.upload(f"{n}.txt", f"{a[0]}\n\nAn illustration.")
        for n, a in enumerate(APPLICATIONS, 1)
    )
    panel.answer("chair", {n: {"application": file} for n, file in enumerate(files, 1)})
    panel.answer("chair")
    for key in panel.owing():
        panel.answer(key, {2: {"fit": "conflict"}} if key == "reviewer" else {1: {"fit": "able"}})
    for n, (key, items) in enumerate(panel.owing().items()):
        panel.answer(key, {i: scores(key, i) | {"feedback": FEEDBACK[(n + i) % 3]} for i in items})
    minutes = {"minutes": "The reviewers agreed on the aims, and differed on the sample size."}
    panel.answer("chair", dict.fromkeys(panel.owing()["chair"], minutes))
    for key, items in panel.owing().items():
        panel.answer(key, {item: scores(key, item) for item in items})
    panel.answer("chair")
    panel.answer("chair", call="release")
