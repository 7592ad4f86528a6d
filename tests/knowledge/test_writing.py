"""Hypotheses that are written down, their parts and rivals, merges, and followers."""

from importlib import import_module

import pytest
from django.apps import apps

from arena.briefs.queries import brief_of
from arena.knowledge.actions import hypotheses, writing
from arena.knowledge.models import ArenaSubject, Tier
from arena.knowledge.queries import graph
from arena.knowledge.queries.finding import search
from arena.knowledge.queries.hypotheses import standing
from tests.briefs.cast import CLAIM, id_of, made_final, synthesised, written
from tests.cast import SOURCE, Debate, Trial, officer, refused, words
from tests.knowledge.debates import debated, found_sound
from tests.web.test_api import Api

TWIN = "Clearing plaque slows the decline"


def merge(person, duplicate, into):
    return writing.merge(actor=person, hypothesis=duplicate, other=into, reason="The same claim.")


def test_it_is_written_down_once_and_a_debate_in_its_words_takes_it_up(people, clock, signed_in):
    client = signed_in(people.outsider)
    form = {"statement": f" {CLAIM}. ", "background": "From mice.", "audience": "members"}
    for _ in range(2):
        response = client.post("/hypotheses/new/", form | {"request_key": "a"})

    [found] = search(people.chair)
    assert response.url == found.address
    assert "Not yet judged From mice." in words(signed_in(people.chair).get(found.address))
    assert [one.id for one in search(people.outsider, followed=True)] == [found.id]
    with refused("invalid", f"Hypothesis {found.id} already says this"):
        written(people.chair, CLAIM.upper())
    with refused("invalid", "no words"):
        written(people.chair, "???")
    assert id_of(debated(people)) == found.id


def test_a_private_one_is_neither_found_nor_matched_nor_named(people, clock, signed_in):
    secret = written(people.outsider, audience="private")

    assert search(people.chair) == []
    assert signed_in(people.chair).get(f"/hypotheses/{secret}/").status_code == 404
    with refused("invalid", "There is no hypothesis"):
        Debate(people, subjects=[f"hypothesis:{secret}"])
    assert written(people.chair) != secret


def test_others_know_a_private_one_only_by_its_debates_words(people, clock, signed_in):
    wording = writing.Wording("zzsecret slows decline", "zzsecret", "private")
    secret = writing.write_down(actor=people.chair, wording=wording).pk

    debated(people, terms={"subjects": [f"hypothesis:{secret}"]})

    page = signed_in(people.outsider).get(f"/hypotheses/{secret}/").text
    assert CLAIM in page and "zzsecret" not in page


def test_its_words_are_fixed_once_work_rests_on_them(people, clock):
    pk, api = written(people.chair, "Plaque removal slows declin"), Api(people.chair)
    body = {"statement": CLAIM, "background": "", "audience": "members"}
    Api(people.skeptic).post(f"hypotheses/{pk}/wording", body, expect=403)
    assert api.post(f"hypotheses/{pk}/wording", body)["statement"] == CLAIM
    Debate(people)

    refusal = api.post(f"hypotheses/{pk}/wording", body | {"statement": "It does not"}, expect=422)

    assert refusal["fields"]["statement"].startswith("Other work rests on these words")
    api.post(f"hypotheses/{pk}/wording", body | {"audience": "public"})
    assert standing(people.chair, pk).written.audience == "public"


def test_parts_and_rivals_show_from_both_ends_to_those_who_see_both(people, clock):
    whole, part, piece = (written(people.chair, f"Claim {n} holds") for n in "abc")
    rival = written(people.skeptic, "Unblinding explains it", "private")
    first = writing.relate(actor=people.chair, hypothesis=whole, kind="has_part", other=part)
    writing.relate(actor=people.expert, hypothesis=piece, kind="part_of", other=part)
    row = writing.relate(actor=people.skeptic, hypothesis=rival, kind="rival_of", other=whole)

    def related(viewer, pk):
        return [(one.kind, one.other.id) for one in brief_of(viewer, pk).related]

    assert related(people.skeptic, whole) == [("has_part", part), ("rival_of", rival)]
    assert related(people.chair, whole) == [("has_part", part)]
    assert related(people.chair, part) == [("part_of", whole), ("has_part", piece)]
    with refused("invalid", "a part of itself"):
        writing.relate(actor=people.chair, hypothesis=whole, kind="part_of", other=piece)
    with refused("not-found"):
        writing.undo(actor=people.chair, hypothesis=whole, relation=row.pk)
    with refused("not-yours"):
        writing.undo(actor=people.outsider, hypothesis=whole, relation=first.pk)
    writing.undo(actor=people.skeptic, hypothesis=whole, relation=row.pk)
    assert related(people.skeptic, rival) == []


