"""Builds bounties and tournaments through the real actions."""

from django.core.files.uploadedfile import SimpleUploadedFile

from arena.base.digests import random_key
from arena.ledger import books
from arena.ledger.models import ISSUED
from arena.process.actions import answering
from arena.process.queries.answers import field_context
from arena.spec.terms import LinkedSubject
from tests.cast import Running
from tests.panels.cast import crowd
from tests.replaying import step

TERMS = {
    "target": "Bind the receptor below 10 nM.",
    "safety": "No select agents.",
    "metric": "The share bound, in percent.",
    "baseline": "20",
    "goal": "80",
    "payout_policy": "winner",
}
NO_LINKS = dict.fromkeys(
    ["gap", "hypothesis", "target", "brief", "benchmark"],
    LinkedSubject(why_none="It is new ground."),
)
WORDS = ("target", "method", "provenance", "mechanism", "safety", "cost", "references")


@step
def give(people, tokens=1000):
    wallets = {books.wallet(person.pk): tokens * 1000 for person in people}
    books.move(random_key(), "issue", ISSUED, wallets, "A test.", None)


def tokens_of(*people):
    return [books.balance(books.wallet(person.pk)) / 1000 for person in people]


def submission(title):
    return {"title": title, "kind": "protein", **{key: f"Its {key}." for key in WORDS}}


class Bounty(Running):
    """The Theorist, the Skeptic and the Expert judge the domain, safety and the benchmark."""

    @step
    def __init__(self, people, settings=None, **terms):
        self.judges = [people.theorist, people.skeptic, people.expert]
        self.funders, self.submitters = crowd("Funder", 2), crowd("Submitter", 3)
        give(self.funders)
        roles = ("domain_judge", "safety_judge", "benchmark_judge")
        seats = {role: [judge] for role, judge in zip(roles, self.judges, strict=True)}
        terms = {"links": NO_LINKS, "settings": TERMS | (settings or {}), **terms}
        super().__init__(people, "challenge_prize", seats, **terms)

    def fund(self, *amounts):
        for funder, amount in zip(self.funders, amounts or (200, 100), strict=False):
            self.answer(funder, "funding", pledge=amount)
        self.advance()
        return self

    def enter(self, many=3):
        for n, submitter in enumerate(self.submitters[:many], 1):
            self.answer(submitter, "submissions", **submission(f"Binder {n}"))
        self.advance()
        return self

    def each(self, person, values):
        items = self.access(person).turns.asked_items(self.arena.procedure.phase(self.phase))
        self.submit(person, self.phase, dict(zip(items, values, strict=True)))
        return self

    def screen(self, *rulings):
        return self.each(
            self.judges[1], ({"screen": r, "reason": f"It is a {r}."} for r in rulings)
        )

    def score(self, measured, *cards):
        """One list of scores for all the judges, or one for each."""
        if measured:
            self.each(self.judges[2], ({"value": value} for value in measured))
        for judge, card in zip(self.judges, cards * 3, strict=False):
            self.each(judge, ({"scores": self.scores(s), "review": "Sound."} for s in card))
        return self

    def replicate(self, *findings):
        return self.each(self.people.chair, ({"finding": f, "account": "Run."} for f in findings))

    def vote(self, *votes):
        for judge, vote in zip(self.judges, votes or ["award"] * 3, strict=True):
            self.answer(judge, "vote", vote=vote, rationale="As scored.")
        return self.report()

    def report(self):
        words = {"rationale": "It won.", "validation": "To the assay lab.", "next": "Try mice."}
        self.answer(self.people.chair, "report", **words)
        return self

    @step
    def award(self, *cards):
        """Entry A wins."""
        self.fund().enter(2).screen("pass", "pass").score([80, 50], *(cards or [[5, 3]]))
        return self.replicate("reproduced", "reproduced").vote()


def table(column, values, ids=None, splits=None):
    ids = ids or [f"r{n}" for n in range(len(values))]
    rows = zip(ids, values, splits or [""] * len(ids), strict=True)
    return f"id,{column},split\n" + "".join(f"{id},{value},{split}\n" for id, value, split in rows)


class Tournament(Running):
    """Of its twenty answers, which alternate from 0, the first eight are public."""

    ANSWERS = [n % 2 for n in range(20)]

    @step
    def __init__(self, people, **terms):
        super().__init__(people, "benchmark_tournament", {}, **terms)
        self.entrants = crowd("Entrant", 3)
        self.answer(people.chair, "dataset", task="Guess.", dataset=self.file(people.chair, "data"))
        key = table("answer", self.ANSWERS, splits=["public"] * 8 + ["hidden"] * 12)
        self.key = self.answer(people.chair, "answers", answers=self.file(people.chair, key))

    @step
    def file(self, person, text):
        sent = SimpleUploadedFile("file.csv", text.encode())
        return answering.upload(actor=person, arena=self.arena, file=sent).digest

    def send(self, person, text):
        return self.answer(person, "predictions", predictions=self.file(person, text))

    def predict(self, person, wrong=()):
        guesses = [answer ^ (n in wrong) for n, answer in enumerate(self.ANSWERS)]
        return self.send(person, table("prediction", guesses))


class Pairwise(Running):
    @step
    def __init__(self, people, entrants=5, **terms):
        self.judges, self.entrants = [people.theorist, people.skeptic], crowd("Entrant", entrants)
        seats = {"judge": self.judges}
        super().__init__(people, "benchmark_tournament", seats, format="pairwise", **terms)
        for n, entrant in enumerate(self.entrants):
            self.answer(entrant, "entries", title=f"Method {n}", entry="It works.")
        self.advance()

    def pairs(self, judge):
        phase = self.arena.procedure.phase("comparisons")
        return [one.key for one in field_context(self.access(judge), phase).now]

    def judge_a_round(self):
        """The earlier letter always wins. Returns what each judge was shown."""
        shown = [self.pairs(judge) for judge in self.judges]
        for judge, pairs in zip(self.judges, shown, strict=True):
            said = {pair: "first" if pair[0] < pair[-1] else "second" for pair in pairs}
            self.answer(judge, "comparisons", pairs=said)
        return shown
