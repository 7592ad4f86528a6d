"""The transcript and the outcome's results, as one viewer may read them."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import filterfalse

from django.urls import reverse

from arena.base.text import count
from arena.process.access import Access
from arena.process.models import Comment, Contribution, Outcome, Result, Stage, Turn
from arena.process.queries.answers import visible_figures
from arena.process.queries.earlier import own_labels
from arena.process.queries.editions import attempts_at
from arena.reading.cards import (
    Card,
    CommentCard,
    NoteCard,
    PendingCard,
    ResultCard,
    author_of,
    built,
    comment_card,
    entry_links,
    pending_contribution,
)
from arena.reading.history import history_of
from arena.reading.positions import own_answers, own_position
from arena.spec import Identity, Phase

ABSENCES = {
    Turn.State.MISSED: "missed this turn",
    Turn.State.EXCUSED: "was skipped",
    Turn.State.ABSTAINED: "added nothing",
    Turn.State.DECLINED: "would not sign",
}
Outline = list[Card | PendingCard]


def transcript(access: Access, *, whole: bool = False) -> list[Card]:
    """Answers that are read on each item's page are left to those pages, unless it is `whole`."""
    cards = [card for part in outline(access, whole=whole) for card in part]
    return list(filter(None, built(access, cards)))


def outline(access: Access, *, whole: bool = False) -> tuple[Outline, Outline]:
    """The same, decided without reading the text of any answer that this process has met.

    The first part is of the stages that have closed, and the second is the rest.
    """
    history, given = history_of(access), readable_outlines(access)
    history.citations.read(answer for group in given.values() for answer in group)
    closed: Outline = [] if history.after else [*_rulings(access, 0)]
    rest: Outline = []
    for stage in history.stages_read:
        part = closed if stage.closed_at and not rest else rest
        part += [*_entries(access, stage, whole), *_rulings(access, stage.number)]
    if (outcome := history.outcome) and access.visibility.sees_outcome:
        rest.append(NoteCard("decided", outcome.headline, outcome.at, kind="outcome"))
    return closed, rest


def outcome_cards(access: Access, outcome: Outcome | None = None) -> list[ResultCard]:
    """By default, of the latest."""
    cards = built(access, outcome_outline(access, outcome, whole=True))
    return [card for card in cards if isinstance(card, ResultCard)]


def outcome_outline(
    access: Access, outcome: Outcome | None = None, *, whole: bool = False
) -> list[PendingCard]:
    outcome = outcome or access.state.outcome
    if outcome is None:
        return []
    results = [r for r in access.state.results if r.outcome_id == outcome.pk]
    return [
        _result(access, result, f"outcome-{result.key}", "" if n else outcome.get_state_display())
        for n, result in enumerate(results)
        if access.visibility.sees_result(result.key)
        if whole or not access.procedure.rule(result.key).is_drawn_apart
    ]


def readable(access: Access, stage: Stage) -> list[Contribution]:
    """The text of every stage's is read at once, since the others are asked for next."""
    history, outlines = history_of(access), readable_outlines(access)
    if any("values" not in vars(answer) for answer in outlines[stage.id]):
        history.with_text([answer for group in outlines.values() for answer in group])
    return outlines[stage.id]


def readable_outlines(access: Access) -> dict[int, list[Contribution]]:
    """By the id of their stage, without their text."""
    history = history_of(access)
    if (viewer := access.member) not in history.readable_by:
        stages = history.stages_read
        history.readable_by[viewer] = {stage.id: _readable_in(access, stage) for stage in stages}
    return history.readable_by[viewer]


def _readable_in(access: Access, stage: Stage) -> list[Contribution]:
    """A poll's answers are never in the transcript, not even the viewer's own."""
    phase = access.procedure.phase(stage.phase)
    if phase.identity == Identity.AGGREGATE:
        return []
    given = history_of(access).outlines_in[stage.id]
    order = list(own_labels(access, phase, given))
    shown = list(filter(access.visibility.sees_content, given))
    if order:
        return sorted(shown, key=lambda answer: order.index(answer.voice))
    if phase.is_secret:
        return sorted(
            shown, key=lambda answer: (answer.item or 0, access.state.shown_voice(answer))
        )
    return shown


def _rulings(access: Access, during: int) -> list[CommentCard]:
    """With any question on the whole that was put to a speaker, and the replies under it."""
    loose, cards = history_of(access).comments_on.get(None, []), []
    for comment in (comment for comment in loose if comment.during == during):
        if comment.kind == Comment.Kind.PUT:
            put = comment_card(access, comment)
            asked = next(one for one in loose if one.thread.get("label") == put.to)
            cards.append(replace(comment_card(access, asked), id=put.id, deed=put.deed, to=put.to))
        elif comment.kind in Comment.OFFICIAL or comment.thread.get("to"):
            cards.append(comment_card(access, comment))
    return cards


