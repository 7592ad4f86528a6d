"""An outcome's report-writer revises the summary, or an artifact."""

import pytest

from arena.briefs import actions
from arena.briefs.models import SummaryRevision
from arena.knowledge.actions import artifacts, writing
from arena.process.actions import outcomes
from tests.briefs.cast import brief, id_of
from tests.cast import Debate, officer, refused, words
from tests.knowledge.debates import debated
from tests.web.test_api import Api


@pytest.fixture
def debate(people, clock):
    return debated(people)


def revise(person, debate, summary="It probably holds.", reason="A first summary.", **more):
    about = {"hypothesis": id_of(debate), "summary": summary, "reason": reason}
    actions.revise_summary(actor=person, **about, **more)


def test_every_version_is_kept_with_its_reason(debate, people, clock, signed_in):
    writing.follow(actor=people.spectator, hypothesis=id_of(debate))
    revise(people.synthesizer, debate)
    clock.forward(days=1)
    body = {"summary": "It holds in early disease.", "reason": "It was too broad."}

    Api(people.synthesizer).post(f"hypotheses/{id_of(debate)}/summary", body)

    client, address = signed_in(people.spectator), f"/hypotheses/{id_of(debate)}/"
    page = words(client.get(address))
    assert "It holds in early disease. Summary by Test Synthesizer" in page
    assert "It probably holds." not in page
    assert "It probably holds. Why A first summary." in words(client.get(f"{address}summary/"))
    assert people.spectator.notices.filter(text__startswith="The summary was revised").count() == 2


@pytest.mark.parametrize("role", ["theorist", "chair", "spectator", "administrator"])
def test_nobody_else_writes_it(debate, people, role):
    with refused("not-report-writer"):
        revise(getattr(people, role), debate)


def test_it_takes_an_outcome_and_a_reason(people, clock):
    debate = Debate(people).play_to("synthesizer")
    with refused("not-report-writer"):
        revise(people.synthesizer, debate)
    debate.play_to(None)
    with refused("invalid", "Say why"):
        revise(people.synthesizer, debate, reason=" ")


def test_it_is_as_private_as_its_outcome_and_goes_with_it(debate, people, clock):
    revise(people.synthesizer, debate)
    clock.forward(days=1)
    private = debated(people, terms={"audience": "invited"})
    assert [brief(p, debate).is_summary_old for p in (people.theorist, people.outsider)] == [
        True,
        False,
    ]
    with refused("invalid", "Say which outcome"):
        revise(people.synthesizer, debate, "In confidence.")

    revise(people.synthesizer, debate, "In confidence.", arena=private.arena.pk)

    assert brief(people.theorist, debate).summary.text == "In confidence."
    assert [one.text for one in brief(people.outsider, debate).revisions] == ["It probably holds."]
    private.do(outcomes.void, people.chair, reason="A mistake.")
    assert brief(people.theorist, debate).summary.text == "It probably holds."


def test_a_moderator_can_withhold_a_version(debate, people):
    revise(people.synthesizer, debate)
    revise(people.synthesizer, debate, "Rude.")
    about = {"hypothesis": id_of(debate), "revision": SummaryRevision.objects.last().pk}
    with refused("not-presiding"):
        actions.withhold_summary(actor=people.chair, reason="Rude.", **about)

    actions.withhold_summary(actor=officer(people, "moderator"), reason="Rude.", **about)

    assert [one.text for one in brief(people.chair, debate).revisions] == ["It probably holds."]


def artifact_of(owner):
    content = artifacts.Content("A protocol", "Dose monthly.", "members")
    return artifacts.create(actor=owner, kind="protocol", content=content)


def test_the_report_writer_revises_an_artifact_that_the_arena_was_about(people, clock, signed_in):
    made = artifact_of(people.theorist)
    debated(people, terms={"subjects": [f"artifact:{made.pk}"]})

    def revise_it(person, audience="members", note="The debate found monthly doses useless."):
        content = artifacts.Content("A protocol", "Dose daily.", audience)
        artifacts.revise(actor=person, artifact=made.pk, content=content, note=note, version=1)

    with refused("not-yours"):
        revise_it(people.skeptic)
    with refused("invalid", "Only its owner can change who sees it"):
        revise_it(people.synthesizer, audience="public")
    with refused("invalid", "Say why"):
        revise_it(people.synthesizer, note="")
    revise_it(people.synthesizer)

    page = words(signed_in(people.outsider).get(made.get_absolute_url()))
    assert "Dose daily." in page
    assert "by Test Synthesizer as an outcome’s report-writer The debate found monthly" in page
    assert people.theorist.notices.filter(path=made.get_absolute_url()).count() == 1


def test_starting_an_arena_about_a_strangers_artifact_gives_no_say_over_it(people, clock):
    made = artifact_of(people.outsider)
    debated(people, terms={"subjects": [f"artifact:{made.pk}"]})
    content = artifacts.Content("A protocol", "Nonsense.", "members")

    with refused("not-yours"):
        artifacts.revise(
            actor=people.synthesizer, artifact=made.pk, content=content, note="Why not.", version=1
        )
