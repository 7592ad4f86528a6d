"""What is said outside a turn: questions, discussion, rulings, corrections and signals."""

from datetime import timedelta
from typing import Any

from arena.base import clock
from arena.base.refusals import Invalid, Refusal
from arena.base.text import checked, listing
from arena.evidence.citations import NOT_A_TEST, VERDICTS
from arena.people.models import User
from arena.process import facts, reactions
from arena.process.access import Access
from arena.process.actions.acting import acting
from arena.process.actions.record import record
from arena.process.actions.results import refer
from arena.process.models import Arena, Comment, Contribution
from arena.process.queries.answers import cited_by, visible_contribution
from arena.process.queries.requests import calls_the_senate
from arena.spec import AUDIENCE
from arena.spec.fields.argument import point_in

MOST_CHARACTERS = 5_000
MOST_QUESTION = 1_000
# How many of each kind one person may post in so many minutes.
QUESTIONS_ALLOWED, COMMENTS_ALLOWED, MINUTES = 3, 20, 5
FREESTANDING = (*Comment.DISCUSSED, Comment.Kind.QUESTION, *Comment.OFFICIAL)


def comment(*, actor: User, arena: Arena, kind: str, text: str) -> Comment:
    with acting(actor, arena) as access:
        if kind not in FREESTANDING:
            raise Invalid("kind", f"Choose {listing(FREESTANDING, 'or')}.")
        access.require(access.comments.why_not_comment(kind))
        is_question = kind == Comment.Kind.QUESTION
        most = MOST_QUESTION if is_question else MOST_CHARACTERS
        text = checked(text, field="text", most=most, missing="Write something first.")
        own = arena.comments.filter(kind=kind, author=actor)
        if sent := own.filter(text=text, during=len(access.state.stages)).first():
            return sent
        require_patience(actor, arena, kind)
        numbered = is_question and access.procedure.replies
        asked = arena.comments.filter(kind=kind, about=None).count() if numbered else 0
        made = append(
            actor, access, kind, text, thread={"label": f"Q{asked + 1}"} if numbered else {}
        )
        takes_part = access.member.is_officer or any(
            role.key != AUDIENCE for role in access.member.own_roles
        )
        if takes_part and calls_the_senate(text):
            refer(access.arena)
        return made


def require_patience(actor: User, arena: Arena, kind: str) -> None:
    is_question = kind == Comment.Kind.QUESTION
    allowed = QUESTIONS_ALLOWED if is_question else COMMENTS_ALLOWED
    since = clock.now() - timedelta(minutes=MINUTES)
    if arena.comments.filter(kind=kind, author=actor, at__gt=since).count() >= allowed:
        what = "ask {} questions" if is_question else "post {} of these"
        message = f"You can {what.format(allowed)} in {MINUTES} minutes. Wait, then send this."
        raise Refusal("too-many", message)


def correct(
    *,
    actor: User,
    arena: Arena,
    contribution: str,
    text: str,
    not_a_test: str = "",
    point: str = "",
) -> Comment:
    """The original stays. `not_a_test` is the ref of a study in it that does not test the claim.

    `point` is the label of the one point that it corrects.
    """
    with acting(actor, arena) as access:
        original = visible_contribution(access, contribution)
        access.require(access.comments.why_not_correct(original))
        text = checked(text, field="text", most=MOST_CHARACTERS, missing="Write the correction.")
        if sent := original.comments.filter(text=text, author=actor, source=not_a_test).first():
            return sent
        if not_a_test and all(c.ref != not_a_test for c in cited_by(access.arena, original)):
            raise Invalid("not_a_test", "That turn does not cite this.")
        if point and point not in map(point_in, original.values):
            raise Invalid("point", "That turn has no such point.")
        finding: dict[str, Any] = (
            {"source": not_a_test, "verdict": NOT_A_TEST} if not_a_test else {}
        )
        finding["thread"] = {"to": point} if point else {}
        made = append(actor, access, Comment.Kind.CORRECTION, text, original, **finding)
        reactions.tell(access.arena, reactions.PublicViewChanged())
        return made


def check_citation(
    *, actor: User, arena: Arena, contribution: str, source: str, verdict: str, text: str = ""
) -> Comment:
    """A later verdict of the same kind takes an earlier one's place. Both stay in the record."""
    with acting(actor, arena) as access:
        about = visible_contribution(access, contribution)
        if verdict not in VERDICTS:
            raise Invalid("verdict", f"Choose {listing(VERDICTS, 'or')}.")
        access.require(access.comments.why_not_check(about, verdict))
        if all(citation.ref != source for citation in cited_by(access.arena, about)):
            raise Invalid("source", "That turn does not cite this.")
        missing = None if verdict in ("verified", "admitted") else "Say what you found."
        text = checked(text, field="text", most=MOST_CHARACTERS, missing=missing)
        last = about.comments.filter(source=source).last()
        if last and (last.author, last.verdict, last.text) == (actor, verdict, text):
            return last
        made = append(
            actor, access, Comment.Kind.CHECK, text, about, source=source, verdict=verdict
        )
        reactions.tell(access.arena, reactions.PublicViewChanged())
        return made


def signal(*, actor: User, arena: Arena, item: int, favours: bool) -> None:
    """One for each person and item. A later one replaces it."""
    with acting(actor, arena) as access:
        access.require(access.comments.why_not_signal())
        if item not in access.terms.numbered_items:
            raise Invalid("item", "There is no such item here.")
        own: dict[str, Any] = {"item": item, "person_id": actor.principal}
        if not arena.signals.filter(**own, favours=favours).exists():
            arena.signals.update_or_create(**own, defaults={"favours": favours})
            record(access.arena, facts.Signalled(item, favours), by=actor)


def append(
    actor: User,
    access: Access,
    kind: str,
    text: str,
    about: Contribution | None = None,
    **finding: Any,
) -> Comment:
    """The caller holds the arena's lock, and has asked the policy."""
    held = (seat for seat in access.state.seats if seat.holder == actor and seat.role != AUDIENCE)
    aliases = [access.procedure.alias(seat.role, seat.pseudonym) for seat in held if seat.blind]
    made = Comment(
        arena=access.arena,
        kind=kind,
        about=about,
        author=actor,
        alias=aliases[-1] if aliases else "",
        during=len(access.state.stages),
        text=text,
        **finding,
    ).append()
    open_to_all = kind not in Comment.DISCUSSED or access.terms.is_open_forum or not made.during
    fact = (
        facts.Commented if open_to_all and not (about or made.alias) else facts.CommentedPrivately
    )
    what = "comment" if kind == Comment.Kind.DISCUSSION else str(kind)
    what = "reply" if made.link and kind != Comment.Kind.QUESTION else what
    record(access.arena, fact(what, made.digest), by=actor)
    reactions.tell(access.arena, reactions.CommentAdded(made))
    return made
