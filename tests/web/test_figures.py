"""Figures in an argument: what is taken, who is shown it, and what becomes of it."""

import hashlib
import io
from dataclasses import replace
from pathlib import Path

import pytest
from django.db import transaction
from django.test import Client
from PIL import ExifTags, Image, PngImagePlugin

from arena.base.point_marks import sentences
from arena.base.refusals import Refusal
from arena.base.storage import uploads
from arena.evidence import figures, files
from arena.evidence.cleaning.figures import redrawn
from arena.process.actions import answering, remedies
from arena.reading.reports import as_markdown
from arena.records.database import findings
from arena.spec.fields.argument import Argument
from arena.spec.fields.base import Attachment, FieldContext, FieldError
from tests.cast import cite, officer, refused, words
from tests.web.illustrating import EXCHANGE, chart, exchange, figure, sent
from tests.web.test_api import Api

FIELD = Argument(key="argument", label="Argument", points=3)
OWN, PDF = "a1" * 32, "b2" * 32
DRAFT = FieldContext(
    figures={OWN: OWN}, figures_at="/figures/", uploads=(Attachment(PDF, "a.pdf", 1),)
)
SEALED = EXCHANGE.replace('who = ["theorist"]\n', 'who = ["theorist"]\nreveal = "at_outcome"\n')


@pytest.fixture
def run(people, clock):
    return exchange(people)


@pytest.fixture
def status(signed_in):
    """Of a figure's address, which the page and the API must agree on."""

    def of(run, mark, person):
        path = run.url(f"figures/{mark.digest}/")
        page = (signed_in(person) if person else Client()).get(path)
        program = (Api(person).client if person else Client()).get(f"/api/v1{path[:-1]}")
        assert page.status_code == program.status_code or not person
        return page.status_code

    return of


def opened(content):
    return Image.open(io.BytesIO(content))


def redraw(image, form="PNG", **options):
    written = io.BytesIO()
    image.save(written, form, **options)
    return redrawn(written.getvalue(), figures.MOST_PIXELS, figures.LONGEST_SIDE)


def test_a_figure_is_shown_between_paragraphs_and_its_words_stay_text():
    typed = f'Before\n![a "b" <c> [d]](figure:{OWN[:12]} "*In* "vivo" <i>")\nAfter'
    stored = FIELD.clean(typed, DRAFT)

    assert stored == typed.replace(OWN[:12], OWN)
    assert FIELD.show(stored, FieldContext(figures_at="/f/")) == (
        f'<p>Before</p>\n<figure><a href="/f/{OWN}/"><img src="/f/{OWN}/" '
        'alt="a &quot;b&quot; &lt;c&gt; [d]"></a><figcaption><b>Figure 1.</b> '
        '<em>In</em> "vivo" &lt;i&gt;</figcaption></figure>\n<p>After</p>\n'
    )


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        (f'![ ](figure:{OWN} "A caption")', "Figure 1 needs alt text"),
        (f"![a](figure:{OWN})\n![a](figure:{'c' * 64})", "Figure 2 names no image that you"),
        (f"![a](figure:{OWN[:11]})", "names no image that you"),
        (f"![a](figure:{PDF})", "names a file that cannot be shown. It must be a PNG"),
        (f"==![a](figure:{OWN})==", "cannot be inside a point"),
        (f'![a](figure:{OWN} "==So it works==")', "has a point marked in it"),
        (f"See ![a](figure:{OWN})", "goes on a line of its own"),
        (f"~~~\n![a](figure:{OWN})\n~~~", "inside a formula or code"),
        (f"![a](figure:{OWN})\n" * 11, "11 figures, and the limit is 10"),
        (f"![{'a' * 501}](figure:{OWN})", "needs shorter alt text"),
        (f'![a](figure:{OWN} "{"a" * 1001}")', "needs a shorter caption"),
    ],
    ids=lambda value: value[:24],
)
def test_a_faulty_figure_is_named(typed, complaint):
    with pytest.raises(FieldError, match=complaint):
        FIELD.clean(typed, DRAFT)


def test_a_figures_line_is_no_sentence_to_answer():
    frame = f'One.\n![Bars. Three](figure:{OWN} "By dose. In mice")\nTwo.'
    assert [frame[start:end] for start, end in sentences(frame)] == ["One.", "Two."]


def test_no_other_image_is_loaded():
    typed = f"![a](https://example.org/a.png)\n\n<img src=/a.png>\n\n```\n![a](figure:{OWN})\n```"
    assert "<img" not in FIELD.show(FIELD.clean(typed, DRAFT), DRAFT)


def test_a_footnotes_mark_shows_inside_a_point():
    shown = FIELD.show("==It works[^1] in `[^1]` and [^a-z]==\n\n[^1]: In mice.", FieldContext())
    assert "<mark>It works<sup>[1]</sup> in <code>[^1]</code> and [^a-z]</mark>" in shown
    assert '<div class="footnote"><sup>[1]</sup><p>In mice.</p>' in shown


