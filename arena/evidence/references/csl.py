"""CSL-JSON: a list of items, or one."""

import json
import re
from collections.abc import Iterator
from typing import Any

from arena.evidence.references.records import Broken, Record, checked
from arena.evidence.works import Publication, named, ref_in, with_subtitle, work

# A comment, or the fence of a pasted block.
ASIDE = r"(?://|#|```)[^\n]*+"
STARTS = re.compile(rf'(?:\s|{ASIDE})*+(?:\[\s*[{{\]]|{{\s*["}}])')
# Where it follows another format in one file.
FOLLOWS = re.compile(r'^\[\s*{\s*"', re.MULTILINE)
BETWEEN = re.compile(rf"(?:[\s,\[\]]|{ASIDE})*+")
# An item's own brace has the same indentation as the first item's.
FIRST_ITEM = re.compile(r"(?<![^\S\n])([^\S\n]*+){")


def read(written: str, first_line: int = 1) -> Iterator[Record]:
    """Item by item, so that one which is broken does not take the rest with it."""
    decoder, position, number = json.JSONDecoder(strict=False), 0, 0
    first = FIRST_ITEM.search(written)
    next_item = re.compile(rf"\n{first[1] if first else ''}(?={{)|}},\s*(?={{\s*\"id\")")
    while (position := _skipped(written, position)) < len(written):
        try:
            item, position = decoder.raw_decode(written, position)
        except (ValueError, RecursionError):
            number, line = number + 1, first_line + written.count("\n", 0, position)
            resume = next_item.search(written, position + 1)
            rest = "" if resume else ", up to the end of the file"
            yield Broken(f"item {number}, line {line}", f"this is not valid JSON{rest}")
            position = resume.end() if resume else len(written)
            continue
        wrapped = isinstance(item, dict) and isinstance(item.get("items"), list)
        for inner in item["items"] if wrapped else [item]:
            number += 1
            if isinstance(inner, dict):
                yield checked(work_in(inner), f"item {number}", text_of(inner.get("DOI")))
            else:
                yield Broken(f"item {number}", "this is not a reference")


def work_in(item: dict[str, Any]) -> Publication:
    """Crossref's records have the same shape."""
    link, note = text_of(item.get("URL")), text_of(item.get("note"))
    noted = dict(re.findall(r"^(PMID|PMCID|DOI):\s*(\S+)", note, re.MULTILINE))
    people = item.get("author") or item.get("editor")
    title, subtitle = text_of(item.get("title")), text_of(item.get("subtitle"))
    return work(
        title=with_subtitle(title, subtitle) if subtitle else title,
        authors=map(_name, people if isinstance(people, list) else []),
        date=item.get("issued") or item.get("published") or "",
        venue=text_of(item.get("container-title")) or text_of(item.get("publisher")),
        refs=[
            ref_in(item.get("PMID") or noted.get("PMID"), "pmid"),
            ref_in(link, "pmid") if "pubmed" in link else None,
            *(ref_in(v, "doi") for v in (item.get("DOI"), item.get("doi"), noted.get("DOI"), link)),
            ref_in(item.get("PMCID") or noted.get("PMCID"), "pmc"),
            *(ref_in(link, kind) for kind in ("arxiv", "nct", "dataset")),
        ],
    )


def text_of(value: object) -> str:
    first = value[0] if isinstance(value, list) and value else value
    return first if isinstance(first, str) else ""


def _name(person: object) -> str:
    if not isinstance(person, dict):
        return text_of(person)
    family = " ".join(text_of(person.get(part)) for part in ("non-dropping-particle", "family"))
    whole = text_of(person.get("literal")) or text_of(person.get("name"))
    return whole or named(family.strip(), text_of(person.get("given")))


def _skipped(written: str, position: int) -> int:
    between = BETWEEN.match(written, position)
    return between.end() if between else position
