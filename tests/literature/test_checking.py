"""Every quotation is marked, its author sees that first, and the record keeps it."""

import json
import re
from itertools import count

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.arguments import actions as replying
from arena.arguments.actions import ReplyTarget
from arena.evidence.models import OpenText
from arena.evidence.papers import reading
from arena.evidence.papers.folding import fold
from arena.evidence.papers.sentences import sentences
from arena.evidence.quotations import key_of
from arena.evidence.quoting import MOST_IN_A_TEXT, as_prose, quotations_in
from arena.literature.actions import attaching
from arena.literature.queries import checking
from arena.spec import row_name
from governance.actions import moderation
from tests.cast import Debate, Running, cite, officer, refused, words
from tests.evidence.papers import pdf
from tests.literature.cast import (
    ALTERED,
    CLOSED,
    IN_THE_PDF,
    OPEN,
    RESTRICTED,
    TRUE,
    attach,
    fetched,
    own_pdf,
    quoting,
    sealed_checks,
    work,
)
from tests.web.test_api import Api

FOUR = "one two three four"


@pytest.mark.parametrize(
    ("written", "quoted"),
    [
        (f"They say “{FOUR}” PMID:1.", [FOUR]),
        (f'"{FOUR}." (PMID 1, p. 3)', [f"{FOUR}."]),
        (f"==“{FOUR}”=={{T1 boundary}} PMID:1", [FOUR]),
        ("“one ==two *three* four== five” PMID:1", [f"{FOUR} five"]),
        (f"PMID:1 found that “{FOUR}”.", [FOUR]),
        ("> one two\n> three four\n> — PMID:1", [FOUR]),
        (f"> “{FOUR}”\n\n(PMID:1)", [FOUR]),
        (f"As PMID:1 says:\n\n> {FOUR}\n\nSo.", [FOUR]),
        (f"“{FOUR}” (Braak 2003, PMID 1)", [FOUR]),
        (f"‘it’s {FOUR}’ (see PMID 1)", [f"it’s {FOUR}"]),
        (f"According to PMID 1, „{FOUR}“.", [FOUR]),
        (f"PMID 1 showed that «{FOUR}».", [FOUR]),
        (f"“{FOUR}”[^a]\n\n[^a]: Braak, PMID 1", [FOUR]),
        (f"“{FOUR}” [Braak](https://pubmed.ncbi.nlm.nih.gov/1/)", [FOUR]),
        (f"“{FOUR}” and “fell 90%” (PMID 1)", [FOUR, "fell 90%"]),
        (f"> In NCT00000042 {FOUR}\n\nPMID:1", [f"In NCT00000042 {FOUR}"]),
    ],
)
def test_a_quotation_with_a_source_beside_it_is_attributed(written, quoted):
    found = [(one.words, one.refs, one.is_attributed) for one in quotations_in(written)]

    assert found == [(words, ("pmid:1",), True) for words in quoted]


@pytest.mark.parametrize(
    ("written", "marked"),
    [
        (f"You say “{FOUR}”, but PMID:1 disagrees.", 1),
        (f"You say “{FOUR}”. PMID:1 shows otherwise.", 1),
        (f"You said “{FOUR}”; PMID 1 says otherwise.", 1),
        (f"PMID:1 contradicts “{FOUR}”.", 1),
        (f"> {FOUR}\n\nPMID:1, a large trial, shows otherwise.", 0),
        ("The “amyloid cascade” PMID:1.", 0),
        ("The patients' sleep and their carers' too, PMID:1.", 0),
    ],
)
def test_what_may_be_the_other_sides_words_is_not(written, marked):
    assert [one.is_attributed for one in quotations_in(written)] == [False] * marked


def test_any_real_sentence_is_read_back_as_it_was_quoted(reference_data):
    """Covers the first eight of papers/*.xml."""
    papers = (reading.read(p.read_bytes()) for p in sorted(reference_data.glob("papers/*.xml"))[:8])
    lines = (one.text for paper in papers for one in paper.paragraphs if one.kind == "prose")
    quoted = (line[start:end] for line in lines for start, end in sentences(line, 600))
    with_signs = [one for one in quoted if re.search(r"[=<\[*_$~^|]", one) and one.count(" ") > 3]

    def read_back(words):
        return [fold(one.words).text for one in quotations_in(as_prose(words, "PMID 1", "p. 2"))]

    assert len(with_signs) > 200
    assert [one for one in with_signs if read_back(one) != [fold(one).text]] == []


