"""Changes what is hidden in the database, so that the leak sweep can see if any page changes."""

from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F

from arena.base.append_only import lift_guards
from arena.challenges.models import Scoring
from arena.markets.models import Trade
from arena.process.models import Comment, Contribution, Item
from tests import caches
from tests.cast import account

# A page that reads none of these tables cannot change when they are tampered with.
TAMPERED = {"process_contribution", "process_comment", "process_item", "markets_trade"}


def other(field, value):
    match field.type:
        case "scale":
            return field.min if value != field.min else field.max
        case "choice":
            return next(key for key in field.labels if key != value)
        case "comparisons":
            return {pair: "first" if said != "first" else "second" for pair, said in value.items()}
        case "probability" | "number":
            return "1"
        case "amount":
            return 7
        case "interval":
            return {**value, "lowest": "1", "best": "2"}
        case "rubric":
            return {label: {"score": "0"} for label in value}
        case "criterion_scores":
            return {name: 1 if score != 1 else 5 for name, score in value.items()}
        case "crux_ratings":
            return {crux: {"likely": 1, "if_true": 2, "if_false": 3} for crux in value}
        case "ballot":
            scores = dict.fromkeys(value["scores"], "0.5")
            return {
                **value,
                "scores": scores,
                "text": value["text"].replace("Score: ", "Score: 0."),
            }
    return value


def change_numbers(phase, answer):
    """Whether it had any."""
    changes = other_numbers(phase, answer)
    if changes:
        Contribution.objects.filter(pk=answer.pk).update(values=answer.values | changes)
    return bool(changes)


def other_numbers(phase, answer):
    changes = {}
    for field in phase.fields:
        value = answer.values.get(field.key)
        if phase.is_packed and not field.once:
            changed = {item: other(field, one) for item, one in value.items()}
        else:
            changed = other(field, value)
        if changed != value:
            changes[field.key] = changed
    return changes


@contextmanager
def tampering(*, guarded=True):
    """No cache knows of these changes, so none may carry a page across them, either way.

    Lifting the guards makes SQLite prepare each query anew, so the sweep does that once.
    """
    caches.forget()
    with transaction.atomic():
        if guarded:
            lift_guards()
        yield
        transaction.set_rollback(True)
    caches.forget()


def disguise(answers):
    """Give the answers another author, other times and the opposite order."""
    stranger = account("Test Stranger")
    stranger.is_active = False
    stranger.save()
    keys, later = [answer.pk for answer in answers], F("at") + timedelta(hours=3)
    Comment.objects.filter(about__in=keys).update(author=stranger, at=later, about=-F("about"))
    Item.objects.filter(contribution__in=keys).update(contribution=-F("contribution"))
    Scoring.objects.filter(contribution__in=keys).update(contribution=-F("contribution"))
    Contribution.objects.filter(pk__in=keys).update(author=stranger, at=later, id=-F("id"))
    for answer in answers:
        Trade.objects.filter(market=answer.arena_id, trader=answer.author).update(trader=stranger)
