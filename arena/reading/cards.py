"""An answer, a comment, a note or a result, as one viewer may read it."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, NamedTuple

from django.conf import settings
from django.utils.safestring import SafeString

from arena.base.text import listing
from arena.evidence.citations import Citation, refs_in_comment, with_entries
from arena.evidence.models import Cleaning
from arena.evidence.prose import render_cited
from arena.evidence.quotations import QuotationResult
from arena.methods.arguments import Move, Threads
from arena.process.access import Access
from arena.process.access.visibility import is_revealed
from arena.process.models import Comment, Contribution, Item, Request
from arena.process.queries.answers import admitted_exhibits
from arena.process.queries.earlier import own_labels
from arena.reading.history import history_of
from arena.spec.fields import FieldContext, answers
from arena.spec.replies import has_points
from arena.spec.rules import Figures, OwnPosition

DEEDS: dict[str, str] = {
    Move.REBUT: "rebuts",
    Move.UNDERCUT: "undercuts",
    Move.CONCEDE: "concedes",
    Move.ASK: "asks",
    Move.ANSWER: "answers",
    Move.NARROW: "narrows",
    Move.WITHDRAW: "withdraws",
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
    tombstones: tuple[str, ...]
    # In an argument: its own label, that of what it answers, and "Skeptic rebuts".
    label: str = ""
    to: str = ""
    deed: str = ""
    colour: str = "grey"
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
    is_own: bool
    at: datetime | None
    item: str
    state: str
    late: bool
    entered_by: str
    set_aside: bool
    tombstones: tuple[str, ...]
    sealed: bool
    restricted: bool
    correctable: bool
    corrections: tuple[CommentCard, ...]
    requests: tuple[RequestCard, ...]
    replies: tuple[CommentCard, ...]
    # Whether its sentences can be answered.
    takes_replies: bool
    parts: list[answers.ShownValue] = field(default_factory=list, hash=False)
    template = "reading/contribution_card.html"

    @property
    def marks(self) -> list[str]:
        spoken = [f"spoken aloud, entered by {self.entered_by}"] if self.entered_by else []
        return [*spoken, *["not counted"] * self.set_aside]

    @property
    def heading(self) -> Hashable:
        """All that its top shows but the time. A speaker's turns have the same."""
        return self.colour, self.is_own, self.title, self.author, *self.tags

    @property
    def has_notes_above(self) -> bool:
        return bool(self.item or self.tombstones)

    @property
    def has_notes_below(self) -> bool:
        return bool(self.requests or self.corrections or self.replies)

    @property
    def tags(self) -> list[tuple[str, str]]:
        """Each with its colour."""
        hidden = (
            "still sealed from others" if self.sealed else "not open to everyone" * self.restricted
        )
        doubts = [hidden, *self.marks, "corrected" * bool(self.corrections)]
        tags = [("", self.role), (self.state, self.state), ("bad", "late" * self.late)]
        return [tag for tag in (*tags, *(("warn", words) for words in doubts)) if tag[1]]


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
    own: OwnPosition | None
    template = "reading/result_card.html"


Card = ContributionCard | NoteCard | ResultCard | CommentCard


class PendingCard(NamedTuple):
    """One that is costly to build. Two with equal `made_of` and `circumstances` are the same."""

    made_of: Hashable
    # It gives None if there turns out to be nothing to show.
    build: Callable[[], Card | None]
    # The answer whose text it needs.
    answer: Contribution | None = None


def circumstances(access: Access) -> Hashable:
    """What any of an arena's cards may follow from, beside its own `made_of`."""
    history = history_of(access)
    withheld = tuple((s.contribution_id, s.point) for s in history.tombstones if not s.erased)
    return (
        access.arena.blinding_seed,
        access.arena.version,
        history.last_erasure,
        withheld,
        withheld and access.person and access.person.pk,
        frozenset(access.member.barred_items),
        admitted_exhibits(history),
        changed_without_an_event(access),
    )


def changed_without_an_event(access: Access) -> Hashable:
    """Retractions, and the cleaned copies of files that were uploaded before copies were made."""
    anonymous = (phase for phase in access.procedure.phases if phase.is_anonymous)
    cleaned = 0
    if any(one.takes_file for phase in anonymous for one in phase.fields):
        uploads = access.arena.uploads.values("digest")
        cleaned = Cleaning.objects.filter(original__in=uploads, overran=False).count()
    return frozenset(access.state.source_cache.flagged_sources.items()), cleaned


def built(access: Access, cards: Sequence[Card | PendingCard]) -> list[Card | None]:
    """The text of all that need it is read at once."""
    pending = (card.answer for card in cards if isinstance(card, PendingCard))
    history_of(access).with_text(list(filter(None, pending)))
    return [card.build() if isinstance(card, PendingCard) else card for card in cards]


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
    return _with_parts(access, contribution, _without_parts(access, contribution), about)


def pending_contribution(access: Access, contribution: Contribution) -> PendingCard:
    card = _without_parts(access, contribution)
    shown = tuple(one.key for one in access.visibility.fields_of(contribution))

    def build() -> ContributionCard | None:
        whole = _with_parts(access, contribution, card, None) if contribution.values else card
        return whole if whole.parts or whole.tombstones else None

    history = history_of(access)
    cited = (history.citations.of(contribution), history.citations.sources_named_in(contribution))
    return PendingCard((card, shown, cited), build, contribution)


