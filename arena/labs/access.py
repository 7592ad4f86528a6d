"""Who may run a lab, and publish its work. Who sees that work is for the arena's own policy."""

from arena.base.refusals import Refusal, or_not_found
from arena.engine import Access, Arena, ArenaState, Outcome
from arena.people.access import Viewer, labs_of, why_suspended
from arena.people.models import Lab, LabMember, User

LARGEST_ID = 2**62


def own_lab(viewer: Viewer, lab: int) -> Lab:
    """To anyone but its members, a lab does not exist."""
    return or_not_found(labs_of(viewer).filter(pk=min(lab, LARGEST_ID)).first())


def why_not_lead(person: User, lab: Lab | None) -> Refusal | None:
    leads = LabMember.objects.filter(LabMember.CURRENT, lab=lab, person=person, is_lead=True)
    if not leads.exists():
        return Refusal("not-presiding", "Only a lead of the lab can do that.")
    return why_suspended(person)


def why_not_step_down(member: LabMember) -> Refusal | None:
    others = member.lab.members.filter(LabMember.CURRENT).exclude(pk=member.pk)
    if member.is_lead and others.exists() and not others.filter(is_lead=True).exists():
        return Refusal("last-lead", "A lab needs a lead. Make someone else one first.")
    return None


def is_final(state: ArenaState) -> bool:
    held = any(not hold.released_at for hold in state.holds)
    stands = state.outcome is not None and state.outcome.state == Outcome.State.FINAL
    return state.arena.status == Arena.Status.DECIDED and stands and not held


def why_unpublishable(state: ArenaState) -> Refusal | None:
    if state.arena.audience != Arena.Audience.LAB:
        return Refusal("moved-on", "This is not a lab’s unpublished work.")
    if state.arena.archived_at:
        return Refusal("archived", "This is archived, so nothing in it can change.")
    if not is_final(state):
        return Refusal("not-decided", "It can be published once its outcome is final.")
    return None


def why_not_publish(access: Access) -> Refusal | None:
    if access.person is None:
        return access.permissions.why_not_write()
    return why_unpublishable(access.state) or why_not_lead(access.person, access.arena.lab)
