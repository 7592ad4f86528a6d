"""For a rehearsal: a skill and tasks that stand for nothing."""

from arena.base.digests import random_key
from arena.engine import Arena
from arena.people.actions import NewAccount, create_account
from benchmarks.skills.actions import dispatch, gold, skills
from benchmarks.skills.models import GoldSet
from benchmarks.skills.queries.targets import Target
from benchmarks.skills.reading import gold as reading
from benchmarks.skills.reading import manifests


def rehearse(arena: Arena) -> None:
    """Its tasks skip their approval, which is a peer review and a vote like any other."""
    owner, curator = (
        create_account(NewAccount(f"Scripted {role}", f"{random_key()}@rehearsal.invalid", None))
        for role in ("Owner", "Curator")
    )
    source = f"---\nname: scripted-{random_key()}\ndescription: Scripted.\n---\nAgree."
    family = arena.procedure.rubrics[0].label
    (skill,) = skills.register(
        actor=owner, given=[manifests.read(source.encode())], family=family, public=True
    )
    rows = {
        f"Task {n}": {"task": f"Task {random_key()}", "answer": random_key(), "adversarial": n == 1}
        for n in range(1, reading.FEWEST + 1)
    }
    tasks = GoldSet.objects.create(name="Scripted", family=family, curator=curator, labels=[])
    gold.put_in(tasks, reading.checked(rows))
    dispatch.send(arena, Target(skill, tasks, list(tasks.tasks.all())), dispatch.Budget(), curator)
    for attempt in dispatch.owed(owner):
        sent = dispatch.hand_over(actor=owner, attempt=attempt)
        dispatch.answer(
            actor=owner, attempt=sent.id, reply=dispatch.SkillReply(answer="Agreed.", confidence=50)
        )
