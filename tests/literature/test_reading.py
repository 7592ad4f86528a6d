"""Reading an abstract, an open text or an attached copy, as far as each may be."""

import pikepdf
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.base.text import decode
from arena.evidence import files, texts
from arena.evidence.identifiers import Identifier
from arena.evidence.models import OpenText, TextAsk
from arena.evidence.papers import jats
from arena.evidence.papers.licences import licence_in
from arena.evidence.papers.paper import Paper
from arena.literature.actions import attaching
from arena.literature.models import AttachedPaper
from tests.cast import Debate, Running, cite, refused, words
from tests.evidence.papers import JATS, pdf
from tests.literature.cast import (
    ABSTRACT,
    CLOSED,
    IN_THE_PDF,
    OPEN,
    RESTRICTED,
    attach,
    fetched,
    own_pdf,
    work,
)
from tests.web.test_api import Api

BODY = "No difference in headaches was seen"


def page_of(ref):
    return Identifier.from_ref(ref).page


def test_anyone_reads_an_open_text_with_its_sections_tables_and_credit(debate, clock, client):
    debate.argue("theorist", citations=[cite(OPEN)])
    work(clock)

    page = client.get(page_of(OPEN))

    assert "Harms BMI was lower" in words(
        page
    ) and "Table 1 Cups drunk Arm Day Night Tea 12" in words(page)
    assert '<td colspan="1" rowspan="1">12</td>' in page.text
    assert (
        "By the authors named above, under CC BY." in words(page) and "© 2020 The Test" in page.text
    )
    assert "3<sup>a</sup>" in page.text and "Abstract Results Tea shortened" in words(page)
    for form in ("json", "md", "bib", "ris"):
        assert BODY not in client.get(debate.url(f"export.{form}")).text


def test_a_text_that_may_not_be_copied_is_not_kept(debate, people, clock, signed_in):
    debate.argue("theorist", citations=[cite(RESTRICTED)])
    work(clock)

    page = signed_in(people.outsider).get(page_of(RESTRICTED))

    assert "Its licence, CC BY-NC, does not let Crux keep its full text." in words(page)
    assert "europepmc.org/articles/PMC7000202" in page.text and ABSTRACT in page.text
    assert BODY not in page.text and not OpenText.objects.exists()


@pytest.mark.parametrize(
    ("statements", "licence"),
    [
        (["cc by"], "CC BY"),
        (
            ["", "http://creativecommons.org/licenses/by/2.0 The CC0 waiver applies to the data"],
            "CC BY",
        ),
        (["cc by", "https://creativecommons.org/licenses/by-nc-nd/4.0/"], "CC BY-NC-ND"),
        (["Creative Commons Attribution Non‐Commercial License"], "CC BY-NC"),
        (
            ["Creative Commons Attribution 2.5, which does not permit commercial exploitation"],
            "CC BY-NC",
        ),
        (["https://creativecommons.org/licenses/by-nc/4.0/"], "CC BY-NC"),
        (["CC BY NC ND 4.0"], "CC BY-NC-ND"),
        (["cc by-sa"], "CC BY-SA"),
        (["cc0"], "CC0"),
        (["This article is free to read."], ""),
    ],
)
def test_the_strictest_reading_of_a_licence_holds(statements, licence):
    assert licence_in(*statements) == licence


def test_each_real_paper_is_kept_whole_and_has_its_licence_read(reference_data):
    """Covers papers/*.xml. Two say in words that they bar commercial use."""
    written = [decode(path.read_bytes()) for path in sorted(reference_data.glob("papers/*.xml"))]

    licences = {licence_in(jats.permissions(text)[0]) for text in written}
    paper = jats.read(written[0])

    assert licences <= {"CC BY", "CC BY-NC"} and "CC BY" in licences
    assert Paper.from_json(paper.as_json()) == paper


def test_a_cell_that_covers_several_keeps_its_columns_in_line():
    head = '<tr><th rowspan="2">Arm</th><th colspan="2">Cups</th></tr><tr><th>Day</th>'
    paper = jats.read(JATS.replace("<tr><th>Arm</th><th>Day</th>", head))

    rows = [(one.spans, one.is_head) for one in paper.paragraphs if one.kind == "row"]

    assert rows == [(((1, 2), (2, 1)), True), (((1, 1),) * 2, True), (((1, 1),) * 3, False)]


@pytest.mark.parametrize(
    "reply", [(404, "", {}), "", "<errorBean><errCode>0</errCode></errorBean>"]
)
def test_an_open_paper_with_no_text_is_not_asked_for_again(reply, people, clock, literature):
    literature.replies["/europepmc/PMC7000201/fullTextXML"] = reply

    fetched(clock, people.outsider, OPEN)

    assert TextAsk.objects.values_list("text", "due_at", "problem").get() == (None, None, "")


def test_a_text_comes_once_the_service_is_back(people, clock, literature, signed_in):
    working, client = literature.replies["/europepmc/search"], signed_in(people.outsider)
    literature.replies["/europepmc/search"] = (503, "", {})
    fetched(clock, people.outsider, OPEN)
    down = words(client.get(f"/evidence/read/?ref={OPEN}"))
    literature.replies["/europepmc/search"] = working
    clock.forward(minutes=5)
    work(clock)

    assert "Europe PMC: it answered with error 503" in down and ABSTRACT in down
    assert BODY in words(client.get(f"/evidence/read/?ref={OPEN}"))


