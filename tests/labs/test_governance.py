from arena.spec import Stakes
from governance.access import visible_appeals, visible_proposals
from governance.models import Proposal
from tests.cast import Trial
from tests.governance.senate import Senate, file_appeal, findings, roll
from tests.labs.cast import join, leave, of


def test_a_senate_vote_and_an_appeal_are_as_private_as_the_labs_trial(people, lab):
    senate = Senate(people)
    former, *others = senate.members
    join(lab, people.chair, former)
    leave(lab, former)
    trial = Trial(people, stakes=Stakes(sanction=True), **of(lab)).decide()

    appeal = file_appeal(trial, people.skeptic)

    appeal.refresh_from_db()
    sitting = Proposal.objects.get().arena
    assert [(one.audience, one.lab) for one in (sitting, appeal.arena)] == [("lab", lab)] * 2
    assert roll(sitting) == others and former not in roll(appeal.arena, "panellist")
    for person, sees in ((people.spectator, True), (people.outsider, False), (former, False)):
        assert [bool(visible_proposals(person)), bool(visible_appeals(person))] == [sees] * 2
    assert findings() == []
