"""The form of a turn, built from its phase's fields. Validation belongs to the action."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from arena.process.access import Access
from arena.process.fields import Field, FormData, Values, answers
from arena.process.fields.citations import DETAILS, MOST_SOURCES, Citations
from arena.process.procedure import Phase
from arena.process.queries.answers import field_context
from arena.process.queries.hints import hints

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


@dataclass(frozen=True)
class Group:
    """The inputs for one item."""

    item: str
    main: list[Input]
    folded: list[Input]

    @property
    def unfold(self) -> bool:
        return any(part.error or part.widget for part in self.folded)


def typed(post: Mapping[str, Any]) -> dict[str, str]:
    """The answer's inputs, without the form's own controls."""
    own = (name for name in post if not name.startswith("_") and name != "csrfmiddlewaretoken")
    return {name: str(post[name]) for name in own}


class AnswerForm:
    def __init__(
        self, access: Access, phase: Phase, data: FormData, errors: Mapping[str, str] | None = None
    ) -> None:
        self.access, self.phase, self.data, self.errors = access, phase, data, errors or {}
        self.context = field_context(access, phase)
        self.items = access.asked_items(phase)

    def answers(self) -> dict[int | None, Values]:
        fields = self.phase.fields
        return {n: answers.read(fields, self.data, _prefix(n), self.context) for n in self.items}

    @cached_property
    def groups(self) -> list[Group]:
        return [self._group(number, text) for number, text in self.items.items()]

    @cached_property
    def hints(self) -> list[str]:
        answered = self.answers().values() if self.data else []
        return list(
            dict.fromkeys(h for values in answered for h in hints(self.access, self.phase, values))
        )

    @property
    def refs(self) -> set[str]:
        answered = self.answers().values()
        cited = (c for values in answered for c in answers.citations_in(self.phase.fields, values))
        return {citation.ref for citation in cited if citation.is_well_formed}

    @property
    def inputs(self) -> list[Input]:
        return [part for group in self.groups for part in (*group.main, *group.folded)]

    def citation_details(self, form: FormData) -> dict[str, str]:
        """What was typed about each source in another state of this form."""
        keys = [field.key for field in self.phase.fields if isinstance(field, Citations)]
        starts = tuple(f"{_prefix(number)}{key}-" for number in self.items for key in keys)
        details = [name for name in form if name.startswith(starts) and name.endswith(DETAILS)]
        return {name: form[name] for name in details[-MOST_REMEMBERED:]}

    def _group(self, number: int | None, text: str) -> Group:
        prefix = _prefix(number)
        context = answers.typed_context(self.phase.fields, self.data, prefix, self.context)
        inputs = [
            Input(
                field=field,
                name=prefix + field.key,
                id=f"in-{self.phase.key}-{prefix}{field.key}",
                widget=field.widget(self.data, prefix + field.key, context),
                error=self.errors.get(f"{number}.{field.key}" if number else field.key, ""),
            )
            for field in self.phase.fields
        ]
        extra = [part for part in inputs if part.field.may_fold]
        if len(extra) <= MOST_UNFOLDED:
            return Group(text, inputs, [])
        return Group(text, [part for part in inputs if part not in extra], extra)


def _prefix(item: int | None) -> str:
    return f"item{item}-" if item else ""
