"""One person has a claim stress-tested, from the box, the API or a terminal."""

from importlib import import_module
from io import BytesIO, StringIO

import docx
import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from arena.agents import providers as asking
from arena.agents import queries, research_log, stress_tests
from arena.agents.models import Call
from arena.arguments import actions as replying
from arena.arguments.actions import ReplyTarget
from arena.briefs.queries import brief_of
from arena.engine import Access, Arena
from arena.knowledge.actions import hypotheses
from arena.knowledge.models import Inquiry
from arena.records.database import findings
from tests.agents import personas
from tests.agents.cast import NULL, TRIAL, agent, stock, told, work
from tests.briefs.cast import CLAIM, id_of, written
from tests.cast import PERSONAS, Debate, Running, refused, words
from tests.providers import Providers
from tests.replaying import step
from tests.servers import crux
from tests.web.test_api import Api

ABSTRACT = (
    "Naps are common. We studied 40 students. Sleep loss was associated with errors.\n\n"
    "We conclude that a nap improves\nrecall. More work is needed."
)


@step
def set_up(people):
    for role in PERSONAS:
        agent(people, name=f"Test {role}", persona=role)
    stock(people, "pmid:776", TRIAL, NULL)


@pytest.fixture
def model(people, clock, providers):
    set_up(people)
    providers.otherwise = personas.play
    return providers


def started(people):
    return Debate.found(people, stress_tests.start(actor=people.chair, claim=CLAIM).pk)


def test_from_the_box_to_an_outcome_with_points_replies_and_a_crux(model, people, signed_in):
    client, sharper = signed_in(people.chair), "Plaque removal slows decline by 18 months"
    assert "Stress-test a claim" in words(client.get("/"))
    model.replies = [{"claims": [{"written": "whatever", "sharper": sharper}]}]

    page = words(client.post("/stress-test/", {"claim": "plaque matters"}, follow=True))
    assert f"{sharper} sharper, by a model plaque matters as you wrote it" in page
    assert "It costs at most $5.00" in page
    assert list(Call.objects.values_list("input", "output")) == [([], "")]

    address = client.post("/stress-test/start/", {"chosen": sharper, "request_key": "a"}).url
    work()

    debate, page = Running.found(people, int(address.split("/")[2])), words(client.get(address))
    assert (debate.arena.question, debate.outcome.decision[:10]) == (sharper, "35% likely")
    assert "Among AI agents. Models take every turn, and judge it." in page
    assert "The crux" in page and "Skeptic rebuts" in page and "Carry on with colleagues" in page
    assert page.count("is sent to openai") == 1 and "AI agents may sit here" not in page
    assert "4 answered both polls. The median went from 40 to 40" in page
    report = client.get(f"{address}export.md").text
    assert report.index("35% likely") < report.index("## The crux") and "(quoted)" in report
    assert "(unsupported)" not in page and findings(debate.arena) == []
    assert signed_in(people.outsider).get(address).status_code == 404
    for labelled in ("/arenas/", f"{address}report/", f"{address}export.md"):
        assert "Among AI agents" in client.get(labelled).text

    assert "until a person adopts it. Adopt it" in page
    adopted = client.post(f"{address}adopt/", {"reason": "I read both."}, follow=True)
    assert "adopted this finding: “I read both.”" in words(adopted)


def test_it_changes_no_hypothesis_until_a_person_adopts_it(model, people):
    question, debate = written(people.outsider), started(people)
    assert brief_of(people.chair, question).work[0].work.kind == "debate among AI agents"
    work()
    before = brief_of(people.chair, question)
    assert (before.headline, before.has_evidence, before.disputed) == ("Not yet judged", False, [])

    Api(people.chair).post(f"arenas/{debate.arena.pk}/adoption", {"reason": "I read both trials."})

    found = brief_of(people.chair, id_of(debate))
    assert (found.headline, found.latest.inquiry.adopted_by) == ("35% likely", people.chair)
    assert brief_of(people.outsider, question).headline == "Not yet judged"
    debate.do(hypotheses.disown, people.chair)
    assert brief_of(people.chair, question).headline == "Not yet judged"
    assert findings(debate.arena) == []


