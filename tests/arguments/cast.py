"""A debate that is argued point by point."""

from arena.arguments import actions
from arena.arguments.actions import ReplyTarget
from arena.arguments.queries.reading import argument_of
from arena.arguments.rules.ranking import ASKED
from tests.cast import SOURCE, Debate, cite
from tests.replaying import step

SECOND_SOURCE = "pmid:37459141"
THEORIST = (
    "==Two antibodies slowed decline== PMID:36449413 PMID:37459141. They come from rival sponsors. "
    "So ==it holds at every stage=={assumption} PMID:36449413."
)
SKEPTIC = "I accept that plaque is cleared. But ==the effect is too small to notice=={boundary}."
BLIND_TRIAL = "The benefit survives a properly blinded trial"


class Argued(Debate):
    """The Theorist has made T1 and T2, and the Skeptic S1. It is the Expert's turn."""

    @step
    def __init__(self, people, **terms):
        super().__init__(people, **terms)
        self.play_to("theorist")
        self.argue("theorist", argument=THEORIST, citations=[cite(SOURCE), cite(SECOND_SOURCE)])
        self.argue("skeptic", argument=SKEPTIC)

    @step
    def say(self, role, move, to, text="Because.", **more):
        """Returns its label."""
        target = to if isinstance(to, ReplyTarget) else ReplyTarget(to)
        person = getattr(self.people, role)
        made = self.do(actions.reply, person, to=target, move=move, text=text, **more)
        return made.thread["label"]

    def turn(self, role):
        return self.arena.contributions.filter(stage__phase=role).last()

    def said(self, person=None):
        return argument_of(self.access(person or self.people.spectator)).statements

    def statuses(self):
        return {label: one.status for label, one in self.said().items() if one.status}

    @step
    def nominate(self, **by_role):
        self.play_to("nominations")
        for role, cruxes in by_role.items():
            self.answer(getattr(self.people, role), "nominations", cruxes=cruxes)
        return self.play_to("crux_ratings")

    @step
    def rate(self, role, **by_crux):
        ratings = {label: dict(zip(ASKED, v, strict=True)) for label, v in by_crux.items()}
        return self.answer(getattr(self.people, role), "crux_ratings", ratings=ratings)

    @step
    def find_a_crux(self):
        """To the outcome. C1, which tests T1, closes 30 of 50 points, and T2 closes 10."""
        self.say("skeptic", "undercut", "T1", "They were unblinded.")
        self.nominate(skeptic=[{"text": BLIND_TRIAL, "about": "T1"}], theorist=[{"crux": "T2"}])
        self.rate("theorist", C1=(70, 90, 30), T2=(60, 80, 60))
        self.rate("skeptic", C1=(20, 70, 10), T2=(10, 40, 20))
        return self.play_to(None)
