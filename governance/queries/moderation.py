"""What has been reported, and what is waiting to be erased."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from arena.base.refusals import NotFound
from arena.base.text import plain
from arena.engine import (
    Access,
    Arena,
    Comment,
    Contribution,
    FieldContext,
    Hold,
    Office,
    answers,
    remedies,
    scopes,
    spec,
)
from arena.people.access import kin
from arena.people.models import User
from arena.reading.cards import author_of, comment_card
from governance.models import Erasure, Report

WORD = re.compile(r"\w+(?:[.@+-]\w+)*")
# By its number of words, what a repetition must hold to be more than chance.
TELLING = {1: re.compile(r"@|[0-9-]{6}"), 3: re.compile(r"[0-9]"), 6: re.compile("")}


@dataclass(frozen=True)
class ReportedContent:
    key: str
    author: str
    # Each part's label and text.
    parts: list[tuple[str, str]]
    withheld: bool


def said_in(access: Access, key: str) -> Contribution | Comment:
    """What an officer has been sent in a report, they can act on."""
    comment = access.arena.comments.filter(key=plain(key)).first()
    if comment and access.visibility.sees_comment(comment):
        return comment
    reported = Report.objects.filter(arena=access.arena, contribution__key=plain(key)).first()
    if reported and access.member.holds(Office.Kind.MODERATOR):
        return reported.said
    if comment:
        raise NotFound
    return answers.visible_contribution(access, key)


def points_in(said: Contribution | Comment) -> set[str]:
    return set() if isinstance(said, Comment) else set(map(spec.point_in, said.values)) - {""}


def quoted(
    access: Access, said: Contribution | Comment, *, to_rule: bool = True, point: str = ""
) -> ReportedContent:
    """It names no anonymous author. Only whoever must rule on it is given what is withheld."""
    withheld = access.state.is_withheld(said)
    if isinstance(said, Comment):
        return ReportedContent(
            said.key, comment_card(access, said).author, [("Comment", said.text)], withheld
        )
    if point in points_in(said):
        parts = said.values if to_rule else access.visibility.parts_of(said)
        words = [
            (f"Point {point}", v["text"]) for n, v in parts.items() if spec.point_in(n) == point
        ]
        withheld = withheld or point in access.state.withheld_points(said)
        return ReportedContent(said.key, author_of(access, said), words, withheld)
    phase = access.procedure.phase(said.stage.phase)
    keys = [field.key for field in phase.fields if not (field.only or field.is_score)]
    values = access.visibility.unbarred(said) if to_rule else access.visibility.values_of(said)
    context = FieldContext(exhibits=answers.admitted_exhibits(access.state))
    shown = phase.show({key: values.get(key) for key in keys}, context)
    return ReportedContent(
        said.key, author_of(access, said), [(p.label, p.text) for p in shown], withheld
    )


def erasable_of(arena: Arena, said: Contribution | Comment) -> dict[str, str]:
    """What was said about it always goes with it, and can go alone."""
    about = Q(comment=said) if isinstance(said, Comment) else Q(contribution=said)
    reasons = {"@reasons": "Only the reasons that were given in reporting and moderating it"}
    return remedies.erasable(arena, said) | (
        reasons if Report.objects.filter(about).exists() else {}
    )


def repetition(reason: str, said: Contribution | Comment, names: Collection[str]) -> str:
    """Words of the reason that are about to be erased: an address, a number, or a whole phrase."""
    values = {"text": said.text} if isinstance(said, Comment) else said.values
    erased = " ".join(
        spec.strings_in([v for n, v in values.items() if {n, n.partition(".")[0]} & {*names}])
    )
    within, given = f" {' '.join(WORD.findall(erased.casefold()))} ", WORD.findall(reason)
    for length, telling in TELLING.items():
        for start in range(len(given) - length + 1):
            run = " ".join(given[start : start + length])
            if telling.search(run) and f" {run.casefold()} " in within:
                return run
    return ""


def reports_for(person: User) -> QuerySet[Report]:
    theirs = Report.objects.filter(arena__in=scopes.officer_in(person, Office.Kind.MODERATOR))
    own = Report.objects.filter(
        kin("contribution__author", person) | kin("comment__author", person)
    )
    return theirs.exclude(pk__in=own)


def erasures_for(person: User) -> QuerySet[Erasure]:
    theirs = Erasure.objects.filter(
        arena__in=scopes.officer_in(person, *Office.Kind.values), answered_by=None
    )
    own = Erasure.objects.filter(
        kin("contribution__author", person) | kin("comment__author", person)
    )
    return theirs.exclude(pk__in=own)


def disputes_for(person: User) -> QuerySet[Hold]:
    arenas = scopes.officer_in(person, Office.Kind.MODERATOR).exclude(
        pk__in=scopes.blinded_in(person)
    )
    held = Hold.objects.filter(
        arena__in=arenas.filter(status=Arena.Status.DECIDED), kind=Hold.Kind.DISPUTE
    )
    return held.filter(released_at=None).select_related("arena")
