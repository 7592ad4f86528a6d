"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from arena.evidence.references.records import Broken, Record, checked
from arena.evidence.works import Publication, named, ref_in, work

STARTS = re.compile(r"^[^\S\n]*@[A-Za-z]+[^\S\n]*[{(]", re.MULTILINE)
# What was meant to begin an entry, in text that the parser took for a comment.
MANGLED = re.compile(
    r"^[^\S\n]*(?:@ ?(?!comment)[a-z]+\b(?![.@])|[a-z]+ ?{[^\s,{}]*,(?=\s*\w+\s*=))",
    re.MULTILINE | re.IGNORECASE,
)
JOINED = re.compile(r'["}]\s*#\s*["{]')
SUFFIX = re.compile(r"(?<!\s)\s++(?:Jr|Sr|II|III)\.?$")
AND = re.compile(r"(?<!\s)\s++and\s++(?![^{]{0,200}})", re.IGNORECASE)
BARE_SPECIAL = re.compile(r"(?<!\\)([%&#])")


def read(written: str, first_line: int) -> Iterator[Record]:
    from bibtexparser import entrypoint, model

    logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # Its faults are reported below.
    for block in entrypoint.parse_string(written).blocks:
        line = first_line + (block.start_line or 0)
        # One whose key or field is repeated can still be read.
        entry = getattr(block, "ignore_error_block", None) or block
        if isinstance(entry, model.Entry):
            # A comment between two fields is read as the start of the second one's name.
            fields = {
                f.key.rpartition("\n")[2].strip().lower(): str(f.value)
                for f in reversed(entry.fields)
            }
            yield checked(_work(fields), f"line {line}", _unbraced(fields.get("doi", "")))
        elif isinstance(entry, model.ParsingFailedBlock):
            yield Broken(f"line {line}", "the entry has a brace, quote or comma out of place")
        elif isinstance(entry, model.ImplicitComment):
            raw = entry.raw or ""
            for match in MANGLED.finditer(raw):
                place = line + raw.count("\n", 0, match.start())
                yield Broken(f"line {place}", "the entry does not start as @type{key, does")


def _work(fields: dict[str, str]) -> Publication:
    def first(*names: str) -> str:
        return next((_unquoted(fields[name]) for name in names if fields.get(name)), "")

    links = [_unbraced(first(name)) for name in ("url", "howpublished", "journal")]
    archive, eprint = first("eprinttype", "archiveprefix").lower(), _unbraced(first("eprint"))
    return work(
        title=_plain(first("title")),
        authors=(_name(name) for name in AND.split(first("author", "editor")) if name != "others"),
        date=first("year", "date"),
        venue=_plain(first("journal", "journaltitle", "booktitle", "publisher", "school")),
        refs=[
            ref_in(_unbraced(first("pmid", "pubmed_id", "pubmedid", "pubmed")), "pmid"),
            ref_in(eprint, "pmid") if archive in ("pubmed", "pmid") else None,
            ref_in(f"note {first('note')}", "pmid"),
            ref_in(links[0], "pmid") if "pubmed" in links[0] else None,
            *(ref_in(value, "doi") for value in (_unbraced(first("doi")), *links)),
            ref_in(first("pmcid"), "pmc"),
            ref_in(f"arXiv:{eprint}", "arxiv") if archive == "arxiv" else None,
            *(ref_in(link, kind) for link in links for kind in ("arxiv", "nct", "dataset")),
        ],
    )


def _name(written: str) -> str:
    """A name in braces is an organisation's."""
    name = _plain(written)
    if "," in name or (written.startswith("{") and written.endswith("}")):
        return name
    *given, last = SUFFIX.sub("", name).split() or [""]
    # As in BibTeX, the family name starts at the first word in lower case, such as "van".
    starts = next((n for n, word in enumerate(given) if word[0].islower()), len(given))
    return named(" ".join([*given[starts:], last]), " ".join(given[:starts]))


def _unquoted(value: str) -> str:
    quoted = len(value) > 1 and value[0] == value[-1] == '"'
    return JOINED.sub("", value[1:-1] if quoted else value)


def _unbraced(value: str) -> str:
    """For an identifier or an address, in which a backslash only escapes."""
    return re.sub(r"\\url|\\textunderscore ?|[{}\\]", lambda m: "_" * ("under" in m[0]), value)


@lru_cache(maxsize=4096)
def _plain(latex: str) -> str:
    latex = latex[:4000]
    if "\\" not in latex and "$" not in latex:
        return re.sub(r"[{}]", "", latex).replace("---", "—").replace("--", "–").replace("~", " ")
    try:
        return str(_converter().latex_to_text(BARE_SPECIAL.sub(r"\\\1", latex)))
    except Exception:  # It can fail in many ways on what is not quite LaTeX.
        return re.sub(r"[{}\\]", "", latex)


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

    logging.getLogger("pylatexenc").setLevel(logging.ERROR)
    context = get_default_latex_context_db()
    symbols = {
        "textbraceleft": "{",
        "textbraceright": "}",
        "textasciitilde": "~",
        "textasciicircum": "^",
    }
    macros = [MacroTextSpec(name, symbol) for name, symbol in symbols.items()]
    context.add_context_category("symbols", prepend=True, macros=macros)
    return LatexNodes2Text(latex_context=context)
