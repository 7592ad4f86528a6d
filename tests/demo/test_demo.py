import json
import os
from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from arena.base import periodic_jobs
from arena.briefs.queries import brief_of
from arena.demo import paper, questions, seed
from arena.demo.accounts import BY_KEY
from arena.demo.scripted import SCRIPTS
from arena.demo.tour import stops
from arena.knowledge.queries.evidence import evidence
from arena.knowledge.queries.hypotheses import standings
from arena.officers.queries.docket import docket
from arena.people.queries import members
from arena.process.models import Arena
from arena.process.queries.answers import revealed, sources
from arena.reading.waiting import waiting_on
from arena.records.database import findings
from benchmarks.skills.models import Skill
from governance.models import Appeal, Proposal
from tests.cast import words

pytestmark = pytest.mark.postgres


@pytest.fixture
def debates(db, clock):
    seed.begin()
    assert seed.parts_left() and [bool(stop.address()) for stop in stops()] == [True] * 7
    seed.add_a_part(), seed.add_a_part()
    seed.prepare()  # As after a start that was cut short.
    toured = Arena.objects.filter(request_key__in=[one.stem for one in SCRIPTS.glob("*.toml")])
    return toured.filter(mechanism__slug="debate").order_by("pk")


def check_the_arenas(debates, client):
    assert [arena.status for arena in debates] == ["decided", "running", "running"]
    assert "amyloid" in debates[0].question
    for arena in debates:
        assert "Model-written illustration" in words(client.get(arena.get_absolute_url()))
    decided = Arena.objects.filter(request_key__in=["4_review", "5_trial"]).order_by("pk")
    review, trial = (words(client.get(arena.get_absolute_url())) for arena in decided)
    assert "Version 2" in review and "Demo Author" not in review and "Decided Accept" in review
    assert "Exhibit C: rejected." in trial and "Dissent: Demo Juror 3" in trial and "Held." in trial
    assert all(findings(arena) == [] for arena in Arena.objects.all())
    assert all(u.name.startswith("Demo ") and not u.has_usable_password() for u in members())


def check_one_hypothesis_is_supported_and_one_falsified():
    amyloid, *others = standings(AnonymousUser())
    [falsified] = [found for found in others if found.status == "falsified"]

    assert amyloid.current.summary == "72% likely, supported" and amyloid.tier.label == "debated"
    assert falsified.current.summary == "2% likely, falsified"
    assert "pmid:37458272" in [citation.ref for citation in evidence(amyloid.weighed).uncounted]
    assert [found.own_views for found in (amyloid, *others) if found.own_views] == []


def check_four_questions_have_a_full_brief():
    briefs = [brief_of(AnonymousUser(), questions.hypothesis(one)) for one in questions.SUMMARIES]

    assert [brief.headline for brief in briefs] == [
        "Supported, 72% likely",
        "14% likely",
        "2 syntheses disagree, from 22% to 78% likely",
        "Supported, 95% likely",
    ]
    for brief in briefs:
        parts = (brief.summary, brief.agreed, brief.disputed, brief.sides[0].count, brief.related)
        assert all(parts) and brief.experiments, brief.question.statement
    assert {"debate", "trial", "bounty", "market"} <= {one.work.kind for one in briefs[2].work}


def check_both_officers_have_work_waiting():
    clerk, officer = (BY_KEY[key].user() for key in ("clerk", "conflict_officer"))

    assert {row.state for row in docket(clerk)} == {"due", "blocked", "acceptance"}
    assert [row.what for row in docket(officer)] == [
        "A conflict is disclosed",
        "A conflict is suggested",
    ]


def check_the_senate_has_an_open_vote_a_decided_hearing_and_an_appeal():
    heard = Proposal.objects.get(arena__mechanism__slug="senate_hearing")

    assert heard.state == "approved" and heard.took_effect_at
    assert Proposal.objects.get(kind="issue").state == Appeal.objects.get().state == "open"


def check_a_debate_is_rated_and_a_skill_is_before_its_jury(debates, client):
    assert "From 3 assessors who took no part" in words(client.get(debates[0].get_absolute_url()))
    own = Skill.objects.filter(is_shipped=False)
    assert [one.standing for one in own] == ["0.688", "unrated", "unrated"]
    assert "Your turn: Bands" in [duty.what for duty in waiting_on(BY_KEY["juror_1"].user())]


@pytest.mark.slow
def test_the_demo_is_whole_and_each_start_renews_its_deadlines_and_adds_nothing(
    debates, clock, client, request
):
    """One test, since playing the demo takes longer than all that is asked of it."""
    check_the_arenas(debates, client)
    check_one_hypothesis_is_supported_and_one_falsified()
    check_four_questions_have_a_full_brief()
    check_both_officers_have_work_waiting()
    check_a_debate_is_rated_and_a_skill_is_before_its_jury(debates, client)
    check_the_senate_has_an_open_vote_a_decided_hearing_and_an_appeal()

    arenas = Arena.objects.count()
    clock.forward(days=90)
    seed.prepare()
    assert Arena.objects.count() == arenas
    periodic_jobs.run_once()
    assert Arena.objects.filter(checkpoint=None).count() == arenas
    debates = debates.all()
    assert [arena.stages.last().phase for arena in debates[1:]] == ["expert", "synthesizer"]
    assert {arena.due_at for arena in debates[1:]} == {timezone.now() + timedelta(hours=48)}
    if os.environ.get("CRUX_REFERENCE_DATA"):
        check_the_real_papers_are_cited(debates, request.getfixturevalue("reference_data"))


def check_the_real_papers_are_cited(debates, reference_data):
    disputes = json.loads((reference_data / "claims.json").read_text())["debates"]
    for arena, dispute in zip(debates, disputes, strict=True):
        papers = {
            f"{kind}:{real[kind]}": f"{real['first_author']} {real['year']}"
            for real in dispute["papers"]
            for kind in ("doi", "pmid")
        }
        cited = [one for one in sources(arena, revealed(arena)) if one.ref != paper.WORK.title_ref]
        assert len(cited) >= 6
        assert all(source.label.startswith(papers[source.ref]) for source in cited)
    checks = [check["status"] for row in debates[0].cited.all() for check in row.checks]
    assert checks == ["found", "found"]


@pytest.mark.urls("arena.config.demo_urls")
def test_the_switch_answers_only_on_loopback(db, client):
    form = {"account": "skeptic", "next": "//elsewhere.example"}
    assert client.post("/demo/switch/", form, REMOTE_ADDR="192.0.2.1").status_code == 404
    assert client.post("/demo/switch/", form, headers={"X-Forwarded-For": "x"}).status_code == 404
    assert client.post("/demo/tour/", {"stop": 1}, REMOTE_ADDR="192.0.2.1").status_code == 404
    assert client.post("/demo/switch/", form).url == "/"
    assert "Demo Skeptic" in words(client.get("/"))
