import json
import re
from random import Random

import pytest
from django.core.management import CommandError, call_command

from benchmarks.skills import grading, perturbing
from benchmarks.skills.reading import gold, manifests
from tests.cast import refused
from tests.judges.cast import zipped
from tests.servers import ROOT
from tests.skills.cast import rows, source


def lines(given):
    return "\n".join(map(json.dumps, given)).encode()


def test_a_skill_has_one_digest_however_its_file_was_saved():
    plain = manifests.read(source().encode())
    for saved in (
        source().replace("\n", "\r\n").encode("utf-8-sig"),
        f"\n{source()}\n".encode("utf-16"),
    ):
        assert manifests.read(saved) == plain
    assert manifests.read(source(instructions="Guess.").encode()).digest != plain.digest


def test_front_matter_is_read_as_it_was_written():
    written = (
        "---\nname: 123\ndescription: >\n  no\n  more\nlicense: [a]\nmetadata:\n  family: "
        "lenses\n---\nGo."
    )
    found = manifests.read(written.encode())
    assert (found.name, found.description, found.family) == ("123", "no more", "lenses")


@pytest.mark.parametrize(
    ("written", "fault"),
    [
        ("", "Line 1: it must start with a line of ---"),
        ("\n# Title", "Line 2: it must start with"),
        ("---\nname: a\n", "Line 1: the front matter is never closed"),
        ("---\n---\nGo.", "Line 2: the front matter must be lines of"),
        ("---\nname: a\n---\nGo.", "Line 1: the front matter has no description"),
        (
            "---\nname: a\ndescription: Use: always\n---\nGo.",
            "Line 3: this is not YAML: mapping values are not allowed here. Put quotes",
        ),
        ("---\nname: a\ndescription: 'Open\n\n---\nGo.", "Line 3: this is not YAML"),
        ("---\ndescription: A\nname: Big Name\n---\nGo.", "Line 3: the name “Big Name” must be"),
        ("---\nname: a\nname: b\n---\nGo.", "Line 3: “name” is given twice"),
        ("---\nname: a\ndescription: [b]\n---\nGo.", "Line 3: the description must be some text"),
        ("---\nname: a\ndescription: b\n---\n \n", "Line 4: there are no instructions"),
        (f"---\nname: {'[' * 5000}\n---\nGo.", "Line 2: this is nested too deeply"),
        ('---\nname: a\ndescription: "\\UFFFFFFFF"\n---\nGo.', "Line 3: it has an escape"),
        ("---\nname: a\ndescription: \ufffe\n---\nGo.", "Line 3: it holds a character"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_skill_is_refused_with_the_line_and_the_cause(written, fault):
    with refused("faulty-skill", fault):
        manifests.read(written.encode())


def test_a_folder_is_read_whole_or_each_fault_is_named(tmp_path, capsys):
    files = {"a/SKILL.md": source("a"), "b/deep/skill.md": source("b"), "b/README.md": "Not one."}
    assert [one.name for one in manifests.read_upload(zipped(**files))] == ["a", "b"]
    for name, written in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(written)
    call_command("skills", tmp_path)
    assert [json.loads(line)["name"] for line in capsys.readouterr().out.splitlines()] == ["a", "b"]

    (tmp_path / "SKILL.md").write_text(source("c", "It.\nfamily: bogus"))
    with pytest.raises(CommandError, match="c, line 4: Choose a family"):
        call_command("skills", tmp_path)
    (tmp_path / "SKILL.md").write_text("Hello")
    (tmp_path / "b/deep/skill.md").write_text(source("a"))
    with pytest.raises(
        CommandError, match=r"(?s)SKILL.md: Line 1: .*b/deep/skill.md: Another file"
    ) as error:
        call_command("skills", tmp_path)
    assert error.value.returncode == 2


def test_tasks_read_the_same_from_csv_and_json_lines():
    given = [one | {"evidence": ["One,", "two."], "secret": "dropped"} for one in rows(5)]
    table = "Title\nID;Question;Context;Label;Adversarial;Secret\n" + "".join(
        f'{one["id"]};{one["task"]};"One,\n\ntwo.";{one["answer"]};{"Yes" * one["adversarial"]};x\n'
        for one in given
    )
    found = [
        [(t.key, t.prompt, t.answer, t.adversarial) for t in gold.read(c)]
        for c in (lines(given), table.encode())
    ]
    assert found[0] == found[1]
    assert found[0][0] == ("0", "Does PMID 1000 show it?\n\nOne,\n\ntwo.", "yes", True)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"answer": ""}, "Line 3: there is no answer or label."),
        ({"task": None}, "Line 3: there is no task, prompt, question or claim."),
        ({"label": "no"}, "Line 3: it has both “answer” and “label”."),
        ({"answer": {"a": 1}}, "Line 3: “answer” must be text"),
        ({"adversarial": "often"}, "Line 3: “adversarial” is true or false, and not “often”."),
        ({"task": "does  PMID 1001 show it?"}, "Line 3: it has the same task as line 2."),
        ({"id": 1}, "Line 3: it has the same id as line 2."),
        ({"task": "x" * 20_001}, "Line 3: the task has 20,001 characters"),
    ],
)
def test_a_faulty_task_is_refused_with_the_line_and_the_cause(change, fault):
    given = rows(5)
    given[2] |= change
    with refused("faulty-tasks", fault):
        gold.read(lines(given))


def test_a_faulty_file_of_tasks_is_refused():
    with refused("not-json", "line 6, column 2"):
        gold.read(lines(rows(5)) + b"\n{oops")
    with refused("faulty-tasks", "Row 3: there is no answer"):
        gold.read(b"task,answer\nA,yes\nB,\n")
    with refused("faulty-tasks", "No row names the columns"):
        gold.read(b"a,b\n1,2")
    with refused("faulty-tasks", "20% of a batch must be adversarial: 2 of these 6. It has 1"):
        gold.read(lines(rows(6, start=1)))


def test_the_manuals_files_are_read():
    manual = (ROOT / "docs/judges.md").read_text()
    skill, table = (
        re.search(rf"```{kind}\n(.*?)```", manual, re.DOTALL)[1] for kind in ("markdown", "csv")
    )
    assert manifests.read(skill.encode()).family == "fact checker"
    assert [one.adversarial for one in gold.read(table.encode())].count(True) == 1


def test_precision_and_recall_count_no_answer_as_a_miss():
    pairs = [("yes", "Yes."), ("yes", "no"), ("yes", ""), ("no", "no")]
    found = [(one.precision, one.recall) for one in grading.by_label(["yes", "no", "maybe"], pairs)]
    assert found == [("100%", "33.3%"), ("50%", "100%"), ("–", "–")]


def test_each_kind_of_perturbation_changes_the_task():
    prompt = "Is it so? See PMID 12345.\n\nIt has 200 people."
    made = dict(perturbing.perturbed(prompt, turn, Random(1)) for turn in range(4))
    assert list(made) == list(perturbing.KINDS) and len({prompt, *made.values()}) == 5
    assert re.fullmatch(
        r"Is it so\? See PMID 1234[^5]\.\n\nIt has 200 people\.", made["swapped identifier"]
    )
    assert perturbing.perturbed("No identifier.", 3, Random(1))[0] == "cosmetic"