def test_one_that_is_not_attributed_is_sought_and_never_refuted(debate, people, clock, client):
    fetched(clock, people.theorist, OPEN, CLOSED)
    argument = (
        f"You say “{ALTERED}”, but PMID:70000201 differs.\n\n"
        "So “Tea was … coffee kept people awake” (PMID:70000203; PMID:70000201)."
    )

    turn = debate.argue("theorist", argument=argument, citations=[cite(OPEN), cite(CLOSED)])

    assert [(c["status"], c.get("source")) for c in sealed_checks(turn)] == [
        ("unchecked", None),
        ("found", OPEN),
    ]
    assert "quotation found in the full text, with words left out" in words(
        client.get(debate.url())
    )


@pytest.mark.parametrize(
    ("ref", "quote", "status", "basis", "saying"),
    [
        (OPEN, TRUE.replace("first", "‘first’"), "found", "full_text", "found in the full text"),
        (OPEN, ALTERED, "not_found", "full_text", "not found in the full text"),
        (CLOSED, "slept 14 minutes longer", "found", "abstract", "found in the abstract"),
        (CLOSED, "slept 41 minutes longer", "unchecked", "abstract", "It is not in the abstract."),
        (RESTRICTED, TRUE, "unchecked", "abstract", "Its licence, CC BY-NC, does not let"),
        (
            "nct:NCT00000042",
            TRUE,
            "unchecked",
            None,
            "No service that Crux calls has its full text.",
        ),
    ],
)
def test_a_quotation_is_marked_wherever_it_shows(
    ref, quote, status, basis, saying, debate, people, clock, client
):
    fetched(clock, people.theorist, ref)

    [check] = sealed_checks(quoting(debate, "theorist", ref, quote))
    source = debate.arena.cited.get().citation.identifier.page

    assert (check["status"], check.get("basis")) == (status, basis)
    for page in (debate.url(), debate.url("evidence/"), debate.url("report/"), source):
        assert saying in words(client.get(page)), page
    listed = Api(people.outsider).get(f"arenas/{debate.arena.pk}/citations")["items"]
    assert listed[0]["quotations"] == [check]


def test_the_record_keeps_the_result_and_the_digest_and_the_link_opens_the_passage(
    debate, people, clock, client
):
    quote = "No difference in headaches was seen"
    fetched(clock, people.theorist, OPEN)
    quoting(debate, "theorist", OPEN, quote)

    record = client.get(debate.url("export.json")).json()
    [link] = re.findall(r'href="([^"]*/quotations/[^"]*)"', client.get(debate.url()).text)

    [sealed] = [
        parts["citations"]["value"]
        for row in record["contributions"]
        if (parts := row.get("parts"))
    ]
    assert sealed[0]["checks"] == [
        {
            "key": key_of(OPEN, quote),
            "status": "found",
            "basis": "full_text",
            "digest": OpenText.objects.get().digest,
            "place": "Results > Harms, paragraph 2",
        }
    ]
    assert f'<mark id="passage">{quote}</mark>' in client.get(link).text


def test_the_author_sees_the_nearest_passage_and_the_difference_first(
    debate, people, clock, signed_in
):
    client, row = signed_in(people.theorist), row_name("citations", OPEN)
    form = {"argument": "It works PMID:70000201.", f"{row}-stance": "supports"}
    form[f"{row}-quote"] = "The difference was −0.24 hours (95% CI 0.1–0.9"

    def checks():
        regions = client.post(debate.url("answer/theorist/draft/"), form).json()["regions"]
        return regions[f"in-theorist-citations-{row}-checks"][0]["html"]

    waiting = checks()
    work(clock)
    review = client.post(debate.url("answer/theorist/"), form, follow=True).text

    assert "still being fetched" in waiting and "data-awaited" in waiting
    for shown in (checks(), review):
        assert "has <del>0.24</del> where the paper has <ins>0.42</ins>" in shown
    assert "1 quotation of The Test Group 2020 could not be found in it." in review
    assert not debate.arena.contributions.filter(stage__phase="theorist").exists()


def test_quotations_in_the_text_are_each_marked_at_their_own_citation(
    debate, people, clock, client
):
    fetched(clock, people.theorist, OPEN)
    named = "PMID:70000201"
    argument = (
        f"See {named}. ==It says “{ALTERED}” {named}== and ==“the dose was harmless”== {named}."
    )

    debate.argue("theorist", argument=argument, citations=[cite(OPEN)])

    page = words(client.get(debate.url()))
    assert "See The Test Group 2020 . T1" in page
    assert "week” The Test Group 2020 quotation not found in the full text" in page
    assert "The Test Group 2020 quotation found in the full text ." in page


