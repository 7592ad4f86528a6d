from contextlib import suppress
from itertools import chain

import pytest

from arena.base.append_only import install_guards, lift_guards
from arena.base.refusals import Refusal
from arena.notices.mail import send_due
from arena.process.actions import answering, comments
from arena.process.queries.installed import mechanism, starting_terms
from arena.setup.actions.mechanisms import install
from arena.tools.rehearsal import Size
from benchmarks.judges.rules import AiJudgedRule
from governance.models import Appeal, Proposal
from tests.cast import PANEL_FILE
from tests.journeys.fetching import Fetcher
from tests.journeys.sweep import Marked, Sweep
from tests.journeys.viewers import Viewers


def plant_asides(rehearsal, author):
    """A correction of the latest answer, and a draft for each phase that its author writes in."""
    arena, latest = rehearsal.arena, rehearsal.arena.contributions.last()
    for phase in arena.procedure.phases:
        text = next((f for f in phase.fields if f.type == "prose"), None)
        if text is None or latest is None or latest.role not in phase.who:
            continue
        if phase.key == latest.stage.phase and latest.author == author:
            words = rehearsal.words("")
            comments.correct(actor=author, arena=arena, contribution=latest.key, text=words)
        if not phase.is_over_offers and phase.pace == "together" and not phase.asks:
            name = f"item1-{text.key}" if phase.over != "arena" and not text.once else text.key
            with suppress(Refusal):  # There is no drafting a turn that has been submitted.
                form = {name: rehearsal.words("")}
                answering.save_draft(actor=author, arena=arena, phase=phase.key, form=form)


def put_before_the_senate(rehearsal):
    """So that the Senate's own pages, papers and ballot are about this arena."""
    arena = rehearsal.arena
    if not {"senator", "appellant"} & rehearsal.cast.keys():
        return
    arena.parent_url = "/senate/"
    arena.save()
    if "senator" in rehearsal.cast:
        about = {"title": arena.question, "audience": arena.audience, "arena": arena}
        Proposal.objects.create(kind="resolution", effect={}, state="open", **about)
    else:
        about = {"appellant": rehearsal.cast["appellant"][0], "about": arena, "arena": arena}
        Appeal.objects.create(ground="procedure", state="decided", **about)


@pytest.fixture(scope="module")
def unguarded(django_db_setup, django_db_blocker):
    """Once a transaction has changed the schema, SQLite reads it again after every rollback."""
    with django_db_blocker.unblock():
        lift_guards()
    yield
    with django_db_blocker.unblock():
        install_guards()


@pytest.fixture
def play(unguarded, db, clock, signed_in, settings, monkeypatch):
    def to_the_end(walked, slug, format, blinding, audience, script=Marked, until=None):
        """To the outcome, or to the first answer in some phase. It gives the sweep."""
        install(PANEL_FILE.read_text())
        settings.SENDS_EMAIL = True
        if starting_terms(mechanism(slug), format).procedure.rule_of(AiJudgedRule):
            install_guards()
        rehearsal = script(mechanism(slug), audience, blinding, Size(drawn=5), format)
        if rehearsal.arena.procedure.convened:
            put_before_the_senate(rehearsal)
        sweep = Sweep(rehearsal, Viewers(rehearsal, signed_in, Fetcher(monkeypatch)), walked, clock)
        for author in chain(rehearsal.steps(), [None]):
            if author:
                plant_asides(rehearsal, author)
            clock.forward(seconds=5 if rehearsal.arena.procedure.in_room else 60)
            send_due()
            sweep.check()
            if until in sweep.secrets.answered:
                break
        return sweep

    return to_the_end
