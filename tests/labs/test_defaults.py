"""Whatever is started from a private question's brief starts as private as that."""

import html
import re

import pytest

from arena.briefs.queries import brief_of
from arena.experiments.actions import Plan, planning
from arena.knowledge.actions import writing
from arena.knowledge.queries.hypotheses import standings
from arena.people.actions.accounts import create_guest
from tests.cast import words
from tests.decisions.cast import Choosing, planned, report, written
from tests.labs.cast import lab_debate

CLAIM = "Zzsecret binds"


def link(page, label):
    return html.unescape(re.search(f'href="([^"]+)"[^>]*>{label}', page.content.decode())[1])


def audience_at(browser, address):
    return browser.get(address).context["form"]["audience"].value()


@pytest.mark.parametrize("how", ["written for the lab", "debated in the lab", "private"])
def test_each_form_that_a_brief_leads_to_starts_as_narrow_as_its_words(people, lab, signed_in, how):
    own = "private" if how == "private" else f"lab:{lab.pk}"
    if how == "debated in the lab":
        question = lab_debate(people, lab).arena.inquiry.hypothesis_id
    else:
        question = written(people.expert, CLAIM, own)
    trial = planned(people.expert, question, audience="public")
    report(people.expert, trial)
    browser = signed_in(people.expert)
    brief = browser.get(f"/hypotheses/{question}/")

    anything = link(brief, "Start something on it").replace("/new/", "/new/debate/")
    starts = (link(brief, "Open a market on it"), anything, f"/experiments/{trial}/debate/")
    part = link(browser.get(link(brief, "Add one")), "Write it down")
    shared = (link(brief, "Add an analysis"), part)

    assert {audience_at(browser, one) for one in starts} == {own.replace("private", "invited")}
    assert {audience_at(browser, one) for one in shared} == {own}
    assert not audience_at(browser, "/experiments/new/")


def test_a_new_part_and_a_new_analysis_find_their_way_back_to_the_brief(people, clock, signed_in):
    question, browser = written(people.expert, CLAIM), signed_in(people.expert)
    usual = {"audience": "members", "request_key": "a"}

    said = {"statement": "It binds in mice", **usual}
    page = browser.post(f"/hypotheses/new/?beside={question}", said, follow=True)
    chosen = {"other": page.context["form"]["other"].value(), "kind": "has_part"}
    browser.post(page.redirect_chain[0][0], chosen)
    said = {"kind": "analysis", "title": "A fit", "text": "It fits.", **usual}
    page = browser.post(f"/artifacts/new/?hypothesis={question}", said, follow=True)

    [part] = brief_of(people.expert, question).related
    assert (part.kind, part.other.statement) == ("has_part", "It binds in mice")
    assert page.context["form"]["to"].value() == f"hypothesis:{question}"


def test_a_guest_is_not_one_of_the_sites_members(people, lab):
    arena = lab_debate(people, lab).arena
    guest = create_guest(arena=arena.pk, name="Test Guest", address="")
    written(people.expert, CLAIM, "members")
    written(people.expert, "Anyone may read this", "public")

    assert [one.statement for one in standings(guest) if one.written] == ["Anyone may read this"]


def test_a_result_that_leaves_the_lab_is_news_to_those_who_could_not_see_it(people, lab, signed_in):
    question = written(people.expert, CLAIM)
    writing.follow(actor=people.outsider, hypothesis=question)
    run = Choosing(people, [f"hypothesis:{question}"]).play()
    trial = planned(people.expert, question, audience=f"lab:{lab.pk}")
    report(people.expert, trial)
    inside, outside = signed_in(people.chair), signed_in(people.outsider)
    address, note = f"/hypotheses/{question}/", "private or unpublished work"
    assert note in words(inside.get(address)) and note not in words(outside.get(address))
    assert not people.outsider.notices.exists()

    plan = Plan("A trial", "Randomise.", "It rises.", "members")
    planning.revise(actor=people.chair, experiment=trial, plan=plan)

    assert people.outsider.notices.get().text.startswith("An experiment came out positive")
    assert "due for review" in words(outside.get(run.url()))
    assert people.chair.notices.filter(text__contains="due for review").count() == 1
    assert note not in words(inside.get(address))