def _entries(access: Access, stage: Stage, whole: bool) -> Iterator[Card | PendingCard]:
    history, procedure = history_of(access), access.procedure
    phase = procedure.phase(stage.phase)
    round = f"{procedure.words.round.capitalize()} {stage.round}"
    if stage.round > 1 and not (procedure.loop or stage.is_rerun) and procedure.is_counted(phase):
        yield NoteCard(f"again-{stage.number}", f"{phase.label}, on the amended text", kind="round")
    elif stage.extra_place:
        yield NoteCard(f"extra-{stage.number}", "An extra judge", kind="round")
    elif stage.is_rerun:
        yield NoteCard(f"rerun-{stage.number}", stage.title(procedure), kind="round")
    elif history.round > 1 and procedure.loop and procedure.loop[0] is phase:
        yield NoteCard(f"round-{stage.round}", round, kind="round")
    if (snapshot := history.snapshots.get(stage.id)) and snapshot.contributions:
        held = count(len(snapshot.contributions), "contribution")
        if snapshot.sources:
            held = f"{count(len(snapshot.sources), 'source')} in {held}"
        link = f"{history.address}evidence/#frozen-{stage.number}"
        said = f"The evidence is frozen: {held}."
        yield NoteCard(
            f"frozen-{stage.number}", said, snapshot.at, link=link * bool(snapshot.sources)
        )
    given = readable_outlines(access)[stage.id]
    # A panel's thousands of ratings are for its table, and not for a transcript.
    if not phase.is_itemised or (whole and not (phase.is_packed and phase.is_anonymous)):
        saying = filterfalse(history.says_nothing, given)
        yield from (pending_contribution(access, contribution) for contribution in saying)
    elif given:
        said = f"{stage.title(procedure)}: {count(len(given), 'answer')} that you may read."
        yield NoteCard(f"items-{stage.number}", said, link=reverse("items", args=[access.arena.pk]))
    yield from _absences(access, stage, phase)
    yield from _kept_back(access, stage, phase)
    if phase.is_joint and stage.closed_at and not history.outlines_in[stage.id]:
        attempt = f"attempt {attempts_at(history.stages, stage)} of {phase.attempts}"
        yield NoteCard(f"unsigned-{stage.number}", f"{phase.label}: {attempt} ended unsigned.")
    if (phase.admits or phase.carries) and stage.closed_at and access.state.exhibits:
        ruled = " ".join(f"{item.name}: {item.state}." for item in access.state.exhibits)
        yield NoteCard(f"ruled-{stage.number}", ruled)
    for key, result in history.tallies_in[stage.id].items():
        tag = round if procedure.repeats(phase) else ""
        replaced = procedure.rule(key).cumulative and result != history.latest(key)
        is_shown = not (replaced or procedure.rule(key).is_drawn_apart)
        if is_shown and access.visibility.sees_result(key):
            yield _result(access, result, f"result-{stage.number}-{key}", tag)


def _absences(access: Access, stage: Stage, phase: Phase) -> Iterator[NoteCard]:
    turns = history_of(access).turns_in[stage.id]
    absent = {
        turn.seat: turn
        for turn in turns
        if turn.state in ABSENCES and turn.item not in access.member.barred_items
        if access.visibility.is_privy_to(phase) or phase.creates
    }
    if not absent or (phase.is_anonymous and not stage.closed_at):
        return
    if phase.is_anonymous or phase.needs == "any":
        who = count(len(absent), "seat") if phase.is_anonymous else "Those asked"
        yield NoteCard(f"absent-{stage.number}", f"{phase.label} closed. {who} gave no answer.")
        return
    for seat, turn in absent.items():
        role = access.procedure.role(seat.role).label
        holder = seat.holder if seat.accepted_version else "empty seat"
        what = ABSENCES[Turn.State(turn.state)]
        where = "" if role == phase.label else f"{phase.label}: "
        reason = f" Reason given: {turn.skip_reason}" if turn.skip_reason else ""
        text = f"{where}The {role} ({holder}) {what}.{reason}"
        yield NoteCard(f"absent-{stage.number}-{seat.place}", text)


def _kept_back(access: Access, stage: Stage, phase: Phase) -> Iterator[NoteCard]:
    if phase.key in access.visibility.phases_that_would_unmask:
        why = "You know who was recused, and these answers would show you which was theirs."
        yield NoteCard(f"closed-{stage.number}", f"{stage.title(access.procedure)}: {why}")
    states = {turn.state for turn in history_of(access).turns_in[stage.id]}
    struck = Turn.State.STRUCK in states and not history_of(access).outlines_in[stage.id]
    if phase.is_secret and stage.closed_at and struck:
        why = "Only one person answered, so the answer is neither shown nor counted."
        yield NoteCard(f"alone-{stage.number}", f"{stage.title(access.procedure)}: {why}")


def _result(access: Access, result: Result, id: str, tag: str) -> PendingCard:
    rule, history = access.procedure.rule(result.key), history_of(access)
    phases = {place.split(".")[0] for place in rule.inputs()}
    phases |= {p.key for p in access.procedure.phases if p.creates == "entry"}
    stages, given = (s for s in history.stages if s.phase in phases), readable_outlines(access)
    inputs = [answer for stage in stages for answer in given[stage.id]]
    history.citations.read(inputs)
    cited = sorted({citation.ref for answer in inputs for citation in history.citations.of(answer)})
    flagged = history.source_cache.flagged_sources if cited else {}
    around = {
        "id": id,
        "title": rule.label,
        "tag": tag,
        "figures_template": rule.template,
        "arena": access.arena.pk,
        # Where there was only one round, nothing needs to say which it was.
        "round_word": access.procedure.words.round if history.round > 1 else "",
        "names": {v: author_of(access, c) for v, c in {c.voice: c for c in inputs}.items()},
        "entries": entry_links(access) if "entries" in rule.wants else {},
        "corrected": [f"c-{answer.key}" for answer in inputs if history.is_corrected(answer)],
        "flagged_sources": {ref: flagged[ref] for ref in cited if ref in flagged},
    }

    def build() -> ResultCard | None:
        figures = visible_figures(access, result)
        if figures is None:
            return None
        return ResultCard(figures=figures, own=own_position(access, result, figures), **around)  # type: ignore[arg-type]

    share = history.outcome and history.outcome.share_paid
    mine = (one for one in inputs if access.member.is_viewer(one.author_id))
    own = tuple(one.key for one in (*mine, *own_answers(access, result)))
    return PendingCard((result.digest, share, own, json.dumps(around)), build)
