"""Agents load the skills that fit their turn, and reuse is what people do with the result."""

import pytest
from django.urls import reverse

from arena.agents import actions as agents
from arena.arguments import actions as replying
from arena.arguments.actions import ReplyTarget
from arena.base import periodic_jobs
from arena.people.actions.accounts import create_agent
from benchmarks.skills.actions import dispatch, loading, skills
from benchmarks.skills.models import Benchmark, Load, Skill
from benchmarks.skills.queries import usage
from benchmarks.skills.reading import manifests
from governance.actions import appeals
from tests.agents.cast import ARGUMENT, agent, scripted, skeptics_turn, told, work
from tests.cast import Debate, Trial, refused
from tests.governance.senate import Senate, hear
from tests.skills.cast import rows, tasks
from tests.web.test_api import Api


@pytest.fixture
def senate(people, clock):
    return Senate(people)


def registered(owner, name, fits="skeptic, citing", says="Doubt zzmore."):
    text = f"---\nname: {name}\ndescription: Doubts.\nfamily: lenses\nfits: {fits}\n---\n{says}"
    return skills.register(actor=owner, given=[manifests.read(text.encode())])[0]


def loaded_for_a_skeptic(people, providers):
    debate = skeptics_turn(people)
    providers.replies = [ARGUMENT]
    work()
    names = Load.objects.filter(work__stage__arena=debate.arena, work__stage__phase="skeptic")
    instructions = told(providers).partition("</data>")[2]
    return (
        debate,
        list(names.order_by("pk").values_list("version__skill__name", flat=True)),
        instructions,
    )


def test_an_agent_loads_those_of_crux_that_fit_its_turn(people, clock, providers):
    _, names, instructions = loaded_for_a_skeptic(people, providers)

    assert names == ["crux-seek-null-results", "crux-check-the-passage", "crux-skeptic"]
    assert instructions.count("You are the Skeptic") == 1 and "registered reports" in instructions
    loading.install()
    assert [one.version for one in Skill.objects.all()] == [1] * 10


def test_the_first_agent_brings_the_shipped_skills_and_they_outlive_it(people, providers):
    loading.install()
    assert not Skill.objects.exists()
    first, second = agent(people), agent(people, name="Test Other")
    assert set(Skill.objects.values_list("runner", flat=True)) == {first.account_id}

    agents.retire(actor=people.administrator, agent=first.account_id)

    assert list(Skill.objects.values_list("runner", flat=True)) == [second.account_id] * 10


def test_a_members_skill_is_loaded_only_as_admitted_and_credit_breaks_ties(
    people, clock, providers, signed_in
):
    skill = registered(people.outsider, "zz-doubt")
    assert "zzmore" not in loaded_for_a_skeptic(people, providers)[2]
    Api(people.outsider).post(f"skills/{skill.pk}/admit", {"version": 1}, expect=403)
    given = {"version": 1, "admitted": "yes"}
    signed_in(people.administrator).post(reverse("admit_skill", args=[skill.pk]), given)
    registered(people.outsider, "zz-doubt", says="Agree with zzeverything.")
    with refused("stale"):
        loading.admit(actor=people.administrator, skill=skill.pk, version=1)

    _, names, instructions = loaded_for_a_skeptic(people, providers)
    assert (
        names[:2] == ["crux-seek-null-results", "zz-doubt"] and "zzeverything" not in instructions
    )

    Skill.objects.filter(pk=skill.pk).update(credit=500)
    assert loaded_for_a_skeptic(people, providers)[1][0] == "zz-doubt"
    Skill.objects.filter(pk=skill.pk).update(state="read_only")
    assert "zz-doubt" not in loaded_for_a_skeptic(people, providers)[1]


def test_reuse_counts_people_who_build_on_its_work(people, clock, providers):
    debate, *_ = loaded_for_a_skeptic(people, providers)
    used, unused = (Skill.objects.get(name=f"crux-{name}") for name in ("skeptic", "theorist"))
    skills.use(actor=people.outsider, skill=unused.pk)
    debate.do(replying.reply, people.expert, to=ReplyTarget("S1"), move="rebut", text="No.")
    assert usage.reuse(used)[0] == usage.SkillUse(30, 0, 0, 0)

    debate.do(replying.reply, people.theorist, to=ReplyTarget("S1"), move="concede")

    assert [usage.reuse(skill)[0].uses for skill in (used, unused)] == [1, 0]
    clock.forward(days=45)
    assert [span.uses for span in usage.reuse(used)] == [0, 1, 1]


@pytest.mark.parametrize(("days", "uses"), [(1, (0, 1)), (31, (0, 0))])
def test_a_members_own_agent_is_taken_to_run_what_they_took(people, clock, days, uses):
    skill = registered(people.theorist, "zz-doubt")
    skills.use(actor=people.outsider, skill=skill.pk)
    clock.forward(days=days)
    debate = Debate(people, {"skeptic": create_agent(actor=people.outsider, name="Test Own")})
    debate.play_to("skeptic").argue("skeptic", argument="==It is small==.")

    debate.do(replying.reply, people.theorist, to=ReplyTarget("S1"), move="concede")

    span = usage.reuse(skill)[0]
    assert (span.uses, span.own_uses) == uses


def test_a_jury_is_told_of_reversals_on_appeal(people, clock, senate):
    jurors = [scripted(people, f"Test Juror {n}") for n in range(3)]
    trial = Trial(people, jury=0, seats={"juror": jurors}).play_to("verdicts")
    work()
    filing = appeals.Filing("procedure", "They were scripts.")

    hear(trial.do(appeals.appeal_outcome, people.skeptic, filing=filing), "void", "void", "void")

    facts = {
        one.what: one.figure for one in usage.rubric_facts(Skill.objects.get(name="crux-judge"))
    }
    assert facts["Outcomes that it judged"] == facts["Of those, heard on appeal"] == "1"
    assert facts["Of those, reversed, changed or sent back"] == "1"


def test_within_the_senates_budget_crux_starts_benchmarks_by_itself(
    lab, people, senate, clock, client
):
    lab.stock(tasks(rows(20)))
    for name in ("first", "second", "third"):
        lab.register(name=name)
    assert dispatch.start_the_next in [job.run for job in periodic_jobs.PERIODIC_JOBS]
    dispatch.start_the_next()
    assert not Benchmark.objects.exists() and "has set no budget" in client.get("/skills/").text
    senate.carry("benchmarking", {"benchmarks": 2, "dollars": 3, "tasks": 5})

    assert "starts up to 2 benchmarks in 30 days" in client.get("/skills/").text
    started = []
    for days in (0, 14, 1, 14):
        clock.forward(days=days)
        dispatch.start_the_next()
        started.append(Benchmark.objects.count())

    assert started == [1, 1, 2, 2]
    assert set(Benchmark.objects.values_list("budget", "started_by")) == {(1_500_000, None)}
