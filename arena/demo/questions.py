"""What fills out the demo's briefs: summaries, parts and rivals, experiments and links."""

from datetime import timedelta
from decimal import Decimal

from django.core.files.uploadedfile import SimpleUploadedFile

from arena.base import clock
from arena.briefs.actions import revise_summary
from arena.briefs.queries import brief_of
from arena.demo.accounts import user
from arena.demo.knowledge import clear_sources
from arena.engine import Arena
from arena.experiments.actions import planning, results
from arena.experiments.queries.origins import ExperimentOrigin
from arena.knowledge.actions import writing
from arena.knowledge.models import Inquiry

LABEL = "\n\n*Model-written illustration. No such study is planned, and its cost is invented.*"
AMYLOID, VITAMIN_D, EGO, BCG = "Clearing amyloid", "Vitamin D", "Exerting self-control", "BCG"
SUMMARIES = {
    AMYLOID: "Two antibodies that clear plaque slowed decline by about a quarter to a third over "
    "18 months PMID:36449413 PMID:37459141. Both sides accept the scans. They differ on whether "
    "side effects let people guess their arm, and on whether families would notice the benefit.",
    VITAMIN_D: "Large trials in adults who were mostly not deficient found no fewer cancers "
    "PMID:30415629. What is left of the claim is narrower: fewer deaths from cancer on a daily "
    "dose, or a benefit in deficiency. A second debate is arguing that now.",
    EGO: "This looked settled on the studies of 2010 PMID:20565167, and did not survive a "
    "preregistered test in 23 laboratories PMID:27474142. Its defenders now say that the tasks "
    "were too short. A third debate awaits its synthesis.",
    BCG: "Across thirteen trials the vaccine about halves the risk. The trials differ far more "
    "than chance allows, and the largest found nothing, so the mean says little of one place.",
}
RELATED = [
    (AMYLOID, "has_part", "The benefit of clearing plaque keeps growing after 18 months"),
    (AMYLOID, "rival_of", "The antibodies’ apparent benefit comes from unblinding"),
    (VITAMIN_D, "has_part", "A daily dose of vitamin D lowers deaths from cancer"),
    (EGO, "rival_of", "A hard task lowers motivation, and uses up no resource"),
    (BCG, "has_part", "BCG protects less where other mycobacteria are common"),
]
# By words that the questions of other arenas have.
LINKS = {
    AMYLOID: ["amyloid antibody trials", "trials in early Alzheimer’s"],
    VITAMIN_D: ["protocol for testing"],
    EGO: ["ego depletion"],
}


def hypothesis(start: str) -> int:
    return Inquiry.objects.filter(arena__question__startswith=start).earliest("pk").hypothesis_id


def plan_experiments() -> None:
    """From a crux, from two Synthesizers' lists, and by hand. One of them has its result."""
    chair = user("chair")
    crux = brief_of(chair, hypothesis(AMYLOID)).cruxes[0].id
    blinded = _plan(
        "expert",
        ExperimentOrigin(crux=crux),
        "An antibody trial against an active placebo",
        "Randomise 1,600 people with early disease for 18 months. The placebo mimics infusion "
        "reactions, and sham pauses mimic those for brain swelling. Everyone guesses their arm.",
        "Decline on the CDR-SB is at least 20% slower, and guesses are no better than chance.",
        cost=90_000_000,
        weeks=160,
    )
    _commit(
        "theorist", blinded, "for", "No gap between the arms, with the blind intact.", 85, 94, 35
    )
    _commit("skeptic", blinded, "against", "The same gap when nobody can tell.", 35, 80, 15)
    with clock.set_to(clock.now() - timedelta(days=140)):
        deficient = _plan(
            "chair",
            _suggested(VITAMIN_D),
            "A daily-dose trial that enrols only deficient adults",
            "Randomise 12,000 adults below 50 nmol/L to 2,000 IU a day or usual care, and follow "
            "them through cancer registries for five years.",
            "The hazard ratio for invasive cancer is below 0.85, and its interval excludes 1.",
            cost=14_000_000,
            weeks=310,
        )
        _commit("theorist", deficient, "for", "A null result even in deficiency.", 55, 75, 10)
        _commit(
            "skeptic", deficient, "against", "Fewer cancers, as the primary outcome.", 12, 55, 3
        )
    _long_first_task()


