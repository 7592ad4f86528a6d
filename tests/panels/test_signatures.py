import pytest

from arena.panels.queries.letters import letters
from arena.people.models import User
from arena.process.queries.names import Redactor, found_in
from arena.web.queries.preview import warnings
from tests.panels.cast import Grants

ORCID = "0000-0002-1825-0097"
WRITER = User(name="Test Skeptic", email="me@skeptic.example", orcid=ORCID)
OTHER = User(name="Demo Müller-Author", email="me@author.example")
REDACT = Redactor([WRITER, OTHER], "[X]")


@pytest.mark.parametrize(
    "signature",
    [
        "T.S.",
        "TS",
        "T. S.",
        "T.S",
        "T. Skeptic",
        "Skeptic",
        "Test",
        "Test S.",
        "Skeptic, T.",
        "Dr Skeptic",
        "Prof. T. Skeptic",
        "Skeptic, Test",
        "TEST SKEPTIC",
        "Test J. Skeptic",
        "me@skeptic.example",
        ORCID,
        f"https://orcid.org/{ORCID}",
        "TS, 3 March",
        "DMA",
        "D.M.",
        "Muller-Author",
        "T. Skeptic, PhD, Sleep Institute",
    ],
)
@pytest.mark.parametrize(
    ("written", "left"),
    [
        ("Too small. {}", "Too small. [X]"),
        ("Too small.\n\n{}\n", "Too small.\n\n[X]"),
        ("Too small — {}", "Too small — [X]"),
        ("Too small. -{}", "Too small. -[X]"),
        ("Too small. ({})", "Too small. [X]"),
        ("Too small. Best wishes, {}", "Too small. Best wishes, [X]"),
        ("Too small.\n{}\nSleep Institute\n+44 20 7946 0000", "Too small.\n[X]"),
        ("Too small. {}\nAnd it is far too late.", "Too small. [X]\nAnd it is far too late."),
    ],
)
def test_a_signature_goes_however_it_is_written(signature, written, left):
    assert REDACT(written.format(signature), WRITER) == left


@pytest.mark.parametrize(
    ("written", "left"),
    [
        ("Too small.\nKind regards,\nTessie\nSleep Institute", "Too small.\nKind regards,\n[X]"),
        ("TS: too small.", "[X]: too small."),
        ("[TS] Too small.", "[X] Too small."),
        ("Far too small TS", "Far too small [X]"),
        ("Too small - ts", "Too small - [X]"),
        ("As I (T.S.) said, ask Dr Skeptic for it.", "As I ([X]) said, ask [X] for it."),
    ],
)
def test_a_writer_is_taken_out_of_their_own_comment(written, left):
    assert REDACT(written, WRITER) == left


@pytest.mark.parametrize(
    "science",
    [
        "TS is rare, and the DMA is sound.",
        "It is a poor model of TS",
        "It concerns Tourette syndrome (TS)",
        "Try other disorders, e.g. TS",
        "Too small. Test, then test again",
        "Compare:\n- OCD\n- TS",
        "Too small. TS, unlike OCD, is rare.",
        "TS: the cohort is small, and TS is rare.",
        "See Skeptic et al. and T. Skeptic (2019).",
        "A skeptic would test it. Test the dose.",
    ],
)
def test_science_that_looks_like_a_signature_stays(science):
    assert REDACT(science, WRITER) == science


def test_an_applicant_who_shares_a_surname_or_a_subject_keeps_it():
    said = "Dr Skeptic should study severe TS"
    assert REDACT(said, WRITER, about="Tics in TS, by Demo Skeptic") == said


def test_a_name_is_found_without_its_accents():
    assert found_in("/home/x: the MULLER-AUTHOR lab", [WRITER, OTHER]) == ["MULLER-AUTHOR"]


def test_initials_draw_a_warning_and_stay_out_of_the_letter(people):
    panel, comment = Grants(people, [60, 50], reviewers=3), {"feedback": "Good. T.C."}
    panel.play_to("eligibility").declare({}).review()
    meeting = panel.arena.procedure.phase("meeting")
    assert warnings(panel.access(people.chair), meeting, {1: comment}) == [
        "This answer appears without your name, but its text names you."
    ]
    panel.submit(people.chair, "meeting", {1: comment})
    panel.play_to(None)
    assert letters(panel.access(people.chair))[0].feedback[-1] == "Good. [a panel member]"