def test_only_the_pixels_of_an_image_are_kept():
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[ExifTags.Base.Artist], exif[ExifTags.Base.Orientation] = "Test Theorist", 6
    text.add_text("Author", "Test Theorist")
    photograph = chart("JPEG", exif=exif, comment="Test Theorist") + b"Test Theorist"
    drawing = chart(pnginfo=text)

    turned, same = (redrawn(one, 10**6, 2400) for one in (photograph, drawing))

    assert b"Theorist" not in turned + same
    assert (opened(turned).format, opened(turned).size) == ("JPEG", (200, 480))
    assert (opened(same).info, opened(same).tobytes()) == ({}, opened(drawing).tobytes())


def test_an_image_stays_legible():
    greys = Image.new("I;16", (2, 1), 1000)
    greys.putpixel((1, 0), 4000)

    assert opened(redraw(greys, "TIFF")).tobytes() == bytes([63] * 3 + [255] * 3)
    assert opened(redraw(Image.new("RGBA", (1, 1)))).getpixel((0, 0)) == (255, 255, 255)
    assert opened(redraw(Image.new("L", (4800, 20)))).size == (2400, 10)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (lambda: b'<svg xmlns="http://www.w3.org/2000/svg"/>', "Save an SVG or a PDF as PNG"),
        (lambda: chart()[:400], "or it is damaged"),
        (lambda: chart() + bytes(10**7), "is 11 MB, and a figure’s limit is 10 MB"),
        (lambda: _blank(8000, 5001), "more than 40,000,000 pixels"),
    ],
)
def test_what_can_be_no_figure_is_refused_and_not_kept(run, people, content, complaint):
    with refused("bad-figure", complaint):
        answering.upload_figure(actor=people.theorist, arena=run.arena, file=sent(content()))
    assert not run.arena.uploads.exists() and not list(uploads.names())


def _blank(*size):
    written = io.BytesIO()
    Image.new("1", size).save(written, "PNG")
    return written.getvalue()


def test_a_figure_is_its_authors_until_it_is_submitted(run, people, status, signed_in):
    mark, unused = figure(run, people.theorist), figure(run, people.theorist, colour="red")
    readers = (people.theorist, people.skeptic, people.chair, None)
    assert [status(run, mark, person) for person in readers] == [200, 404, 404, 404]

    run.answer(people.theorist, "theorist", argument=f"{mark}\n\n`{unused}`")

    assert [status(run, mark, person) for person in readers] == [200, 200, 200, 404]
    assert status(run, unused, people.skeptic) == 404
    response = signed_in(people.spectator).get(run.url(f"figures/{mark.digest}/"))
    assert hashlib.sha256(response.getvalue()).hexdigest() == mark.digest
    assert response["Content-Type"] == "image/png"
    assert response["X-Content-Type-Options"] == "nosniff"
    assert response["Cross-Origin-Resource-Policy"] == "same-origin"
    assert "no-store" in response["Cache-Control"]
    with pytest.raises(Refusal, match="names no image that you have uploaded"):
        run.answer(people.skeptic, "skeptic", argument=str(mark))
    with refused("no-uploads"):
        figure(run, people.spectator)


@pytest.mark.parametrize(
    ("source", "terms"),
    [
        (SEALED, {}),
        (EXCHANGE.replace("required = true, prompts", 'only = ["chair"], prompts', 1), {}),
        (EXCHANGE, {"audience": "invited"}),
    ],
    ids=["sealed", "confidential", "private"],
)
def test_a_figure_is_hidden_with_its_answer(people, clock, status, source, terms):
    plain = source.replace("replies =", "# replies =")
    run = exchange(people, plain.replace("prompts =", "points = 0, prompts ="), **terms)
    mark = figure(run, people.theorist)
    run.answer(people.theorist, "theorist", argument=str(mark))

    assert [status(run, mark, one) for one in (people.theorist, people.spectator)] == [200, 404]


def test_a_withheld_answers_figure_stays_with_its_author(run, people, status):
    mark = figure(run, people.theorist)
    turn = run.answer(people.theorist, "theorist", argument=str(mark))
    with transaction.atomic():
        stone = remedies.withhold(run.arena, turn, "A patient’s face.", by=people.chair)
    assert [status(run, mark, one) for one in (people.theorist, people.skeptic)] == [200, 404]

    with transaction.atomic():
        remedies.restore(run.arena, stone, "It is a drawing.", by=people.chair)
    assert status(run, mark, people.skeptic) == 200


