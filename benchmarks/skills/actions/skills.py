"""Registering, revising and using a skill."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q

from arena.base import clock
from arena.base.refusals import Invalid, Refusal
from arena.engine import Access
from arena.people.access import in_good_standing
from arena.people.models import User
from arena.people.queries import members
from benchmarks.skills import access as policy
from benchmarks.skills.models import Skill, SkillVersion, Use
from benchmarks.skills.queries import families, skills
from benchmarks.skills.reading.manifests import SkillManifest
from governance.actions.journal import lock_journal


def full_member(actor: User) -> User:
    if policy.as_member(in_good_standing(actor)) is None:
        raise Refusal("guest", "This takes an account.")
    return actor


def locked(actor: User, skill: int) -> Skill:
    Skill.objects.select_for_update(no_key=True).filter(pk=skill).first()
    return skills.skill(actor, skill)


@transaction.atomic
def register(
    *,
    actor: User,
    given: Sequence[SkillManifest],
    family: str = "",
    runner: int | None = None,
    public: bool | None = None,
) -> list[Skill]:
    """All or none. A name of theirs gets its next version, and keeps whatever is not given."""
    full_member(actor)
    lock_journal()  # Two people cannot take one name at once.
    registered = []
    for manifest in given:
        skill = Skill.objects.select_for_update(no_key=True).filter(name=manifest.name).first()
        is_named = manifest.family or family or skill is None
        chosen = families.of(manifest, family) if is_named else ""
        if skill is None:
            owner = actor.owner or actor
            skill = Skill(
                name=manifest.name,
                owner=owner,
                family=chosen,
                runner=actor,
                public=False,
            )
        Access.require(policy.why_not_change(actor, skill))
        if chosen not in ("", skill.family):
            raise Invalid(
                "family", f"The family of {skill.name} cannot change. Give it a new name."
            )
        _configure(skill, runner, public)
        add_version(skill, manifest)
        registered.append(skill)
    return registered


@transaction.atomic
def configure(
    *, actor: User, skill: int, runner: int | None = None, public: bool | None = None
) -> Skill:
    found = locked(actor, skill)
    Access.require(policy.why_not_change(actor, found))
    _configure(found, runner, public)
    return found


def use(*, actor: User, skill: int) -> SkillVersion:
    """Its latest version, to be run elsewhere. Taking it is no reuse: see `queries.usage`."""
    found = skills.skill(full_member(actor), skill)
    Access.require(policy.why_not_use(found))
    used = Use(skill=found, person_id=actor.principal, day=clock.now().date())
    Use.objects.bulk_create([used], ignore_conflicts=True)
    return found.latest


def add_version(
    skill: Skill, manifest: SkillManifest, why: str = "", address: str = ""
) -> SkillVersion:
    """The caller holds the skill's lock. The same digest again changes nothing."""
    if skill.version and (latest := skill.latest).digest == manifest.digest:
        return latest
    skill.version, skill.description = skill.version + 1, manifest.description
    skill.search = f"{skill.name} {skill.description} {skill.family}".casefold()
    skill.save()
    skill.changes.create(text=f"Version {skill.version} was registered{why}.", address=address)
    return skill.versions.create(
        number=skill.version, digest=manifest.digest, source=manifest.source
    )


def runners_for(owner: User) -> list[User]:
    people = members().filter(Q(pk=owner.pk) | Q(owner=owner) | Q(provider__gt=""))
    return sorted(people, key=lambda one: (one != owner, bool(one.provider)))


def _configure(skill: Skill, runner: int | None, public: bool | None) -> None:
    if runner is not None:
        chosen = next((one for one in runners_for(skill.owner) if one.pk == runner), None)
        if chosen is None:
            raise Invalid(
                "runner", "Choose an agent that Crux runs, yourself, or an agent of yours."
            )
        skill.runner = chosen
    skill.public = skill.public if public is None else public
    skill.save()
