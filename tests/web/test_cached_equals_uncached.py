"""After every kind of action, the caches give each viewer what is drawn without them."""

from contextlib import ExitStack
from random import Random

import pytest
from django.contrib.auth.models import AnonymousUser
from django.db import transaction

from arena.arguments import actions as replying
from arena.arguments.actions import ReplyTarget
from arena.base import clock
from arena.base.caches import MemoryCache
from arena.base.refusals import Refusal
from arena.evidence.models import Source
from arena.people.actions import update_profile
from arena.process.access import Access
from arena.process.actions import chairing, comments, outcomes, remedies
from arena.process.actions.seating import Occupant
from arena.process.models import Arena
from arena.process.queries.installed import mechanism
from arena.reading import history
from arena.setup.actions import mechanisms, seats
from arena.web.views.shared_regions import SharedRegions
from tests.arguments.cast import Argued
from tests.cast import PERSONAS, SOURCE, Debate, Trial, cite
from tests.conftest import START
from tests.fuzzing.moves import NAMES, WHY
from tests.fuzzing.remedies import PaidTable, Remedies
from tests.fuzzing.test_agreement import Run
from tests.fuzzing.trying import undone
from tests.governance.senate import Senate
from tests.panels.cast import Grants

pytestmark = pytest.mark.slow

# By mechanism and the phase that is open. Each chain of moves starts from there, and is undone.
MOVES = {
    "debate": {
        "skeptic": "answer answer_wrongly all_answer advance skip add_time extend_one remind "
        "pause_or_resume amend+drop_amendment amend+all_accept_amendment leave_seat "
        "replace_someone+take_seat disclose+handle_conflict step_aside report_conflict "
        "comment signal correct+withhold+erase end",
        "over": "set_action cut_the_prize pay+void remand+judge_again",
    },
    "peer_review": {
        "gathering": "take_seat+" * 6 + "open",
        "reviews": "add_seat withhold step_aside",
        "over": "erase recuse+recount",
    },
    "adversarial_trial": {"exhibits": "finish withhold", "over": "erase"},
    "adversarial_collaboration": {"cruxes": "decline_to_sign"},
    "delphi": {"screening": "recuse withhold+erase"},
    "grant_panel": {
        "reviews": "add_an_assignee+take_seat+assign step_aside",
        "over": "withdraw_item",
    },
    "challenge_prize": {"over": "dispute+resolve_dispute"},
}
# These need a cast of their own, below.
SCRIPTED = ["answer_skip_request", "seat_alternate", "call_extra_judge"]
TRIES = 60


class Views:
    def __init__(self, arena, *viewers):
        self.arena, self.viewers = arena.pk, [AnonymousUser(), *viewers]
        self.agree()

    def now(self):
        state = history.ArenaHistory(Arena.objects.get(pk=self.arena))
        readers = [Access(viewer, state.arena, state) for viewer in self.viewers]
        return [SharedRegions(one).regions for one in readers if one.visibility.sees_arena]

    def agree(self):
        cached = self.now()
        with pytest.MonkeyPatch.context() as without:
            without.setattr(MemoryCache, "get", lambda *_: None)
            without.setattr(MemoryCache, "put", lambda _, key, value: value)
            without.setattr(history, "RENDERER", "none that was stored")
            assert cached and cached == self.now()


class EveryMove(Remedies):
    def _do(self, action, usual, /, **arguments):
        return super()._do(action, usual or self.table.spectator, **arguments)

    def add_an_assignee(self):
        self._lead(seats.add_seat, role=self.phase.who[0], occupant=Occupant(self.table.spares[0]))


def make(table, name, frame):
    why = set()
    for attempt in range(TRIES):
        random = Random(f"{name} {attempt}")
        table.arena.refresh_from_db()
        try:
            with transaction.atomic():
                return getattr(EveryMove(table, random, Run(table, random, frame).jump), name)()
        except Refusal as refusal:
            why.add(refusal.message)
    pytest.fail(f"Nobody could {name}: {why}")


@pytest.mark.parametrize("slug", MOVES)
def test_after_each_move(people, slug):
    def branch(where):
        views, script = Views(table.arena, table.spectator, table.chair, *firsts), table.random
        for chain in left.pop(where, "").split():
            with ExitStack() as frame:
                frame.enter_context(undone())
                for name in chain.split("+"):
                    make(table, name, frame)
                    views.agree()
        table.random = script
        table.arena.refresh_from_db()

    with clock.set_to(START):
        Senate(people)
        table, left, met = PaidTable(mechanism(slug), people), dict(MOVES[slug]), set()
        firsts = [group[0] for group in table.cast.values() if group][:2]
        if "gathering" in left:
            branch("gathering")
        for _ in table.steps():
            if (phase := table.arena.stages.last().phase) not in met and left:
                met.add(phase)
                branch(phase)
            if not left:
                return
        branch("over")
    assert not left


def test_every_move_is_made():
    chains = " ".join(moves for by_phase in MOVES.values() for moves in by_phase.values())

    # That one is the AI judges' work, whose progress is drawn afresh for each request.
    assert set(NAMES) - {*chains.replace("+", " ").split(), *SCRIPTED} == {"do_awaited_work"}


