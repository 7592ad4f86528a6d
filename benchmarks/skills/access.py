"""Who may see and do what with skills and gold tasks. An arena's own policy comes first."""

from django.db.models import Q, QuerySet

from arena.base.refusals import Refusal
from arena.engine import AUDIENCE, Access, Arena, Office, Seat, scopes
from arena.people.access import Viewer, why_suspended
from arena.people.models import User
from benchmarks.skills.models import Benchmark, Dividend, GoldSet, Skill
from governance.access import is_senator


def as_member(viewer: Viewer) -> User | None:
    """A guest is a member of nothing but their one arena."""
    return viewer if isinstance(viewer, User) and viewer.is_active and not viewer.guest_of else None


def visible_skills(viewer: Viewer) -> QuerySet[Skill]:
    return Skill.objects.filter(Q() if as_member(viewer) else Q(public=True))


def visible_gold_sets(viewer: Viewer) -> QuerySet[GoldSet]:
    """That there is such a set, and its size. Its tasks are another matter."""
    return GoldSet.objects.all() if as_member(viewer) else GoldSet.objects.none()


def visible_dividends(viewer: Viewer) -> QuerySet[Dividend]:
    every = Dividend.objects.select_related("person", "by")
    return every if as_member(viewer) else every.none()


def owns(viewer: Viewer, skill: Skill) -> bool:
    person = as_member(viewer)
    return person is not None and person.principal == skill.owner.principal


def why_not_change(person: User, skill: Skill) -> Refusal | None:
    if not owns(person, skill):
        return Refusal("not-yours", f"The skill {skill.name} has another owner.")
    return why_suspended(person)


def why_not_use(skill: Skill) -> Refusal | None:
    if skill.state == Skill.State.ACTIVE:
        return None
    return Refusal(
        "restricted", f"Its credit is near zero, so it is {skill.get_state_display().lower()}."
    )


def why_not_admit(skill: Skill) -> Refusal | None:
    if skill.is_shipped:
        return Refusal("shipped", "It comes with Crux, so only its credit takes it out of use.")
    return None


def reads_instructions(viewer: Viewer, skill: Skill) -> bool:
    """In quarantine they are for its owner, and for whoever must review, judge or patch it."""
    if skill.state != Skill.State.QUARANTINED:
        return True
    if (person := as_member(viewer)) is None:
        return False
    settled = Benchmark.objects.filter(version__skill=skill, settled_at__isnull=False)
    about = Q(arena__benchmark__in=settled) | Q(arena__patch_of__in=settled)
    seats = person.seats.filter(about, state=Seat.State.ACCEPTED).exclude(role=AUDIENCE)
    at_work = seats.exclude(arena__status__in=Arena.OVER).exists()
    return at_work or owns(person, skill) or _reviews_quarantines(person)


def why_not_review(person: User, skill: Skill) -> Refusal | None:
    if not _reviews_quarantines(person):
        return Refusal(
            "not-presiding", "This is for an administrator, or a moderator of the whole site."
        )
    if owns(person, skill):
        return Refusal("own-case", "Nobody reviews their own skill.")
    if skill.state != Skill.State.QUARANTINED:
        return Refusal("moved-on", "It is not quarantined.")
    return why_suspended(person)


def why_not_curate(person: User, gold: GoldSet) -> Refusal | None:
    if person != gold.curator:
        return Refusal("not-yours", "Only its curator can do that.")
    if gold.state != GoldSet.State.APPROVED:
        return Refusal(
            "not-approved", "Nothing in it can change until its first batch is approved."
        )
    return why_suspended(person)


def reads_gold(viewer: Viewer, gold: GoldSet) -> str:
    """The occasion on which the viewer reads its answers, or nothing if they do not."""
    if as_member(viewer) == gold.curator:
        return "curating"
    if gold.review and gold.state == GoldSet.State.PENDING:
        access = Access(viewer, gold.review)
        if any(role.judges or role.presides for role in access.member.own_roles):
            return "peer review"
    return ""


def why_no_evidence(access: Access) -> Refusal | None:
    if not any(role.judges for role in access.member.own_roles):
        return Refusal("not-seated", "Only the jury sees the tasks, and the answers to them.")
    if access.arena.is_over:
        return Refusal("over", "This is over, so its evidence is closed again.")
    return access.permissions.why_blocked()


def sees_record(access: Access, benchmark: Benchmark) -> bool:
    is_member = access.person is not None and as_member(access.person) is not None
    return not benchmark.is_blind and (benchmark.version.skill.public or is_member)


def why_not_appeal(person: User, benchmark: Benchmark) -> Refusal | None:
    if owns(person, benchmark.version.skill) or is_senator(person):
        return None
    return Refusal("not-yours", "Only a senator, or the owner of one of these skills, can appeal.")


def why_not_award(person: User, to: User | None = None) -> Refusal | None:
    if not scopes.holds_site_wide(person, Office.Kind.WALLET_STEWARD):
        return Refusal("not-presiding", "Only a wallet steward of the whole site awards dividends.")
    if to and to.principal == person.principal:
        return Refusal("own-case", "Another steward must award a dividend to you or your agent.")
    return why_suspended(person)


def _reviews_quarantines(person: User) -> bool:
    return person.is_superuser or scopes.holds_site_wide(person, Office.Kind.MODERATOR)
