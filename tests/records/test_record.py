"""The database refuses to change history, and `crux verify` notices if it is forced to."""

from io import StringIO

import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction

from arena.base.append_only import install_guards, lift_guards, missing_guards
from arena.process.actions import comments
from arena.process.models import (
    Arena,
    Comment,
    Contribution,
    Event,
    Outcome,
    Result,
    Snapshot,
    Stage,
    Version,
)
from arena.process.queries.answers import compute
from arena.reading.models import Rendering
from tests.replaying import step


@pytest.fixture
@step
def finished(debate, people):
    debate.play_to("skeptic")
    comments.comment(kind="question", actor=people.spectator, arena=debate.arena, text="Why?")
    debate.play_to(None)
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET CONSTRAINTS ALL IMMEDIATE")
    return debate


def verify():
    out = StringIO()
    try:
        call_command("verify", stdout=out, stderr=StringIO())
    except SystemExit as exit:
        return exit.code, out.getvalue()
    return 0, out.getvalue()


def argument():
    return Contribution.objects.filter(stage__phase="skeptic")


def delete(rows):
    rows._raw_delete(rows.db)


def reseal(row, **changes):
    """What a careful forger would do: change a row, and give it matching digests."""
    delete(type(row).objects.filter(pk=row.pk))
    for name, value in changes.items():
        setattr(row, name, value)
    row.append()


@pytest.mark.postgres
def test_the_database_refuses_to_change_or_delete_history(finished):
    for model in (Contribution, Event, Comment, Snapshot, Result, Version):
        for statement in ("UPDATE {} SET digest = 'x'", "DELETE FROM {}"):
            with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
                connection.cursor().execute(statement.format(model._meta.db_table))
    assert verify() == (0, "Verified 1 arena: every record is intact.\n")


def test_the_chain_holds_digests_and_never_an_answer(finished):
    assert "The case of" not in str(list(Event.objects.values()))


@pytest.mark.postgres
def test_verify_notices_missing_guards_and_migrate_restores_them(finished):
    lift_guards()
    code, out = verify()
    assert code == 1 and "no longer refuses to update process_contribution" in out
    call_command("migrate", verbosity=0)
    assert missing_guards() == []


FORGERIES = {
    "was altered: argument.": lambda: argument().update(
        values=argument().get().values | {"argument": "Forged."}
    ),
    "was altered: citations.": lambda: argument().update(
        values={"argument": "The case of the skeptic."}
    ),
    "was altered: author.": lambda: argument().update(author=Arena.objects.get().proposer),
    "altered so that it cannot be read": lambda: argument().update(values=[1]),
    "is not in the chain.": lambda: reseal(argument().get(), values={"argument": "Forged."}),
    "names 1 contribution that the record lacks": lambda: (
        Rendering.objects.all().delete(),
        delete(argument()),
    ),
    "was altered: text.": lambda: Comment.objects.update(text="Forged."),
    "was altered: sources.": lambda: Snapshot.objects.update(sources=[]),
    "Event 5 was altered: actor.": lambda: Event.objects.filter(sequence=5).update(actor=None),
    "Event 6 does not follow": lambda: reseal(Event.objects.get(sequence=5), actor=None),
    "missing between 4 and 6": lambda: delete(Event.objects.filter(sequence=5)),
    "not where the arena says": lambda: delete(Event.objects.filter(kind="action-set")),
    "rules are not those": lambda: Arena.objects.update(audience="public"),
    "The question is not": lambda: Arena.objects.update(question="Another claim"),
    "Stage 2 is not the phase": lambda: Stage.objects.filter(number=2).update(phase="expert"),
    "names 1 result that the record lacks": lambda: reseal(
        Result.objects.get(key="shift"), figures={}
    ),
    "The outcomes are not those": lambda: Outcome.objects.update(decision="99% likely"),
}


@pytest.mark.parametrize("finding", FORGERIES)
def test_verify_names_what_was_forced(finished, finding):
    lift_guards()
    FORGERIES[finding]()
    install_guards()
    code, out = verify()
    assert code == 1 and finding in out
    assert "Forged" not in out


@pytest.mark.postgres
def test_verify_recomputes_a_result_that_was_sealed_wrong(debate, monkeypatch):
    def generous(arena, key, **scope):
        figures = compute(arena, key, **scope)
        return figures.model_copy(update={"probability": "99"}) if key == "assessment" else figures

    monkeypatch.setattr("arena.process.actions.results.compute", generous)
    debate.play_to(None)
    code, out = verify()
    assert code == 1 and "The result “assessment” does not follow from the contributions." in out
