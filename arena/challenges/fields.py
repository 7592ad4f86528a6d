"""What a bounty or a tournament asks for: pledges, answers, predictions and comparisons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from arena.base import tables
from arena.base.refusals import Refusal
from arena.base.settings import setting
from arena.base.text import count, listing
from arena.challenges import scoring, stored
from arena.engine import Field, FieldContext, FieldError, FormData, spec
from arena.ledger import amounts
from arena.methods.metrics import METRICS

SAMPLE_ROWS = 60
PREFERENCES = ("first", "second", "equal")


@dataclass(frozen=True)
class PledgerWallet:
    balance: int
    pledges: int


@spec.FIELD_TYPES.add
class Pledge(Field):
    """A form says how many pledges came before it, so that sending it twice pledges once."""

    type: str = "pledge"

    is_timely = True
    spends = True
    is_score = True
    takes = {"type": "number", "exclusiveMinimum": 0, "maximum": amounts.MOST_TOKENS}

    def read(self, form: FormData, name: str, context: FieldContext) -> dict[str, str]:
        return {"tokens": form.get(name, ""), "after": form.get(f"{name}-after", "")}

    def widget(self, form: FormData, name: str, context: FieldContext) -> dict[str, Any]:
        purse: PledgerWallet = context.now
        balance = amounts.written(purse.balance)
        return {"typed": form.get(name, ""), "balance": balance, "after": purse.pledges}

    def clean(self, value: Any, context: FieldContext) -> dict[str, int] | None:
        purse: PledgerWallet = context.now
        given = value if isinstance(value, dict) else {"tokens": value}
        if given.get("tokens") in (None, ""):
            return None
        if given.get("after") not in (None, "", str(purse.pledges)):
            raise FieldError("You have made this pledge already. To add another, submit again.")
        amount = amounts.typed(given["tokens"])
        if amount > purse.balance:
            raise FieldError(f"Your wallet holds {amounts.written(purse.balance)} tokens.")
        return {"thousandths": amount, "number": purse.pledges + 1}

    def describe(self, value: dict[str, int], context: FieldContext) -> str:
        return f"{amounts.written(value['thousandths'])} tokens"

    def sample(self, random: Random, words: str, context: FieldContext) -> int:
        return random.randint(2, 9) * 10


@dataclass(frozen=True)
class ScoringSetup:
    """What is frozen, and what one entrant has sent so far. Files go by their digests."""

    metric: str
    seed: str
    key: str = ""
    uploads: int = 0
    today: int = 0
    last: str = ""
    # What the curator has given to everyone.
    public: tuple[str, ...] = ()


class TableFile(spec.File):
    """A file that is read as it is checked."""

    is_timely = True
    asked_with = "fields/table_input.html"

    def is_slow(self, answer: Mapping[str, Any]) -> bool:
        return True

    def clean(self, value: Any, context: FieldContext) -> dict[str, Any] | None:
        file = super().clean(value, context)
        return file and file | self.check(file["digest"], context.now)

    def check(self, digest: str, setup: ScoringSetup) -> dict[str, Any]:
        """What is stored beside the file."""
        raise NotImplementedError

    def show(self, value: dict[str, Any], context: FieldContext) -> spec.Download:
        return super().show({name: value[name] for name in ("digest", "name", "size")}, context)

    def _sample(self, column: str, ids: Sequence[str], random: Random, words: str) -> str:
        rows = ([id, random.randint(0, 1), words * (not n)] for n, id in enumerate(ids))
        return tables.write(["id", column, "note"], rows)


@spec.FIELD_TYPES.add
class AnswerKey(TableFile):
    type: str = "answer_key"

    def check(self, digest: str, setup: ScoringSetup) -> dict[str, Any]:
        key = stored.key(digest, setup.metric, setup.seed)
        for public in setup.public:
            if column := stored.leaking_column(digest, public, setup.metric, setup.seed):
                raise Refusal(
                    "answers-public",
                    f"The public dataset gives these answers away, in its column “{column}”. "
                    "It is frozen, so test on other rows, or withdraw this and start again.",
                )
        return {"public": len(key.public), "hidden": len(key.hidden)}

    def warning(self, value: dict[str, Any]) -> str:
        rows = f"{value['public']:,} public rows and {value['hidden']:,} hidden ones"
        return f"It has {rows}. Once submitted, it is frozen."

    def sample_file(self, random: Random, words: str, context: FieldContext) -> str:
        return self._sample("answer", [f"row{n}" for n in range(SAMPLE_ROWS)], random, words)


@spec.FIELD_TYPES.add
class Predictions(TableFile):
    """No score is stored with it, or checking a file without submitting it would give one away."""

    type: str = "predictions"
    answers: str
    daily: int = setting(5, "Uploads a day, for each entrant", ge=1, le=100)

    draws_on = {"answers": "answer_key"}

    def check(self, digest: str, setup: ScoringSetup) -> dict[str, Any]:
        if not setup.key:
            raise Refusal("no-answers", "The curator has frozen no answers to score it against.")
        if digest == setup.last:
            raise Refusal("same", "This is the file that you uploaded last, and it still counts.")
        if setup.today >= self.daily:
            used = f"You have used today’s {count(self.daily, 'upload')}"
            raise Refusal("quota", f"{used}. The quota starts again at midnight, UTC.")
        try:
            stored.check_predictions(setup.key, digest, setup.metric, setup.seed)
        except Refusal as refusal:
            raise Refusal(refusal.code, f"{refusal.message} This cost no quota.") from None
        return {"number": setup.uploads + 1}

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        wanted = scoring.WANTED.get(METRICS[context.now.metric].predictions, "a label")
        about = f"A table with the columns id and prediction, which is {wanted}."
        return {**super().json_schema(context), "description": about}

    def sample_file(self, random: Random, words: str, context: FieldContext) -> str:
        setup: ScoringSetup = context.now
        ids = stored.key(setup.key, setup.metric, setup.seed).ids
        return self._sample("prediction", ids, random, words)


@dataclass(frozen=True)
class Side:
    letter: str
    parts: list[spec.ShownValue]


@dataclass(frozen=True)
class Matchup:
    first: Side
    second: Side

    @property
    def key(self) -> str:
        return f"{self.first.letter}-{self.second.letter}"


@spec.FIELD_TYPES.add
class Comparisons(Field):
    """Which is better, by "A-B": the entries as shown. `pairs` is the result that pairs them."""

    type: str = "comparisons"
    pairs: str

    is_timely = True
    is_score = True

    def read(self, form: FormData, name: str, context: FieldContext) -> dict[str, str]:
        return {one.key: form.get(f"{name}-{one.key}", "") for one in context.now}

    def widget(self, form: FormData, name: str, context: FieldContext) -> list[tuple[Matchup, str]]:
        return [(one, form.get(f"{name}-{one.key}", "")) for one in context.now]

    def clean(self, value: Any, context: FieldContext) -> dict[str, str] | None:
        keys = [one.key for one in context.now]
        if not isinstance(value, dict) or value.keys() - set(keys):
            raise FieldError(f"Compare just the pairs that you were given: {listing(keys)}.")
        if lacking := [key for key in keys if value.get(key) not in PREFERENCES]:
            raise FieldError(f"Say which is better, or that they are equal: {listing(lacking)}.")
        return {key: value[key] for key in keys}

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        pairs = {one.key: {"enum": list(PREFERENCES)} for one in context.now}
        return {"type": "object", "properties": pairs, "required": list(pairs)}

    def describe(self, value: dict[str, str], context: FieldContext) -> str:
        def said(key: str, better: str) -> str:
            first, second = key.split("-")
            words = {"first": "beats", "second": "loses to", "equal": "equals"}
            return f"{first} {words[better]} {second}"

        return "; ".join(said(key, better) for key, better in sorted(value.items()))

    def sample(self, random: Random, words: str, context: FieldContext) -> dict[str, str]:
        return {one.key: random.choice(PREFERENCES) for one in context.now}
