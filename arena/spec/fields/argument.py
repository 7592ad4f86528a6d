"""Prose in which its author marks the points that they stand on.

It is typed, and read, as one text. It is stored as a frame and a part for each point, such as
"argument" and "argument.T1", so that one point can be withheld or erased alone.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count
from random import Random
from typing import Any, Literal

import pydantic
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from arena.base import text
from arena.base.figure_marks import figures_in
from arena.base.markdown_words import with_footnote_marks
from arena.base.point_marks import PointMark, marks_in, with_marks_as, written
from arena.evidence import identifiers
from arena.evidence.prose import Layouts, QuotationMarks, quotation_marks
from arena.evidence.support import support_of
from arena.methods.arguments import Move, PointStatus
from arena.spec.fields import figures
from arena.spec.fields.base import FIELD_TYPES, Field, FieldContext, FieldError, Values
from arena.spec.fields.writing import MOST_CHARACTERS, checked_text

PointKind = Literal[
    "assumption", "mechanism", "boundary", "null-result", "weakest-point", "experiment"
]
# Each with the question that it answers.
POINT_KINDS: dict[str, str] = {
    "assumption": "What must be true for the claim to hold?",
    "mechanism": "What causes what, step by step?",
    "boundary": "Where, when or in whom does it fail?",
    "null-result": "What found nothing, and could it have found the effect?",
    "weakest-point": "Where is your own case weakest?",
    "experiment": "Which experiment would test it most efficiently?",
}
MOST_IN_A_POINT = 600
LABEL = re.compile(r"[A-Z]{1,2}[0-9]{1,4}")
# What stands in a point's place, by the note that says why.
GONE = {"withheld": "Withheld by a moderator", "erased": "Erased"}
TONES = {PointStatus.CONTESTED: "warn", PointStatus.CONCEDED: "good"}
BETWEEN_SOURCES = re.compile(
    r"""(?>(?:\([^()]{0,125}\)|“[^“”]*”|"[^"]*"|[\s.,;()\[\]]|(?:and|see) )*)"""
)


@FIELD_TYPES.add
class Argument(Field):
    type: str = "argument"
    # With none, it is prose in the same editor.
    points: int = pydantic.Field(default=12, ge=0, le=50)
    # The kinds of point that its author is reminded of.
    prompts: tuple[PointKind, ...] = ()

    is_writing = True
    takes_figures = True

    @property
    def stands_alone(self) -> bool:
        return True

    @property
    def kinds(self) -> list[tuple[str, str, str]]:
        """The key, name and question of each. Those that it prompts for come first."""
        keys = dict.fromkeys([*self.prompts, *POINT_KINDS])
        return [(key, kind_name(key), POINT_KINDS[key]) for key in keys]

    def clean(self, value: Any, context: FieldContext) -> str | None:
        prose = checked_text(value)
        figures.check(prose, context)
        marks, shown = marks_in(prose), len(figures_in(prose))
        if marks and not self.points:
            raise FieldError("Nobody can reply to this turn, so take the == marks out.")
        if len(marks) > self.points:
            raise FieldError(
                f"This marks {len(marks)} points, and the limit is {self.points}. "
                "Keep those that you stand on."
            )
        placed = Layouts().of(_frame(prose), is_frame=True)[1::2] if marks or shown else []
        for number in range(1, shown + 1):
            if figures.place(number) not in placed:
                raise FieldError(f"Figure {number} is inside a formula or code. Put it outside.")
        for number, mark in enumerate(marks):
            named = f"The point “{text.shorten(mark.text)}”"
            if problem := text.too_long(mark.text, MOST_IN_A_POINT):
                raise FieldError(f"{named} should be a sentence or two. {problem}")
            if str(number) not in placed:
                raise FieldError(f"{named} is inside a link, a formula or code. Mark it outside.")
            unknown = [n for n in mark.notes if n.lower() not in POINT_KINDS and not _is_label(n)]
            if unknown:
                kinds = text.listing(POINT_KINDS, "or")
                raise FieldError(f"{named} is called “{unknown[0]}”. A point’s kind is {kinds}.")
        return figures.with_whole_digests(_without_labels(prose), context) or None

    def warning(self, value: str) -> str | None:
        if self.points and not marks_in(value):
            return "You have marked no point. Mark what you stand on, for others to answer."
        return None

    def json_schema(self, context: FieldContext) -> dict[str, Any]:
        schema = {
            "type": "string",
            "maxLength": MOST_CHARACTERS,
            "contentMediaType": "text/markdown",
        }
        how = (
            f"Mark up to {self.points} sentences that you stand on as points, ==like this==, "
            "each with its sources inside or straight after it. A kind may follow, "
            f"==like this=={{boundary}}: {text.listing(POINT_KINDS, 'or')}."
        )
        said = [how] * bool(self.points) + [figures.HOW] * (context.figures is not None)
        return schema | ({"$comment": " ".join(said)} if said else {})

    def show(self, value: str, context: FieldContext) -> SafeString:
        quoted, points = quotation_marks(value, context.citations), {}
        for number, mark in enumerate(marks_in(value)):
            start = value.rfind(mark.text, 0, mark.end)
            inside = [one for one in quoted if start <= one[0] < mark.end]
            quoted = [one for one in quoted if one not in inside]
            points[str(number)] = _drawn(mark, value, inside, context)
        places = points | figures.drawn(value, context)
        return context.as_html(_frame(value), points=places, marks=quoted)

    def describe(self, value: str, context: FieldContext) -> str:
        prose = figures.in_words(value)
        return with_marks_as(prose, lambda m: f"[{_label(m)}] {m.text}" if _label(m) else m.text)

    def writing(self, value: Any) -> str:
        prose = value[: 4 * MOST_CHARACTERS] if isinstance(value, str) else ""
        return unmarked(figures.own_words(text.with_newlines(prose)))

    def sample(self, random: Random, words: str, context: FieldContext) -> str:
        kinds = ["", *self.prompts[:1]][: self.points]
        return " ".join([words, *(written(f"A point. {words}", kind) for kind in kinds)])


