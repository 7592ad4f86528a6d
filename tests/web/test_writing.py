"""Drafting and submitting through the pages, with good input and bad."""

import re

import pytest

from arena.spec.fields.citations import row_name
from tests.cast import PASSWORD, SOURCE, cite, refused, words

ROW = row_name("citations", SOURCE)
GOOD = {
    "_round": 1,
    "argument": "It holds, as PMID:36449413 shows.",
    f"{ROW}-stance": "supports",
    f"{ROW}-design": "cohort",
    f"{ROW}-title": "A typed title",
}


@pytest.fixture
def theorist(debate, people, signed_in):
    debate.play_to("theorist")
    return signed_in(people.theorist)


def send(client, debate, form, do="submit", phase="theorist"):
    return client.post(debate.url(f"answer/{phase}/"), {**form, "_do": do}, follow=do == "review")


def arguments(debate):
    return list(debate.arena.contributions.filter(stage__phase__in=["theorist", "skeptic"]))


def test_review_shows_the_answer_and_only_the_confirmation_submits(debate, theorist):
    assert "It holds, as PMID 36449413 shows." in words(send(theorist, debate, GOOD, "review"))
    assert arguments(debate) == []
    send(theorist, debate, GOOD)
    assert arguments(debate)[0].values == {
        "argument": GOOD["argument"],
        "citations": [cite(design="cohort", title="A typed title", label="")],
    }
    assert not debate.arena.drafts.exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"argument": "No source at all."}, "Cite at least 1 source by PMID, DOI or dataset."),
        ({f"{ROW}-stance": ""}, "Choose a stance and a study design for PMID 36449413."),
        ({f"{ROW}-design": "made_up"}, "Choose a stance and a study design"),
        ({"citations": "A book I read"}, "“A book I read” is not a PMID, a DOI or a dataset"),
        ({"argument": "", "citations": "36449413"}, "Argument : This is needed."),
        (
            {"argument": "PMID:36449413 " + "x" * 49_987},
            "50,001 characters long, and the limit is 50,000",
        ),
        ({"causal_claims": "a\n" * 101}, "101 lines"),
    ],
)
def test_bad_input_is_named_and_the_draft_is_intact(debate, theorist, change, message):
    form = GOOD | {"request": "Kept as typed."} | change
    response = send(theorist, debate, form)
    assert response.status_code == 422
    assert message in words(response) and "Kept as typed." in words(response)
    assert debate.arena.drafts.get().form["argument"] == form["argument"]
    assert arguments(debate) == []


def test_a_line_end_counts_as_one_character(debate, theorist):
    text = "PMID:36449413" + "\r\nx" * 24_993 + "y"
    send(theorist, debate, GOOD | {"argument": text})
    assert len(arguments(debate)[0].values["argument"]) == 50_000


def test_a_request_too_big_to_read_says_so(debate, theorist):
    response = send(theorist, debate, GOOD | {"argument": "x" * 5_000_001})
    assert response.status_code == 400 and "last saved draft is intact" in words(response)


def test_out_of_turn_is_refused_and_the_draft_is_kept(debate, theorist, people, signed_in):
    skeptic = signed_in(people.skeptic)
    response = send(skeptic, debate, GOOD, phase="skeptic")
    assert response.status_code == 409
    assert "It is not your turn yet. Now: Theorist." in words(response)
    assert "Only the Theorist can answer this." in words(send(skeptic, debate, GOOD))
    assert arguments(debate) == []
    debate.argue("theorist")
    assert GOOD["argument"] in words(skeptic.get(debate.url()))


def test_sent_twice_adds_nothing_even_in_the_next_cycle(debate, theorist):
    send(theorist, debate, GOOD)
    assert "already submitted" in words(send(theorist, debate, GOOD))
    debate.play_to("another_cycle").call("again")
    assert "already submitted" in words(send(theorist, debate, GOOD))
    assert debate.turn_states("theorist") == ["submitted", "open"]
    assert not debate.arena.drafts.filter(phase="theorist").exists()


def test_a_draft_comes_back_whole_and_only_for_its_author(debate, theorist, people, signed_in):
    saved = theorist.post(debate.url("answer/theorist/draft/"), GOOD | {"request": "One\x00"})
    [row] = saved.json()["regions"]["in-theorist-citations-rows"]
    assert "PMID 36449413" in row["html"]
    page = signed_in(people.theorist).get(debate.url()).content.decode()
    for kept in (GOOD["argument"], 'value="A typed title"', '"cohort" selected', "One</textarea>"):
        assert kept in page
    assert "It holds" not in words(signed_in(people.chair).get(debate.url()))


