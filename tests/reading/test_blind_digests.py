"""An original's digest, size or name could be matched to a preprint."""

import hashlib
from pathlib import PurePosixPath

import pytest

from arena.evidence import copies
from arena.process.actions import answering
from arena.records.checking import check
from arena.records.exporting import export_of
from tests.cast import Review
from tests.evidence import samples
from tests.evidence.samples import NAME, laid_open
from tests.reading.test_blind_files import fetched, send
from tests.web.test_api import Api


@pytest.mark.parametrize("as_in_0_1_0", [False, True])
def test_nothing_of_the_original_reaches_a_reviewer_and_the_record_verifies(
    people, clock, signed_in, monkeypatch, as_in_0_1_0
):
    review, original = Review(people, blinding="double_blind"), samples.pdf()
    with monkeypatch.context() as then:
        if as_in_0_1_0:
            then.setattr(answering, "_clean_files", lambda *_: None)
            then.setattr(copies, "known_extension", lambda name: PurePosixPath(name).suffix[:8])
        answer = send(review, original, f"v2.{NAME}")
    reviewer, api = signed_in(people.skeptic), Api(people.skeptic)
    pages = ("", "evidence/", "record/", "export.json", "export.md")
    shown = "".join(reviewer.get(review.url(page)).content.decode() for page in pages)
    shown += str(api.get("turns"))

    assert "manuscript" in shown and NAME[:7] not in shown
    assert hashlib.sha256(original).hexdigest() not in shown
    assert f"'size': {len(original)}" not in shown
    name, copy = fetched(reviewer, review, answer)
    assert name == "manuscript.pdf" and NAME.encode() not in laid_open(copy)
    [turn] = api.get("turns")["items"]
    told = turn["context"]["transcript"][0]["values"]["manuscript"]
    assert (told["digest"], told["size"]) == (hashlib.sha256(copy).hexdigest(), len(copy))
    for reader in (people.skeptic, people.chair):
        assert check(export_of(review.arena.pk, reader)).findings == []
