"""Zip archives, which Office files are too, and the XML inside them."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

from lxml import etree

from arena.base.archives import CLUTTER
from arena.evidence.cleaning.job import CleaningJob, Uncleanable

Element = Any


def names_in(content: bytes) -> set[str]:
    return set(zipfile.ZipFile(io.BytesIO(content)).namelist())


def unpacked(job: CleaningJob, content: bytes) -> dict[str, bytes]:
    """No size that the archive states is trusted."""
    packed, parts = zipfile.ZipFile(io.BytesIO(content)), {}
    for member in (member for member in packed.infolist() if not member.is_dir()):
        if member.flag_bits & 1:
            raise Uncleanable("it has a password")
        with packed.open(member) as file:
            parts[member.filename] = file.read(job.room + 1)
        job.room -= len(parts[member.filename])
        if job.room < 0:
            raise MemoryError
    return parts


def packed(parts: Mapping[str, bytes]) -> bytes:
    """With no dates, owners or comments. OpenDocument wants its `mimetype` uncompressed."""
    written = io.BytesIO()
    with zipfile.ZipFile(written, "w") as archive:
        for name, content in parts.items():
            method = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return written.getvalue()


def archive(job: CleaningJob, content: bytes) -> bytes:
    """A folder that holds it all usually has the archive's own name, so it goes too."""
    job.is_a(".zip")
    every = unpacked(job, content)
    parts = {name: one for name, one in every.items() if not {*name.split("/")} & {*CLUTTER}}
    if len({name.partition("/")[0] for name in parts}) == 1 and all("/" in n for n in parts):
        parts = {name.partition("/")[2]: one for name, one in parts.items()}
    job.text.extend(parts)
    return packed({name: job.part(name, one) for name, one in parts.items()})


def parsed(content: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities="internal", remove_comments=True, huge_tree=True)  # type: ignore[arg-type]
    return etree.fromstring(content, parser)


def serialised(root: Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)


def elements(root: Element) -> Iterator[tuple[str, Element]]:
    """Each with its name, less its namespace. They can be removed on the way."""
    return ((local(element.tag), element) for element in list(root.iter(etree.Element)))


def local(name: str) -> str:
    return name.rpartition("}")[2]


def remove(element: Element) -> None:
    """The text that follows it stays."""
    if (parent := element.getparent()) is None:
        return
    if element.tail and (before := element.getprevious()) is not None:
        before.tail = (before.tail or "") + element.tail
    elif element.tail:
        parent.text = (parent.text or "") + element.tail
    parent.remove(element)


def text_of(root: Element) -> str:
    """A word can be split over several runs, so only paragraphs and cells are set apart."""
    ends = ("p", "h", "si", "c", "comment", "tab", "br", "s", "text", "oddHeader", "oddFooter")
    said = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            said.append(element.text or "")
        else:
            said.append("\n" * (local(element.tag) in ends) + (element.tail or ""))
    return "".join(said)
