"""A small lab, with a finished debate that it has not published, and an invitation that waits."""

from arena.demo import scripted
from arena.demo.accounts import user
from arena.engine import Arena, spec
from arena.knowledge.actions import artifacts
from arena.labs.actions import members
from arena.reports import actions as reports

MEMBERS = ("theorist", "skeptic", "expert", "synthesizer")
PURPOSE = "Blood biomarkers of Alzheimer’s disease. The lab and its data are invented."
INTERESTS = {"theorist": "I developed the assay.", "synthesizer": "None."}
DATA = {
    "Six split tubes, thawed once or twice": """Invented data, in pg/ml.

| Tube | 1 | 2 | 3 | 4 | 5 | 6 |
|---|---|---|---|---|---|---|
| Thawed once | 2.0 | 3.1 | 2.6 | 4.0 | 1.8 | 3.5 |
| Thawed twice | 1.8 | 2.7 | 2.4 | 3.5 | 1.6 | 3.1 |""",
}


def play() -> None:
    lead = user("chair")
    lab = members.found(actor=lead, name="Demo Biomarker Lab", purpose=PURPOSE)
    for person in map(user, MEMBERS):
        members.invite(actor=lead, lab=lab.pk, person=person)
        members.answer_invitation(actor=person, lab=lab.pk, joins=True)
    members.invite(actor=lead, lab=lab.pk, person=user("author"))
    for title, text in DATA.items():
        content = artifacts.Content(title, text, f"lab:{lab.pk}")
        artifacts.create(actor=user("theorist"), kind="dataset", content=content)
    private = {"audience": Arena.Audience.LAB, "lab": spec.LabTerms(id=lab.pk)}
    scripted.play_those_not_yet_played(scripted.SCRIPTS / "lab", may_be_shared=True, **private)
    debate = Arena.objects.filter(lab=lab).latest("pk")
    reports.share(actor=lead, arena=debate)
    for key, interests in INTERESTS.items():
        reports.disclose(actor=user(key), arena=debate, interests=interests)
