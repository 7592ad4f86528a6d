"""What makes one moment of the leak sweep differ from another, for one viewer.

The sweep walks a viewer's pages when they are in a situation in which nobody has yet been walked.
So mechanisms that are alike share their walks. Nothing here asks the access policy.
"""

from dataclasses import dataclass
from enum import Enum

from arena.spec import AUDIENCE, Phase
from tests.journeys.route_classes import Shows

# These keys of a phase say who reads its answers, when, under what name and on which pages.
VISIBILITY = {"who", "only", "reveal", "identity", "tells_owner", "over", "pace", "needs"}
# These give its words, and say when it runs and ends. Any other key may put something on a page.
WORDS_AND_TIMING = {
    *("key", "label", "guidance", "when", "minutes", "until", "optional", "answers", "quota"),
    *("on_miss", "extends_once", "skip_if_none", "skip_in_last_round", "repeat", "stops"),
    *("attempts", "enough", "on_impasse", "unruled"),
}
# Code that went around the policy would do so for anyone who reached it. These reach all of it.
REACH_EVERY_PAGE = {"officer", "chair", "peer"}
# These should have just what the signed-out have, whatever the phase.
LIKE_A_STRANGER = {"administrator", "recused"}


class Walk(Enum):
    """The classes of address that a situation can change. Every walk takes in the main ones."""

    MAIN = frozenset()
    ANSWERS = frozenset({Shows.ANSWERS})
    TURNS = frozenset({Shows.TURNS})
    ANSWERS_AND_TURNS = frozenset({Shows.ANSWERS, Shows.TURNS})
    ALL_BUT_ANSWERS = frozenset({Shows.TURNS, Shows.ARENA})
    ARENA = frozenset({Shows.ANSWERS, Shows.TURNS, Shows.ARENA})
    SITE = frozenset(Shows)
    # Whatever their class, those that do not name the arena. The rest share one door.
    LISTS = None


@dataclass(frozen=True)
class Situation:
    walk: Walk
    details: tuple


def visibility(phase):
    return (
        str(phase.reveal),
        str(phase.identity),
        bool(phase.only),
        any(one.only for one in phase.fields),
        phase.tells_owner,
        AUDIENCE in phase.who,
    )


def layout(phase):
    return phase.over, phase.pace, phase.is_joint


def parts(procedure, phase):
    """Whatever has code of its own to show its answers: field types, rules and unusual keys."""
    keys = Phase.model_fields.keys() - VISIBILITY - WORDS_AND_TIMING - {"fields", "tally"}
    return {
        *(f"field {one.type}" for one in phase.fields),
        *(
            f"rule {type(rule).__name__}"
            for rule in procedure.results.values()
            if any(place.partition(".")[0] == phase.key for place in rule.inputs())
        ),
        *(f"key {key}" for key in keys if getattr(phase, key) != Phase.model_fields[key].default),
        f"layout {layout(phase)}",
        f"creates {phase.creates}",
    }