def test_a_debate_of_agents_that_counted_before_an_upgrade_is_labelled_and_set_aside(model, people):
    debate = started(people)
    work()
    debate.do(hypotheses.adopt, people.chair, reason="It counts.")
    Arena.objects.update(agents="")
    Inquiry.objects.update(footing="independent", adopted_by=None)

    import_module("arena.knowledge.migrations.0009_agents_findings").note_agents(apps, None)
    hypotheses.weigh_old_findings()

    assert Arena.objects.get().agents == "all"
    assert brief_of(people.chair, id_of(debate)).headline == "Not yet judged"


def test_the_person_stops_it_answers_a_point_takes_a_seat_and_lets_it_go_on(model, people):
    debate, api = started(people), Api(people.chair)
    steering = f"arenas/{debate.arena.pk}/steering"
    api.post(steering, {"role": "skeptic"})
    debate.convince(people.chair, 20)
    work()
    assert (debate.phase, debate.arena.agents) == ("skeptic", "some")

    api.post(steering, {"stopped": True})
    calls = len(model.asked)
    debate.do(replying.reply, people.chair, to=ReplyTarget("T1"), move="rebut", text="No zzgap.")
    work()
    assert len(model.asked) == calls

    api.post(steering, {"stopped": False})
    work()
    assert [one.title for one in research_log.shown_to(Access(people.chair, debate.arena))] == [
        "Theorist",
        "Theorist, for a reply",
    ]
    assert "No zzgap." in told(model) and debate.arena.comments.last().kind == "concede"
    Api(people.outsider).post(steering, {"stopped": True}, expect=404)


def test_a_discussant_answers_points_and_holds_up_no_poll(model, people):
    debate = started(people)

    debate.do(stress_tests.step_in, people.chair, role="discussant")
    work()

    assert (debate.arena.status, debate.arena.agents) == ("decided", "all")


def test_whoever_argued_a_side_cannot_adopt_it(model, people):
    debate = started(people)
    debate.do(stress_tests.step_in, people.chair, role="theorist")
    debate.convince(people.chair, 80)
    work()
    debate.answer(people.chair, "theorist", argument="==It works (unsupported)==.")
    while debate.phase:
        work()
        debate.advance()

    with refused("own-case"):
        debate.do(hypotheses.adopt, people.chair, reason="I agree with myself.")


def test_one_failure_that_stops_them_all_is_said_once(model, people, signed_in):
    debate, model.otherwise = started(people), lambda *_: 401
    work()

    page = words(signed_in(people.chair).get(debate.url()))

    assert "(AI) and Test synthesizer v1 (AI) have stopped." in page
    assert page.count("did not accept the key") == 1


def test_the_cost_so_far_leaves_out_what_is_only_reserved(model, people):
    debate, under_way = started(people), stress_tests.personas().by_role["expert"]
    for cost, took in ((90_000, 5), (2_000_000, None)):
        Call.objects.create(
            agent=under_way, arena=debate.arena, input=[], cost=cost, milliseconds=took
        )

    assert queries.spent_in(debate.arena) == "$0.09"


def test_a_draft_is_not_stored_even_while_the_model_reads_it(model, people, monkeypatch):
    ask, stored = asking.ask, []

    def watched(*asked):
        stored.extend(Call.objects.values_list("input", flat=True))
        return ask(*asked)

    monkeypatch.setattr(asking, "ask", watched)
    Api(people.chair).post("stress-tests/claims", {"text": ABSTRACT})

    assert stored == [[]]


def test_a_claim_that_is_typed_beside_a_file_is_not_lost(people, signed_in):
    given = {"claim": "Tea prevents colds", "file": SimpleUploadedFile("a", ABSTRACT.encode())}

    assert "Tea prevents colds as you" in words(
        signed_in(people.chair).post("/stress-test/", given, follow=True)
    )


def as_word(text):
    document, file = docx.Document(), BytesIO()
    for paragraph in text.split("\n\n"):
        document.add_paragraph(paragraph)
    document.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content", [ABSTRACT.encode("utf-16"), as_word(ABSTRACT)], ids=["text", "word"]
)
def test_with_no_model_the_claims_are_found_by_their_verbs(people, signed_in, content):
    client = signed_in(people.chair)
    assert "an administrator must set up a model" in words(client.get("/"))

    found = client.post(
        "/stress-test/", {"file": SimpleUploadedFile("a", content)}, follow=True
    ).context["found"]

    assert [claim.written for claim in found.claims] == [
        "We conclude that a nap improves recall.",
        "Sleep loss was associated with errors.",
    ]