def test_after_what_befalls_a_turn_later(people, clock):
    debate = Debate(people, {"theorist": people.chair}, audience="public").play_to("skeptic")
    views = Views(debate.arena, people.spectator, people.chair, people.skeptic)
    said = debate.arena.contributions.get(stage__phase="theorist")
    checker = people.outsider
    checker.handles.add(checker.handles.model.objects.get(handle="citations"))
    verdict = {"contribution": said.key, "source": SOURCE, "verdict": "disputed", "text": WHY}
    unlisted = {"affiliations": "", "orcid": "", "time_zone": ""}

    for step in (
        lambda: debate.chair(chairing.skip, seat=debate.seat("skeptic").key, reason=WHY),
        lambda: debate.do(chairing.answer_skip_request, people.skeptic, agree=True),
        lambda: debate.argue("expert", citations=[cite(title="A title that others lacked")]),
        lambda: debate.do(comments.check_citation, checker, **verdict),
        lambda: debate.do(comments.comment, people.spectator, kind="question", text=SOURCE),
        lambda: update_profile(actor=people.spectator, name="Renamed", **unlisted),
        lambda: Source.objects.update(title="Looked up", standing="retracted"),
        lambda: remedies.withhold(debate.arena, debate.arena.comments.last(), WHY, by=checker),
        lambda: remedies.withhold(debate.arena, said, WHY, by=checker),
        lambda: remedies.restore(debate.arena, debate.arena.tombstones.last(), WHY, by=checker),
    ):
        step()
        views.agree()


def test_after_each_turn_of_a_long_debate(people, clock):
    debate = Debate(people, audience="public", most_rounds=3)
    views = Views(debate.arena, people.spectator, people.chair, people.skeptic)
    for cycle, title in enumerate(["", "A title that earlier turns lacked", ""], 1):
        for role in PERSONAS:
            debate.play_to(role)
            views.agree()
            point = "==A point.== " * (role != "synthesizer")
            argument = f"{point}Cycle {cycle}.\n@citations check this."
            debate.argue(
                role, argument=argument, citations=[cite(title=title), cite(f"pmid:{cycle}")]
            )
            views.agree()
        if debate.phase == "another_cycle":
            debate.call("again")
    debate.convince(people.spectator, 10)
    views.agree()
    debate.play_to(None)
    views.agree()


def test_after_each_reply_and_each_step_to_a_crux(people, clock):
    debate = Argued(people, audience="public")
    views = Views(debate.arena, people.spectator, people.chair, people.skeptic)
    turn, moderator = debate.turn("theorist"), people.outsider
    erased = {"by": moderator, "seconder": people.chair}

    for step in (
        lambda: debate.say("spectator", "question", "T1"),
        lambda: debate.do(replying.vote, people.outsider, question="T1.1"),
        lambda: debate.do(replying.put, people.chair, question="T1.1", speaker="S"),
        lambda: debate.say("skeptic", "rebut", "T1", "See PMID:7654321."),
        lambda: debate.say(
            "skeptic", "concede", ReplyTarget(turn=turn.key, words="rival sponsors")
        ),
        lambda: debate.argue("expert", argument="==Both are right=="),
        lambda: debate.nominate(skeptic=[{"text": "It replicates"}, {"crux": "T2"}]),
        lambda: debate.rate("theorist", C1=(70, 90, 30), T2=(60, 80, 60)),
        lambda: debate.rate("skeptic", C1=(20, 70, 10), T2=(10, 40, 20)),
        lambda: debate.advance(),
        lambda: remedies.withhold(debate.arena, turn, WHY, by=moderator, point="T2"),
        lambda: debate.play_to(None),
        lambda: remedies.erase(debate.arena, turn, ["argument.T1"], WHY, **erased),
    ):
        step()
        views.agree()


def test_after_each_turn_that_follows_replies(people, clock):
    debate = Argued(people, audience="public", most_rounds=2)
    views = Views(debate.arena, people.spectator, people.chair, people.skeptic)
    debate.say("skeptic", "undercut", "T1", "See PMID:7654321, and PMID:7654322.")
    debate.say("theorist", "rebut", "T1.1")
    named = {"expert": "pmid:7654321", "theorist": "pmid:7654322"}

    for role in ("expert", "synthesizer", "theorist", "skeptic"):
        debate.play_to(role)
        views.agree()
        cited = cite(named.get(role, SOURCE), label=f"{role.capitalize()} 2020")
        debate.argue(
            role, argument="==A point.== " * (role != "synthesizer") + "So.", citations=[cited]
        )
        views.agree()
        if debate.phase == "another_cycle":
            debate.call("again")


def test_after_each_step_of_a_meeting(people, clock):
    panel = Grants(people, audience="public").declare().review()
    views = Views(panel.arena, people.spectator, people.chair, *panel.reviewers[:2])

    for person, item in panel.owed():
        panel.submit(person, "meeting", {item: {"minutes": "It was discussed."}})
        views.agree()
    assert panel.phase == "final_scores"


def test_after_a_jury_changes(people, clock):
    mechanisms.set_policy(actor=people.administrator, name="dispute", values={"spread_limit": 20})
    trial = Trial(people, alternates=1).play_to("verdicts")
    views = Views(trial.arena, people.chair, people.theorist, people.outsider, trial.jurors[1])
    spare, [first, *others] = trial.alternates[0], trial.jurors
    swap = {"seat": trial.seat_of(first).key, "alternate": trial.seat_of(spare).key}

    trial.do(seats.seat_alternate, people.chair, reason=WHY, **swap)
    for juror, score in zip([spare, *others], (5, 4, 2), strict=True):
        views.agree()
        trial.vote(juror, "proven", "proven", score=score)
    views.agree()
    extra = {"hold": trial.arena.holds.first().key, "occupant": Occupant(people.outsider)}
    trial.do(outcomes.call_extra_judge, people.chair, **extra)
    views.agree()
