"""The answers that count, and what is computed from them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import filterfalse
from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q

from arena.base import plain_sql
from arena.base.long_work import computed
from arena.base.refusals import NotFound, Refusal
from arena.base.text import plain
from arena.evidence.citations import (
    CHECKING,
    NOT_A_TEST,
    REPLICATING,
    RULING,
    Citation,
    refs_in_comment,
    with_entries,
)
from arena.evidence.source_cache import SourceCache
from arena.process import item_lists, rows
from arena.process.access import Access, ArenaState
from arena.process.hooks import FIELD_STATES
from arena.process.models import Arena, Comment, Contribution, Item, Result, Seat, Stage
from arena.process.queries.claims import candidates
from arena.process.queries.earlier import earlier_answers, giveaways
from arena.process.queries.rule_inputs import rule_inputs_for
from arena.spec import Phase, Procedure, Terms, has_points
from arena.spec.current_items import ItemEdits
from arena.spec.deciding import tally_of
from arena.spec.fields import FieldContext
from arena.spec.fields.answers import citations_in
from arena.spec.fields.base import Attachment
from arena.spec.rules import Answer, Figures, Rule, RuleInputs, Tally
from arena.spec.rules.quotations import without

# From this many answers about single items, a tally takes longer than starting its action again.
LONG_TALLY = 500


def revealed(arena: Arena) -> list[Contribution]:
    """What any spectator can read."""
    spectator = Access(AnonymousUser(), arena)
    return in_safe_order(
        arena, filter(spectator.visibility.sees_content, arena.contributions.standing())
    )


def in_safe_order(arena: Arena, contributions: Iterable[Contribution]) -> list[Contribution]:
    """As they were submitted, unless that would help to unmask their authors."""

    def position(contribution: Contribution) -> tuple[int, int, Any]:
        anonymous = arena.procedure.phase(contribution.stage.phase).is_anonymous
        within = (contribution.voice, contribution.digest) if anonymous else contribution.pk
        return contribution.stage.number, contribution.item or 0, within

    return sorted(contributions, key=position)


def visible_contribution(access: Access, key: str) -> Contribution:
    contribution = access.arena.contributions.standing().filter(key=plain(key)).first()
    if contribution is None or not access.visibility.sees_content(contribution):
        raise NotFound
    return contribution


def visible_version(access: Access, key: str) -> Contribution:
    """The same, or one that its author has replaced, which is for them alone."""
    replaced = access.arena.contributions.filter(key=plain(key), replacement__isnull=False).first()
    if (
        replaced
        and access.member.is_viewer(replaced.author_id)
        and access.visibility.sees_content(replaced)
    ):
        return replaced
    return visible_contribution(access, key)


def cited_by(arena: Arena, contribution: Contribution) -> list[Citation]:
    return citations_in(arena.procedure.phase(contribution.stage.phase).fields, contribution.values)


def with_verdicts(citations: Iterable[Citation], comments: Iterable[Comment]) -> list[Citation]:
    """One turn's citations, given the comments on that turn in order."""
    latest: dict[str, dict[int, str]] = defaultdict(dict)
    for comment in comments:
        for place, kind in enumerate((CHECKING, REPLICATING, RULING, (NOT_A_TEST,))):
            if comment.verdict in kind:
                latest[comment.source][place] = comment.verdict
    return [
        citation.with_verdicts(v for _, v in sorted(latest[citation.ref].items()))
        for citation in citations
    ]


def citations_by_turn(
    arena: Arena, contributions: Iterable[Contribution]
) -> list[tuple[Contribution, Citation]]:
    """With the library's entries and their verdicts. A withheld turn cites nothing."""
    checks, source_cache = defaultdict(list), SourceCache(arena.pk)
    for check in rows.verdicts(arena):
        checks[check.about_id].append(check)
    state = ArenaState(arena)
    cited = [
        (turn, state.as_checked(turn.key, citation))
        for turn in filterfalse(state.is_withheld, contributions)
        for citation in with_verdicts(cited_by(arena, turn), checks[turn.pk])
    ]
    source_cache.load(citation.ref for _, citation in cited)
    return [
        (turn, replace(citation, entry=source_cache.entry(citation.ref)))
        for turn, citation in cited
    ]


def replies_to(arena: Arena, contributions: Sequence[Contribution]) -> list[Comment]:
    """Those of the speakers. The audience's questions are not evidence."""
    if arena.procedure.replies is None:
        return []
    on_these = Q(about__in=contributions) | Q(about=None)
    about = arena.comments.filter(on_these).select_related("about__stage")
    return [comment for comment in about if "speaker" in comment.thread]


