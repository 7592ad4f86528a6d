"""PDF and PNG, by Typst. People's text reaches it as JSON, and is never part of its source."""

import json
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from typing import Any

from arena.base.text import shorten
from arena.reports.document import PaperDocument, plain

FIGURE_PPI, MOST_ON_THE_CARD = 250, 180


def as_pdf(document: PaperDocument) -> bytes:
    at = int(document.at.timestamp())
    return _compiled("paper", asdict(document) | {"at": at}, timestamp=at)


def figure_png(svg: str) -> bytes:
    return _compiled("figure", svg, format="png", ppi=FIGURE_PPI)


def preview_card(document: PaperDocument, decision: str, crux: str) -> bytes:
    """1,200 by 630 pixels, as chat programs and social sites ask."""
    said = {"title": document.title, "decision": decision, "crux": crux}
    warnings = dict.fromkeys(plain(notice[:1]).strip(". ") for notice in document.notices)
    given = {name: shorten(words, MOST_ON_THE_CARD) for name, words in said.items()}
    given |= {"above": document.above, "warning": " · ".join(warnings)}
    return _compiled("card", given, format="png", ppi=72)


def _compiled(layout: str, given: object, **options: Any) -> bytes:
    import typst  # It is large, and seldom needed.

    source = files(__package__).joinpath(f"{layout}.typ").read_bytes()
    made = typst.compile(
        source, font_paths=_fonts(), sys_inputs={"given": json.dumps(given)}, **options
    )
    assert isinstance(made, bytes)
    return made


@cache
def _fonts() -> Any:
    """Typst's own, and the machine's for the scripts that those lack."""
    import typst

    return typst.Fonts()
