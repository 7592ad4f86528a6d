"""Copies what any spectator of an arena can read. The caller holds that arena's lock."""

from collections.abc import Collection
from dataclasses import asdict

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, OuterRef, Q

from arena.engine import Access, Arena, ArenaState, Comment, Contribution, Terms, answers, claims
from arena.evidence import library, texts
from arena.evidence.citations import NOT_A_TEST, Citation, refs_in, refs_in_comment
from arena.evidence.claims import term
from arena.evidence.models import Ask, Name, Source
from arena.evidence.source_cache import is_any_flagged
from arena.evidence.works import FLAGGED
from arena.knowledge.access import known_to
from arena.knowledge.models import Cited, Edge, Inquiry
from arena.people.models import User


def bring_in(arena: Arena, refs: Collection[str], by: User) -> None:
    """What is new to whoever brings it is looked up afresh for the arena."""
    if not (refs and settings.LOOKUPS):
        return
    texts.want_in(arena.pk, refs, by)
    answered = Ask.objects.filter(person=by, answered=True).values("name")
    known = Name.objects.filter(Q(source__in=known_to(by)) | Q(pk__in=answered), ref__in=refs)
    library.ask(set(refs) - set(known.values_list("ref", flat=True)), arena=arena.pk)


def named_in(terms: Terms) -> tuple[str, ...]:
    return refs_in("\n".join([terms.question, terms.background, *terms.subjects, *terms.items]))


def index_citations(arena: Arena) -> None:
    named = named_in(arena.terms)
    library.want(named, watch=True)
    rows = [
        Cited(arena=arena, ref=ref, where="Its terms", cited_at=arena.proposed_at) for ref in named
    ]
    if any(field.type == "citations" for field in arena.procedure.places.values()):
        rows += _cited_in(arena, answers.revealed(arena))
    rows += _in_comments(arena) + _studies_in(
        arena, answers.revealed(arena) if _has_studies(arena) else []
    )
    arena.cited.all().delete()
    _keep(arena, rows)


def add_citations(arena: Arena, turn: Contribution) -> None:
    """Of a new turn that any spectator can read."""
    if arena.comments.filter(verdict=NOT_A_TEST).exists():
        index_citations(arena)
    else:
        _keep(arena, _cited_in(arena, [turn]) + _studies_in(arena, [turn]))


def _has_studies(arena: Arena) -> bool:
    return any(field.type == "studies" for field in arena.procedure.places.values())


def _studies_in(arena: Arena, turns: list[Contribution]) -> list[Cited]:
    """The sources in a table of studies. They have no stance, and are watched for retractions."""
    rows = [
        Cited(arena=arena, ref=ref, turn=turn.key, where="Its studies", cited_at=turn.at)
        for turn in turns
        for field in arena.procedure.phase(turn.stage.phase).fields
        if field.type == "studies" and not field.only
        for study in turn.values.get(field.key) or ()
        for ref in refs_in(study.get("source", ""))[:1]
    ]
    if refs := {row.ref for row in rows}:
        library.want(refs, watch=True)
    return rows


def _in_comments(arena: Arena) -> list[Cited]:
    """Those in corrections and replies have no stance, so they count for neither side."""
    kinds = Q(kind=Comment.Kind.CORRECTION) | Q(thread__has_key="speaker")
    given = arena.comments.filter(kinds).select_related("about__stage")
    if not (citing := [comment for comment in given if refs_in(comment.text)]):
        return []
    spectator = Access(AnonymousUser(), arena)
    return [
        Cited(
            arena=arena,
            ref=ref,
            turn=one.about.key if one.about else "",
            where="A reply" if one.link else "A correction",
            cited_at=one.at,
        )
        for one in citing
        if spectator.visibility.sees_comment(one) and spectator.visibility.sees_words(one)
        for ref in refs_in_comment(one.text)
    ]


def _cited_in(arena: Arena, turns: list[Contribution]) -> list[Cited]:
    def is_open(turn: Contribution) -> bool:
        fields = arena.procedure.phase(turn.stage.phase).fields
        return not any(field.only for field in fields if field.type == "citations")

    return [
        Cited(
            arena=arena,
            turn=turn.key,
            where=_where(arena, turn),
            cited_at=turn.at,
            verdicts=list(citation.verdicts),
            **citation.sealed(),
        )
        for turn, citation in _corrected(
            arena, answers.citations_by_turn(arena, filter(is_open, turns))
        )
    ]


def _corrected(
    arena: Arena, cited: list[tuple[Contribution, Citation]]
) -> list[tuple[Contribution, Citation]]:
    """A study that its citer takes back goes from every turn, except the other side's."""
    taken_back = {(c.same, turn.role) for turn, c in cited if NOT_A_TEST in c.verdicts}

    def is_out(turn: Contribution, citation: Citation) -> bool:
        roles = {role for same, role in taken_back if same == citation.same}
        return turn.role in roles if arena.procedure.role(turn.role).is_party else bool(roles)

    return [
        (turn, c.with_verdicts([*c.verdicts, NOT_A_TEST]) if is_out(turn, c) else c)
        for turn, c in cited
    ]


def _keep(arena: Arena, rows: list[Cited]) -> None:
    if Cited.objects.bulk_create(rows) and is_any_flagged():
        _catch_up(arena)


def _catch_up(arena: Arena) -> None:
    """A source may have been retracted while its citation was sealed or withheld."""
    untold = arena.cited.exclude(ref__in=arena.alerts.values("ref"))
    earlier = untold.filter(ref=OuterRef("ref"), cited_at__lte=OuterRef("source__troubled_at"))
    names = Name.objects.filter(Exists(earlier), source__standing__in=FLAGGED)
    Source.objects.filter(pk__in=names.values("source")).update(is_news=True)


def index_edges(inquiry: Inquiry, arena: Arena) -> None:
    """An edge goes if its turn, or the synthesis that confirmed it, is withheld or erased."""
    inquiry.edges.all().delete()
    if not inquiry.is_shared:
        return
    stones = ArenaState(arena).tombstones
    standing = set(arena.contributions.counted().values_list("pk", flat=True))
    whole = (t for t in answers.revealed(arena) if not any(stone.covers(t) for stone in stones))
    edges = {}
    for one in claims.confirmed_in(arena, [turn for turn in whole if turn.pk in standing]):
        claim, turn = one.claim, one.made_in
        edges[turn.key, claim.gist] = Edge(
            inquiry=inquiry,
            ends=f"{term(claim.cause)}\n{term(claim.effect)}",
            turn=turn.key,
            where=_where(arena, turn),
            contested=one.contested,
            **asdict(claim),
        )
    Edge.objects.bulk_create(edges.values())


def _where(arena: Arena, turn: Contribution) -> str:
    return turn.stage.title(arena.procedure)[:200]