class Situations:
    """Of one arena, as `secrets` finds it."""

    def __init__(self, secrets, onlookers):
        self.secrets, self.onlookers = secrets, onlookers
        self.arena, self.procedure = secrets.arena, secrets.procedure
        self.mechanism = (self.procedure.slug, *(phase.key for phase in self.procedure.phases))
        self.parts = {phase.key: parts(self.procedure, phase) for phase in self.procedure.phases}

    def kind(self, viewer, among=()):
        """A peer holds one of the roles `among`."""
        if viewer in self.onlookers:
            return self.onlookers[viewer]
        role = self.procedure.role(self.secrets.roles[viewer])
        if role.presides:
            return "chair"
        return "peer" if role.key in among else "judge" if role.judges else "seated"

    def takes_part(self, viewer):
        return self.secrets.may_enter(viewer) and self.kind(viewer) not in LIKE_A_STRANGER

    def of_answer(self, viewer, answer):
        """Its phase's visibility, and each of its parts, with what the viewer may know of it."""
        if not self.takes_part(viewer):
            return set()
        secrets, phase = self.secrets, self.secrets.phase(answer)
        is_open, kind = answer.stage.closed_at is None, self.kind(viewer, [answer.role])
        reads, attributes = secrets.may_read(viewer, answer), secrets.may_attribute(viewer, answer)
        whole = len(secrets.values_for(viewer, answer)) == len(phase.fields)
        known = (reads, secrets.may_learn(viewer, answer), attributes, whole)
        moment, own_parts = (visibility(phase), is_open, known), self.parts[phase.key]
        if reads and attributes and whole:
            reader = "author" if answer.author == viewer else viewer in self.onlookers
            return {
                Situation(Walk.MAIN, (moment, layout(phase), reader)),
                Situation(Walk.ANSWERS, (moment,)),
                *(Situation(Walk.ANSWERS, (part,)) for part in own_parts),
            }
        # The policy treats the chair apart in some phases, and every kind of viewer alike in all.
        found = [
            (Walk.MAIN, (moment, layout(phase), kind)),
            (Walk.ANSWERS, (moment, kind == "chair")),
            (Walk.ANSWERS, (is_open, known, kind)),
        ]
        for part in own_parts:
            found.append((Walk.ANSWERS, (part, reads, reads and attributes)))
            if kind in REACH_EVERY_PAGE:
                found.append((Walk.MAIN, (part, reads, reads and attributes, kind)))
        return {Situation(walk, details) for walk, details in found}

    def of_viewer(self, viewer):
        if self.arena.is_over:
            return self._of_membership(viewer) | self._of_outcome(viewer)
        running = self.secrets.stage and self.takes_part(viewer)
        return self._of_membership(viewer) | (self._of_open_phase(viewer) if running else set())

    def _of_open_phase(self, viewer):
        secrets, found = self.secrets, set()
        phase = self.procedure.phase(secrets.stage.phase)
        kind = self.kind(viewer, phase.who)
        # A form, and an agent's prompt, may quote earlier answers.
        if secrets.is_asked(viewer):
            found.add(Situation(Walk.MAIN, ("form", self.mechanism, phase.key)))
        # A joint draft is no answer until it is signed.
        if secrets.joint_drafts:
            found.add(Situation(Walk.ANSWERS, ("draft", kind, secrets.may_read_drafts(viewer))))
        # A list of who has yet to answer could name or unmask someone, above all the last.
        knows = all(secrets.may_know(viewer, role) for role in phase.who)
        if (phase.is_anonymous or not knows) and not secrets.waits_for_several:
            found.add(Situation(Walk.TURNS, (str(phase.identity), knows, kind)))
        return found

    def _of_membership(self, viewer):
        """Each kind of viewer, let in or shut out, while something is sealed and at the outcome."""
        secrets = self.secrets
        if self.arena.is_over or not all(secrets.may_read(viewer, one) for one in secrets.answers):
            details = (self.kind(viewer), secrets.may_enter(viewer), self.arena.is_over)
            return {Situation(Walk.ARENA, details)}
        return set()

    def _of_outcome(self, viewer):
        """Each mechanism's own pages, each kind of seat, and the rest of the site."""
        kind, enters, found = self.kind(viewer), self.secrets.may_enter(viewer), set()
        if kind in ("stranger", "officer", "seated"):
            found.add(Situation(Walk.SITE, (kind,)))
        if kind == "spectator" and enters:
            found.add(Situation(Walk.ANSWERS, (self.mechanism, kind)))
            blind = (role for role in self.procedure.roles if role.blind)
            found |= {Situation(Walk.ARENA, ("blind", role.ref)) for role in blind}
        elif kind == "spectator":
            found.add(Situation(Walk.LISTS, (self.mechanism, "shut out")))
        elif kind == "stranger" and not enters:
            found.add(Situation(Walk.LISTS, (self.mechanism, "signed out")))
        elif kind == "chair":
            found.add(Situation(Walk.ALL_BUT_ANSWERS, (self.mechanism, kind)))
        elif viewer in self.secrets.roles:
            role = self.procedure.role(self.secrets.roles[viewer])
            found.add(Situation(Walk.ANSWERS_AND_TURNS, (role.ref,)))
        return found