def test_a_result_cannot_be_sent_in_or_borrowed(debate, people, clock, client):
    fetched(clock, people.theorist, OPEN)
    true = "the dose was harmless"
    invented = (f"tea cured all {n} patients" for n in count())
    twin = next(one for one in invented if key_of(OPEN, one) == key_of(OPEN, true))
    forged = cite(OPEN, quote=true, checks=[{"key": key_of(OPEN, twin), "status": "found"}])

    turn = debate.argue("theorist", argument=f"“{twin}” PMID:70000201", citations=[forged])

    assert [check["status"] for check in sealed_checks(turn)] == ["found", "not_found"]
    assert "patients” The Test Group 2020 quotation not found" in words(client.get(debate.url()))


def test_one_that_was_sent_before_the_text_came_is_checked_when_it_does(
    debate, people, clock, client
):
    turn = quoting(debate, "theorist", OPEN, ALTERED, argument="==It works.==")
    said = {
        "to": ReplyTarget("T1"),
        "move": "rebut",
        "text": "“the dose was harmless” PMID:70000201",
    }
    debate.do(replying.reply, people.skeptic, **said)
    before = words(client.get(debate.url()))

    for _ in range(2):
        work(clock)
        debate.argue(debate.phase, citations=[cite(OPEN)])
    page, log = words(client.get(debate.url())), words(client.get(debate.url("record/")))

    assert [check["status"] for check in sealed_checks(turn)] == ["unchecked"]
    assert "found in" not in before and "quotation unchecked" in before
    assert "week” not found in the full text" in page and "quotation found in the full text" in page
    assert debate.kinds().count("quotation-checked") == 2
    assert "A quotation of PMID 70000201 was checked again: not found" in log


def test_a_reply_with_a_doubtful_quotation_is_shown_once_more(debate, people, clock, signed_in):
    debate.argue("theorist", argument="==It works.==", citations=[cite(OPEN)])
    work(clock)
    client, form = (
        signed_in(people.skeptic),
        {"move": "rebut", "text": f"“{ALTERED}” PMID:70000201"},
    )

    first = client.post(debate.url("points/T1/"), form)
    unsent = not debate.arena.comments.exists()
    [seen] = re.findall(r'name="checks_seen" value="(\w+)"', first.text)
    second = client.post(debate.url("points/T1/"), form | {"checks_seen": seen}, follow=True)

    assert unsent and "leaves out <ins>not</ins>" in first.text and ALTERED in first.text
    assert "quotation not found in the full text" in words(second)


def test_an_attached_copy_checks_what_no_open_text_can(debate, people, clock, signed_in, client):
    fetched(clock, people.theorist, CLOSED)
    quoting(debate, "theorist", CLOSED, IN_THE_PDF.replace("12", "21"))
    attach(debate, people.outsider, file=own_pdf(IN_THE_PDF.replace("12", "21")))
    after_a_strangers = words(client.get(debate.url()))

    attach(debate, people.skeptic)
    [link] = re.findall(r'href="([^"]*/quotations/[^"]*)"', client.get(debate.url()).text)

    assert "unchecked" in after_a_strangers
    assert "not found in an attached copy" in words(client.get(debate.url()))
    assert (
        "has <del>21</del> where the paper has <ins>12</ins>"
        in signed_in(people.expert).get(link).text
    )
    assert "12%" not in client.get(link).text and "for the people who take part" in words(
        client.get(link)
    )


def test_no_copy_has_the_last_word(debate, people, clock, client):
    def mark():
        return Api(people.chair).get(f"arenas/{debate.arena.pk}/citations")["items"][0][
            "quotations"
        ][0]

    quoting(debate, "theorist", CLOSED, IN_THE_PDF)
    preview = SimpleUploadedFile("a.pdf", pdf(["Coffee and waking at night", "Buy this article."]))
    marks = [attach(debate, people.skeptic, file=preview) and mark()]
    forged = attach(debate, people.skeptic, file=own_pdf("Nothing happened."))
    marks.append(mark())
    true = attach(debate, people.theorist)
    marks.append(mark())
    for paper in (forged, true):
        attaching.remove(actor=people.chair, arena=debate.arena, key=paper.key)
        marks.append(mark())

    assert [one["status"] for one in marks] == [
        "unchecked",
        "not_found",
        "unchecked",
        "found",
        "unchecked",
    ]
    assert "in one attached copy and not in another" in marks[2]["reason"]


def test_a_point_keeps_the_sources_that_follow_its_quotations(debate):
    argument = f"==It works.== “{FOUR}” PMID 70000201 (Results, p. 1) PMID 70000203. So PMID 5"

    turn = debate.argue(
        "theorist", argument=argument, citations=list(map(cite, (OPEN, CLOSED, "pmid:5")))
    )

    assert turn.values["argument.T1"]["sources"] == [OPEN, CLOSED]


