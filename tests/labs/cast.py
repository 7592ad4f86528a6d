"""A lab that the Chair leads, with the four personas and the Spectator as its members."""

from arena.labs.actions import members, publishing
from arena.spec import LabTerms
from tests.cast import PERSONAS, Debate
from tests.replaying import step

QUESTION = "Thawing lowers the zzassay reading"


@step
def join(lab, lead, person):
    members.invite(actor=lead, lab=lab.pk, person=person)
    members.answer_invitation(actor=person, lab=lab.pk, joins=True)


@step
def usual_lab(people):
    lab = members.found(actor=people.chair, name="Assay Lab")
    for role in (*PERSONAS, "spectator"):
        join(lab, people.chair, getattr(people, role))
    return lab


@step
def leave(lab, person):
    members.remove(actor=person, lab=lab.pk, person=person.pk)


@step
def make_lead(lab, lead, person):
    members.set_lead(actor=lead, lab=lab.pk, person=person.pk, is_lead=True)


def of(lab):
    """The terms that make an arena this lab's."""
    return {"audience": "lab", "lab": LabTerms(id=lab.pk)}


def lab_debate(people, lab, **terms):
    return Debate(people, **{"question": QUESTION, **of(lab), **terms})


def agree(run, *people):
    for person in people:
        run.do(publishing.answer, person, agrees=True)
