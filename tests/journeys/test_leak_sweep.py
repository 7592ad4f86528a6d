"""Plays each mechanism, and sweeps it for leaks as it goes. `sweep.py` says how."""

from contextlib import suppress

import pytest
from django.core import mail

from arena.base.refusals import Refusal
from arena.catalogue.built_in import built_in
from arena.notices.mail import send_due
from arena.process.actions import answering, comments
from arena.process.models import Turn
from arena.process.queries.installed import mechanism
from arena.setup.actions.mechanisms import install
from arena.spec import read_file
from arena.tools.rehearsal import Size
from governance.models import Appeal, Proposal
from tests.cast import PANEL_FILE
from tests.journeys.fetching import Fetcher
from tests.journeys.sweep import Marked, Sweep

pytestmark = pytest.mark.slow

MECHANISMS = {**built_in(), "rating_panel": read_file(PANEL_FILE)}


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


def waits_for_several(arena):
    return arena.stages.latest("number").turns.filter(state=Turn.State.OPEN).count() > 1


def cases():
    """Each mechanism is swept throughout in public at its blindest, and otherwise at its end."""
    for slug, procedure in MECHANISMS.items():
        keys = [
            b.key for b in sorted(procedure.blindings, key=lambda b: -len(b.blind + b.secret))
        ] or [None]
        for format in [one.key for one in procedure.formats] or [None]:
            yield slug, format, keys[0], "public", True
            yield slug, format, keys[-1], "invited", False
            yield from ((slug, format, key, "public", False) for key in keys[1:-1])


@pytest.mark.parametrize(("slug", "format", "blinding", "audience", "throughout"), list(cases()))
def test_nothing_sealed_or_anonymous_shows_anywhere(
    db, clock, signed_in, settings, monkeypatch, slug, format, blinding, audience, throughout
):
    case = (slug, format, blinding, audience, throughout)
    play_and_sweep(clock, signed_in, settings, monkeypatch, *case)


def play_and_sweep(
    clock, signed_in, settings, monkeypatch, slug, format, blinding, audience, throughout
):
    """Throughout means each phase while it is open, and once it has closed.

    A phase that hides nothing from anyone is walked by its author, an officer and a stranger.
    Where the next phase waits for several answers, one walk after the first of them serves both.
    """
    install(PANEL_FILE.read_text())
    settings.SENDS_EMAIL = True
    rehearsal = Marked(mechanism(slug), audience, blinding, Size(drawn=5), format)
    if rehearsal.arena.procedure.convened:
        put_before_the_senate(rehearsal)
    sweep, swept = Sweep(rehearsal, signed_in, Fetcher(monkeypatch)), set()
    put_off = set()
    for author in rehearsal.steps():
        plant_asides(rehearsal, author)
        clock.forward(minutes=1)
        send_due()
        stage = rehearsal.arena.stages.get(number=rehearsal.answered_in)
        is_open = stage.closed_at is None
        moment = (stage.phase, is_open, stage.round if is_open else 1)
        viewers, put_off = put_off, set()
        if not throughout or rehearsal.arena.is_over:
            continue
        if moment not in swept:
            swept.add(moment)
            phase = rehearsal.arena.procedure.phase(stage.phase)
            hides = phase.reveal != "at_once" or phase.only or any(f.only for f in phase.fields)
            few = {None, sweep.officer, author} & sweep.clients.keys()
            due = sweep.at_work_in(phase) if hides or (phase.is_joint and is_open) else few
            if not is_open and not viewers and waits_for_several(rehearsal.arena):
                sweep.glance(put_off := due)
            else:
                viewers |= due
        if viewers:
            sweep.check(viewers)
    clock.forward(minutes=1)
    send_due()
    sweep.check(everything=throughout)
    sweep.check_the_recused_superuser()
    sweep.check_what_ai_judges_were_sent()
    assert rehearsal.arena.status == "decided" and mail.outbox
    assert sweep.prompts or not throughout
