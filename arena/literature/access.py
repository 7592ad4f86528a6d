"""Who may attach a copy of a paper to an arena, and who may read it."""

from django.db.models import Q, QuerySet

from arena.base.refusals import Refusal
from arena.engine import AUDIENCE, Access, Phase
from arena.evidence.models import Name
from arena.knowledge.models import Cited
from arena.literature.models import AttachedPaper


def is_participant(access: Access) -> bool:
    """The arena's own people. Its audience can be anyone at all."""
    seated = any(role.key != AUDIENCE for role in access.member.own_roles)
    return seated or access.member.is_viewer(access.arena.proposer_id) or access.member.is_officer


def is_blind(access: Access) -> bool:
    """Whether they could quote a copy in an answer that appears without their name."""
    unnamed = (p for p in access.procedure.phases if p.is_anonymous and p.citations_field)
    is_seated = any(seat.blind for seat in access.member.own_seats if seat.role != AUDIENCE)
    return is_seated or any(map(access.turns.takes_part_in, unnamed))


def readable_papers(access: Access) -> QuerySet[AttachedPaper]:
    """Another's shows once its source is openly cited. Sooner, it would tell their plans."""
    here = AttachedPaper.objects.filter(upload__arena=access.arena).select_related("upload")
    if access.person is None:
        return here.none()
    own = Q(upload__uploader=access.person)
    if not (is_participant(access) and access.visibility.sees_outcome):
        return here.filter(own).defer("paper")
    return here.filter(own | openly_shared(access.arena.pk)).defer("paper")


def openly_shared(arena: int) -> Q:
    cited = Cited.objects.filter(arena=arena).values("ref")
    names = Name.objects.filter(source__names__ref__in=cited).values("ref")
    return Q(is_shared=True, upload__arena=arena) & (Q(ref__in=cited) | Q(ref__in=names))


def why_not_attach(access: Access) -> Refusal | None:
    return access.permissions.why_not_write()


def why_not_remove(access: Access, paper: AttachedPaper) -> Refusal | None:
    if access.member.is_viewer(paper.upload.uploader_id) or access.member.clerks:
        return access.permissions.why_not_write()
    return Refusal("not-yours", "Only whoever attached it, a clerk or the chair can remove it.")


def phase_to_cite_in(access: Access) -> Phase | None:
    """The next of the viewer's turns that takes citations."""
    phases = filter(None, [access.state.phase, *access.state.upcoming]) if access.person else ()
    whole = (p for p in phases if p.citations_field and p.over == "arena" and not p.is_joint)
    return next((phase for phase in whole if access.turns.why_not_draft(phase) is None), None)