def refs_in_reply(procedure: Procedure, reply: Comment) -> tuple[str, ...]:
    """A reply brings evidence in only where a turn with points could."""
    phases = [procedure.phase(reply.about.stage.phase)] if reply.about else procedure.phases
    fields = (field for phase in phases if has_points(phase) for field in phase.fields)
    cites = "speaker" in reply.thread and any(field.type == "citations" for field in fields)
    return refs_in_comment(reply.text) if cites else ()


def sources(arena: Arena, contributions: Sequence[Contribution]) -> list[Citation]:
    """Each source once, as it was first cited, unless every citation of it was rejected."""
    cited = [citation for _, citation in citations_by_turn(arena, contributions)]
    state, in_turns = ArenaState(arena), {citation.same for citation in cited}
    replies = replies_to(arena, list(filterfalse(state.is_withheld, contributions)))
    shown = filterfalse(state.is_withheld, replies)
    named = (Citation(ref) for reply in shown for ref in refs_in_reply(arena.procedure, reply))
    cited += [c for c in with_entries(named, state.source_cache) if c.same not in in_turns]
    return [merged(group) for group in grouped(c for c in cited if "rejected" not in c.verdicts)]


def grouped(citations: Iterable[Citation]) -> list[list[Citation]]:
    groups: dict[str, list[Citation]] = {}
    for citation in citations:
        groups.setdefault(citation.same, []).append(citation)
    return list(groups.values())


def merged(group: list[Citation]) -> Citation:
    """It has the first title that anyone gave it, and every verdict."""
    return replace(
        group[0],
        title=next((citation.title for citation in group if citation.title), ""),
        label=next((citation.label for citation in group if citation.label), ""),
        quote="",
        locator="",
        checks=(),
        quoted_at="",
        verdicts=tuple(dict.fromkeys(v for citation in group for v in citation.verdicts)),
    )


def admitted_exhibits(state: ArenaState) -> tuple[tuple[int, str], ...]:
    return tuple((i.number, i.title) for i in state.exhibits if i.state == Item.State.ADMITTED)


def field_context(access: Access, phase: Phase) -> FieldContext:
    """Before a phase freezes the evidence, its drafts go by what would be frozen now."""
    state, arena = access.state, access.arena
    frozen: list[Citation] = []
    confirms = any(field.type == "confirmations" for field in phase.fields)
    turns: list[Contribution] = []
    if phase.freeze and state.stage and state.stage.phase == phase.key:
        snapshot = rows.snapshot_of(state.stage)
        frozen = with_entries(map(Citation.of, snapshot.sources), state.source_cache)
        turns = (
            [t for t in revealed(arena) if t.digest in snapshot.contributions] if confirms else []
        )
    elif phase.freeze:
        frozen = sources(arena, turns := revealed(arena))
    uploads = rows.uploads_by(access.person, arena) if access.person and phase.takes_uploads else []
    figures = {name: u.digest for u in uploads if u.made_from for name in (u.digest, u.made_from)}
    is_rerun = state.stage is not None and state.stage.is_rerun
    last = phase.repeat and (is_rerun or state.round >= phase.repeat.max)
    when = phase.repeat.when if phase.repeat and last else None
    timely = (FIELD_STATES[f.type] for f in phase.fields if f.is_timely or f.follows_state)
    return FieldContext(
        now=next((tell(access, phase) for tell in timely), None),
        rubric=access.procedure.rubric,
        frozen=tuple(frozen),
        exhibits=admitted_exhibits(state),
        claims=candidates(arena, list(filterfalse(state.is_withheld, turns)), afresh=is_rerun)
        if confirms
        else (),
        library=state.source_cache,
        closed=tuple((when.field, option) for option in when.equals) if when else (),
        uploads=tuple(Attachment(upload.digest, upload.name, upload.size) for upload in uploads),
        anonymous=phase.is_anonymous,
        figures=figures if phase.takes_figures else None,
        figures_at=f"{arena.get_absolute_url()}figures/" if phase.takes_figures else "",
        earlier=earlier_answers(access, phase),
        names=giveaways(access) if any(field.checks_names for field in phase.fields) else (),
        topic=f"{access.terms.question} {access.terms.background}",
    )


def signal_counts(arena: Arena) -> list[list[int]]:
    """For each item that has any: [item, for, against]."""
    counts = "COUNT(*) FILTER (WHERE favours), COUNT(*) FILTER (WHERE NOT favours)"
    sql = f"SELECT item, {counts} FROM process_signal WHERE arena_id = %s GROUP BY 1 ORDER BY 1"
    return [list(row) for row in plain_sql.tuples(sql, arena.pk)]


