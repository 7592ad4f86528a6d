"""Word, Excel and PowerPoint files, and OpenDocument. Comments and tracked changes stay, unnamed.

Each is edited as the XML that it is, since a library that models a document drops what it does
not know.
"""

import posixpath
import re
from collections.abc import Iterable
from urllib.parse import unquote

from arena.base.text import matching
from arena.evidence.cleaning import packages
from arena.evidence.cleaning.job import CleaningJob
from arena.evidence.cleaning.packages import Element, elements, local, remove

CONTENT_TYPES = "[Content_Types].xml"
SUFFIXES = {"word/": ".docx", "xl/": ".xlsx", "ppt/": ".pptx"}
NOBODY = "Author"
XML = (".xml", ".rels")
# By the last word of a relationship's type, since a part can have any name.
ACTIVE = {"vbaProject", "wordVbaData", "keyMapCustomizations", "control", "activeXControlBinary"}
ACTIVE |= {"xlMacrosheet", "xlIntlMacrosheet"}
NAMING = {"core-properties", "extended-properties", "custom-properties", "thumbnail", "people"}
NAMING |= {"extendedProperties", "customProperties", "customXml", "customXmlProps", "origin"}
NAMING |= {"signature", "printerSettings", "attachedTemplate", "classificationlabels", "tags"}
NAMING |= {"changesInfo", "revisionInfo", "documenttasks", "commentsExtensible", "recipientData"}
NAMING_FOLDERS = ("docProps/", "customXml/", "docMetadata/", "_xmlsignatures/", "[trash]/")
NAMING_ELEMENTS = {"absPath", "fileSharing", "docVars", "mailMerge", "rsids", "presenceInfo"}
NAMING_ELEMENTS |= {"docId", "revisionPtr", "permStart", "permEnd", "webPublishItems"}
NAMES = {"author", "initials", "userName", "refreshedBy", "userId", "user"}
NAMES_ON = dict.fromkeys(["cmAuthor", "author", "userInfo", "customWorkbookView"], "name")
NAMES_ON |= {"person": "displayName"}
PATHS = {"odcFile", "sourceFile", "connection"}
DATES = {"date", "dateUtc", "dt", "dT", "refreshedDate"}
# A picture is called, or described, by the file that it was inserted from.
PICTURES = {"docPr", "cNvPr", "imagedata"}
FILE_LIKE = re.compile(r"\\|^/|^file:|:Users:|\.\w{3,4}$")
PATH = re.compile(r"""(?:file:/+|\b[A-Za-z]:[\\/]|\\\\|/(?:Users|home)/)[^"']*""")
CALLS_OUT = re.compile(r"\b(?:DDE|DDEAUTO|INCLUDETEXT)\b", re.I)
WEB = ("http:", "https:", "ftp:", "mailto:", "#")

OF_OPEN_DOCUMENT = {"creator", "initial-creator", "creator-initials", "sender-initials"}
ACTIVE_FOLDERS = ("Basic/", "Scripts/")


def open_xml(job: CleaningJob, content: bytes) -> bytes:
    parts = packages.unpacked(job, content)
    job.is_a(next((s for at, s in SUFFIXES.items() if any(n.startswith(at) for n in parts)), ""))
    trees = {name: packages.parsed(one) for name, one in parts.items() if name.endswith(XML)}
    gone = {name for name in parts if job.blind and name.startswith(NAMING_FOLDERS)}
    for name in [name for name in trees if name.endswith(".rels")]:
        folder = posixpath.dirname(posixpath.dirname(name))
        source = posixpath.join(folder, posixpath.basename(name).removesuffix(".rels"))
        gone |= _cut(job, trees[name], folder, trees.get(source))
    gone |= {posixpath.join(f, "_rels", f"{n}.rels") for f, n in map(posixpath.split, gone)}
    for _, element in elements(trees[CONTENT_TYPES]):
        if element.get("PartName", "").removeprefix("/") in gone:
            remove(element)
    trees = {name: root for name, root in trees.items() if name not in gone}
    for root in trees.values():
        _disarm(job, root)
    if job.blind:
        authors = {author for root in trees.values() for author in _unname(root)}
        for name, root in trees.items():
            if "comment" in name.lower():
                _unsign(root, authors)
            job.text += [packages.text_of(root), *_labels(root)]
    return _repacked(job, {n: one for n, one in parts.items() if n not in gone}, trees)


