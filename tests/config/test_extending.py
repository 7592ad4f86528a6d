"""The page on extending Crux names every hook, and its example works."""

import re
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.urls import include, path

from arena import engine
from arena.base.hooks import NamedHook
from arena.base.refusals import Refusal
from arena.config import urls
from arena.records.database import findings
from arena.setup.actions.mechanisms import install
from arena.tools.rehearsal import Rehearsal
from tests.servers import ROOT

PAGE = (ROOT / "docs/architecture.md").read_text()
SOURCE = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts): file.read_text()
    for package in ("arena", "governance", "benchmarks")
    for file in (ROOT / package).rglob("*.py")
    if "migrations" not in file.parts
}


def test_the_table_lists_every_hook_where_it_is_declared():
    declared = [
        (name, module)
        for module, text in SOURCE.items()
        for name in re.findall(r"^(\w+) = (?:Named)?Hook\[", text, re.MULTILINE)
    ]
    assert sorted(re.findall(r"\| `(\w+)` \| `([\w.]+)` \|", PAGE)) == sorted(declared)


def test_a_name_is_not_given_twice_or_left_out():
    hook = NamedHook()
    assert hook.add(len, "size") is len
    for name in ("size", None):
        with pytest.raises(ImproperlyConfigured):
            hook.add(max, name)
    assert hook == {"size": len}


def test_the_public_face_holds_only_what_is_used():
    imports = re.findall(r"from arena.engine import (\([^)]*\)|.*)", "\n".join(SOURCE.values()))
    assert set(engine.__all__) - set(re.findall(r"\w+", " ".join(imports))) == set()


@pytest.fixture
def example(tmp_path, monkeypatch, settings):
    """Each block is written to the file that its first line names, and the app is installed."""
    for name, text in re.findall(r"```\w+\n(?:#|<!--) (\S+).*\n([^`]*)```", PAGE):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    settings.INSTALLED_APPS = [*settings.INSTALLED_APPS, "years"]
    settings.ROOT_URLCONF = (path("", include("years.urls")), *urls.urlpatterns)
    yield tmp_path / "years"
    del engine.spec.FIELD_TYPES["year"], engine.spec.RULES["median_year", 1]
    del sys.modules["years"], sys.modules["years.plugin"], sys.modules["years.urls"]


def test_the_example_is_played_to_its_page(db, clock, example, signed_in, client):
    rehearsal = Rehearsal(install((example / "when.toml").read_text()))
    arena, expert = rehearsal.arena, rehearsal.cast["expert"][0]
    home, own, reader = arena.get_absolute_url(), signed_in(expert), signed_in(rehearsal.spectator)
    rehearsal.gather()

    def answer(person, year):
        given = {None: {"year": year}}
        engine.answering.submit(actor=person, arena=arena, phase="estimate", given=given)

    assert '<input type="number"' in own.get(home).text
    with pytest.raises(Refusal, match="Give a year"):
        answer(expert, "soon")
    answer(expert, "2050")
    assert "<p>2050</p>" in own.get(f"{home}years/").text
    assert "<p>None that you may see.</p>" in reader.get(f"{home}years/").text
    for person, year in zip(rehearsal.cast["expert"][1:], (2031, 2040), strict=True):
        answer(person, year)

    arena.refresh_from_db()
    assert "<p>2031, 2040, 2050</p>" in reader.get(f"{home}years/").text
    assert '<p class="figure">In 2040</p>' in reader.get(home).text
    assert client.get(f"{home}years/").status_code != 200
    assert findings(arena) == []
