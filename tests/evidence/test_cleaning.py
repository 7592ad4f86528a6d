import base64
import io
import os
import time

import openpyxl
import pikepdf
import pytest
from PIL import Image

from arena.base import isolated
from arena.evidence.cleaning import clean, job, packages
from arena.evidence.copies import known_extension
from tests.cast import refused
from tests.evidence import samples
from tests.evidence.samples import NAME, laid_open


@pytest.mark.parametrize("make", [samples.pdf, samples.word, samples.workbook, samples.slides])
def test_a_document_loses_every_name_and_keeps_its_words_and_comments(make):
    original = make()
    cleaned = clean(original, blind=True)
    assert NAME.encode() in laid_open(original)
    assert NAME.encode() not in laid_open(cleaned.content)
    assert b'"ZZ"' not in laid_open(cleaned.content)
    assert "Sleep helps." in cleaned.text and "Check this." in cleaned.text
    assert (cleaned.problem, cleaned.was_active) == ("", False)
    assert clean(original, blind=True) == cleaned
    assert clean(original, blind=False).content is None


def test_a_cleaned_workbook_keeps_its_formulas():
    sheet = openpyxl.load_workbook(io.BytesIO(clean(samples.workbook(), True).content)).active
    assert (sheet["B1"].value, sheet["A1"].comment.text) == ("=1+1", "Author:\nCheck this.")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "GIF", "TIFF"])
def test_an_image_loses_its_metadata_and_no_pixel_changes(kind):
    original = samples.image(kind)
    copy = clean(original, blind=True).content
    assert NAME.encode() in original and NAME.encode() not in copy
    before, after = (Image.open(io.BytesIO(one)) for one in (original, copy))
    assert after.convert("RGB").tobytes() == before.convert("RGB").tobytes()
    assert after.getexif().get(274) == (6 if kind == "JPEG" else None)


def test_a_drawing_loses_its_editors_notes_and_its_photographs_exif():
    photo = base64.b64encode(samples.image("JPEG")).decode()
    drawing = (
        f'<?xml version="1.0"?><!-- {NAME} --><svg xmlns:s="urn:sodipodi" s:docname="{NAME}">'
        f'<metadata>{NAME}</metadata><text onclick="go()">Dose</text>'
        f'<image href="data:image/jpeg;base64,{photo}"/></svg>'
    )
    copy = clean(drawing.encode(), blind=True).content
    inside = base64.b64decode(copy.split(b"base64,")[1].split(b'"')[0])
    assert NAME.encode() not in copy + inside and b"<text>Dose</text>" in copy


def test_an_archive_loses_its_folder_and_history_and_its_files_are_cleaned():
    inside = {"paper.pdf": samples.pdf(), ".git/config": NAME, "data.bin": b"\0\1\x81"}
    cleaned = clean(samples.zipped({f"{NAME}/{n}": one for n, one in inside.items()}), True)
    assert NAME.encode() not in laid_open(cleaned.content)
    assert cleaned.problem == "Not all of it can be cleaned: it holds “data.bin”."


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"\xd0\xcf\x11\xe0" + NAME.encode("utf-16-le"), "old Office format"),
        (b"%PDF-1.7 " + NAME.encode(), "damaged"),
        (b"PK\x03\x04" + NAME.encode(), "damaged"),
        (b"{\\rtf1{\\author " + NAME.encode(), "does not know"),
    ],
)
def test_what_cannot_be_cleaned_says_why_and_is_still_searched(content, why):
    cleaned = clean(content, blind=True)
    assert cleaned.content is None and why in cleaned.problem and NAME in cleaned.text


def test_a_pdf_with_a_password_cannot_be_cleaned():
    locked = samples.pdf(encryption=pikepdf.Encryption(user="secret", owner="secret"))
    assert clean(locked, True).problem == "It cannot be cleaned, since it has a password."


@pytest.mark.parametrize(
    ("content", "active"),
    [
        (samples.pdf(script=True), b"app.alert"),
        (samples.word(macro=True), b"AutoOpen"),
        (
            samples.word("<w:instrText>DD</w:instrText><w:instrText>E run.exe</w:instrText>"),
            b"run.exe",
        ),
    ],
    ids=["script", "macro", "field"],
)
def test_active_content_goes_even_where_names_stay(content, active):
    cleaned = clean(content, blind=False)
    assert cleaned.was_active and active in laid_open(content)
    assert active not in laid_open(cleaned.content) and NAME.encode() in laid_open(cleaned.content)


def test_an_archive_that_unpacks_past_the_limit_is_not_read_on():
    with pytest.raises(MemoryError):
        packages.unpacked(
            job.CleaningJob(True, None, room=1000), samples.zipped({"a": b"0" * 1001})
        )


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("v2.Zawadzki", ""),
        ("Paper.Li", ""),
        ("a.Zawadzki.PDF", ".pdf"),
        ("a.Zawadzki.gz", ".gz"),
        ("a.tar.gz", ".tar.gz"),
        ("pdf", ""),
    ],
)
def test_only_a_known_extension_survives(name, kept):
    assert known_extension(name) == kept


def test_a_job_that_spins_sleeps_or_crashes_is_ended_and_the_next_runs():
    with refused("overran", "more than 0.2 seconds"):
        isolated.run(sum, range(10**12), seconds=0.2)
    with refused("overran"):
        isolated.run(os.abort, seconds=10)
    assert isolated.run(sum, range(4), seconds=10) == 6
    with refused("busy"):
        isolated.run(time.sleep, 60, seconds=0.05)