def compute(
    arena: Arena,
    key: str,
    *,
    up_to: Stage,
    signals: Sequence[Sequence[int]] = (),
    rule_inputs: RuleInputs | None = None,
) -> Figures:
    rule, rule_inputs = arena.procedure.rule(key), rule_inputs or rule_inputs_for(arena, key, up_to)
    given = _read_for(arena, key, up_to, signals, rule_inputs)
    packed = {phase.key for phase in arena.procedure.phases if phase.is_packed}
    size = sum(len(arena.terms.items) or 1 if a.phase in packed else 1 for a in given.answers)
    if size < LONG_TALLY:
        return _figures_of(rule, given)
    return computed(("tally", key), _figures_of, rule, given)


class _Tallied(NamedTuple):
    """The arguments of `tally_of`."""

    terms: Terms
    answers: list[Answer]
    round: int
    signals: list[Sequence[int]]
    roll: int
    rule_inputs: RuleInputs
    stored: ItemEdits | None


def _figures_of(rule: Rule, given: _Tallied) -> Figures:
    return rule.compute(tally_of(*given))


def tally_for(
    arena: Arena, key: str, up_to: Stage, signals: Sequence[Sequence[int]], rule_inputs: RuleInputs
) -> Tally:
    return tally_of(*_read_for(arena, key, up_to, signals, rule_inputs))


def _read_for(
    arena: Arena, key: str, up_to: Stage, signals: Sequence[Sequence[int]], rule_inputs: RuleInputs
) -> _Tallied:
    """A rule is given only its inputs, as it is when a record is checked."""
    places = arena.procedure.inputs_of(key)
    phases = {place.partition(".")[0] for place in places}
    given = arena.contributions.counted().filter(
        stage__number__lte=up_to.number, stage__phase__in=phases
    )
    stored_answers = given.values_list("stage__phase", "stage__round", "item", "voice", "values")
    answers = [
        Answer(phase, round, item, voice, {k: said[k] for k in said if f"{phase}.{k}" in places})
        for phase, round, item, voice, said in stored_answers
    ]
    follows_items = "current_items" in arena.procedure.rule(key).wants
    stored = item_lists.edits(arena, up_to.number) if follows_items else None
    roll = roll_of(arena, key)
    return _Tallied(arena.terms, answers, up_to.round, list(signals), roll, rule_inputs, stored)


def roll_of(arena: Arena, key: str) -> int:
    """How many could vote for this result. It is none if its phase never opened."""
    phase = arena.procedure.rule(key).roll_in
    if phase is None or not arena.stages.filter(phase=phase).exists():
        return 0
    voters = arena.seats.filter(role__in=arena.procedure.phase(phase).who, duty=Seat.Duty.REGULAR)
    return voters.exclude(state=Seat.State.ENDED).count()


def shortfall(arena: Arena, stage: Stage) -> int:
    """How many more valid scorecards the stage needs, if a panel first scores in it."""
    rules = arena.procedure.results.items()
    keys = [key for key, rule in rules if rule.judged_in[:1] == (stage.phase,)]
    return max((compute(arena, key, up_to=stage).shortfall for key in keys), default=0)


def on_behalf_of(access: Access, seat: str) -> tuple[Access, Phase]:
    """The speaker, and their phase with only the fields that a clerk may fill in for them."""
    access.require(access.permissions.why_not_keep_time())
    if not access.identities.knows_seat(chosen := access.state.seat(seat)):
        raise NotFound
    access.require(access.turns.why_not_enter_for(chosen))
    phase = access.state.phase
    assert phase is not None and chosen.holder is not None
    speaker = Access(chosen.holder, access.arena, access.state)
    if speaker.turns.why_not_answer(phase):
        paused = access.arena.status == Arena.Status.PAUSED
        raise Refusal("closed", "Resume first." if paused else "They cannot answer just now.")
    fields = tuple(field for field in phase.fields if field.clerk_may_enter)
    return speaker, phase.model_copy(update={"fields": fields})


def figures_for(access: Access, result: Result) -> Any:
    """A result's stored figures, without any words that are withheld from the viewer."""
    stones = (stone for stone in access.state.tombstones if not (stone.erased or stone.point))
    hidden = (
        s.contribution
        for s in stones
        if s.contribution and not access.visibility.sees_words(s.contribution)
    )
    return without(result.figures, (v for c in hidden for v in c.values.values()), "[withheld]")


def visible_figures(access: Access, result: Result) -> Figures | None:
    if not access.visibility.sees_result(result.key):
        return None
    figures = access.procedure.rule(result.key).figures.model_validate(figures_for(access, result))
    if (outcome := access.state.outcome) and outcome.share_paid < 100:
        figures = figures.at_share(outcome.share_paid)
    return figures.without(access.member.barred_items) if access.member.barred_items else figures
