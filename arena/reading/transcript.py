"""The transcript and the outcome's results, as one viewer may read them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from django.conf import settings
from django.urls import reverse
from django.utils.safestring import SafeString

from arena.base.text import count, listing
from arena.evidence.citations import Citation, refs_in_comment, render_cited, with_entries
from arena.process.access import Access
from arena.process.access.visibility import is_revealed
from arena.process.models import Comment, Contribution, Item, Request, Result, Stage, Turn
from arena.process.queries.answers import admitted_exhibits, cited_by, visible_figures
from arena.process.queries.earlier import own_labels
from arena.process.queries.editions import attempts_at
from arena.reading.history import history_of
from arena.spec import Identity, Phase
from arena.spec.fields import FieldContext, answers
from arena.spec.rules import Figures

ABSENCES = {
    Turn.State.MISSED: "missed this turn",
    Turn.State.EXCUSED: "was skipped",
    Turn.State.ABSTAINED: "added nothing",
    Turn.State.DECLINED: "would not sign",
}


@dataclass(frozen=True)
class CommentCard:
    """A comment of any kind."""

    id: str
    kind: str
    author: str
    at: datetime | None
    text: str
    html: SafeString
    key: str
    arena: int
    tombstones: list[str]
    template = "reading/comment_card.html"


@dataclass(frozen=True)
class RequestCard:
    handle: str
    text: str
    answer: CommentCard | None


@dataclass(frozen=True)
class ContributionCard:
    id: str
    key: str
    arena: int
    title: str
    role: str
    colour: str
    author: str
    at: datetime | None
    item: str
    state: str
    late: bool
    entered_by: str
    set_aside: bool
    tombstones: list[str]
    sealed: bool
    restricted: bool
    correctable: bool
    parts: list[answers.ShownValue]
    corrections: list[CommentCard]
    requests: list[RequestCard]
    template = "reading/contribution_card.html"

    @property
    def marks(self) -> list[str]:
        spoken = [f"spoken aloud, entered by {self.entered_by}"] if self.entered_by else []
        return [*spoken, *["not counted"] * self.set_aside]


@dataclass(frozen=True)
class NoteCard:
    id: str
    text: str
    at: datetime | None = None
    kind: str = "note"
    link: str = ""
    template = "reading/note_card.html"


@dataclass(frozen=True)
class ResultCard:
    id: str
    title: str
    tag: str
    figures: Figures
    figures_template: str
    round_word: str
    arena: int
    # What each voice in the figures is called.
    names: dict[str, str]
    # The title of each entry that the viewer may read, and where it is, by its number.
    entries: dict[int, tuple[str, str]]
    corrected: list[str]
    # The standing of any source in its answers that is retracted or in doubt.
    flagged_sources: dict[str, str]
    template = "reading/result_card.html"


Card = ContributionCard | NoteCard | ResultCard | CommentCard


def transcript(access: Access, *, whole: bool = False) -> list[Card]:
    """Answers that are read on each item's page are left to those pages, unless it is `whole`."""
    entries: list[Card] = [*_rulings(access, 0)]
    for stage in access.state.stages:
        entries += [*_entries(access, stage, whole), *_rulings(access, stage.number)]
    if (outcome := access.state.outcome) and access.visibility.sees_outcome:
        entries.append(NoteCard("decided", outcome.headline, outcome.at, kind="outcome"))
    return entries


def outcome_cards(access: Access) -> list[ResultCard]:
    outcome = access.state.outcome
    if outcome is None:
        return []
    results = [r for r in history_of(access).results if r.outcome_id == outcome.pk]
    panels = (
        _panel(access, result, f"outcome-{result.key}", "" if n else outcome.get_state_display())
        for n, result in enumerate(results)
    )
    return list(filter(None, panels))


def entry_links(access: Access) -> dict[int, tuple[str, str]]:
    shown = (item for item in access.state.exhibits if access.visibility.sees_item(item))
    return {i.number: (i.text, f"#c-{i.contribution.key}") for i in shown if i.contribution}


def author_of(access: Access, contribution: Contribution) -> str:
    phase, author = access.procedure.phase(contribution.stage.phase), contribution.author
    if phase.is_joint:
        turns = history_of(access).turns_in[contribution.stage_id]
        return f"Signed by {listing(str(turn.seat.holder) for turn in turns if turn.is_answered)}"
    if not phase.is_anonymous:
        return str(author)
    role = access.procedure.role(contribution.role)
    alias = f"{role.label} {access.state.shown_voice(contribution)}"
    if not access.identities.sees_author(contribution):
        return alias
    return f"{alias} ({'you' if access.member.is_viewer(author.pk) else author})"