def kind_name(kind: str) -> str:
    return kind.replace("-", " ")


def unmarked(prose: str) -> str:
    return with_marks_as(prose, lambda mark: mark.text)


def point_in(name: str) -> str:
    """The label of the point that a sealed part holds, if it holds one."""
    return name.partition(".")[2]


def split(fields: Sequence[Field], values: Values, labels: Iterator[str]) -> Values:
    """A clean answer as it is stored."""
    stored = dict(values)
    for key in (f.key for f in fields if isinstance(f, Argument) and f.key in values):

        def place(mark: PointMark, key: str = key) -> str:
            label, sources = next(labels), _sources(mark, values[key])
            stored[f"{key}.{label}"] = {"text": mark.text, "kind": _kind(mark), "sources": sources}
            return written(label)

        stored[key] = with_marks_as(values[key], place)
    return stored


def joined(
    fields: Sequence[Field], stored: Mapping[str, Any], withheld: Collection[str] = ()
) -> Values:
    """A stored answer as it is read. Each point has its label in its notes."""
    values = {name: value for name, value in stored.items() if not point_in(name)}
    for key in (f.key for f in fields if isinstance(f, Argument) and f.key in values):

        def point(place: PointMark, key: str = key) -> str:
            label = place.text
            if label not in withheld and (part := stored.get(f"{key}.{label}")):
                return written(part["text"], label, part["kind"])
            why = "withheld" if label in withheld else "erased"
            return written(GONE[why], label, why)

        values[key] = with_marks_as(values[key], point)
    return values


def as_typed(fields: Sequence[Field], stored: Mapping[str, Any]) -> Values:
    """A stored answer as it was before it was split."""
    values = joined(fields, stored)
    return values | {
        field.key: _without_labels(values[field.key])
        for field in fields
        if isinstance(field, Argument) and field.key in values
    }


def _without_labels(prose: str) -> str:
    return with_marks_as(prose, lambda mark: written(mark.text, _kind(mark)))


def _sources(mark: PointMark, prose: str) -> list[str]:
    """Those that it names, and those that follow with only quotations and asides in between."""
    refs = [found.ref for found in identifiers.find(mark.text)]
    after, position = prose[mark.end : mark.end + 8000].partition("\n")[0].partition("==")[0], 0
    for mention in identifiers.mentions(after):
        if not BETWEEN_SOURCES.fullmatch(after, position, mention.start):
            break
        refs.append(mention.identifier.ref)
        position = mention.end
    return list(dict.fromkeys(refs))


def _frame(prose: str) -> str:
    """With a place for each point, by its number, and for each figure."""
    numbers = count()
    return figures.with_places(with_marks_as(prose, lambda _: written(str(next(numbers)))))


def _is_label(note: str) -> bool:
    return LABEL.fullmatch(note) is not None


def _label(mark: PointMark) -> str:
    return next(filter(_is_label, mark.notes), "")


def _kind(mark: PointMark) -> str:
    return next((note.lower() for note in mark.notes if note.lower() in POINT_KINDS), "")


def _rests_on(mark: PointMark, prose: str, context: FieldContext) -> str:
    refs = _sources(mark, prose) if context.citations else []
    support = support_of(cited for cited in context.citations if cited.ref in refs)
    if not support.summary:
        return ""
    cautions = format_html_join("", " · <b>{}</b>", ([one] for one in support.cautions))
    return format_html(' <span class="rests">{}{}</span>', support.summary, cautions)


def _drawn(
    mark: PointMark, prose: str, quoted: QuotationMarks, context: FieldContext
) -> SafeString:
    label, rests_on = _label(mark), _rests_on(mark, prose, context)
    words = context.as_html(with_footnote_marks(mark.text, prose), inline=True, marks=quoted)
    kind = (
        format_html(' <span class="kind">{}</span>', kind_name(_kind(mark))) if _kind(mark) else ""
    )
    if not (label and context.threads):
        return format_html('<span class="marked"><mark>{}</mark>{}{}</span>', words, kind, rests_on)
    status, moves = context.threads.status(label), [r.move for r in context.threads.under(label)]
    gone = " gone" * bool(GONE.keys() & mark.notes)
    return format_html(
        '<span class="marked {status}{gone}" id="{label}" data-point="{label}">'
        '<a class="label" href="{at}{label}/" aria-label="Point {label}, {status}">{label}</a>'
        '<mark>{words}</mark>{kind} <span class="tag {tone}">{status}{narrowed}</span>'
        "{rests_on}</span>",
        rests_on=rests_on,
        status=status,
        gone=gone,
        label=label,
        at=context.points_at,
        words=words,
        kind=kind,
        tone=TONES.get(status, "grey"),
        narrowed=", narrowed" * (Move.NARROW in moves),
    )
