"""The skills that come with Crux, and an agent's loading of those that fit its turn."""

from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet

from arena.agents import actions as agents
from arena.agents import provider_store
from arena.agents.models import AgentVersion, Work
from arena.base.refusals import Refusal
from arena.engine import Access
from arena.people.access import administrator, in_good_standing
from arena.people.models import User
from benchmarks.skills import access as policy
from benchmarks.skills.actions import skills
from benchmarks.skills.models import Load, Skill
from benchmarks.skills.queries import families
from benchmarks.skills.reading import manifests
from governance.actions.journal import lock_journal

MOST_LOADED = 3
SHIPPED = Path(__file__).parents[1] / "shipped"
# By persona: the roles that it fits, and its family.
PERSONAS = {
    "theorist": ("theorist", "lenses"),
    "skeptic": ("skeptic", "lenses"),
    "expert": ("expert", "data and science"),
    "synthesizer": ("synthesizer", "judging"),
    "judge": ("juror, reviewer, scoring-panelist", "judging"),
    "council_member": ("member", "lenses"),
}


def shipped() -> list[manifests.SkillManifest]:
    """A persona's has the words that an agent of that persona is made with."""

    def persona(key: str, fits: str, family: str) -> bytes:
        front = (
            f"name: crux-{key.replace('_', '-')}\n"
            f"description: Plays the {agents.PERSONAS[key]}.\nfamily: {family}\nfits: {fits}"
        )
        return f"---\n{front}\n---\n{agents.shipped(key)}".encode()

    personas = (manifests.read(persona(key, *about)) for key, about in PERSONAS.items())
    return [*personas, *manifests.read_path(SHIPPED)]


@transaction.atomic
def install() -> None:
    """Once the site has an agent to run them. A member who took one's name first keeps it."""
    if (agent := _able_agents().last()) is None:
        return
    lock_journal()
    for manifest in shipped():
        try:
            family = families.of(manifest, "")
        except Refusal:  # The Senate has changed the families.
            continue
        new = Skill(name=manifest.name, family=family, public=True, is_shipped=True)
        new.owner_id, new.runner_id = agent.account.principal, agent.account_id
        skill = Skill.objects.filter(name=manifest.name).first() or new
        if skill.is_shipped:
            skill.admitted = skills.add_version(skill, manifest).number
            skill.fits = list(manifest.fits)
            skill.save()
    _keep_runners(agent)


@transaction.atomic
def follow_agents() -> None:
    """The site's first agent brings the shipped skills, and they outlive it."""
    if not Skill.objects.filter(is_shipped=True).exists():
        install()
    elif agent := _able_agents().last():
        _keep_runners(agent)


def _able_agents() -> QuerySet[AgentVersion]:
    able = AgentVersion.objects.filter(provider__in=list(provider_store.available()))
    return able.filter(account__is_active=True).order_by("pk")


def _keep_runners(agent: AgentVersion) -> None:
    own = Skill.objects.filter(is_shipped=True)
    without = own.exclude(runner__in=_able_agents().values("account"))
    without.update(owner=agent.account.principal, runner=agent.account_id)


@transaction.atomic
def admit(*, actor: User, skill: int, version: int | None) -> None:
    """An agent obeys a skill, so an administrator reads that version first. None takes it away."""
    found = skills.locked(in_good_standing(administrator(actor)), skill)
    Access.require(policy.why_not_admit(found))
    if version not in (None, found.version):
        raise Refusal("stale", f"It is now at version {found.version}. Read that one first.")
    fits = manifests.read(found.latest.source.encode()).fits
    if version and not fits:
        raise Refusal("no-fit", "Its front matter has no `fits`, so no turn would load it.")
    found.admitted, found.fits = version, list(fits)
    found.save(update_fields=["admitted", "fits"])
    what = f"Version {version} was admitted" if version else "It was taken out of use"
    found.changes.create(text=f"{what} for the site’s agents.")


def load(work: Work, needs: frozenset[str]) -> list[str]:
    """Those that meet most of its needs. Credit breaks ties, and an unrated one counts as zero."""
    usable = Skill.objects.filter(state=Skill.State.ACTIVE, admitted__isnull=False)
    fitting = [skill for skill in usable if needs & {*skill.fits}]
    fitting.sort(key=lambda one: (-len(needs & {*one.fits}), -(one.credit or 0), one.name))
    versions = [one.versions.get(number=one.admitted or 0) for one in fitting[:MOST_LOADED]]
    Load.objects.bulk_create((Load(version=v, work=work) for v in versions), ignore_conflicts=True)
    return [manifests.read(version.source.encode()).instructions for version in versions]
