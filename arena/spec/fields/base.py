"""What every field type provides.

A value goes one way: `read` takes it from a page's inputs, `clean` validates it inside the action,
and `show` or `describe` presents what was stored.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

import pydantic
from django.utils.safestring import SafeString
from pydantic import BeforeValidator, SerializeAsAny, StringConstraints

from arena.base.hooks import NamedHook
from arena.base.settings import Settable
from arena.base.strict import Key, Label, Strict
from arena.base.text import listing
from arena.evidence.citations import Citation, NoSourceLookup, SourceLookup
from arena.evidence.claims import Claim
from arena.evidence.prose import Layouts, QuotationMarks, render_cited
from arena.evidence.quotations import QuotationTest, never_checks
from arena.methods.arguments import Threads

if TYPE_CHECKING:
    from arena.spec.phases import Phase
    from arena.spec.schema import Procedure
# "phase.field": where a rule or a field finds its input.
Place = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*\.[a-z][a-z0-9_]*$")]
FormData = Mapping[str, str]
Values = dict[str, Any]

# The stored value of "insufficient evidence" or "unable to rate". It is never a zero.
UNABLE = "unable"


class FieldError(Exception):
    """What is wrong with a value, in words for the person who gave it."""


class Dimension(Strict):
    """One line of a rubric. Where `evidence` is given, a score must come with it."""

    label: Label
    weight: int = pydantic.Field(ge=1, le=1000)
    low: int = pydantic.Field(default=0, ge=-1000, le=1000)
    high: int = pydantic.Field(default=1, ge=-1000, le=1000)
    lower_is_better: bool = False
    evidence: str = pydantic.Field(default="", max_length=200)

    @pydantic.model_validator(mode="after")
    def _rises(self) -> Self:
        if self.low >= self.high:
            raise ValueError("a scale's low end must be below its high end")
        return self

    @property
    def scale(self) -> str:
        return f"{self.low} to {self.high}{', lower is better' if self.lower_is_better else ''}"

    @property
    def is_unit(self) -> bool:
        return (self.low, self.high, self.lower_is_better) == (0, 1, False)

    def merit(self, score: Fraction) -> Fraction:
        """The score on a scale from 0, the worst, to 1, the best."""
        if self.is_unit:
            return score
        share = (score - self.low) / (self.high - self.low)
        return 1 - share if self.lower_is_better else share


@dataclass(frozen=True)
class Attachment:
    digest: str
    name: str
    size: int


@dataclass(frozen=True)
class CandidateClaim:
    """A causal claim in one turn, as its author marked it or as its wording suggests."""

    id: str
    claim: Claim
    turn: str
    role: str
    marked: bool

    @property
    def origin(self) -> str:
        if self.marked:
            return f"marked by the {self.role}"
        return f"suggested by Crux, and not claimed by the {self.role}: it would be yours"


@dataclass(frozen=True)
class EarlierAnswer:
    """An earlier answer, as far as the viewer may read it."""

    voice: str
    # What it is called for this viewer.
    label: str
    own: bool
    values: Mapping[str, Any]


@dataclass(frozen=True)
class FieldContext:
    """What a field may need to know beyond its own value."""

    rubric: tuple[Dimension, ...] = ()
    # What was frozen: sources, and the name of each admitted exhibit by its item number.
    frozen: tuple[Citation, ...] = ()
    exhibits: tuple[tuple[int, str], ...] = ()
    claims: tuple[CandidateClaim, ...] = ()
    # Options that would start another round, when there can be none.
    closed: tuple[tuple[str, str], ...] = ()
    # The author's uploads, and whether their file names would unmask them.
    uploads: tuple[Attachment, ...] = ()
    anonymous: bool = False
    # The digest of each of the author's figures, by that or by its original's. With None, this is
    # no draft that can hold any.
    figures: Mapping[str, str] | None = None
    # The answers in each phase that a field reads.
    earlier: Mapping[str, tuple[EarlierAnswer, ...]] = field(default_factory=dict, repr=False)
    # What would give an author away, and the question, whose own words never do.
    names: tuple[str, ...] = ()
    topic: str = ""
    # The item being answered, and its columns.
    item: int | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    # From the rest of the same answer.
    writing: str = ""
    citations: tuple[Citation, ...] = ()
    # For a field that `names_sources`: all that anyone can see cited in the arena.
    open_sources: tuple[Citation, ...] = ()
    files_at: str = ""
    figures_at: str = ""
    # The address that a point's label follows, and the replies to this answer.
    points_at: str = ""
    threads: Threads | None = field(default=None, repr=False, compare=False)
    # For a field that is timely: how things stand now, as its own package tells it.
    now: Any = field(default=None, repr=False, compare=False)
    library: SourceLookup = field(default=NoSourceLookup(), repr=False, compare=False)
    check_quotation: QuotationTest = field(default=never_checks, repr=False, compare=False)
    # What was stored when the answer was written.
    layouts: Layouts | None = field(default=None, repr=False, compare=False)

    def as_html(
        self,
        prose: str,
        *,
        inline: bool = False,
        points: Mapping[str, SafeString] | None = None,
        marks: QuotationMarks | None = None,
    ) -> SafeString:
        flagged, layouts = self.library.flagged_sources, self.layouts
        return render_cited(
            prose,
            self.citations,
            flagged,
            inline=inline,
            layouts=layouts,
            points=points,
            marks=marks,
        )


class Field(Settable):
    type: str
    key: Key
    label: Label
    help: str = ""
    required: bool = False
    # If given, only its author and these roles ever see the value.
    only: tuple[Key, ...] = ()
    # It is asked only of items that have this column filled in, or only of those that do not.
    given: Key | None = None
    unless: Key | None = None
    # In a phase over all items, it is asked once and not of each.
    once: bool = False
    # Another field, which must be filled in if this one is, or if this is the option chosen.
    needs: Key | None = None
    needs_for: Key | None = None
    # Another field, with which this one is not required after all.
    instead: Key | None = None

    # Whether the value is worth drafting ahead of time, and can be corrected in words.
    is_writing: ClassVar[bool] = False
    # Whether what is valid depends on how things stand, so that it needs `Context.now`.
    is_timely: ClassVar[bool] = False
    # Whether it is given `Context.now` too, but can be drafted before its phase opens.
    follows_state: ClassVar[bool] = False
    # Whether it takes tokens from its author's wallet.
    spends: ClassVar[bool] = False
    # Whether it holds no words, and something is posted on the strength of it. It is never erased.
    is_lasting: ClassVar[bool] = False
    # Whether its package gives it a form, in place of the usual one on the arena's page.
    has_own_page: ClassVar[bool] = False
    # Whether it is counted. Withholding an answer's words leaves these.
    is_score: ClassVar[bool] = False
    # Whether it is about sources that other answers cite.
    names_sources: ClassVar[bool] = False
    # For a type that an upper package adds: whether it can be asked over all items.
    packs: ClassVar[bool] = False
    takes_file: ClassVar[bool] = False
    takes_figures: ClassVar[bool] = False
    # The template that shows a value, and that of its input, if it is not named after the type.
    template: ClassVar[str] = "fields/text.html"
    asked_with: ClassVar[str] = ""
    # Its `reads`, by each of its keys that names a place; its `json_schema`; and its `missing`.
    draws_on: ClassVar[dict[str, str]] = {}
    takes: ClassVar[dict[str, Any]]
    if_missing: ClassVar[str] = "This is needed."

    @property
    def input_template(self) -> str:
        return self.asked_with or f"fields/{self.type}_input.html"

    @property
    def checks_names(self) -> bool:
        return False

    def is_slow(self, answer: Mapping[str, Any]) -> bool:
        """If so, it is first checked before the lock is taken, and remembers the result."""
        return False

    def reads(self) -> dict[str, str]:
        """The type of each field of an earlier phase that it draws on, by "phase.field"."""
        return {getattr(self, key): kind for key, kind in self.draws_on.items()}

    def faults_in(self, procedure: "Procedure", phase: "Phase") -> list[str]:
        """Why this phase of this mechanism cannot have it."""
        return []

    def applies(self, details: Mapping[str, Any]) -> bool:
        return (not self.given or self.given in details) and self.unless not in details

    @property
    def clerk_may_enter(self) -> bool:
        """Whether a clerk may type it in for its author."""
        return (self.is_writing or self.type in ("citations", "exhibits")) and not self.only

    @property
    def may_fold(self) -> bool:
        """Whether a long form may tuck it away."""
        return not self.required and (self.is_writing or self.type == "file")

    @property
    def stands_alone(self) -> bool:
        """Whether it is shown as the body of a contribution, and not beside its label."""
        return False

    def read(self, form: FormData, name: str, context: FieldContext) -> Any:
        return form.get(name, "")

    def clean(self, value: Any, context: FieldContext) -> Any:
        """The value to store, or None if it was left empty. A `Refusal` is a `FieldError` here."""
        raise NotImplementedError

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        """What `clean` takes from a program."""
        return self.takes

    def offers_nothing(self, context: FieldContext) -> bool:
        """Whether there is nothing to choose from, which excuses it though it is required."""
        return False

    def missing(self) -> str:
        return self.if_missing

    def warning(self, value: Any) -> str | None:
        """A doubt about a valid value, shown before it is submitted."""
        return None

    def widget(self, form: FormData, name: str, context: FieldContext) -> Any:
        """What the input's template needs."""
        return form.get(name, "")

    def show(self, value: Any, context: FieldContext) -> Any:
        """What the display template needs."""
        return self.describe(value, context)

    def describe(self, value: Any, context: FieldContext) -> str:
        return str(value)

    def writing(self, value: Any) -> str:
        """The text in which identifiers count as citations."""
        return ""

    def quoted(self, value: Any) -> set[str]:
        """The keys of the contributions whose words the value repeats."""
        return set()

    def sample(self, random: Random, words: str, context: FieldContext) -> Any:
        """A valid value for a scripted participant. Any text in it includes `words`."""
        raise NotImplementedError


def said_at(place: str, context: FieldContext) -> list[tuple[EarlierAnswer, Any]]:
    """Each earlier answer that filled in this field, with its value."""
    phase, key = place.split(".")
    answers = context.earlier.get(phase, ())
    return [(said, said.values[key]) for said in answers if said.values.get(key) is not None]


FIELD_TYPES = NamedHook[type[Field]](lambda kind: kind.model_fields["type"].default)


def _typed(data: Any) -> Field:
    if isinstance(data, Field):
        return data
    if not isinstance(data, dict) or str(data.get("type")) not in FIELD_TYPES:
        raise ValueError(f"a field's type is one of {listing(sorted(FIELD_TYPES), 'or')}")
    label = str(data.get("key", "")).replace("_", " ").capitalize()
    return FIELD_TYPES[data["type"]].model_validate({"label": label, **data})


AnyField = Annotated[SerializeAsAny[Field], BeforeValidator(_typed)]
