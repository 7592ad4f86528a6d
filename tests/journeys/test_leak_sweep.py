"""Plays each mechanism, and sweeps it for leaks as it goes. `sweep.py` says how."""

from dataclasses import replace

import pytest
from django.core import mail

from arena.catalogue.built_in import built_in
from arena.labs.actions import members as labs
from arena.officers.actions.offices import appoint
from arena.process.actions.seating import Occupant
from arena.process.models import Office
from arena.setup.actions import seats
from arena.spec import AUDIENCE, Phase, read_file
from tests.cast import PANEL_FILE, account
from tests.journeys.situations import VISIBILITY, WORDS_AND_TIMING, parts, visibility
from tests.journeys.sweep import Marked, Walked
from tests.labs.cast import join, leave, of

MECHANISMS = {**built_in(), "rating_panel": read_file(PANEL_FILE)}
# The script never reaches these. A test below holds them to having nothing of their own.
NEVER_ANSWERED = {
    "adversarial_collaboration": {"impasse"},
    "citizen_jury": {"impasse"},
    "benchmark_tournament": {"hidden_tests"},
    "challenge_prize": {"hidden_tests"},
    "skill_benchmark": {"dispatch"},
}


def blindest(procedure):
    blindings = sorted(procedure.blindings, key=lambda one: -len(one.blind + one.secret))
    return [one.key for one in blindings] or [None]


def cases():
    """Each mechanism is played in public at its blindest, and in private at its most open."""
    public, private = [], []
    for slug, procedure in MECHANISMS.items():
        keys = blindest(procedure)
        for format in [one.key for one in procedure.formats] or [None]:
            public += [(slug, format, key, "public") for key in keys[:-1] or keys]
            private.append((slug, format, keys[-1], "invited"))
    return public + private


@pytest.fixture(scope="module")
def walked():
    """A case that is run alone starts from nothing, and so walks more."""
    return Walked()


@pytest.mark.slow
@pytest.mark.xdist_group("sweep")
@pytest.mark.parametrize(("slug", "format", "blinding", "audience"), cases())
def test_nothing_sealed_or_anonymous_shows_anywhere(play, walked, slug, format, blinding, audience):
    sweep = play(walked, slug, format, blinding, audience)

    sweep.check_the_recused_superuser()
    sweep.check_what_ai_judges_were_sent()
    assert sweep.arena.status == "decided" and mail.outbox
    unanswered = {phase.key for phase in sweep.arena.procedure.phases} - sweep.secrets.answered
    assert unanswered <= NEVER_ANSWERED.get(slug, set())

    sweep.walk_back()

    assert sweep.met <= walked.situations
    assert sweep.prompts or audience == "invited" or blinding != blindest(MECHANISMS[slug])[0]


class InALab(Marked):
    """The cast are guests of the chair's lab. Whoever has left it had a seat, and every office."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        member, former = account("Test Lab Member"), account("Test Former Member")
        for person in (member, former):
            join(self.lab, self.chair, person)
        seats.add_seat(actor=self.chair, arena=self.arena, role=AUDIENCE, occupant=Occupant(former))
        administrator = account("Test Appointer", administrator=True)
        for kind in Office.Kind.values:
            appoint(actor=administrator, holder=former, kind=kind, reason="A test.")
        leave(self.lab, former)
        outsider = account("Test Other Lab")
        labs.found(actor=outsider, name="Another lab")
        self.in_lab = [member]
        self.onlookers = {member: "lab member", former: "former member", outsider: "other lab"}

    def _proposal(self, *arguments):
        self.lab = labs.found(actor=self.chair, name="Swept lab")
        return replace(super()._proposal(*arguments), **of(self.lab))


@pytest.mark.slow
@pytest.mark.xdist_group("sweep")
def test_nor_does_a_labs_work_show_outside_it(play, walked):
    sweep = play(walked, "debate", None, None, "lab", script=InALab)

    sweep.walk_back()

    met = {one.details[:2] for one in sweep.met & walked.situations}
    assert met >= {("lab member", True), ("former member", False), ("other lab", False)}


class JudgedByTests(Marked):
    def _proposal(self, *arguments):
        proposal = super()._proposal(*arguments)
        return replace(proposal, settings=proposal.settings | {"judged_by": "tests"})


@pytest.mark.slow
@pytest.mark.xdist_group("sweep")
def test_nor_do_hidden_tests(play, walked):
    """Only a runner could take this contest further."""
    case = ("benchmark_tournament", "agents", None, "public")

    sweep = play(walked, *case, script=JudgedByTests, until="hidden_tests")
    sweep.check_the_recused_superuser()
    sweep.walk_back()

    assert {one for one in sweep.met if "field tests" in one.details[:1]} & walked.situations


def test_a_phase_that_is_never_answered_is_like_some_that_are():
    answered, unanswered = set(), set()
    for slug, procedure in MECHANISMS.items():
        for phase in procedure.phases:
            features = {visibility(phase), *parts(procedure, phase)}
            (unanswered if phase.key in NEVER_ANSWERED.get(slug, ()) else answered).update(features)

    assert unanswered - answered == {"field tests"}  # Which has the test above.


def test_every_phase_is_in_some_case():
    for slug, procedure in MECHANISMS.items():
        for phase in procedure.phases if procedure.formats else []:
            assert any(phase.key not in one.without for one in procedure.formats), (slug, phase.key)


def test_the_keys_that_situations_set_aside_are_keys_of_a_phase():
    assert Phase.model_fields.keys() >= VISIBILITY | WORDS_AND_TIMING
