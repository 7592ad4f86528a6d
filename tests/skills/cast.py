"""Registers and benchmarks skills through the real actions."""

from arena.ledger import books
from arena.process.actions.deadlines import enforce_deadlines
from arena.process.actions.seating import Occupant
from arena.setup.actions import seats
from arena.setup.actions.proposing import open_arena
from benchmarks.skills import audit, worker
from benchmarks.skills.actions import dispatch, gold, skills
from benchmarks.skills.fields import lines_of
from benchmarks.skills.models import Attempt, Benchmark, GoldSet
from benchmarks.skills.reading import gold as reading
from benchmarks.skills.reading import manifests
from governance.actions import voting
from tests.cast import Review, Running, account
from tests.governance import senate
from tests.governance.senate import roll
from tests.replaying import step

LABELS = ["yes", "no", "maybe"]


def source(name="check-facts", description="Checks facts.", instructions="Read the evidence."):
    return f"---\nname: {name}\ndescription: {description}\n---\n\n{instructions}\n"


def rows(many=20, start=0):
    """Every fourth is adversarial."""
    numbers = range(start, start + many)
    return [
        {
            "id": n,
            "task": f"Does PMID {1000 + n} show it?",
            "answer": LABELS[n % 3],
            "adversarial": n % 4 == 0,
        }
        for n in numbers
    ]


def tasks(given):
    return reading.checked({f"Task {n}": one for n, one in enumerate(given, 1)})


def findings():
    return [*senate.findings(), *audit.findings()]


def peer_review(people, arena, editor, decision="accept", **submission):
    """The Skeptic and the Expert review it. It is left provisional."""
    review = Review.found(people, arena.pk).accept_all()
    review.reviewers = [people.skeptic, people.expert]
    for reviewer in review.reviewers:
        review.do(
            seats.swap_seat,
            editor,
            seat=review.arena.seats.filter(state="open")[0].key,
            occupant=Occupant(reviewer),
        )
    review.accept_all().do(open_arena, editor, override="A test.")
    author = review.seat("author").holder
    review.answer(author, "submission", **{"abstract": "The work.", **submission})
    for phase in ("reviews", "updated_reviews"):
        for reviewer in review.reviewers:
            review.review(reviewer)
        if phase == "reviews":
            review.answer(editor, "release", note="Here.")
            review.answer(author, "rebuttal", rebuttal="Thanks.")
    review.answer(editor, "decision", decision=decision, rationale="So be it.")
    return review


class Lab:
    """Its owner and curator are two people beyond the usual cast."""

    def __init__(self, people, clock):
        self.people, self.clock = people, clock
        self.owner, self.curator = account("Test Owner"), account("Test Curator")

    @step
    def register(self, name="check-facts", owner=None, **more):
        written = {key: more.pop(key) for key in ("description", "instructions") if key in more}
        given = [manifests.read(source(name, **written).encode())]
        return skills.register(
            actor=owner or self.owner, given=given, **{"family": "fact checker", **more}
        )[0]

    @step
    def propose_gold(self, given=None, labels=LABELS):
        new = gold.NewSet(
            name="Questions",
            family="fact-checker",
            instructions="Answer it.",
            labels=labels,
            editor=self.people.chair.pk,
        )
        self.gold = gold.create(actor=self.curator, given=new, tasks=given or tasks(rows()))
        return self.gold

    def approve(self, vote="yes"):
        peer_review(self.people, self.gold.review, self.people.chair)
        sitting = self.gold.review.proposals_about.get().arena
        for voter in roll(sitting):
            voting.cast(actor=voter, arena=sitting, ballot={"choice": vote})
        self.wait(days=4)
        self.gold.refresh_from_db()
        return self.gold

    @step
    def stock(self, given=None, labels=LABELS):
        """A set that skips its approval, for tests that are not about that."""
        self.gold = GoldSet.objects.create(
            name="Questions",
            family="Fact checker",
            curator=self.curator,
            instructions="Answer it.",
            labels=labels,
            state="approved",
        )
        gold.put_in(self.gold, given or tasks(rows()))
        return self

    def wait(self, **length):
        self.clock.forward(**length or {"seconds": 0})
        enforce_deadlines()
        worker.dispatch_due_benchmarks()
        worker.run_credit_cycles()

    @step
    def start(self, tasks=5, **budget):
        made = dispatch.start(
            actor=self.people.administrator, budget=dispatch.Budget(tasks=tasks, **budget)
        )
        return Jury.found(self.people, made.pk)

    @step
    def benchmark(self, band="pass", **verdicts):
        """The next one, from start to finish."""
        return self.start().attempt().bands(band).verdicts(**verdicts).sign().reflect()


class Jury(Running):
    @property
    def benchmark(self):
        return Benchmark.objects.get(pk=self._arena.pk)

    @property
    def skill(self):
        return self.benchmark.version.skill

    @property
    def jurors(self):
        return roll(self._arena, "juror")

    @property
    def foreperson(self):
        return roll(self._arena, "foreperson")[0]

    @property
    def balance(self):
        return books.balance(self.benchmark.account)

    @step
    def attempt(self, says=None):
        """Rightly, unless `says` makes an answer from a task."""
        runner = self.benchmark.runner
        for attempt in dispatch.owed(runner).filter(benchmark=self._arena.pk):
            sent = dispatch.hand_over(actor=runner, attempt=attempt)
            said = says(sent.task) if says else Attempt.objects.get(key=sent.id).task.answer
            dispatch.answer(
                actor=runner, attempt=sent.id, reply=dispatch.SkillReply(answer=said, confidence=80)
            )
        return self

    def band(self, juror, band, reason="As it answered."):
        self.answer(
            juror,
            "bands",
            bands=dict.fromkeys(lines_of(self.arena.procedure.rubric), band),
            reason=reason,
        )

    def bands(self, *bands):
        for juror, band in zip(self.jurors, bands if bands[1:] else bands * 5, strict=False):
            self.band(juror, band)
        return self

    def verdicts(self, **given):
        """Each is one value, or one for each juror."""
        usual = {"calibration": 1, "reuse": 1, "gaming": 0, "self_dealing": 0}
        asked = usual | given if self.phase == "verdicts" else given
        for n, juror in enumerate(self.jurors):
            own = {k: v[n] if isinstance(v, list) else v for k, v in asked.items()}
            self.answer(juror, self.phase, **own, **{f"{key}_reason": "As shown." for key in own})
        return self

    def sign(self, signature="sign", **more):
        self.answer(self.foreperson, self.phase, signature=signature, **more)
        return self

    def reflect(self, **more):
        self.answer(self.foreperson, "reflection", lesson="Say more.", **more)
        return self

    def checkpoint(self, day):
        return Jury.found(self.people, self.benchmark.checkpoints.get(day=day).arena_id)