def _long_first_task() -> None:
    with clock.set_to(clock.now() - timedelta(days=90)):
        longer = _plan(
            "chair",
            _suggested(EGO),
            "An imagined multi-site test with a first task of an hour",
            "Twenty laboratories randomise 3,000 people to an hour of a hard or an easy Stroop "
            "task, and then measure errors on an antisaccade task.",
            "The pooled effect is above d = 0.2, and its interval excludes 0.1.",
            cost=240_000,
            weeks=10,
        )
        _commit("theorist", longer, "for", "No effect after a whole hour of effort.", 65, 85, 20)
        _commit("skeptic", longer, "against", "An effect above 0.2 across sites.", 10, 50, 4)
        planning.start(actor=user("chair"), experiment=longer)
    with clock.set_to(clock.now() - timedelta(days=12)):
        invented = b"site,n,d\n" + b"".join(
            b"%d,150,0.%02d\n" % (n, 3 + n % 10) for n in range(1, 21)
        )
        found = results.ReportedResult(
            "negative",
            "These figures are invented. The pooled effect was d = 0.08 (0.00 to 0.15).",
            file=SimpleUploadedFile("invented-sites.csv", invented),
        )
        results.report(actor=user("chair"), experiment=longer, result=found)
    with clock.set_to(clock.now() - timedelta(days=11)):
        results.answer(actor=user("skeptic"), experiment=longer, belief=4)
        why = "Half the sites let people rest between the tasks, which I had not expected."
        results.answer(actor=user("theorist"), experiment=longer, belief=50, reason=why)


def fill_briefs() -> None:
    expert = user("expert")
    clear_sources()
    _plan(
        "expert",
        ExperimentOrigin(hypothesis=hypothesis(BCG)),
        "A trial of BCG in newborns at low latitude",
        "Randomise 20,000 newborns, who have met no other mycobacteria, to BCG at birth or at one "
        "year, and count cases of tuberculosis in that year.",
        "The risk ratio is below 0.6, as it is at high latitudes.",
        cost=8_000_000,
        weeks=200,
    )
    for start, kind, statement in RELATED:
        wording = writing.Wording(statement, "*Model-written illustration.*", "public")
        other = writing.write_down(actor=expert, wording=wording).pk
        writing.relate(actor=expert, hypothesis=hypothesis(start), kind=kind, other=other)
    for start, phrases in LINKS.items():
        for phrase in phrases:
            for arena in Arena.objects.filter(question__contains=phrase, proposer=user("chair")):
                if not (arena.procedure.hypothesis or arena.procedure.convened):
                    writing.link_arena(
                        actor=user("chair"), arena=arena, hypothesis=hypothesis(start)
                    )
    for start, summary in SUMMARIES.items():
        latest = brief_of(expert, hypothesis(start)).latest
        revise_summary(
            actor=user("synthesizer"),
            hypothesis=hypothesis(start),
            summary=summary,
            reason="A way in for newcomers. It is model-written.",
            arena=latest.inquiry.arena_id if latest else None,
        )
        writing.follow(actor=user("spectator"), hypothesis=hypothesis(start))


def _suggested(start: str) -> ExperimentOrigin:
    first = brief_of(user("chair"), hypothesis(start)).suggestions[0]
    return ExperimentOrigin(arena=first.judgement.inquiry.arena_id, suggestion=first.key)


def _plan(
    owner: str,
    origin: ExperimentOrigin,
    title: str,
    design: str,
    positive: str,
    cost: int,
    weeks: int,
) -> int:
    plan = planning.Plan(
        title, design + LABEL, positive, "public", True, Decimal(cost), "USD", weeks
    )
    return planning.propose(actor=user(owner), origin=origin, plan=plan).pk


def _commit(key: str, experiment: int, side: str, words: str, *ratings: int) -> None:
    made = results.NewCommitment(side, words, *ratings)
    results.commit(actor=user(key), experiment=experiment, version=1, commitment=made)