def test_a_program_names_what_it_uploaded_and_readers_get_the_copy(run, people, status):
    api, original = Api(people.theorist), chart("TIFF")
    turn = api.get("turns")["items"][0]
    assert "`files.upload`" in str(turn) and "![alt text](figure:DIGEST" in str(turn)
    digest = api.client.post(f"/api/v1{run.url('files')}", {"file": sent(original)}).json()[
        "digest"
    ]

    said = run.answer(people.theorist, "theorist", argument=f"![Bars](figure:{digest})")

    shown = run.arena.uploads.get(made_from=digest)
    assert said.values["argument"] == f"![Bars](figure:{shown.digest})"
    assert status(run, shown, people.skeptic) == 200
    assert status(run, run.arena.uploads.get(digest=digest), people.theorist) == 404


def test_erasing_an_argument_destroys_its_figures_and_their_originals(
    run, people, status, django_capture_on_commit_callbacks
):
    original = answering.upload(actor=people.theorist, arena=run.arena, file=sent(chart("BMP")))
    mark = figure(run, people.theorist, colour="red")
    text = f"==It works==\n{mark}\n{replace(mark, digest=original.digest)}"
    turn = run.answer(people.theorist, "theorist", argument=text)
    names = {"by": people.chair, "seconder": officer(people, "clerk")}

    with django_capture_on_commit_callbacks(execute=True), transaction.atomic():
        remedies.erase(run.arena, turn, ["argument.T1"], "A name.", **names)
    assert len(list(uploads.names())) == 3 and status(run, mark, people.skeptic) == 200

    with django_capture_on_commit_callbacks(execute=True), transaction.atomic():
        remedies.erase(run.arena, turn, ["argument"], "A face.", **names)
    assert not list(uploads.names()) and not run.arena.uploads.exists()
    assert status(run, mark, people.theorist) == 404
    assert findings(run.arena) == []


def test_a_figure_is_in_the_report_the_export_the_search_and_the_check(run, people, signed_in):
    mark = figure(run, people.theorist, "Three zigzag bars", "Plaque by centiloid")
    run.answer(people.theorist, "theorist", argument=f"See below.\n{mark}")
    reader = signed_in(people.spectator)

    image = f'<img src="{run.url("figures/")}{mark.digest}/" alt="Three zigzag bars">'
    assert image in reader.get(run.url("report/")).text
    described = "> Figure 1. Plaque by centiloid (Image: Three zigzag bars)"
    assert described in as_markdown(run.access(people.spectator))
    for sought in ("zigzag", "centiloid"):
        assert run.arena.question in words(reader.get("/search/", {"q": sought}))
    assert findings(run.arena) == []
    with files.fetch(mark.digest) as stored, Path(stored.name).open("ab") as altered:
        altered.write(b"!")
    assert findings(run.arena) == [
        f"The uploaded file {mark.digest[:8]} is missing or was altered."
    ]


def test_a_figure_is_added_without_a_script(run, people, signed_in):
    client, path = signed_in(people.theorist), run.url("answer/theorist/")
    form = {"argument": "Look.", "argument-alt": "Three bars", "argument-caption": "By dose"}

    refusal = client.post(path, {**form, "_do": "preview", "_figure-argument": sent(b"text")})
    assert "This is not a PNG" in refusal.text and 'value="Three bars"' in refusal.text
    page = client.post(path, {**form, "_do": "preview", "_figure-argument": sent(chart())})

    digest = run.arena.uploads.get().digest
    line = f'![Three bars](figure:{digest[:12]} "By dose")'
    assert run.arena.drafts.get().form == {"argument": f"Look.\n\n{line}"}
    assert f'{digest}/" alt="Three bars">' in page.text


def test_saving_a_draft_draws_it_as_readers_will_get_it(run, people, signed_in):
    client, mark = signed_in(people.theorist), figure(run, people.theorist)
    text = f"==It works=={{mechanism}} PMID:1[^1].\r\n\r\n{mark}\r\n\r\n[^1]: By $x_1$."

    def saved(argument):
        regions = client.post(run.url("answer/theorist/draft/"), {"argument": argument}).json()
        return [
            regions["regions"][f"in-theorist-argument-{n}"][0]["html"]
            for n in ("preview", "problems")
        ]

    shown, problem = saved(text)
    assert not problem.strip()
    faulty, problem = saved(f"{text} ==a=={{hunch}}")
    assert "<figure>" in faulty and "is called “hunch”" in problem
    vast, problem = saved("==a== " * 5000)
    assert not vast.strip() and "5000 points" in problem

    run.answer(people.theorist, "theorist", argument=text, citations=[cite("pmid:1", label="")])
    after_the_point = shown[shown.index("</span></span>") + 14 :].strip().removesuffix("</div>")
    assert "<msub>" in after_the_point and "<figure>" in after_the_point
    assert after_the_point in signed_in(people.spectator).get(run.url()).text
