"""The form of a turn, built from its phase's fields. Validation belongs to the action."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from arena.base.figure_marks import FigureMark
from arena.evidence.citations import NoSourceLookup
from arena.evidence.quotations import QuotationResult
from arena.process.access import Access
from arena.process.queries.drafts import draft_context
from arena.process.queries.editions import as_typed, joint, own_edition
from arena.reading.items import Beside, Feedback, details_of
from arena.spec import Phase
from arena.spec.fields import Field, FieldContext, FormData, Values, answers
from arena.spec.fields.argument import Argument
from arena.spec.fields.base import said_at
from arena.spec.fields.citations import DETAILS, MOST_SOURCES, Citations
from arena.spec.fields.figures import SHORT_DIGEST
from arena.spec.item_tables import SECTION
from arena.web.queries.hints import hints
from arena.web.queries.preview import LivePreview, live_preview

# With more optional fields than this, they fold away.
MOST_UNFOLDED = 1
MOST_REMEMBERED = 2 * MOST_SOURCES * len(DETAILS)


@dataclass(frozen=True)
class Input:
    field: Field
    name: str
    id: str
    widget: Any
    error: str
    preview: LivePreview | None = None


@dataclass(frozen=True)
class ItemInputs:
    """The inputs for one item, and what is known of it so far."""

    item: str
    main: list[Input]
    folded: list[Input]
    number: int | None = None
    # A section that starts here.
    section: str = ""
    details: list[tuple[str, str]] = field(default_factory=list)
    beside: list[Beside] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    @property
    def unfold(self) -> bool:
        return any(part.error or part.widget for part in self.folded)


def typed(post: Mapping[str, Any]) -> dict[str, str]:
    """The answer's inputs, without the form's own controls."""
    own = (name for name in post if not name.startswith("_") and name != "csrfmiddlewaretoken")
    return {name: str(post[name]) for name in own}


def whole_answer(access: Access, phase: Phase, data: FormData) -> Values:
    """To a phase with no items. Unlike a form, it need not read what the viewer is asked."""
    fields = phase.fields_for(None, {})
    return answers.read(fields, data, prefix_of(None), draft_context(access, phase))


def add_figure(data: dict[str, str], name: str, digest: str) -> None:
    """Without a script, a figure goes at the end of the text, for its author to move."""
    alt, caption = data.pop(f"{name}-alt", ""), data.pop(f"{name}-caption", "")
    line = FigureMark(digest[:SHORT_DIGEST], alt, caption)
    data[name] = f"{data.get(name, '').rstrip()}\n\n{line}".lstrip()


class AnswerForm:
    def __init__(
        self,
        access: Access,
        phase: Phase,
        data: FormData,
        errors: Mapping[str, str] | None = None,
        only: Sequence[int] = (),
    ) -> None:
        """`only` names the items of the form, where they are answered a few at a time."""
        self.access, self.phase, self.errors = access, phase, errors or {}
        self.context = draft_context(access, phase)
        asked = access.turns.asked_items(phase).items()
        self.items = {n: text for n, text in asked if n in only or phase.pace == "together"}
        self.query = f"?item={','.join(map(str, only))}" if phase.pace != "together" else ""
        self.data = data or self._starting_data()

    def answers(self) -> dict[int | None, Values]:
        return {n: self._read(n, self._context(n)) for n in self.items}

    @cached_property
    def groups(self) -> list[ItemInputs]:
        groups, section = [], ""
        for number, text in self._in_order():
            own = str(self.access.state.details_of(number).get(SECTION, ""))
            group = self._group(number, text)
            if number and self.phase.is_packed:
                starts = (own or "Other") if own != section else ""
                group = replace(self._informed(group, number), section=starts)
            groups.append(group)
            section = own
        return groups

    @property
    def own_edition(self) -> int:
        return own_edition(self.access, self.phase)

    @property
    def remarks(self) -> list[str]:
        """What was written once, in any phase over all items that this form draws on."""
        sources = (self.access.procedure.phase(key) for key in self.context.earlier)
        places = (
            f"{p.key}.{f.key}" for p in sources for f in p.fields if f.once and f.type == "prose"
        )
        return [words for place in places for _, words in said_at(place, self.context)]

    @cached_property
    def feedback(self) -> Feedback:
        return Feedback(self.access, self.phase.shows)

    @cached_property
    def hints(self) -> list[str]:
        answered = self.answers().values() if self.data and not self.phase.is_packed else []
        return list(
            dict.fromkeys(h for values in answered for h in hints(self.access, self.phase, values))
        )

    @cached_property
    def refs(self) -> set[str]:
        """What was typed says which they are, so the library is not read."""
        unread = NoSourceLookup()
        answered = (self._read(n, replace(self._context(n), library=unread)) for n in self.items)
        cited = (c for values in answered for c in answers.citations_in(self.phase.fields, values))
        return {citation.ref for citation in cited if citation.is_well_formed}

    @property
    def checks(self) -> list[QuotationResult]:
        rows = (
            row
            for one in self.inputs
            if isinstance(one.field, Citations)
            for row in one.widget.rows
        )
        return [check for row in rows for check in row.citation.checks]

    @property
    def inputs(self) -> list[Input]:
        return [part for group in self.groups for part in (*group.main, *group.folded)]

    def citation_details(self, form: FormData) -> dict[str, str]:
        """What was typed about each source in another state of this form."""
        keys = [field.key for field in self.phase.fields if isinstance(field, Citations)]
        starts = tuple(f"{prefix_of(number)}{key}-" for number in self.items for key in keys)
        details = [name for name in form if name.startswith(starts) and name.endswith(DETAILS)]
        return {name: form[name] for name in details[-MOST_REMEMBERED:]}

    def _group(self, number: int | None, text: str) -> ItemInputs:
        prefix, fields = prefix_of(number), self._fields(number)
        context = answers.typed_context(fields, self.data, prefix, self._context(number))
        inputs = [
            Input(
                field=field,
                name=prefix + field.key,
                id=f"in-{self.phase.key}-{prefix}{field.key}",
                widget=field.widget(self.data, prefix + field.key, context),
                error=self.errors.get(f"{number}.{field.key}" if number else field.key, ""),
                preview=self._preview(field, number) if isinstance(field, Argument) else None,
            )
            for field in fields
        ]
        extra = [part for part in inputs if part.field.may_fold]
        if (len(extra) <= MOST_UNFOLDED or len(extra) == len(inputs)) and not (
            self.phase.is_packed and number
        ):
            extra = []
        main = [part for part in inputs if not any(part is folded for folded in extra)]
        return ItemInputs(text, main, extra, number)

    def _preview(self, field: Argument, number: int | None) -> LivePreview:
        fields, prefix = self._fields(number), prefix_of(number)
        context = answers.typed_context(fields, self.data, prefix, self._context(number))
        citing = (one for one in fields if isinstance(one, Citations))
        rows = (
            row for one in citing for row in one.widget(self.data, prefix + one.key, context).rows
        )
        context = replace(context, citations=tuple(row.citation for row in rows))
        return live_preview(field, field.read(self.data, prefix + field.key, context), context)

    def _informed(self, group: ItemInputs, number: int) -> ItemInputs:
        details = [pair for pair in details_of(self.access, number) if pair[0].lower() != SECTION]
        screens = any(part.field.type == "screened" for part in group.main)
        parent, about = self.access.state.current_items[number].parent, number
        beside = self.feedback.beside(number)
        if parent and not beside:
            details.append(("Split from", f"no. {parent}"))
            about, beside = parent, self.feedback.beside(parent)
        comments = [] if screens else self.feedback.comments.get(about, [])
        return replace(group, details=details, beside=beside, comments=comments)

    def _in_order(self) -> list[tuple[int | None, str]]:
        """An item that came later stands in its section, and where its parent stood."""
        if not (self.phase.is_packed and self.access.procedure.changes_items):
            return list(self.items.items())
        places, sections = dict[int | None, list[int]](), dict[str, int]()
        for number, entry in self.access.state.current_items.items():
            section = sections.setdefault(entry.details.get(SECTION, ""), number)
            places[number] = [*(places[entry.parent] if entry.parent else [section]), number]
        return sorted(self.items.items(), key=lambda one: (not one[0], places.get(one[0], [])))

    def _read(self, number: int | None, context: FieldContext) -> Values:
        return answers.read(self._fields(number), self.data, prefix_of(number), context)

    def _fields(self, number: int | None) -> tuple[Field, ...]:
        return self.phase.fields_for(number, self.access.state.details_of(number))

    def _context(self, number: int | None) -> FieldContext:
        return replace(self.context, item=number, details=self.access.state.details_of(number))

    def _starting_data(self) -> FormData:
        """A joint draft starts as it stands. A list starts with what is settled marked to go."""
        if self.phase.is_joint and (draft := joint(self.access)):
            return as_typed(self.phase, draft.values) | {"edition": str(draft.edition)}
        if drop := self.phase.drops:
            settled = (n for figures in self.feedback.figures.values() for n in figures.settled)
            return {prefix_of(n) + drop.field: drop.equals[0] for n in settled}
        return {}


def prefix_of(item: int | None) -> str:
    return f"item{item}-" if item else ""
