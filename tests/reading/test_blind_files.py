import hashlib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.base import isolated
from arena.base.storage import uploads
from arena.evidence import copies, files
from arena.evidence.models import Cleaning
from arena.process.actions import answering
from arena.records.database import findings
from tests.cast import Review, refused, words
from tests.evidence import samples
from tests.evidence.samples import NAME, laid_open
from tests.replaying import step
from tests.web.test_api import Api


@pytest.fixture
@step
def review(people, clock):
    return Review(people, blinding="double_blind")


def send(review, content, name="paper.pdf"):
    author = review.people.theorist
    upload = review.do(answering.upload, author, file=SimpleUploadedFile(name, content))
    return review.answer(author, "submission", abstract="A.", manuscript=upload.digest)


def fetched(client, review, answer, prefix=""):
    path = review.url(f"files/{answer.key}/manuscript/")
    response = client.get(prefix + path.removesuffix("/" * bool(prefix)))
    return response.filename, b"".join(response.streaming_content)


def test_a_reviewer_gets_a_copy_without_names_and_the_editor_the_original(
    review, people, signed_in
):
    answer = send(review, original := samples.pdf(), f"v2.{NAME}")
    name, copy = fetched(signed_in(people.skeptic), review, answer)
    assert name == "manuscript.pdf" and NAME.encode() not in laid_open(copy)
    assert fetched(Api(people.skeptic).client, review, answer, "/api/v1") == (name, copy)
    for knowing in (people.chair, people.theorist):
        assert fetched(signed_in(knowing), review, answer) == ("manuscript", original)
    assert findings(review.arena) == []


def test_a_copy_that_is_lost_is_made_again(review, people, signed_in):
    answer, reviewer = send(review, samples.word(), "a.docx"), signed_in(people.skeptic)
    name, copy = fetched(reviewer, review, answer)
    uploads.delete(files.copy_path(hashlib.sha256(copy).hexdigest()))
    assert fetched(reviewer, review, answer) == (name, copy)


def test_destroying_a_file_destroys_its_copy_and_its_text(
    review, django_capture_on_commit_callbacks
):
    answer = send(review, samples.pdf())
    assert len(list(uploads.names())) == 2
    with django_capture_on_commit_callbacks(execute=True):
        files.destroy_on_commit(answer.values["manuscript"]["digest"])
    assert list(uploads.names()) == [] and not Cleaning.objects.exists()


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (samples.pdf(), None),
        (samples.pdf("By T. THEORIST"), "the file’s text has “THEORIST”"),
        (samples.word("<w:t>Theo</w:t><w:t>rist lab</w:t>"), "the file’s text has “Theorist”"),
        (b"\xd0\xcf\x11\xe0", "It cannot be cleaned, since it is in an old Office format"),
    ],
    ids=["clean", "pdf", "word", "old"],
)
def test_an_uploader_is_warned_before_submitting(review, people, signed_in, content, warning):
    form = {"abstract": "A.", "_file-manuscript": SimpleUploadedFile("a", content)}
    page = signed_in(people.theorist).post(review.url("answer/submission/"), form, follow=True)
    api, at = Api(people.theorist), f"arenas/{review.arena.pk}"
    sent = api.client.post(f"/api/v1/{at}/files", {"file": SimpleUploadedFile("a", content)}).json()
    answer = {"answer": {"abstract": "A.", "manuscript": sent["digest"]}}
    checked = api.post(f"turns/{review.arena.pk}.{review.stage.number}/validate", answer)

    assert checked["warnings"] == [f"Manuscript: {one}" for one in sent["warnings"]]
    assert [warning in one for one in sent["warnings"]] == [True] * bool(warning)
    assert (warning or "Review your answer") in words(page)
    assert not review.arena.contributions.exists()


def test_a_file_too_heavy_to_clean_is_refused_and_never_served_as_it_is(
    review, people, signed_in, monkeypatch
):
    def overrun(*arguments, seconds):
        raise isolated.LimitExceeded(seconds)

    monkeypatch.setattr(copies.isolated, "run", overrun)
    with refused("invalid", "more than 30 seconds"):
        send(review, samples.pdf())
    monkeypatch.setattr(answering, "_clean_files", lambda *_: None)  # As release 0.1.0 took it.
    answer = send(review, samples.pdf())
    page = signed_in(people.skeptic).get(review.url(f"files/{answer.key}/manuscript/"))
    assert "name cannot be taken out" in words(page)


def test_a_named_file_is_served_whole_unless_it_would_run(people, clock, signed_in):
    reviewer = signed_in(people.skeptic)
    review = Review(people, blinding="open")
    assert fetched(reviewer, review, send(review, plain := samples.pdf()))[1] == plain
    review = Review(people, blinding="open")
    copy = fetched(reviewer, review, send(review, samples.pdf(script=True)))[1]
    assert b"app.alert" not in laid_open(copy) and NAME.encode() in laid_open(copy)
