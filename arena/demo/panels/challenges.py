"""A bounty that has been awarded, one that wants funding, and a tournament of each kind."""

from random import Random

from arena.base import tables
from arena.demo.accounts import user
from arena.demo.panels.playing import CROWD, Play
from arena.engine import spec
from arena.knowledge.actions import artifacts

JUDGES = {"domain_judge": ["expert"], "safety_judge": ["skeptic"], "benchmark_judge": ["juror_1"]}
NOT_YET = dict.fromkeys(
    ["gap", "hypothesis", "target", "brief", "benchmark"],
    spec.LinkedSubject(why_none="This is an illustration."),
)
# Each with its submitter, kind, method, sensitivity and score.
ENTRIES = [
    (
        "theorist",
        "A paired-antibody strip",
        "invention",
        "Two antibodies on a lateral-flow strip.",
        88,
        4,
    ),
    (
        "author",
        "An aptamer on a glucose meter",
        "method",
        "An aptamer frees an enzyme, which a meter reads.",
        79,
        3,
    ),
    (
        CROWD[0],
        "Seeding with brain extract",
        "experiment",
        "Amplify aggregates from extract.",
        0,
        0,
    ),
]
SUMMARIES = [
    "The drug clears plaque, and slows decline by an amount that a family may not notice.",
    "In two large trials, decline was a quarter to a third slower. Brain swelling was common.",
    "This breakthrough stops Alzheimer’s disease in its tracks.",
    "Anti-amyloid immunotherapy attenuated progression on the primary endpoint.",
    "It helps a little, for people who are diagnosed early, and it has real risks.",
]


def bounty() -> None:
    about = "Plasma tau is measured in laboratories, and most clinics have none."
    gap = artifacts.create(
        actor=user("chair"),
        kind="knowledge_gap",
        content=artifacts.Content("No tau test works outside a laboratory", about, "public"),
    )
    play = Play(
        "challenge_prize",
        JUDGES,
        question="A finger-prick test for tau that needs no laboratory",
        links=NOT_YET | {"gap": spec.LinkedSubject(ref=f"artifact:{gap.pk}")},
        settings={
            "target": "Detect raised plasma tau from one drop of blood, within 30 minutes.",
            "safety": "No human brain tissue, and nothing that can seed aggregates.",
            "metric": "Sensitivity at 90% specificity, in percent, on blinded samples.",
            "baseline": "50",
            "goal": "95",
            "payout_policy": "podium",
        },
    )
    play.answer("spectator", pledge=200)
    play.answer("synthesizer", pledge=100)
    play.advance()
    for key, title, kind, method, *_ in ENTRIES:
        play.answer(
            key,
            title=title,
            kind=kind,
            method=method,
            target="Plasma tau.",
            provenance="The submitter’s own work.",
            mechanism="Binding gives a signal in proportion to tau.",
            safety="Ordinary reagents." if kind != "experiment" else "It uses brain tissue.",
            cost="Under ten euros a test.",
            references="None yet.",
        )
    play.advance()
    failed = {"screen": "fail", "reason": "It uses brain tissue, and seeds aggregates."}
    play.answer("skeptic", {2: {"screen": "pass"}, 3: {"screen": "pass"}, 4: failed})
    passed, rubric = dict(enumerate(ENTRIES[:2], 2)), play.arena.procedure.rubric
    play.answer("juror_1", {item: {"value": entry[4]} for item, entry in passed.items()})
    for n, key in enumerate(play.owing()):
        cards = {
            i: {d.label: e[5] + (m == n) for m, d in enumerate(rubric)} for i, e in passed.items()
        }
        review = "It meets the target. Its stability in the heat is untested."
        play.answer(key, {item: {"scores": card, "review": review} for item, card in cards.items()})
    found = {"finding": "reproduced", "account": "A second batch read within three points."}
    play.answer("chair", dict.fromkeys(passed, found))
    for key in play.owing():
        play.answer(key, vote="award", rationale="Both replicate, and clear the floor.")
    play.answer(
        "chair",
        rationale="The strip is the more sensitive, and the simpler to make.",
        validation="Two memory clinics will run both tests beside the laboratory assay.",
        next="A study of how the strip keeps at 40 °C.",
    )


def open_bounty() -> None:
    play = Play(
        "challenge_prize",
        JUDGES,
        question="A protocol that would settle whether ego depletion exists",
        links=NOT_YET,
        settings={
            "target": "A protocol that both its proponents and its critics would sign.",
            "safety": "Participants are not deceived about risk, or deprived of food or sleep.",
            "ranked_by": "scorecard",
            "payout_policy": "winner",
        },
    )
    play.answer("author", pledge=120)


def predictions() -> None:
    play = Play(
        "benchmark_tournament",
        {},
        question="Predict which of 200 invented findings replicate",
        settings={"metric": "auroc"},
    )
    random = Random(8)
    evidence = {f"finding-{n}": round(random.gauss(0, 1), 2) for n in range(1, 201)}
    answers = [(id, int(z + random.gauss(0, 1) > 0)) for id, z in evidence.items()]
    task = "Give each finding a score: the higher, the likelier it is to replicate."
    dataset = play.upload("findings.csv", tables.write(["id", "evidence"], evidence.items()))
    play.answer("chair", task=task, dataset=dataset)
    play.answer(
        "chair", answers=play.upload("answers.csv", tables.write(["id", "answer"], answers))
    )
    for key, noise in (("theorist", 0.2), ("expert", 0.5), ("skeptic", 3)):
        guesses = ((id, round(z + random.gauss(0, noise), 3)) for id, z in evidence.items())
        file = play.upload("predictions.csv", tables.write(["id", "prediction"], guesses), by=key)
        play.answer(key, predictions=file)


def pairwise() -> None:
    play = Play(
        "benchmark_tournament",
        {"judge": ["reviewer", "second_reviewer"]},
        question="The clearest plain summary of the amyloid antibody trials",
        format="pairwise",
    )
    for n, (key, summary) in enumerate(zip(CROWD, SUMMARIES, strict=False), 1):
        play.answer(key, title=f"Summary {n}", entry=summary)
    play.advance()
    merit = dict(zip(SUMMARIES, (3, 4, 0, 1, 3), strict=True))
    for _ in range(3):
        for key in play.owing():
            said = {}
            for pair in play.context(key).now:
                lead = merit[pair.first.parts[1].text] - merit[pair.second.parts[1].text]
                said[pair.key] = "first" if lead > 0 else "second" if lead else "equal"
            play.answer(key, pairs=said)
