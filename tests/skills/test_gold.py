from collections import Counter

from arena.base import clock
from arena.process.actions import chairing
from benchmarks.skills.actions import gold
from benchmarks.skills.models import CYCLE, Exposure, GoldSet
from benchmarks.skills.queries import targets
from tests.cast import Running, refused, words
from tests.governance.senate import Senate
from tests.skills.cast import peer_review, rows, tasks


def test_a_first_batch_needs_both_peer_review_and_the_senate(lab, people):
    senate, skill = Senate(people, size=3), lab.register()
    lab.propose_gold()
    review = peer_review(people, lab.gold.review, people.chair)
    lab.clock.forward(hours=71)
    with refused("no-target", "without 5 approved tasks"):
        lab.start()
    with refused("not-approved"):
        gold.add_batch(actor=lab.curator, gold=lab.gold.pk, tasks=tasks(rows(5, 20)))
    senate.vote(review.arena.proposals_about.get(), "yes", "yes", "yes")
    assert GoldSet.objects.get().state == "waiting"  # It can still be appealed.
    lab.wait(hours=2)
    assert GoldSet.objects.get().state == "approved" and lab.start().skill == skill


def test_the_senate_can_turn_a_set_down(lab, people):
    Senate(people, size=3)
    lab.propose_gold()
    assert lab.approve("no").state == "rejected"


def test_only_the_curator_and_the_review_read_answers_and_each_reading_is_logged(
    lab, people, signed_in
):
    path = lab.propose_gold().get_absolute_url()
    for stranger in (
        people.chair,
        people.administrator,
        lab.owner,
    ):  # The editor has yet to accept.
        assert signed_in(stranger).get(f"{path}tasks/").status_code == 403
    review = Running.found(people, lab.gold.review_id).accept_all()
    for reader in (people.chair, people.chair, lab.curator):
        assert "Does PMID 1002 show it? Gold answer maybe" in words(
            signed_in(reader).get(f"{path}tasks/")
        )
    logged = Counter(Exposure.objects.values_list("person", "occasion", "with_answer"))
    assert logged == {
        (people.chair.pk, "peer review", True): 20,
        (lab.curator.pk, "curating", True): 20,
    }
    assert "Test Chair saw 20 tasks, with answers" in words(signed_in(lab.curator).get(path))
    assert "saw 20" not in words(signed_in(people.chair).get(path))

    review.do(chairing.withdraw, people.chair, reason="No.")
    assert signed_in(people.chair).get(f"{path}tasks/").status_code == 403
    assert targets.held_out(lab.register(owner=people.chair), lab.gold) == []


def test_a_skill_is_never_sent_what_its_owner_curates_or_what_it_has_seen(lab):
    lab.stock()
    own, skill = lab.register("own", owner=lab.curator), lab.register()
    assert targets.held_out(own, lab.gold) == []
    jury = lab.start().attempt()
    sent = {attempt.task for attempt in jury.benchmark.attempts.all()}
    assert jury.skill == skill and any(task.adversarial for task in sent)
    for one in (skill, lab.register("sibling")):
        assert set(targets.held_out(one, lab.gold)) == set(lab.gold.tasks.all()) - sent


def test_the_set_and_each_batch_keep_a_fifth_adversarial(lab):
    lab.stock(tasks(rows(5, start=1)))
    with refused("too-few", "Under 20%"):
        gold.retire(
            actor=lab.curator, gold=lab.gold.pk, task=lab.gold.tasks.get(adversarial=True).pk
        )
    for given, fault in (
        (rows(5, 4), "Task 1: the set already has this task."),
        (
            [{**one, "answer": "never"} for one in rows(5, 8)],
            "Task 1: the answer must be yes, no or maybe",
        ),
    ):
        with refused("faulty-tasks", fault):
            gold.add_batch(actor=lab.curator, gold=lab.gold.pk, tasks=tasks(given))
    with refused("not-yours"):
        gold.add_batch(actor=lab.owner, gold=lab.gold.pk, tasks=tasks(rows(5, 8)))
    assert gold.add_batch(actor=lab.curator, gold=lab.gold.pk, tasks=tasks(rows(5, 8))).batches == 2
    assert lab.gold.tasks.filter(state="live").count() == 10


def test_each_cycle_a_tenth_of_the_passed_tasks_are_rotated_once_the_curator_confirms(
    lab, signed_in
):
    lab.stock(tasks(rows(60))).register()
    GoldSet.objects.update(rotates_at=clock.now() + CYCLE)
    jury = lab.start(60).attempt(lambda task: "yes")
    passed = {attempt.task for attempt in jury.benchmark.attempts.filter(matches=True)}
    lab.wait(days=30)
    lab.wait(days=1)
    first, second = lab.gold.tasks.filter(state="proposed")
    assert len(passed) == 20 and {first.parent, second.parent} <= passed
    assert (first.perturbation, second.perturbation, second.adversarial) == (
        "cosmetic",
        "wording loophole",
        True,
    )
    assert targets.held_out(jury.skill, lab.gold) == []

    client, path = signed_in(lab.curator), f"{lab.gold.get_absolute_url()}tasks/"
    assert first.parent.prompt in words(client.get(f"{path}{first.pk}/confirm/"))
    assert "just these words" in words(
        client.post(f"{path}{first.pk}/confirm/", {"prompt": first.parent.prompt, "answer": "no"})
    )
    client.post(f"{path}{first.pk}/confirm/", {"prompt": first.prompt, "answer": "No"})
    client.post(f"{path}{second.pk}/retire/")
    states = dict(lab.gold.tasks.values_list("pk", "state"))
    assert [states[one.pk] for one in (first, first.parent, second, second.parent)] == [
        "live",
        "retired",
        "retired",
        "live",
    ]
    assert [(task, task.answer) for task in targets.held_out(jury.skill, lab.gold)] == [
        (first, "no")
    ]


def test_a_sets_review_cannot_quote_it(lab, people):
    lab.propose_gold(
        tasks([one | {"task": f"Is claim number {one['id']} borne out?"} for one in rows(5)])
    )
    with refused("invalid", "quotes a held-out task"):
        peer_review(
            people, lab.gold.review, people.chair, abstract="Is claim number 3 borne out? Yes."
        )


def test_an_administrator_changes_the_curator_and_neither_is_then_sent_its_tasks(
    lab, people, signed_in
):
    lab.stock()
    path, form = f"{lab.gold.get_absolute_url()}curator/", {"curator": people.expert.pk}
    assert signed_in(people.expert).post(path, form).status_code == 403
    signed_in(people.administrator).post(path, form)
    assert GoldSet.objects.get().curator == people.expert
    for name, owner in (("old", lab.curator), ("new", people.expert)):
        assert targets.held_out(lab.register(name, owner=owner), lab.gold) == []
