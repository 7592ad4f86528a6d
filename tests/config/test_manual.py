"""The manual's links lead somewhere, its names exist, and its examples run."""

import json
import re
import shlex

import pytest
from django.core.management import call_command

from tests.journeys.route_rules import RULES
from tests.releases import interface
from tests.servers import ROOT

PAGES = {path: path.read_text() for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}
WHOLE = "\n".join(PAGES.values())


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def commands(text):
    lines = (line for block in blocks(text, "sh") for line in block.splitlines())
    found = (re.match(r"(?:CRUX_\S+ )*crux (.*)", line) for line in lines)
    return [shlex.split(one[1], comments=True) for one in found if one]


def anchors(text):
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    broken = []
    for path, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!https?:|figure:)([^)#]*)#?([^)]*)\)", text):
            target = (path.parent / name).resolve() if name else path
            if not target.exists() or (anchor and anchor not in anchors(PAGES[target])):
                broken.append((path.name, name, anchor))
    listed = {ROOT / name for name in re.findall(r"docs/[\w-]+\.md", PAGES[ROOT / "README.md"])}

    assert broken == []
    assert listed == PAGES.keys() - {ROOT / "README.md"}


def test_every_setting_and_command_is_described():
    operating = PAGES[ROOT / "docs/operating.md"]
    settings = (name for name in interface.variables() if "_NAME_" not in name)
    assert [name for name in settings if name not in WHOLE] == []
    assert [name for name in interface.parsers() if f"`{name}" not in operating] == []


def test_every_operation_that_the_guide_names_exists():
    named = set(re.findall(r"`([a-z]+\.[a-z_]+)`", PAGES[ROOT / "docs/api.md"]))
    assert len(named) > 30 and named - RULES.keys() == set()


def test_every_command_line_is_one_that_crux_takes():
    parsers, examples = interface.parsers(), commands(WHOLE)
    assert len(examples) > 20
    for name, *arguments in examples:
        if name in parsers:
            parsers[name].parse_args(arguments)
        else:
            assert name in ("check", "migrate"), name


@pytest.fixture
def example(tmp_path, monkeypatch, capsys):
    """Runs a page's first command as it is printed, beside one file."""

    def run(page, name, content):
        monkeypatch.chdir(tmp_path)
        (tmp_path / name).write_text(content)
        command, *arguments = commands(PAGES[ROOT / "docs" / page])[0]
        call_command(command.replace("-", "_"), *arguments)
        return capsys.readouterr().out

    return run


def test_the_ballot_passes_the_check_that_is_printed_beside_it(example):
    [ballot] = blocks(PAGES[ROOT / "docs/api.md"], "markdown")
    assert example("api.md", "ballot.md", ballot) == ""


def test_a_delphi_is_tallied_from_any_sheet(example):
    sheet = "item,panellist,rating\n" + "".join(f"Rest,P{n},8\n" for n in range(9))
    assert json.loads(example("panels.md", "answers.csv", sheet))["response"][0]["answered"] == 9


def test_references_are_read(example):
    record = "TY  - JOUR\nTI  - A trial\nDO  - 10.1000/trial\nER  - \n"
    assert json.loads(example("evidence.md", "library.ris", record))["title"] == "A trial"
