"""Reads a list of people: a table, or addresses as a mail program has them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from arena.base import tables, text
from arena.base.faults import Faults
from arena.base.refusals import Refusal

MOST_PEOPLE = 1000
COLUMNS = ["email", "name", "role", "group", "first_name", "last_name"]
ADDRESS = re.compile(
    r"(?<![^\s<>,;:|\"()\[\]])(?:mailto:)?([^\s<>,;:|\"()\[\]]{1,300}@[^\s<>,;|\"()\[\]]*)", re.I
)
# These are parts of some names, and of no address.
JOINERS = "\u200c\u200d"
# What each column may be called.
HEADINGS = {
    "first_name": re.compile(r"(?:.*_)?(?:first|given|fore)_?names?|first"),
    "last_name": re.compile(r"(?:.*_)?(?:last|family|sur)_?names?|last"),
    "email": re.compile(r"(?:.*_)?e_?mail(?:_.*|address)?"),
    "name": re.compile(r"(?:.*_)?(?:full|display)?name(?:_.*)?|participant|panell?ist|person"),
}
NOT_THEIR_OWN = re.compile(
    r"user|middle|file|group|institut|organi[sz]|company|universit|department|project|team"
    r"|supervisor|assistant|hospital|employer|(?:^|_)lab(?:_|$)|label|type|consent"
)
LEADS_IN = re.compile(r"^\s*(?:(?:to|cc|bcc|from):|[-*•]\s|\d{1,4}[.)]\s|(?:and|&)\s)", re.I)
AROUND_A_NAME = " \t,;|:<>-–—"


@dataclass(frozen=True)
class RosterRow:
    line: int
    email: str
    name: str = ""
    role: str = ""
    group: str = ""
    is_title: bool = False


def read(content: bytes) -> list[RosterRow]:
    try:
        rows = tables.read(content, COLUMNS[:1], COLUMNS[1:], naming=_columns)
        entries = list(map(_of_row, rows))
    except Refusal as refusal:
        if refusal.code != "no-header" or tables.is_workbook(content):
            raise
        entries = _loose(text.decode(content))
    if not any("@" in entry.email for entry in entries):
        raise Refusal("empty", "There is no email address in this. Give one on each line.")
    if len(entries) > MOST_PEOPLE:
        message = f"This lists {len(entries):,} people. Invite up to {MOST_PEOPLE:,} at a time."
        raise Refusal("too-big", message)
    return entries


def _columns(header: list[str]) -> list[str]:
    """A column with the very name outranks those that only mention it, as a form's questions do."""
    names = list(map(tables.column_name, header))
    if sum(map(bool, names)) < 2 or any(re.search(r"[@;\t|]", cell.strip()) for cell in header):
        return names
    words = [re.sub(r"[\W_]+", "_", name).strip("_") for name in names]
    kinds = [
        next((kind for kind, heading in HEADINGS.items() if heading.fullmatch(word[:200])), "")
        for word in ("" if NOT_THEIR_OWN.search(word) else word for word in words)
    ]
    for place, word in enumerate(words):
        if re.search("first_(?:name_)?(?:and_)?(?:last|sur)", word):
            kinds[place] = "name"
    if "email" not in (*names, *kinds):
        return names
    has_both = {"first_name", "last_name"} <= {*kinds}
    for kind in (kind for kind in HEADINGS if kind not in names):
        places = (
            [] if kind == "name" and has_both else [n for n, k in enumerate(kinds) if k == kind]
        )
        if places[1:]:
            either = text.listing((f"“{text.shorten(header[n].strip())}”" for n in places), "or")
            called = kind.replace("_", " ")
            message = f"Which column has the {called}: {either}? Call that one “{called}”."
            raise Refusal("bad-header", message)
        for place in places:
            names[place] = kind
    return names


def _of_row(row: tables.Row) -> RosterRow:
    cells, written = row.cells, text.visible(row.cells["email"], JOINERS)[:1000]
    found = list(ADDRESS.finditer(written))
    email = _address(found[0]) if len(found) == 1 else written.lower()
    name, first, last = (text.visible(cells[c]) for c in ("name", "first_name", "last_name"))
    if last and last.casefold() not in name.casefold():
        name = f"{first or name} {last}".strip()
    beside = _name(written[: found[0].start()]) if len(found) == 1 else ""
    return RosterRow(row.line, email, name or first or beside, cells["role"], cells["group"])


def _address(found: re.Match[str]) -> str:
    return text.visible(found[1], JOINERS).strip(".'‘’“”").lower()


def _loose(written: str) -> list[RosterRow]:
    """With no header, a line holds addresses and at most a name for each."""
    entries, faults, begun = list[RosterRow](), Faults(), False
    for number, line in enumerate(text.visible(text.plain(written)).split("\n"), 1):
        if "@" in line and ADDRESS.search(line):
            begun = True
            with faults.noted():
                entries += _recipients(number, line)
        elif line.strip(' \t,;|<>"'):
            entries.append(RosterRow(number, text.one_line(line), is_title=not begun))
    faults.refuse()
    return entries


def _recipients(number: int, line: str) -> Iterator[RosterRow]:
    # A mail program shows someone whose name it lacks as "ann@example.org" <ann@example.org>.
    line = re.sub(r"""(?<![^\s,;])["']*[^\s"'<>,;@]++@[^\s"'<>,;]++["']*+ ?(?=<)""", "", line)
    found = list(ADDRESS.finditer(line))
    before, starts_bare = line[: found[0].start()], not _name(line[: found[0].start()])
    for match, following in zip(found, [*found[1:], None], strict=True):
        gap = line[match.end() : following.start() if following else None].lstrip(">)]\"'")
        after, rest = _parted(gap) if following else (gap, "")
        is_bracketed = before.endswith(("<", "(", "["))
        *strays, before = re.split(r';(?=[^"]*$)', before) if is_bracketed else [before]
        yield from (RosterRow(number, _name(stray)) for stray in strays if _name(stray))
        cells = [cell for cell in map(_name, _cells(before, is_bracketed) + _cells(after)) if cell]
        is_unclear = (
            starts_bare and cells and before.rstrip().endswith((",", ";")) and _name(before)
        )
        if is_bracketed and _name(before) and after.lstrip().startswith((";", ",")):
            yield RosterRow(number, _address(match), cells[0])
            yield from (RosterRow(number, stray) for stray in cells[1:])
        elif cells[1:] or is_unclear:
            message = f"Row {number} has several columns. Name them in a row above it."
            raise Refusal("bad-row", message)
        else:
            yield RosterRow(number, _address(match), "".join(cells))
        before = rest


def _parted(gap: str) -> tuple[str, str]:
    """What lies between two addresses, as the part that belongs to each."""
    own = re.match(r'\s*\([^()]*\)|[^,;\t|"<]*(?=[,;\t|])', gap)
    if not own or (gap.endswith("<") and gap[own.end() :].startswith(",") and own[0].strip(" ")):
        return (own[0], gap[own.end() :]) if own and "(" in own[0] else ("", gap)
    return own[0], gap[own.end() :]


def _cells(words: str, is_one: bool = False) -> list[str]:
    return [words] if is_one else re.findall(r'(?:"[^"]*"|\([^()]*\)|[^,;\t|])+', words)


def _name(words: str) -> str:
    name = LEADS_IN.sub("", words.lstrip(" \t,;|")).rstrip("([").strip(AROUND_A_NAME)
    if name[:1] + name[-1:] in ("()", "''", "“”"):
        name = name[1:-1]
    return text.one_line(name.replace('"', "").replace("\\", "")).strip("'")