def contribution_card(
    access: Access, contribution: Contribution, about: Collection[int] | None = None
) -> ContributionCard:
    """Of an answer over all items, it shows what is `about` these, or else everything."""
    history, procedure = history_of(access), access.procedure
    phase, role = procedure.phase(contribution.stage.phase), procedure.role(contribution.role)
    named = access.identities.sees_author(contribution)
    made = history.created_by.get(contribution.pk) if phase.creates else None
    context = FieldContext(
        rubric=procedure.rubric,
        exhibits=admitted_exhibits(access.state),
        citations=tuple(history.citations_of(contribution)),
        catalogue=history.source_cache,
        files_at=f"{reverse('arena', args=[access.arena.pk])}files/{contribution.key}/",
    )
    is_ruled_on = any(p.admits or p.carries for p in procedure.phases)
    readable = access.visibility.sees_words(contribution)
    comments = history.comments_on.get(contribution.pk, []) if readable else []
    requests = history.requests_in[contribution.pk] if readable else []
    return ContributionCard(
        id=f"c-{contribution.key}",
        key=contribution.key,
        arena=access.arena.pk,
        title=made.name if made else _title(access, contribution),
        role="" if role.label == phase.label or phase.is_anonymous else role.label,
        colour=role.colour,
        author=author_of(access, contribution),
        at=contribution.at if named else None,
        item=access.state.title_in(contribution.stage, contribution.item),
        state=made.state if made and made.is_exhibit and is_ruled_on else "",
        late=named and contribution.late,
        entered_by=str(contribution.entered_by or ""),
        set_aside=contribution.turn_id in history.set_aside,
        tombstones=_tombstones(access, contribution),
        sealed=not is_revealed(access.arena, contribution.stage),
        restricted=bool(phase.only) and not (made and made.state == Item.State.ADMITTED),
        correctable=access.comments.why_not_correct(contribution) is None,
        parts=_parts(access, contribution, context, about),
        corrections=[
            comment_card(access, c) for c in comments if c.kind == Comment.Kind.CORRECTION
        ],
        requests=[_asked(access, r, comments) for r in requests],
    )


def _title(access: Access, contribution: Contribution) -> str:
    phase = access.procedure.phase(contribution.stage.phase)
    beside = history_of(access).contributions_in[contribution.stage_id] if phase.shuffled else []
    label = own_labels(access, phase, beside).get(contribution.voice)
    return f"Candidate {label or f'no. {contribution.voice}'}" if phase.shuffled else phase.label


def _parts(
    access: Access, contribution: Contribution, context: FieldContext, about: Collection[int] | None
) -> list[answers.ShownValue]:
    phase, values = (
        access.procedure.phase(contribution.stage.phase),
        access.visibility.values_of(contribution),
    )
    if not phase.is_packed:
        return answers.show(phase.fields, values, context)
    if about is None:
        return answers.show_packed(phase.fields, values, context)
    by_item = answers.unpack(phase.fields, values) if about else {}
    return [
        replace(part, stands_alone=False)
        for item in about
        for part in answers.show(phase.fields, by_item.get(item, {}), context)
    ]


def comment_card(access: Access, comment: Comment) -> CommentCard:
    named = access.identities.sees_commenter(comment)
    author = str(comment.author) if named else comment.alias
    at = comment.at if named else None
    text = comment.text if access.visibility.sees_words(comment) else ""
    about = (comment.key, comment.arena_id, _tombstones(access, comment))
    # Its look-ups were made afresh for this arena, so their answers betray no other.
    cited = map(Citation, refs_in_comment(text) if settings.LOOKUPS else ())
    html = render_cited(
        text,
        with_entries(cited, access.state.source_cache),
        access.state.source_cache.flagged_sources,
    )
    return CommentCard(f"q-{comment.key}", comment.kind, author, at, text, html, *about)


def _tombstones(access: Access, said: Contribution | Comment) -> list[str]:
    return [stone.words for stone in access.state.tombstones if stone.covers(said)]


def comment_cards(access: Access, *kinds: str) -> list[CommentCard]:
    loose = history_of(access).comments_on.get(None, [])
    return [
        comment_card(access, c)
        for c in loose
        if c.kind in kinds and access.visibility.sees_comment(c)
    ]


def readable(access: Access, stage: Stage) -> list[Contribution]:
    """A poll's answers are never in the transcript, not even the viewer's own."""
    phase = access.procedure.phase(stage.phase)
    if phase.identity == Identity.AGGREGATE:
        return []
    given = history_of(access).contributions_in[stage.pk]
    order = list(own_labels(access, phase, given))
    shown = [contribution for contribution in given if access.visibility.sees_content(contribution)]
    if order:
        return sorted(shown, key=lambda answer: order.index(answer.voice))
    if phase.is_secret:
        return sorted(
            shown, key=lambda answer: (answer.item or 0, access.state.shown_voice(answer))
        )
    return shown


def _asked(access: Access, request: Request, comments: list[Comment]) -> RequestCard:
    answer = next((comment for comment in comments if comment.pk == request.answer_id), None)
    return RequestCard(
        str(request.group), request.text, comment_card(access, answer) if answer else None
    )


