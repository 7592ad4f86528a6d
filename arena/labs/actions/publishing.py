"""Opening one of a lab's arenas to others, once everyone who took part has agreed."""

from django.db.models import Q
from django.urls import reverse

from arena.base import clock
from arena.base.refusals import Invalid, Refusal
from arena.decisions.queries import options
from arena.engine import Access, Arena, ArenaState, acting, convening, reactions, record, ruling_on
from arena.knowledge.actions.hypotheses import announce
from arena.knowledge.models import Inquiry
from arena.labs import access as policy
from arena.labs import facts, queries
from arena.labs.models import PublicationRequest
from arena.notices.actions import notify
from arena.notices.models import Notice
from arena.people.models import LabMember, User

State = PublicationRequest.State
WIDER = (Arena.Audience.MEMBERS, Arena.Audience.PUBLIC)


def ask_to_publish(*, actor: User, arena: Arena, audience: str) -> None:
    """A lead who took part agrees by asking."""
    with acting(actor, arena) as access:
        access.require(policy.why_not_publish(access))
        if audience not in WIDER:
            raise Invalid("audience", "Choose members or public.")
        access.require(options.why_not_publish(access.arena, audience))
        if queries.open_request(access.arena):
            raise Refusal("moved-on", "Those who took part have already been asked.")
        request = access.arena.publication_requests.create(audience=audience, asked_by=actor)
        record(access.arena, facts.PublicationAsked(request.readers), by=actor)
        request.consents.create(person=actor, agrees=True, answered_at=clock.now())
        _go_on(access.arena, request)


def answer(*, actor: User, arena: Arena, agrees: bool) -> None:
    """One refusal ends the request. Until it is published, consent can be taken back."""
    with ruling_on(arena) as locked:
        _, status = queries.open_publication(actor, locked.pk)
        request, own = status.request, status.own
        if request is None or request.state != State.OPEN:
            raise Refusal("moved-on", "Nobody is asking to publish this now.")
        if own is None:
            raise Refusal("not-yours", "Only those who took part are asked.")
        if own.agrees and agrees:
            return
        own.agrees, own.answered_at = agrees, clock.now()
        own.save()
        said = "agreed" if agrees else "did not agree"
        record(locked, facts.PublicationAnswered(said), by=actor)
        if agrees:
            _go_on(locked, request)
        else:
            drop(locked, request, State.REFUSED, "Someone who took part refused.")


def withdraw(*, actor: User, arena: Arena) -> None:
    with acting(actor, arena) as access:
        access.require(policy.why_not_lead(actor, access.arena.lab))
        if (request := queries.open_request(access.arena)) is None:
            raise Refusal("moved-on", "Nobody is asking to publish this now.")
        drop(access.arena, request, State.WITHDRAWN, "A lead withdrew the request.")


def drop(arena: Arena, request: PublicationRequest, state: State, reason: str) -> None:
    """The caller holds the arena's lock."""
    _end(request, state)
    record(arena, facts.PublicationDropped(reason), by=None)
    _tell_everyone(request, f"Arena {arena.pk} stays with its lab. {reason.removesuffix('.')}")


def _go_on(arena: Arena, request: PublicationRequest) -> None:
    """Whoever has commented since the request was made is asked too."""
    if refusal := policy.why_unpublishable(ArenaState(arena)):
        drop(arena, request, State.WITHDRAWN, refusal.message)
        return
    if options.why_not_publish(arena, request.audience):
        drop(arena, request, State.WITHDRAWN, "It names something that has been made private.")
        return
    new = list(queries.participants(arena).exclude(pk__in=request.consents.values("person")))
    for person in new:
        request.consents.create(person=person)
    asked = f"May the lab publish arena {arena.pk}, in which you took part? You can refuse"
    notify(new, None, Notice.Kind.RULES, asked, path=reverse("publication", args=[arena.pk]))
    if not request.consents.filter(agrees=None, person__is_active=True).exists():
        _publish(arena, request)


def _publish(arena: Arena, request: PublicationRequest) -> None:
    _end(request, State.PUBLISHED)
    reason = "The lab published it, with the consent of everyone who took part."
    convening.set_terms(arena, reason, by=request.asked_by, audience=request.audience)
    record(arena, facts.LabPublished(request.readers), by=None)
    reactions.tell(arena, reactions.PublicViewChanged())
    for inquiry in Inquiry.objects.filter(arena=arena, outcome__isnull=False):
        announce(inquiry)
    _tell_everyone(request, f"Arena {arena.pk} is published, and is open to {request.readers}")


def _end(request: PublicationRequest, state: State) -> None:
    request.state, request.ended_at = state, clock.now()
    request.save()


def _tell_everyone(request: PublicationRequest, text: str) -> None:
    """It stands outside the arena, whose clerks could otherwise read who took part unnamed."""
    arena, state = request.arena, ArenaState(request.arena)
    leads = LabMember.objects.filter(LabMember.CURRENT, lab=arena.lab, is_lead=True)
    asked = set(request.consents.values_list("person", flat=True))
    people = User.objects.filter(Q(pk__in=asked) | Q(pk__in=leads.values("person")))
    told = (p for p in people if p.pk in asked or Access(p, arena, state).visibility.sees_arena)
    notify(told, None, Notice.Kind.OUTCOME, text, path=reverse("publication", args=[arena.pk]))
