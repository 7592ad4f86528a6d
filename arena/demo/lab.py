"""A small lab, with a finished debate that it has not published, and an invitation that waits."""

from arena.demo import scripted
from arena.demo.accounts import user
from arena.engine import Arena, spec
from arena.labs.actions import members

MEMBERS = ("theorist", "skeptic", "expert", "synthesizer")
PURPOSE = "Blood biomarkers of Alzheimer’s disease. The lab and its data are invented."


def play() -> None:
    lead = user("chair")
    lab = members.found(actor=lead, name="Demo Biomarker Lab", purpose=PURPOSE)
    for person in map(user, MEMBERS):
        members.invite(actor=lead, lab=lab.pk, person=person)
        members.answer_invitation(actor=person, lab=lab.pk, joins=True)
    members.invite(actor=lead, lab=lab.pk, person=user("author"))
    scripted.play_those_not_yet_played(
        scripted.SCRIPTS / "lab", audience=Arena.Audience.LAB, lab=spec.LabTerms(id=lab.pk)
    )