def _cut(job: CleaningJob, relationships: Element, folder: str, source: Element | None) -> set[str]:
    """Takes out the relationships that must go, and their uses. Returns the parts they led to."""
    gone, ids = set(), set()
    for one in list(relationships):
        kind, target = one.get("Type", "").rpartition("/")[2], one.get("Target", "")
        is_outside = one.get("TargetMode") == "External"
        is_remote = is_outside and target.lower().startswith(("http", "ftp", "mhtml", "\\\\"))
        # What is fetched on opening can run, and tells a server who is reading.
        fetched = is_remote and kind != "hyperlink"
        job.was_active |= kind in ACTIVE or fetched
        if kind in ACTIVE or (kind in NAMING and (job.blind or fetched)):
            remove(one)
            ids.add(one.get("Id"))
            gone.add(posixpath.normpath(posixpath.join(folder, unquote(target))).lstrip("/"))
        elif fetched or (is_outside and job.blind and not target.lower().startswith(WEB)):
            one.set("Target", "removed")
    for name, element in elements(source) if ids and source is not None else ():
        for key, value in element.items():
            if "relationships}" in key and value in ids:
                del element.attrib[key]
                if name != "pageSetup":
                    remove(element)
    return gone


def _disarm(job: CleaningJob, root: Element) -> None:
    """A field's instruction can be split over the runs of its paragraph."""
    for name, element in elements(root):
        runs = list(element.iter("{*}instrText")) if name == "p" else []
        if CALLS_OUT.search("".join(run.text or "" for run in runs)):
            job.was_active = True
            for run in runs:
                run.text = ""
        for key, value in element.items() if name in ("fldSimple", "ddeLink") else ():
            if local(key) in ("ddeService", "ddeTopic") or CALLS_OUT.search(value):
                job.was_active = True
                element.set(key, "")


def _unname(root: Element) -> set[str]:
    """Returns the names that it took out."""
    found = set()
    for name, element in elements(root):
        if name in NAMING_ELEMENTS:
            remove(element)
        # Excel ties a threaded comment to its note by an author that is only an id.
        elif name == "author" and element.text and not element.text.startswith("tc="):
            found.add(element.text)
            element.text = NOBODY
        elif (
            name == "instrText" and element.text and "://" not in element.text.replace("file:", "")
        ):
            element.text = PATH.sub("removed", element.text)
        for key, value in element.items():
            attribute = local(key)
            if attribute in NAMES or attribute == NAMES_ON.get(name):
                found |= {value} if attribute != "initials" else set()
                element.set(key, NOBODY[0] if attribute == "initials" else NOBODY)
            elif attribute.startswith("rsid") or (attribute in DATES and ":" in value):
                del element.attrib[key]
            elif attribute in PATHS or (name in PICTURES and FILE_LIKE.search(value)):
                element.set(key, "")
    return found


def _unsign(root: Element, authors: Iterable[str]) -> None:
    """Excel starts a note with its author's name, and a reply can mention another's."""
    named = matching(author for author in authors if len(author.strip()) > 1)
    for _, element in elements(root):
        if element.text:
            element.text = named.sub(NOBODY, element.text)


def _labels(root: Element) -> Iterable[str]:
    """What is read from attributes: the names of sheets and styles, alternative text, and links."""
    wanted = ("name", "descr", "title", "Target", "href", "instr", "string")
    return {v for _, one in elements(root) for key, v in one.items() if local(key) in wanted}


def open_document(job: CleaningJob, content: bytes) -> bytes:
    parts = packages.unpacked(job, content)
    kind = parts["mimetype"].rpartition(b".")[2]
    job.is_a({b"text": ".odt", b"spreadsheet": ".ods", b"presentation": ".odp"}.get(kind, ""))
    gone = {name for name in parts if name.startswith(ACTIVE_FOLDERS)}
    job.was_active |= any(not name.endswith(("-lc.xml", "-lb.xml")) for name in gone)
    if job.blind:
        gone |= {name for name in parts if name.startswith(("Thumbnails/", "Versions"))}
        gone |= {n for n in parts if n.endswith(("meta.xml", "settings.xml", "signatures.xml"))}
        gone |= {"layout-cache"}
    parts = {name: one for name, one in parts.items() if name not in gone}
    trees = {n: packages.parsed(one) for n, one in parts.items() if one and n.endswith(".xml")}
    for root in trees.values():
        for name, element in elements(root):
            about = {local(key): key for key in element.attrib}
            if name == "event-listeners" or element.get(about.get("full-path", "-")) in gone:
                remove(element)
            elif job.blind and name in OF_OPEN_DOCUMENT:
                element.text = NOBODY
            elif job.blind and name == "frame" and "name" in about:
                del element.attrib[about["name"]]
            elif job.blind and name == "date" and "purl.org" in element.tag:
                element.text = "1980-01-01T00:00:00"
            elif job.blind and element.get(about.get("href", "-"), "").startswith(
                ("file:", "../", "/")
            ):
                element.set(about["href"], "removed")
        job.text += [packages.text_of(root), *_labels(root)]
    return _repacked(job, parts, trees)


def _repacked(job: CleaningJob, parts: dict[str, bytes], trees: dict[str, Element]) -> bytes:
    def written(name: str, content: bytes) -> bytes:
        if name in trees:
            return packages.serialised(trees[name])
        return content if name.endswith((".odttf", ".fntdata")) else job.part(name, content)

    return packages.packed({name: written(name, content) for name, content in parts.items()})
