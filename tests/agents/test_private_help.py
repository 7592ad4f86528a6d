"""Private help with a draft."""

from decimal import Decimal

import pytest

from arena.agents import model_setup, private_help
from arena.agents.models import Call
from arena.people.models import Reply
from arena.spec.comparing import differences
from arena.spec.tailoring import Changes, changed
from tests.agents.cast import NULL, TRIAL, stock
from tests.cast import Debate, refused, start_panel, words
from tests.web.test_api import Api

REF, DRAFT = "pmid:424242", "Plaque removal slows decline."
IN_PLACE = {"HX-Request": "true"}


def objecting(passage):
    evidence = [{"passage": passage, "stance": "contradicts", "design": "rct"}]
    return {"objection": {"says": "A trial found nothing.", "evidence": evidence}}


@pytest.fixture
def debate(people, clock, providers):
    model_setup.make_personas(people.administrator, "local", "m-1", (Decimal(3), Decimal(15)), 1000)
    stock(people, REF, NULL, TRIAL)
    return Debate(people, question="Does zzclaim hold?").play_to("skeptic")


def ask(client, debate, kind, draft=DRAFT, provider="local"):
    address = debate.url(f"help/skeptic/?provider={provider}")
    return words(client.post(address, {"_help": kind, "argument": draft}, headers=IN_PLACE))


def test_an_objection_quotes_a_passage_and_leaves_no_trace(debate, people, providers, signed_in):
    client, before = signed_in(people.skeptic), debate.kinds()
    notice = "Your draft and published passages are sent to local."
    assert notice in words(client.get(debate.url()))
    assert "Private help with" not in words(signed_in(people.spectator).get(debate.url()))
    providers.replies = [objecting("P99"), objecting("P1")]

    page = ask(client, debate, "objection")
    assert "A trial found nothing." in page and (NULL in page or TRIAL in page)
    sent = str(providers.asked)
    assert DRAFT in sent and "zzclaim" not in sent and "case of the theorist" not in sent
    assert list(Call.objects.values_list("arena", "input", "output")) == [(None, [], "")] * 2
    assert debate.kinds() == before


def test_an_invented_passage_is_dropped_and_the_objection_marked(debate, people, providers):
    providers.replies = [objecting("P99")] * 2
    [note] = private_help.objection(debate.access(people.skeptic), DRAFT, "local")
    assert (note.heading, note.passages) == ("The strongest objection (unsupported)", ())


def test_each_quotation_is_weighed_against_its_own_sentence(debate, people, providers):
    draft = (
        f"We start here today. ==Plaque removal cures dementia.== “{TRIAL}” PMID 424242\n\n"
        "It also helps with sleep. “Plaque removal made everyone sleep well” PMID 424242"
    )
    providers.replies = [{"pairs": {"1": {"verdict": "partly", "why": "Slowing is no cure."}}}]
    notes = private_help.support(debate.access(people.skeptic), draft, "local")

    assert [(note.about, note.says) for note in notes] == [
        ("Plaque removal cures dementia.", "Slowing is no cure."),
        ("It also helps with sleep.", ""),
    ]
    assert notes[0].heading == "Supports only part of it" and "sleep" not in str(providers.asked)
    assert notes[1].heading in ("Not found in its source", "Could not be checked")


def test_unanswered_points_need_no_model_or_script(people, clock, signed_in):
    debate = Debate(people).play_to("theorist")
    debate.argue("theorist", argument="==Plaques come before tangles.==")
    page = signed_in(people.skeptic).post(debate.url("help/skeptic/"), {"_help": "unanswered"})
    assert "Plaques come before tangles." in words(page) and "Only you see this" in words(page)


def test_nothing_is_sent_past_a_cap_or_a_limit_or_to_another_provider(
    debate, people, providers, signed_in, settings, monkeypatch
):
    client, providers.replies = signed_in(people.skeptic), [objecting("P1")]
    assert "would now go to local" in ask(client, debate, "objection", provider="openai")
    assert "Write something first" in ask(client, debate, "objection", draft=" ")
    assert "Put a quotation" in ask(client, debate, "support")
    ask(client, debate, "objection")

    for cap, whose in (("AGENT_DAILY_CAP", "the site’s daily"), ("AGENT_ARENA_CAP", "your own")):
        setattr(settings, cap, 5000)
        assert f"could pass {whose} cap" in ask(client, debate, "objection")
    monkeypatch.setattr(private_help, "MOST_AN_HOUR", 1)
    assert "in an hour at most" in ask(client, debate, "objection")
    assert len(providers.asked) == 1


def test_the_api_says_who_is_sent_it_and_only_a_writer_may_ask(debate, people, providers):
    address, api = f"arenas/{debate.arena.pk}/help", Api(people.skeptic)
    asked = {"kind": "objection", "draft": DRAFT, "provider": api.get(address)["provider"]}
    providers.replies = [objecting("P1")]

    assert api.post(address, asked)["notes"][0]["passages"][0]["words"] in (NULL, TRIAL)
    assert not Api(people.spectator).get(address)["allowed"]
    with refused("not-yours"):
        private_help.objection(debate.access(people.spectator), DRAFT, "local")


def test_the_rules_can_forbid_it_and_changing_that_needs_everyone(people, clock, signed_in):
    debate = Debate(people, private_help=False).play_to("skeptic")
    client, terms = signed_in(people.skeptic), debate.arena.terms

    assert "Private help Not allowed." in words(client.get(debate.url("rules/")))
    assert "Private help with" not in words(client.get(debate.url()))
    assert "do not allow private help" in ask(client, debate, "unanswered")
    [change] = differences(terms, changed(terms, Changes(private_help=True)))
    assert (change.label, change.material) == ("Private help", True)


def test_elsewhere_it_is_off_and_terms_are_stored_as_before(people, clock):
    arena = start_panel(people).arena
    assert not arena.terms.allows_private_help and "private_help" not in arena.terms.as_json()


def test_an_idempotency_key_neither_keeps_the_reply_nor_undoes_the_count(debate, people, providers):
    api, providers.replies = Api(people.skeptic), [objecting("P1"), "No.", "No."]
    asked = {"kind": "objection", "draft": DRAFT, "provider": "local"}
    for status in (200, 409):
        api.post(f"arenas/{debate.arena.pk}/help", asked, status, key=f"key-{status}")
    assert (Call.objects.count(), Reply.objects.count()) == (3, 0)
