"""No two views of anonymous answers, taken together, say whose one of them is."""

import csv
import io
import json
from collections import Counter, defaultdict
from random import Random

import pytest

from arena.methods.consensus import reported_groups
from arena.process.actions import contributing, pseudonyms
from arena.records.checking import check
from arena.records.database import findings
from arena.records.exporting import export_of
from arena.tools.tabular_panels import delphi as tally
from tests.cast import refused, words
from tests.panels.cast import Delphi

MIXED = ["Clinicians"] * 6 + ["Patients"] * 6 + ["Researchers"]


def play(people, groups, rounds):
    """`rounds` holds the positions of those who answer each."""
    panel = Delphi(people, groups, items=["Alpha"])
    for number, present in enumerate(rounds, 1):
        for position in present:
            panel.rate(panel.panel[position], 1 + position % 9)
        if panel.phase == "ratings":
            panel.advance()
        if panel.phase == "screening":
            panel.screen(call="again" if number < len(rounds) else "conclude")
    return panel


def trails(panel, client):
    """From the table and the record: the rounds and groups in which each pseudonym appears."""
    found = defaultdict(set)
    for row in csv.DictReader(io.StringIO(table_of(panel, client).decode("utf-8-sig"))):
        found[row["panellist"]].add((int(row["round"]), row["group"]))
    record = json.loads(client.get(panel.url("export.json")).content)
    for result in record["results"]:
        givens = result["parts"].get("givens", {"value": {}})["value"]
        for round, groups in givens.get("groups", {}).items():
            for voice, group in groups.items():
                found[voice].add((int(round), group))
    rounds = dict(panel.arena.stages.filter(phase="ratings").values_list("number", "round"))
    for answer in (row.get("parts", {}) for row in record["contributions"]):
        if "@voice" in answer and (round := rounds.get(answer["@stage"]["value"])):
            trail = found[answer["@voice"]["value"]]
            trail |= set() if round in dict(trail) else {(round, "")}
    return found


def table_of(panel, client):
    return client.get(panel.url("answers.csv")).content


def fewest_alike(found):
    return min(Counter(map(frozenset, found.values())).values())


def test_two_patients_who_skip_a_round_do_not_give_away_the_researcher(people, signed_in):
    panel = play(people, MIXED, [range(13), [*range(10), 12]])
    chair = signed_in(people.chair)

    found = trails(panel, chair)
    assert Counter(trail for each in found.values() for trail in each) == {
        (1, "Clinicians and others"): 7,
        (1, "Patients"): 6,
        (2, ""): 11,
    }
    assert len(found) == 24
    lost = [response["lost"] for response in tally(table_of(panel, chair))["response"]]
    assert lost == [0, 2] and "and 2 from the round before did not" in words(chair.get(panel.url()))
    report = check(export_of(panel.arena.pk, people.spectator))
    assert report.findings == [] and {state for _, state in report.results} == {"recomputed"}


def shape(random):
    sizes = [random.choice([1, 1, 2, 4, 5, 5, 6, 7]) for _ in range(random.randint(1, 4))]
    names = random.sample(["", "Carers", "Nurses", "Others", "Patients"], len(sizes))
    groups = [name for name, size in zip(names, sizes, strict=True) for _ in range(size)]
    groups += [groups[0]] * (3 - len(groups))
    stay = [random.choice([0.15, 0.7, 0.9, 1]) for _ in range(3)]
    return groups, [[n for n in range(len(groups)) if random.random() < odds] for odds in stay]


def test_even_someone_who_is_followed_through_the_rounds_is_one_of_five():
    for seed in range(3000):
        groups, rounds = shape(Random(seed))
        sizes = [Counter(groups[n] for n in present) for present in rounds]
        labels = reported_groups(sizes, 5)
        answered = set().union(*rounds)
        for counts, label in zip(sizes, labels, strict=True):
            shown = Counter(label[group] for group in counts.elements())
            assert set(shown) <= {""} or ("" not in shown and min(shown.values()) >= 5), seed
        for person in answered:
            own = [
                (label, label[groups[person]])
                for present, label in zip(rounds, labels, strict=True)
                if person in present and label[groups[person]]
            ]
            alike = [
                other
                for other in answered
                if all(label.get(groups[other], mine) == mine for label, mine in own)
            ]
            assert len(alike) >= 5 or not own, seed


