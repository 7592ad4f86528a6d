"""The figures in an argument: which may be named, and how each is shown."""

from dataclasses import replace
from itertools import count

from django.utils.html import format_html
from django.utils.safestring import SafeString

from arena.base import text
from arena.base.figure_marks import (
    NAMING,
    FigureMark,
    figures_in,
    has_stray_figure,
    with_figures_as,
)
from arena.base.markdown_words import with_footnote_marks
from arena.base.point_marks import marks_in, written
from arena.evidence.figures import WANTED
from arena.spec.fields.base import FieldContext, FieldError

MOST_FIGURES = 10
MOST_ALT = 500
MOST_CAPTION = 1000
# A draft may name one by the start of its digest, which is less to have in one's way.
SHORT_DIGEST = 12
EXAMPLE = FigureMark("DIGEST", "alt text", "caption")
HOW = (
    f"For each of up to {MOST_FIGURES} figures, send {WANTED} to `files.upload`, and write "
    f"{EXAMPLE} on a line of its own, outside any point. The alt text is required. "
    "`figures.download` gives one by the digest that the submitted text names."
)


def check(prose: str, context: FieldContext) -> None:
    figures = figures_in(prose)
    if has_stray_figure(prose):
        if any(NAMING in mark.text for mark in marks_in(prose)):
            raise FieldError("A figure cannot be inside a point. Put it on a line of its own.")
        raise FieldError(f"A figure goes on a line of its own, as {EXAMPLE}.")
    if figures and context.figures is None:
        raise FieldError("This turn cannot hold a figure.")
    if len(figures) > MOST_FIGURES:
        raise FieldError(f"This has {len(figures)} figures, and the limit is {MOST_FIGURES}.")
    for number, figure in enumerate(figures, 1):
        if fault := _fault(figure, context):
            raise FieldError(f"Figure {number} {fault}")


def with_whole_digests(prose: str, context: FieldContext) -> str:
    """Each names the image that readers are given, and not the file that it was made from."""
    return with_figures_as(prose, lambda f: str(replace(f, digest=_own(f, context) or f.digest)))


def with_places(prose: str) -> str:
    """Each becomes a paragraph that holds only its place, as `drawn` names it."""
    numbers = count(1)
    return with_figures_as(prose, lambda _: f"\n{written(place(next(numbers)))}\n")


def place(number: int) -> str:
    return f"F{number}"


def drawn(prose: str, context: FieldContext) -> dict[str, SafeString]:
    noted = (replace(f, caption=with_footnote_marks(f.caption, prose)) for f in figures_in(prose))
    return {place(n): _drawn(n, figure, context) for n, figure in enumerate(noted, 1)}


def in_words(prose: str) -> str:
    numbers = count(1)

    def described(figure: FigureMark) -> str:
        words = f"Figure {next(numbers)}.", figure.caption, f"(Image: {figure.alt})"
        return f"\n{' '.join(filter(None, words))}\n"

    return with_figures_as(prose, described)


def own_words(prose: str) -> str:
    return with_figures_as(prose, lambda figure: f"{figure.caption}\n{figure.alt}")


def _fault(figure: FigureMark, context: FieldContext) -> str | None:
    if not _own(figure, context):
        if any(upload.digest == figure.digest for upload in context.uploads):
            return f"names a file that cannot be shown. It must be {WANTED}."
        return "names no image that you have uploaded here. Add it again."
    if not figure.alt:
        return (
            "needs alt text. Between its square brackets, say what it shows, "
            "for readers who cannot see it."
        )
    if problem := text.too_long(figure.alt, MOST_ALT):
        return f"needs shorter alt text. {problem}"
    if problem := text.too_long(figure.caption, MOST_CAPTION):
        return f"needs a shorter caption. {problem}"
    if marks_in(str(figure)):
        return "has a point marked in it. Make that point in the text."
    return None


def _own(figure: FigureMark, context: FieldContext) -> str | None:
    known = context.figures if context.figures and len(figure.digest) >= SHORT_DIGEST else {}
    return next((shown for name, shown in known.items() if name.startswith(figure.digest)), None)


def _drawn(number: int, figure: FigureMark, context: FieldContext) -> SafeString:
    # Only a draft knows its author's uploads, and only a draft can name what is not among them.
    digest = figure.digest if context.figures is None else _own(figure, context)
    if digest and context.figures_at:
        address = f"{context.figures_at}{digest}/"
        image = format_html('<a href="{0}"><img src="{0}" alt="{1}"></a>', address, figure.alt)
    else:
        image = format_html('<p class="note grey">{}</p>', figure.alt)
    caption = context.as_html(figure.caption, inline=True)
    return format_html(
        "<figure>{}<figcaption><b>Figure {}.</b> {}</figcaption></figure>", image, number, caption
    )