def _without_parts(access: Access, contribution: Contribution) -> ContributionCard:
    history, procedure = history_of(access), access.procedure
    phase, role = procedure.phase(contribution.stage.phase), procedure.role(contribution.role)
    named = access.identities.sees_author(contribution)
    made = history.created_by.get(contribution.id) if phase.creates else None
    is_ruled_on = made and made.is_exhibit and any(p.admits or p.carries for p in procedure.phases)
    readable = access.visibility.sees_words(contribution)
    comments = history.comments_on.get(contribution.id, []) if readable else []
    requests = history.requests_in[contribution.id] if readable else []
    return ContributionCard(
        id=f"c-{contribution.key}",
        key=contribution.key,
        arena=access.arena.pk,
        title=made.name if made else _title(access, contribution),
        role="" if role.label == phase.label or phase.is_anonymous else role.label,
        colour=role.colour,
        author=author_of(access, contribution),
        is_own=named and access.member.is_viewer(contribution.author_id),
        at=contribution.at if named else None,
        item=access.state.title_in(contribution.stage, contribution.item),
        state=made.state if made and is_ruled_on else "",
        late=named and contribution.late,
        entered_by=str(contribution.entered_by or ""),
        set_aside=contribution.turn_id in history.set_aside,
        tombstones=_tombstones(access, contribution),
        sealed=not is_revealed(access.arena, contribution.stage),
        restricted=bool(phase.only) and not (made and made.state == Item.State.ADMITTED),
        correctable=access.comments.why_not_correct(contribution) is None,
        corrections=tuple(
            comment_card(access, c) for c in comments if c.kind == Comment.Kind.CORRECTION
        ),
        requests=tuple(_asked(access, r, comments) for r in requests),
        replies=tuple(comment_card(access, c) for c in comments if c.link),
        takes_replies=readable and has_points(phase),
    )


def _title(access: Access, contribution: Contribution) -> str:
    phase = access.procedure.phase(contribution.stage.phase)
    beside = history_of(access).outlines_in[contribution.stage_id] if phase.shuffled else []
    label = own_labels(access, phase, beside).get(contribution.voice)
    return f"Candidate {label or f'no. {contribution.voice}'}" if phase.shuffled else phase.label


def _with_parts(
    access: Access,
    contribution: Contribution,
    card: ContributionCard,
    about: Collection[int] | None,
) -> ContributionCard:
    history = history_of(access)
    history.with_text([contribution])
    context = FieldContext(
        rubric=access.procedure.rubric,
        exhibits=admitted_exhibits(history),
        citations=history.citations.of(contribution),
        open_sources=history.citations.sources_named_in(contribution),
        library=history.source_cache,
        files_at=f"{history.address}files/{contribution.key}/",
        figures_at=f"{history.address}figures/",
        layouts=history.layouts_of(contribution),
        points_at=f"{history.address}points/",
        threads=threads_of(history.comments_on.get(contribution.id, [])),
    )
    return replace(card, parts=_parts(access, contribution, context, about))


def _parts(
    access: Access, contribution: Contribution, context: FieldContext, about: Collection[int] | None
) -> list[answers.ShownValue]:
    phase = access.procedure.phase(contribution.stage.phase)
    values = access.visibility.values_of(contribution)
    if about is None or not phase.is_packed:
        return phase.show(values, context)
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
    refs = refs_in_comment(text)
    labelled = history_of(access).citations.in_the_open if refs and comment.link else {}
    cited = (
        labelled.get(ref, Citation(ref)) for ref in refs if settings.LOOKUPS or ref in labelled
    )
    if sealed := tuple(map(QuotationResult.of, comment.thread.get("checks", ()))):
        quoting = (replace(labelled.get(ref, Citation(ref)), checks=sealed) for ref in refs)
        cited = (access.state.as_checked(comment.key, citation) for citation in quoting)
    library, layouts = access.state.source_cache, history_of(access).layouts_of(comment)
    html = render_cited(
        text, with_entries(cited, library), library.flagged_sources, layouts=layouts
    )
    card = CommentCard(f"q-{comment.key}", comment.kind, author, at, text, html, *about)
    return _in_its_thread(access, card, comment.thread) if comment.thread else card


def _in_its_thread(access: Access, card: CommentCard, thread: dict[str, Any]) -> CommentCard:
    card = replace(card, label=thread.get("label", ""), to=thread.get("to", ""))
    known = history_of(access).speakers
    if speaker := known.get(thread.get("speaker", "")):
        return replace(card, deed=f"{speaker.name} {DEEDS[card.kind]}", colour=speaker.role.colour)
    if asked := known.get(thread.get("for", "")):
        return replace(
            card, deed=f"{access.procedure.presiding_role.label} asks the {asked.name} to answer"
        )
    return replace(card, deed="The audience asks" if card.label else "")


def threads_of(comments: Iterable[Comment]) -> Threads:
    return Threads([link for comment in comments if (link := comment.link)])


def _tombstones(access: Access, said: Contribution | Comment) -> tuple[str, ...]:
    return tuple(stone.words for stone in access.state.tombstones if stone.covers(said))


def comment_cards(access: Access, *kinds: str) -> list[CommentCard]:
    loose = history_of(access).comments_on.get(None, [])
    return [
        comment_card(access, c)
        for c in loose
        if c.kind in kinds and access.visibility.sees_comment(c)
    ]


def _asked(access: Access, request: Request, comments: list[Comment]) -> RequestCard:
    answer = next((comment for comment in comments if comment.pk == request.answer_id), None)
    return RequestCard(
        str(request.group), request.text, comment_card(access, answer) if answer else None
    )
