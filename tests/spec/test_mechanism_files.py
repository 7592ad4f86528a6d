import re
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

import arena
from arena.catalogue.built_in import built_in
from arena.process.queries.installed import mechanism
from arena.records.database import findings
from arena.setup.actions.mechanisms import install
from arena.spec import Procedure, parse, read_file
from arena.tools.rehearsal import Rehearsal
from tests.cast import PANEL_FILE, refused, words

PANEL = PANEL_FILE.read_text()
MANUAL = Path(__file__).parents[2] / "docs/mechanisms.md"
EXAMPLE = MANUAL.read_text().split("```toml")[1].split("```")[0]
EVERY = {**built_in(), "rating_panel": read_file(PANEL_FILE), "quick_poll": parse(EXAMPLE)}


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("hours = 72", "", "phases.rate: give `hours` or `minutes`"),
        ("hours = 72", "hours = 72\nhorus = 1", "phases.rate.horus: there is no such key"),
        (", max = 2 }", " }", "phases.rate.repeat.max: this is needed"),
        ('from = "rate"', 'from = "later"', "phases.rate: `repeat` is from later"),
        ('who = ["rater"]', 'who = ["judge"]', "phases.rate: `who` names judge"),
        ('"scale"', '"slider"', "phases.rate.fields.rating: a field's type is one of"),
        ("min = 1, max = 9", "min = 9, max = 1", "fields.rating: a scale's min must be below"),
        ("role:scoring-panelist", "role:boss", "roles.rater.ref: input should be"),
        ("role:presiding-officer", "role:clerk", "roles: exactly one role"),
        ('reveal = "at_close"', 'reveal = "at_once"', "cannot be revealed at once"),
        ('identity = "pseudonym"', 'identity = "named"', "rater is blind"),
        ('reveal = "at_close"', 'reveal = "at_outcome"', "not revealed by then"),
        ('"rate.rating"', '"rate.reason"', "results.medians: rate.reason is not a scale field"),
        ('rule = "medians"', 'rule = "eval"', "results.medians: a result's rule is one of"),
        ('outcome = ["medians"]', 'outcome = ["x"]', "outcome: there is no result called x"),
        ('"reason"', '"rating"', "the field rating is used twice"),
    ],
)
def test_a_faulty_file_is_refused_with_the_place_and_the_reason(old, new, fault):
    assert old in PANEL
    with refused("faulty-mechanism", fault):
        parse(PANEL.replace(old, new))


def test_broken_toml_names_its_line():
    with refused("not-toml", "line 2"):
        parse('slug = "a"\nversion = \n')


@pytest.mark.parametrize("slug", EVERY)
def test_rules_survive_being_stored(slug):
    assert Procedure.model_validate(EVERY[slug].as_json()) == EVERY[slug]


def test_an_edited_file_gets_a_new_version_and_running_arenas_keep_theirs(panel, people, signed_in):
    def upload(person, source):
        file = SimpleUploadedFile("panel.toml", source.encode("utf-16"))
        return words(signed_in(person).post("/mechanisms/", {"file": file}, follow=True))

    quicker = PANEL.replace("hours = 72", "hours = 1")
    assert "Only an administrator" in upload(people.chair, quicker)
    assert "phases.rate: give `hours`" in upload(
        people.administrator, PANEL.replace("hours = 72", "")
    )
    assert "now use version 1" in upload(people.administrator, PANEL)
    page = upload(people.administrator, quicker)
    assert "now use version 2" in page and "Ratings (sealed) Rater · 1 hour" in page
    assert panel.arena.procedure.phases[0].minutes == 72 * 60
    assert mechanism("rating_panel").procedure.phases[0].minutes == 60


@pytest.mark.postgres
@pytest.mark.parametrize("slug", EVERY)
@pytest.mark.slow
def test_every_mechanism_rehearses_to_a_decision_that_verifies(db, slug):
    install(PANEL)
    install(EXAMPLE)
    rehearsal = Rehearsal(mechanism(slug))
    rehearsal.play()
    assert rehearsal.arena.outcomes.get().decision != "No decision"
    assert findings(rehearsal.arena) == []


def test_the_engine_names_no_mechanism_or_persona():
    engine = Path(arena.__file__).parent / "process"
    names = re.compile(
        r"debate|theorist|skeptic|synthesi[sz]er|conviction|rating_panel|peer_review|_trial", re.I
    )
    assert [path.name for path in engine.rglob("*.py") if names.search(path.read_text())] == []


def test_unable_to_rate_leaves_the_median_and_a_tie_is_shown(panel):
    for _ in range(2):
        panel.rate(panel.raters[0], 9, 7, "unable")
        panel.rate(panel.raters[1], "unable", 8, "unable")
        panel.rate(panel.raters[2], 6, "unable", "unable")
    items = panel.arena.results.last().figures["items"]
    assert [(item["median"], item["unable"]) for item in items] == [
        ("7.5", 1),
        ("7.5", 1),
        (None, 3),
    ]
    assert panel.arena.outcomes.get().decision == "Highest median, shared: “Alpha” and “Beta” (7.5)"


def test_answers_to_several_items_are_taken_all_or_none(panel):
    with refused("invalid") as caught:
        panel.rate(panel.raters[0], 5, 10, 5)
    assert list(caught.value.fields) == ["2.rating"]
    assert not panel.arena.contributions.exists()


def test_a_blind_answer_that_names_its_author_gets_a_warning(panel, signed_in):
    form = {f"item{n}-rating": 5 for n in (1, 2, 3)}
    client, path = signed_in(panel.raters[0]), panel.url("answer/rate/")
    assert "names you" not in words(client.post(path, form, follow=True))
    assert "its text names you" in words(
        client.post(path, form | {"item2-reason": "As Test Theorist…"}, follow=True)
    )


def test_a_number_too_long_to_convert_is_refused():
    with refused("not-toml", "too many digits"):
        parse(f"version = {'9' * 5000}")