def test_a_merge_brings_findings_edges_and_followers_together_and_can_be_undone(
    people, clock, signed_in
):
    found_sound(SOURCE)
    claims = {"causal_claims": ["Plaque increases decline"]}
    twin = id_of(debated(people, claims, terms={"question": TWIN}, probability="80"))
    kept = written(people.chair)
    writing.follow(actor=people.spectator, hypothesis=twin)

    row = merge(people.chair, twin, kept)
    clock.forward(days=1)
    debated(people, probability="70")

    [found] = search(people.outsider, "clearing")
    assert (found.ids, found.statement, found.tier) == ([kept, twin], CLAIM, Tier.DEBATED)
    assert [one.probability for one in found.findings] == ["80", "70"]
    assert len(graph.edges(people.outsider, kept)) == 1
    assert signed_in(people.outsider).get(f"/hypotheses/{twin}/").url == found.address
    assert people.spectator.notices.get(kind="followed").path == found.address
    with refused("gate"):
        hypotheses.promote(actor=people.outsider, hypothesis=twin)

    writing.undo(actor=people.chair, hypothesis=kept, relation=row.pk)
    assert [standing(people.outsider, pk).current.probability for pk in (twin, kept)] == [
        "80",
        "70",
    ]


def test_nobody_merges_anothers_hypothesis_or_moves_one_with_their_own_findings(people, clock):
    theirs, own = written(people.outsider), id_of(debated(people, terms={"question": TWIN}))

    with refused("not-yours"):
        merge(people.chair, theirs, own)
    with refused("invalid", "would move a hypothesis that is not yours"):
        merge(people.chair, own, theirs)

    merge(officer(people, "clerk"), own, theirs)
    assert standing(people.chair, own).id == theirs


def test_a_merge_with_a_private_hypothesis_changes_nothing_for_anyone_else(people, clock):
    shared, secret = written(people.chair), written(people.chair, "zzsecret", "private")
    writing.follow(actor=people.spectator, hypothesis=shared)
    merge(people.chair, shared, secret)

    debated(people, terms={"question": "zzsecret", "audience": "invited"})

    assert standing(people.chair, shared).current.probability == "60"
    found = standing(people.spectator, shared)
    assert (found.ids, found.merges, found.current) == ([shared], [], None)
    assert not people.spectator.notices.exists()


def test_a_follower_hears_of_each_move_once_until_they_stop(people, clock):
    pk, api = written(people.chair), Api(people.spectator)
    api.post(f"hypotheses/{pk}/follow")

    synthesised(people, "study,effect,se\nA,1,1\nB,2,1")
    made_final(clock)
    debated(people, terms={"audience": "invited"})
    api.post(f"hypotheses/{pk}/follow", {"following": False})
    debated(people)

    heard = people.spectator.notices.order_by("pk").values_list("text", flat=True)
    assert [text.partition(". You")[0] for text in heard] == [
        "A provisional synthesis",
        "A new finding: 80% likely, supported",
    ]


def test_a_moderator_can_withhold_its_words(people, clock):
    pk = written(people.outsider)

    writing.withhold(actor=officer(people, "moderator"), hypothesis=pk, reason="Abuse.")

    assert (search(people.chair), len(search(people.outsider))) == ([], 1)


@pytest.mark.parametrize("statement", ["", "x" * 501])
def test_a_statement_is_needed_and_has_a_limit(people, statement):
    body = {"statement": statement}
    assert list(Api(people.chair).post("hypotheses", body, expect=422)["fields"]) == ["statement"]


def test_the_upgrade_lists_the_arenas_that_already_named_a_hypothesis(people, clock):
    pk = written(people.chair)
    Trial(people, subjects=[f"hypothesis:{pk}", "pmid:7"])
    ArenaSubject.objects.all().delete()

    import_module("arena.knowledge.migrations.0006_index_subjects").index_subjects(apps, None)

    assert [one.work.kind for one in brief_of(people.chair, pk).work] == ["trial"]
