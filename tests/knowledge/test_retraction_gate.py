import pytest

from arena.evidence.identifiers import Identifier
from arena.knowledge.actions import hypotheses, sources
from arena.knowledge.models import Tier
from tests.cast import SOURCE, refused
from tests.knowledge.debates import check, debated, standing
from tests.services import article, settle


def promote(people, debate):
    return hypotheses.promote(actor=people.chair, hypothesis=debate.arena.inquiry.hypothesis_id)


@pytest.mark.parametrize("way", ["verified", "vouched"])
def test_with_no_look_ups_a_person_must_clear_a_source(people, clock, reviewer, way):
    debate = debated(people)
    assert standing(people.chair, debate).tier == Tier.PROPOSED
    with refused("gate", "not checked for retraction: PMID 36449413."):
        promote(people, debate)
    if way == "verified":
        check(debate, reviewer, "verified")
    else:
        sources.vouch(actor=reviewer, key=Identifier.from_ref(SOURCE).key)
    assert promote(people, debate) == Tier.DEBATED


def test_a_source_is_clear_only_once_a_service_has_found_it(people, clock, services):
    debate = debated(people)
    settle(clock)
    with refused("gate", "it has 1, and may have 0"):
        promote(people, debate)
    services.articles["36449413"] = article(36449413)
    clock.forward(days=8)
    settle(clock)
    assert promote(people, debate) == Tier.DEBATED