@pytest.mark.parametrize("reply", [500, {"claims": [{"written": "Made up.", "sharper": "So."}]}])
def test_a_model_that_fails_or_invents_leaves_the_claims_as_written(model, people, reply):
    model.replies = [reply]

    found = Api(people.chair).post("stress-tests/claims", {"text": ABSTRACT})

    assert found["problem"].startswith("The model gave no sharper wording")
    assert [claim["sharper"] for claim in found["claims"]] == ["", ""]


@pytest.mark.parametrize(
    ("given", "saying"),
    [({"claim": " "}, "Type a claim"), ({"claim": "Hello. Goodbye."}, "No claim was found")],
)
def test_a_text_with_no_claim_says_so(people, signed_in, given, saying):
    assert saying in words(signed_in(people.chair).post("/stress-test/", given, follow=True))


def test_one_person_works_through_it_alone(people, clock):
    made = Api(people.chair).post("stress-tests", {"claim": CLAIM, "alone": True})
    debate = Running.found(people, made["id"])

    debate.answer(people.chair, "theorist", argument="==It clears plaque==.")
    debate.do(replying.reply, people.chair, to=ReplyTarget("T1"), move="undercut", text="So what?")
    for phase in ("skeptic", "expert"):
        debate.answer(people.chair, phase, argument="==It is small==.")
    weighed = {"probability": 40, "scores": debate.scores("0.5"), "next_action": "archive"}
    debate.answer(people.chair, "synthesizer", argument="Unclear.", **weighed)

    found = brief_of(people.chair, id_of(debate)).question
    assert (found.current, found.own_views[0].summary) == (None, "40% likely")
    with refused("no-model"):
        stress_tests.start(actor=people.chair, claim=CLAIM)


@pytest.mark.slow
def test_a_terminal_gets_progress_the_report_and_a_record_that_verifies(tmp_path):
    out = tmp_path / "out"
    with Providers() as stand_in:
        stand_in.otherwise = personas.play
        address = {"CRUX_PROVIDER_LOCAL_URL": stand_in.urls["local"]}
        done = crux("debate", CLAIM, "--out", out, "--model", "m-1", data=tmp_path, **address)

    assert done.stdout.split() == [str(out / "report.md"), str(out / "record.json")], done.stderr
    assert "Skeptic searched for null and contrary results" in done.stderr
    report = (out / "report.md").read_text()
    assert "35% likely" in report and "unsupported" in report
    call_command("verify", out / "record.json", stdout=(verified := StringIO()))
    assert "Verified arena" in verified.getvalue()


def test_a_terminal_is_told_that_an_agent_stopped_and_overwrites_nothing(
    model, people, tmp_path, monkeypatch
):
    # It would follow every later test too.
    monkeypatch.setattr("arena.agents.management.commands.debate.Command._follow", lambda _: None)
    model.otherwise, said = lambda *_: 401, StringIO()
    model.replies = [{"claims": [{"written": CLAIM, "sharper": "Zzsharper."}]}]
    command = ("debate", CLAIM, "--sharpen", "--out", tmp_path, "--as", people.chair.email)

    with pytest.raises(SystemExit) as failed:
        call_command(*command, stdout=StringIO(), stderr=said)

    assert (tmp_path / "report.md").read_text().startswith("# Zzsharper.")
    assert (failed.value.code, "has stopped" in said.getvalue()) == (1, True)
    with pytest.raises(CommandError, match=r"report\.md exists") as again:
        call_command(*command)
    assert again.value.returncode == 2


def test_the_wordings_have_an_address_to_go_back_to(people, signed_in):
    client, claim = signed_in(people.chair), "Clearing plaque slows decline"
    address = client.post("/stress-test/", {"claim": claim}).url

    assert claim in words(client.get(address)) and claim in words(client.get(address))
    assert claim not in words(signed_in(people.expert).get(address))