def test_a_forged_copy_does_not_overrule_the_open_text(debate, people, clock):
    fetched(clock, people.theorist, OPEN)
    attach(debate, people.theorist, OPEN, own_pdf(ALTERED, title="Tea for sleep"))

    [check] = sealed_checks(quoting(debate, "theorist", OPEN, ALTERED))

    assert (check["status"], check["basis"]) == ("not_found", "full_text")


def test_a_withheld_points_quotation_opens_for_nobody_else(
    debate, people, clock, signed_in, client
):
    fetched(clock, people.theorist, OPEN)
    turn = debate.argue(
        "theorist", argument=f"==“{ALTERED}” PMID:70000201==", citations=[cite(OPEN)]
    )
    link = debate.url(f"quotations/{turn.key}/{key_of(OPEN, ALTERED)}/")
    before = client.get(link)

    report = debate.do(moderation.report, people.skeptic, said=turn.key, point="T1", reason="Rude.")
    moderation.decide(
        actor=officer(people, "moderator"), report=report, action="withholding", reason="So."
    )

    assert ALTERED in before.text and client.get(link).status_code == 404
    assert ALTERED not in json.dumps(turn.values["citations"])
    assert ALTERED in signed_in(people.theorist).get(link).text


def test_a_second_passage_goes_into_the_text_and_is_checked_too(debate, people, clock, signed_in):
    client, second = signed_in(people.theorist), "The median stay was 13 [12–15] days"
    for quote in ("the dose was harmless", second):
        client.post(debate.url("cite/"), {"ref": OPEN, "quote": quote, "locator": "Results"})
    work(clock)
    form = debate.arena.drafts.get().form | {f"{row_name('citations', OPEN)}-stance": "context"}

    client.post(debate.url("answer/theorist/"), form | {"_do": "submit"})

    turn = debate.arena.contributions.last()
    assert (
        turn.values["argument"] == "“The median stay was 13 [12–15] days” PMID 70000201 (Results)"
    )
    assert [check["status"] for check in sealed_checks(turn)] == ["found", "found"]


def test_a_program_checks_before_it_submits(people, clock, literature):
    api = Api(people.outsider)
    api.post("literature/texts", {"ref": "PMID 70000201"})
    asked = {
        "ref": OPEN,
        "quotes": ["slept 14 minutes longer", "over 41 nights. Tea did not significantly"],
    }
    waiting = api.post("literature/checks", asked)
    work(clock)

    found, missing = api.post("literature/checks", asked)["results"]

    assert waiting["waiting"] and waiting["results"][0]["status"] == "unchecked"
    assert (found["status"], found["basis"]) == ("found", "abstract")
    assert (missing["status"], missing["differences"]) == (
        "not_found",
        [{"quoted": "41", "actual": "14"}],
    )


def test_too_many_quotations_are_refused(people, clock):
    debate = Debate(people).play_to("theorist")
    argument = " ".join(f"“{FOUR} {n}” PMID:36449413" for n in range(MOST_IN_A_TEXT + 1))

    with refused("invalid", "more than 50 quotations"):
        debate.argue("theorist", argument=argument)
    with refused("invalid", "more than 300 phrases"):
        debate.argue("theorist", argument="“a b” " * 301 + f"“{FOUR}” PMID:36449413")


def test_a_sealed_quotation_shows_nothing_until_it_is_revealed(
    people, clock, literature, signed_in
):
    sides = Running(
        people,
        "adversarial_collaboration",
        {"side": [people.theorist, people.skeptic], "methodologist": [people.expert]},
    )
    stated = {"position": "It works.", "would_change": "A trial."}
    turn = sides.answer(
        people.theorist, "positions", citations=[cite(OPEN, quote=ALTERED)], **stated
    )
    other, link = (
        signed_in(people.skeptic),
        sides.url(f"quotations/{turn.key}/{key_of(OPEN, ALTERED)}/"),
    )
    work(clock)
    sealed = other.get(link), other.get(sides.url(f"read/?ref={OPEN}")), sides.kinds()

    sides.answer(people.skeptic, "positions", **stated)
    work(clock)

    assert sealed[0].status_code == 404 and "Tea for sleep" not in sealed[1].text
    assert "quotation-checked" not in sealed[2]
    assert "not found in the full text" in words(other.get(sides.url()))
    assert "leaves out <ins>not</ins>" in other.get(link).text


def test_past_its_time_a_request_leaves_the_rest_for_the_next(
    people, clock, literature, monkeypatch
):
    fetched(clock, people.outsider, OPEN)
    monkeypatch.setattr(checking, "thread_time", count(step=checking.LONGEST_SECONDS).__next__)

    reply = Api(people.outsider).post("literature/checks", {"ref": OPEN, "quotes": [ALTERED] * 2})

    assert [one["status"] for one in reply["results"]] == ["not_found", "unchecked"]
    assert reply["waiting"] and "too many" in reply["results"][1]["reason"]