def _rulings(access: Access, during: int) -> list[CommentCard]:
    loose = history_of(access).comments_on.get(None, [])
    return [
        comment_card(access, c) for c in loose if c.kind in Comment.OFFICIAL and c.during == during
    ]


def _entries(access: Access, stage: Stage, whole: bool) -> Iterator[Card]:
    history, procedure = history_of(access), access.procedure
    phase = procedure.phase(stage.phase)
    round = f"{procedure.words.round.capitalize()} {stage.round}"
    if stage.round > 1 and not (procedure.loop or stage.is_rerun) and procedure.is_counted(phase):
        yield NoteCard(f"again-{stage.number}", f"{phase.label}, on the amended text", kind="round")
    elif stage.extra_place:
        yield NoteCard(f"extra-{stage.number}", "An extra judge", kind="round")
    elif stage.is_rerun:
        yield NoteCard(f"rerun-{stage.number}", stage.title(procedure), kind="round")
    elif procedure.loop[:1] == (phase,) and history.round > 1:
        yield NoteCard(f"round-{stage.round}", round, kind="round")
    if (snapshot := history.snapshots.get(stage.pk)) and snapshot.contributions:
        held = count(len(snapshot.contributions), "contribution")
        if snapshot.sources:
            held = f"{count(len(snapshot.sources), 'source')} in {held}"
        link = f"{reverse('arena_evidence', args=[access.arena.pk])}#frozen-{stage.number}"
        said = f"The evidence is frozen: {held}."
        yield NoteCard(
            f"frozen-{stage.number}", said, snapshot.at, link=link * bool(snapshot.sources)
        )
    given = readable(access, stage)
    # A panel's thousands of ratings are for its table, and not for a transcript.
    if not phase.is_itemised or (whole and not (phase.is_packed and phase.is_anonymous)):
        speeches = (contribution_card(access, contribution) for contribution in given)
        yield from (said for said in speeches if said.parts or said.tombstones)
    elif given:
        said = f"{stage.title(procedure)}: {count(len(given), 'answer')} that you may read."
        yield NoteCard(f"items-{stage.number}", said, link=reverse("items", args=[access.arena.pk]))
    yield from _absences(access, stage, phase)
    yield from _kept_back(access, stage, phase)
    if phase.is_joint and stage.closed_at and not history.contributions_in[stage.pk]:
        attempt = f"attempt {attempts_at(history.stages, stage)} of {phase.attempts}"
        yield NoteCard(f"unsigned-{stage.number}", f"{phase.label}: {attempt} ended unsigned.")
    if (phase.admits or phase.carries) and stage.closed_at and access.state.exhibits:
        ruled = " ".join(f"{item.name}: {item.state}." for item in access.state.exhibits)
        yield NoteCard(f"ruled-{stage.number}", ruled)
    tallies = (r for r in history.results if r.stage_id == stage.pk and not r.outcome_id)
    for key, result in {result.key: result for result in tallies}.items():
        tag = round if procedure.repeats(phase) else ""
        replaced = procedure.rule(key).cumulative and result != history.latest(key)
        if not replaced and (panel := _panel(access, result, f"result-{stage.number}-{key}", tag)):
            yield panel


def _absences(access: Access, stage: Stage, phase: Phase) -> Iterator[NoteCard]:
    turns = history_of(access).turns_in[stage.pk]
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
    states = {turn.state for turn in history_of(access).turns_in[stage.pk]}
    struck = Turn.State.STRUCK in states and not history_of(access).contributions_in[stage.pk]
    if phase.is_secret and stage.closed_at and struck:
        why = "Only one person answered, so the answer is neither shown nor counted."
        yield NoteCard(f"alone-{stage.number}", f"{stage.title(access.procedure)}: {why}")


def _panel(access: Access, result: Result, id: str, tag: str) -> ResultCard | None:
    if (figures := visible_figures(access, result)) is None:
        return None
    rule, history = access.procedure.rule(result.key), history_of(access)
    phases = {place.split(".")[0] for place in rule.inputs()}
    phases |= {p.key for p in access.procedure.phases if p.creates == "entry"}
    stages = (stage for stage in access.state.stages if stage.phase in phases)
    inputs = [contribution for stage in stages for contribution in readable(access, stage)]
    corrected = (c for c in inputs if history.is_corrected(c))
    cited = sorted({citation.ref for c in inputs for citation in cited_by(access.arena, c)})
    return ResultCard(
        id=id,
        title=rule.label,
        tag=tag,
        figures=figures,
        figures_template=rule.template,
        # Where there was only one round, nothing needs to say which it was.
        arena=access.arena.pk,
        round_word=access.procedure.words.round if access.state.round > 1 else "",
        names={voice: author_of(access, c) for voice, c in {c.voice: c for c in inputs}.items()},
        entries=entry_links(access) if "entries" in rule.wants else {},
        corrected=[f"c-{contribution.key}" for contribution in corrected],
        flagged_sources={
            ref: history.source_cache.flagged_sources[ref]
            for ref in cited
            if ref in history.source_cache.flagged_sources
        },
    )
