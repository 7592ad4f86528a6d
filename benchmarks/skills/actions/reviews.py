"""The peer review of a gold set's first batch, and of a patch."""

from datetime import timedelta
from typing import Any

from django.db import transaction

from arena.base import clock
from arena.base.refusals import Refusal
from arena.engine import Access, Arena, answering, installed, seating
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.models import User
from arena.reading.history import open_arena
from arena.setup.actions.proposing import ArenaProposal, propose
from benchmarks.skills import access as policy
from benchmarks.skills.actions import skills
from benchmarks.skills.models import Benchmark, Skill
from benchmarks.skills.queries import records
from benchmarks.skills.reading import manifests

PEER_REVIEW = "peer_review"


def send_to_review(*, by: User, editor: User, author: User, **terms: Any) -> Arena:
    mechanism = installed.mechanism(PEER_REVIEW)
    party = next((role for role in mechanism.procedure.roles if role.is_party), None)
    if party is None:
        raise Refusal("no-author", "This site’s peer review has no role for an author.")
    seats = {
        mechanism.procedure.presiding_role.key: [seating.Occupant(editor)],
        party.key: [seating.Occupant(author)],
    }
    return propose(actor=by, mechanism=mechanism, proposal=ArenaProposal(seats=seats, **terms))[0]


@transaction.atomic
def review_patch(benchmark: int) -> None:
    """The curator of its tasks is the editor, since they have no stake in the skill."""
    found = Benchmark.objects.select_for_update().get(pk=benchmark)
    if found.patch_due_at is None or found.patch_due_at > clock.now():
        return
    found.patch_due_at, skill = None, found.version.skill
    if patch := records.proposed_patch(found.arena):
        try:
            found.patch_review = send_to_review(
                by=found.gold.curator,
                editor=found.gold.curator,
                author=patch[0].author,
                question=f"A patch to the skill {skill.name}",
                background=(
                    f"It comes from [benchmark {found.pk}]({found.get_absolute_url()}). The "
                    "text that is accepted is offered to the owner of "
                    f"[the skill]({skill.get_absolute_url()}), as its new instructions."
                ),
                audience=Arena.Audience.MEMBERS,
            )
        except Refusal:  # Such as a curator who is suspended, or has left.
            found.patch_due_at = clock.now() + timedelta(days=1)
    found.save(update_fields=["patch_due_at", "patch_review"])


def took_a_seat(benchmark: Benchmark, review: Arena, role: str, person: User) -> None:
    """In a patch's review. The caller holds its lock."""
    taken = review.procedure.role(role)
    if (taken.judges or taken.presides) and policy.owns(person, benchmark.version.skill):
        raise Refusal("own-case", "You own this skill, so you cannot judge a patch to it.")
    patch, phase = records.proposed_patch(benchmark.arena), review.procedure.phases[0]
    if patch and taken.is_party and not (review.stages.exists() or review.drafts.exists()):
        answering.save_draft(
            actor=person, arena=review, phase=phase.key, form={phase.fields[0].key: patch[1]}
        )


def offer_patch(benchmark: Benchmark) -> None:
    if records.accepted_patch(benchmark) and benchmark.patched is None:
        said, path = "Peer review has accepted a patch to your skill", benchmark.get_absolute_url()
        notify([benchmark.version.skill.owner], None, Notice.Kind.OUTCOME, said, path=path)


@transaction.atomic
def adopt_patch(*, actor: User, benchmark: int) -> Skill:
    """It becomes the next version, under the latest one's front matter."""
    found = records.visible_benchmark(open_arena(actor, benchmark))
    skill = skills.locked(actor, found.version.skill_id)
    Access.require(policy.why_not_change(actor, skill))
    found.refresh_from_db()
    if found.patched or not (patch := records.accepted_patch(found)):
        raise Refusal("moved-on", "No patch that peer review has finally accepted is waiting.")
    front = manifests.read(skill.latest.source.encode()).front
    manifest = manifests.read(f"{front}\n\n{patch}".encode())
    why = f", from the patch of benchmark {found.pk}"
    found.patched = skills.add_version(skill, manifest, why, found.get_absolute_url())
    found.save(update_fields=["patched"])
    return skill