def test_cutting_a_citation_and_pasting_it_back_keeps_its_details(debate, theorist):
    path = debate.url("answer/theorist/draft/")
    theorist.post(path, GOOD)
    regions = theorist.post(path, {"argument": ""}).json()["regions"]
    assert regions["in-theorist-citations-rows"] == []
    assert "A typed title" in theorist.post(path, {"argument": "PMID 36449413"}).content.decode()


def test_a_skipped_turn_keeps_its_draft(debate, theorist):
    theorist.post(debate.url("answer/theorist/draft/"), GOOD)
    debate.advance()
    assert "Your unsent draft as Theorist is kept." in words(theorist.get(debate.url()))
    page = words(theorist.get(debate.url("answer/theorist/")))
    assert GOOD["argument"] in page and "This turn was skipped." in page


def test_a_form_sent_after_the_sign_in_expired_comes_back(debate, theorist, people, client):
    login = send(client, debate, GOOD).url
    page = client.post(login, {"login": people.theorist.email, "password": PASSWORD}, follow=True)
    assert GOOD["argument"] in words(page) and b"A typed title" in page.content
    assert arguments(debate) == []


def test_preview_renders_maths_and_says_what_is_missing(debate, theorist):
    form = {"argument": "So $x_1$.", "_do": "preview"}
    response = theorist.post(debate.url("answer/theorist/"), form, headers={"HX-Request": "true"})
    assert b"<msub>" in response.content and b"<html" not in response.content
    assert "Cite at least 1 source" in words(response)


@pytest.mark.parametrize("value", ["101", "-1", "50.5", "half", "", "1e2", "unable", "9" * 5000])
def test_a_conviction_is_a_whole_number_up_to_100(debate, people, value):
    with refused("invalid", "Give a"):
        debate.convince(people.expert, value)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"scores": {"Novelty": "0.5"}},
            "Score Mechanistic plausibility, Evidence strength, Feasib",
        ),
        ({"scores": {"Charm": "1"}}, "no dimension called Charm"),
        ({"probability": "120"}, "from 0 to 100. You gave 120."),
        ({"next_action": "publish"}, "Choose validate, challenge or archive."),
        ({"argument": ["not", "text"]}, "must be text"),
        ({"citations": [{"ref": 5}]}, "each as text"),
        ({"winner": "x"}, "no such field"),
    ],
)
def test_a_faulty_synthesis_is_refused_by_field(debate, change, message):
    with refused("invalid", message) as caught:
        debate.play_to("synthesizer").argue("synthesizer", **change)
    assert list(caught.value.fields) == list(change)


def test_the_synthesis_form_takes_ticks_decimal_commas_and_warns_of_a_fraction(
    debate, people, signed_in
):
    client = signed_in(people.synthesizer)
    debate.play_to("synthesizer")
    form = {f"scores-{n}": "0,5" for n in range(10)} | {
        "scores-9-unable": "on",
        f"{ROW}-picked": "on",
    }
    form |= {"argument": "Weighed.", "probability": "0.65", "next_action": "archive"}
    assert "If you meant 65%" in words(send(client, debate, form, "review", "synthesizer"))
    send(client, debate, form, phase="synthesizer")
    values = debate.arena.contributions.last().values
    assert [line["score"] for line in values["scores"].values()].count("0.50") == 9
    assert values["scores"]["Reproducibility"] == {"score": "unable"}
    assert values["citations"] == [cite(title="", label="")]


def test_each_form_carries_its_guidance_and_requires_only_the_argument(debate, people, signed_in):
    for role in ("theorist", "skeptic", "expert", "synthesizer"):
        phase = debate.arena.procedure.phase(role)
        assert phase.guidance in words(signed_in(getattr(people, role)).get(debate.url()))
        assert [f.key for f in phase.fields if f.is_writing and f.required] == ["argument"]


def test_no_element_id_is_used_twice(debate, theorist):
    ids = re.findall(r'\sid="([^"]+)"', send(theorist, debate, GOOD, "preview").content.decode())
    assert ids and len(ids) == len(set(ids))


def test_a_stale_tab_cannot_overwrite_a_newer_draft(debate, theorist):
    path = debate.url("answer/theorist/draft/")
    theorist.post(path, GOOD | {"_revision": 0, "_tab": "first"})
    assert theorist.post(path, GOOD | {"_revision": 0, "_tab": "first"}).json()["revision"] == 2
    stale = {"argument": "x", "_revision": 0, "_tab": "second"}
    assert theorist.post(path, stale).json()["code"] == "stale-draft"
    assert "in another tab" in words(send(theorist, debate, stale, "preview"))
    assert debate.arena.drafts.get().form["argument"] == GOOD["argument"]
