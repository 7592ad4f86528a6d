"""What the tests of faults start from. These run inside an installation, in its own process."""

import json
from datetime import timedelta
from types import SimpleNamespace

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client

from arena.base import clock, server
from arena.people.actions import issue_token
from arena.process.actions import answering
from arena.process.models import Arena
from tests.agents.cast import agent, skeptics_turn
from tests.cast import PERSONAS, Debate, Trial, account
from tests.markets.cast import Market


def play(scene):
    server.open_installation(demo=False)
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    cast = {role: account(f"Test {role.capitalize()}") for role in ["chair", *PERSONAS]}
    people = SimpleNamespace(**cast, administrator=account("Test Admin", administrator=True))
    print(json.dumps(globals()[scene](people)))


def usual(people):
    """A poll, whose answers can be replaced without end, and a trial that takes files."""
    poll = Debate(people, audience="public")
    trial = Trial(people).play_to("exhibits")
    file = SimpleUploadedFile("exhibit.txt", b"What the exhibit shows.")
    answering.upload(actor=people.theorist, arena=trial.arena, file=file)
    browser, scopes = Client(), ["read", "participate"]
    browser.force_login(people.theorist)
    debaters = [getattr(people, role) for role in PERSONAS]
    return {
        "poll": poll.arena.pk,
        "trial": trial.arena.pk,
        "tokens": [issue_token(actor=d, account=d, label="x", scopes=scopes) for d in debaters],
        "cookies": {name: cookie.value for name, cookie in browser.cookies.items()},
    }


@transaction.atomic
def cluster(people):
    """The deadlines that have passed are kept from the workers, until a test sets `due_at`."""

    def debate(hours_ago=0):
        with clock.set_to(clock.now() - timedelta(hours=hours_ago)):
            return Debate(people, audience="public").play_to("theorist").arena.pk

    with clock.set_to(clock.now() - timedelta(days=8)):
        market = Market(people)
        market.bid(market.traders[0], shares=10)
        market.report()
        with clock.set_to(clock.now() + timedelta(hours=73)):
            market.answer(people.skeptic, "ruling", answer="yes", reason="So it is.")
    passed = {"market": market.arena.pk, "late": debate(49), "also_late": debate(49)}
    Arena.objects.filter(pk__in=passed.values()).update(due_at=None)
    debates = {"debate": debate(), "nearly_late": debate(40)}
    return usual(people) | passed | debates | crowd(people)


def crowd(people):
    """The tokens of those in `crowd.py`, and who takes each seat of their debates."""
    roles, scopes = ["chair", "theorist", "expert", "listener", "doubter"], ["read", "participate"]
    cast = {role: account(f"Crowd {role.capitalize()}") for role in roles}
    agents = {
        role: agent(people, name=f"Agent {role}", provider="local", persona=role).account
        for role in ("skeptic", "synthesizer")
    }
    seated = {"theorist": cast["theorist"], "expert": cast["expert"], **agents}
    return {
        "crowd": {
            role: issue_token(actor=who, account=who, label="x", scopes=[*scopes, "manage"])
            for role, who in cast.items()
        },
        "seats": {role: who.ref for role, who in seated.items()},
    }


def hall(people):
    chair, scopes = people.chair, ["read", "manage"]
    return {
        "debate": Debate(people, audience="public").play_to("theorist").arena.pk,
        "token": issue_token(actor=chair, account=chair, label="x", scopes=scopes),
    }


def agents_turn(people):
    return {"debate": skeptics_turn(people, provider="local").arena.pk}