def test_nothing_of_a_source_that_was_read_in_private_comes_sooner(
    people, clock, literature, signed_in
):
    def seen():
        client, api = signed_in(people.outsider), Api(people.outsider)
        pages = [words(client.get(f"/evidence/{page}/?ref={OPEN}")) for page in ("read", "summary")]
        checked = api.post("literature/checks", {"ref": OPEN, "quotes": [BODY]})
        return pages, checked, api.get(f"literature/text?ref={OPEN}")

    private, before = Debate(people, audience="invited").play_to("theorist"), seen()
    private.argue("theorist", citations=[cite(OPEN)])
    work(clock)
    after = seen()
    Api(people.outsider).post("literature/texts", {"ref": OPEN})

    assert after == before and OpenText.objects.exists()
    assert seen()[2]["items"] == []
    work(clock)
    assert BODY in str(seen()[2]["items"])


def test_a_text_that_nobody_wants_any_more_is_deleted(people, clock, literature):
    fetched(clock, people.outsider, OPEN)
    texts.forget_old_texts()
    kept = OpenText.objects.count()
    clock.forward(days=31)
    texts.forget_old_texts()

    assert (kept, OpenText.objects.count()) == (1, 0)


def test_a_chip_gives_members_the_abstract(debate, people, clock, signed_in, client):
    debate.argue("theorist", citations=[cite(CLOSED)])
    work(clock)
    address = f"/evidence/summary/?ref={CLOSED}"

    assert ABSTRACT in words(signed_in(people.outsider).get(address))
    assert "Coffee and waking" in words(client.get(address)) and ABSTRACT not in words(
        client.get(address)
    )


def test_passages_are_offered_to_whoever_doubts_a_point(debate, people, clock, signed_in):
    debate.argue(
        "theorist", argument="==Tea causes headaches== PMID:70000201", citations=[cite(OPEN)]
    )
    work(clock)
    client = signed_in(people.skeptic)
    address = "read/?ref=pmid%3A70000201&about=Tea%20causes%20headaches"

    offered = Api(people.skeptic).get(f"literature/passages?ref={OPEN}&about=headaches")["items"]

    assert address.replace("&", "&amp;") in client.get(debate.url("points/T1/")).text
    assert f"Passages that bear on it {BODY}" in words(client.get(debate.url(address)))
    assert offered[0]["locator"] == "Results > Harms, paragraph 2"


def test_an_attached_pdf_is_for_the_arenas_own_people_once_it_is_cited(
    debate, people, clock, signed_in, client
):
    def readers():
        clients = {
            name: signed_in(getattr(people, name))
            for name in ("theorist", "skeptic", "chair", "outsider")
        }
        clients["visitor"] = client
        read = [
            n
            for n, c in clients.items()
            if IN_THE_PDF in c.get(debate.url(f"read/?ref={CLOSED}")).text
        ]
        saved = [
            n
            for n, c in clients.items()
            if c.get(debate.url(f"papers/{paper.key}/")).status_code == 200
        ]
        assert read == saved
        return read

    paper = attach(debate, people.theorist)
    before = readers()
    debate.argue("theorist", citations=[cite(CLOSED)])
    elsewhere = Debate(people, question="Another").url(f"read/?ref={CLOSED}")

    assert (before, readers()) == (["theorist"], ["theorist", "skeptic", "chair"])
    assert IN_THE_PDF not in signed_in(people.skeptic).get(elsewhere).text
    assert IN_THE_PDF not in signed_in(people.skeptic).get(debate.url("export.json")).text


def test_a_blind_seats_pdf_is_for_that_seat_alone(people, clock):
    seats = {"author": [people.theorist], "reviewer": [people.skeptic, people.expert]}
    review = Running(people, "peer_review", seats, background=f"On {CLOSED}.")
    attach(review, people.skeptic)

    def basis(person):
        return Api(person).get(f"literature/text?ref={CLOSED}&arena={review.arena.pk}")["basis"]

    assert review.arena.cited.filter(ref=CLOSED).exists()
    assert list(map(basis, (people.skeptic, people.expert, people.theorist))) == [
        "attached",
        "",
        "",
    ]


@pytest.mark.parametrize(
    ("content", "saying"),
    [
        (lambda: pdf([]), "probably a scan"),
        (lambda: pdf(["Words"], encryption=pikepdf.Encryption(user="a", owner="b")), "encrypted"),
        (lambda: b"%PDF-1.7 and no more", "damaged"),
        (lambda: JATS.encode(), "not a PDF"),
        (lambda: pdf(["Milk and dreams", "A different paper."]), "Is it another paper?"),
    ],
    ids=["scanned", "encrypted", "damaged", "not a PDF", "another paper"],
)
def test_a_pdf_that_cannot_serve_is_refused_with_the_cause(
    content, saying, debate, people, clock, signed_in
):
    fetched(clock, people.theorist, CLOSED)
    sent = {"ref": CLOSED, "file": SimpleUploadedFile("a.pdf", content())}

    response = signed_in(people.theorist).post(debate.url("papers/"), sent)

    assert response.status_code == 422 and saying in words(response)
    assert not debate.arena.uploads.exists()


def test_a_pdf_is_attached_once_and_can_be_taken_away(
    debate, people, django_capture_on_commit_callbacks
):
    file = own_pdf()
    paper, again = (
        attach(debate, people.theorist, file=file),
        attach(debate, people.theorist, file=file),
    )
    debate.argue("theorist", citations=[cite(CLOSED)])

    with refused("not-yours"):
        attaching.remove(actor=people.skeptic, arena=debate.arena, key=paper.key)
    with django_capture_on_commit_callbacks(execute=True):
        attaching.remove(actor=people.chair, arena=debate.arena, key=paper.key)

    assert paper == again and not AttachedPaper.objects.exists()
    assert not files.is_intact(paper.upload.digest)