@pytest.mark.parametrize("seed", range(8))
def test_no_shape_of_panel_and_no_dropping_out_singles_anyone_out(people, signed_in, seed):
    groups, rounds = shape(Random(seed))
    panel = play(people, groups, [rounds[0] if rounds[0][1:] else [0, 1], *rounds[1:]])

    found = trails(panel, signed_in(people.chair))
    sizes = Counter(trail for each in found.values() for trail in each)
    assert all(len(trail) == 1 for trail in found.values())
    assert all(size >= (5 if group else 2) for (_, group), size in sizes.items())
    charts = panel.figures("consensus")["statements"][0]["rounds"]
    drawn = {
        (chart["round"], part["group"]): sum(part["counts"])
        for chart in charts
        for part in chart["groups"] or [chart["panel"]]
    }
    assert drawn == sizes and findings(panel.arena) == []


def test_the_only_answer_of_a_round_is_neither_shown_nor_counted(people, signed_in):
    panel = Delphi(people, items=["Alpha"])
    for person in panel.panel:
        panel.rate(person, 5)
    panel.screen()
    panel.rate(panel.panel[0], 9, comment="Mine alone.")
    panel.advance()
    chair = signed_in(people.chair)

    assert [r["round"] for r in panel.figures("consensus")["statements"][0]["rounds"]] == [1]
    assert "Only one person answered" in words(chair.get(panel.url()))
    for rest in ("", "answer/screening/", "export.json", "export.csv", "items/1/"):
        assert b"Mine alone" not in chair.get(panel.url(rest)).content
    assert b",9," not in table_of(panel, chair) and findings(panel.arena) == []


def test_pseudonyms_that_were_stored_as_lasting_are_not_shown_so(people, signed_in, monkeypatch):
    monkeypatch.setattr(contributing, "voice_for", lambda turn, *_: str(turn.seat.pseudonym))
    panel = play(people, MIXED, [range(13), [*range(11), 12]])
    chair = signed_in(people.chair)

    assert fewest_alike(trails(panel, chair)) >= 5
    assert [one["lost"] for one in tally(table_of(panel, chair))["response"]] == [0, 1]
    assert check(export_of(panel.arena.pk, people.chair)).findings == []


def test_the_size_of_a_pseudonym_says_nothing_of_when_it_was_drawn(people):
    panel = Delphi(people, [""] * 14)
    role = panel.arena.procedure.role("panellist")
    early = [seat.pseudonym for seat in panel.arena.seats.filter(role="panellist")]
    late = [pseudonyms.unused_pseudonym(panel.arena, role) for _ in range(40)]

    assert {len(str(number)) for number in early + late} == {4}


def test_nobody_leaves_one_gap_in_an_anonymous_answer_about_everything(people):
    panel = Delphi(people)
    with refused("invalid", "would show whose it is"):
        panel.disclose(panel.panel[0], item=2, steps_aside=True)


def test_whoever_answered_only_one_poll_cannot_be_read_off_the_record(debate, people):
    voters = [people.theorist, people.skeptic, people.expert, people.synthesizer]
    for person, conviction in zip(voters, [10, 20, 30, 77], strict=True):
        debate.convince(person, conviction)
    debate.play_to("final_convictions")
    for person in voters[:3]:
        debate.convince(person, 50)
    debate.advance()

    record = export_of(debate.arena.pk, people.chair)
    shown = sorted(filter(None, (row.get("conviction") for row in record.contributions)))
    assert shown == [10, 20, 30, 50, 50, 50]
    report = check(record)
    assert report.findings == [] and {state for _, state in report.results} == {"recomputed"}
