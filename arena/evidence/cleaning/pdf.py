"""PDF. Saving it afresh also drops its earlier revisions, and whatever nothing refers to."""

import io
from collections.abc import Iterator

import pikepdf
import pypdfium2
from pikepdf import Array, Dictionary, Name, Object, Stream

from arena.evidence.cleaning.job import MOST_TEXT, CleaningJob, Uncleanable

# Wherever they stand. A figure that LaTeX includes brings its own, with its path.
NAMING = {"/Metadata", "/PieceInfo", "/LastModified", "/SpiderInfo", "/Thumb", "/OPI", "/URLS"}
NAMING |= {"/EmbeddedFiles", "/AF", "/Collection", "/Perms", "/DSS", "/CreatorInfo", "/User"}
NAMING_PREFIXES = ("/PTEX", "/AAPL")
OF_ANNOTATIONS = {"/M", "/CreationDate", "/NM"}
ACTIVE = {"/JavaScript", "/Launch", "/SubmitForm", "/ImportData", "/GoToR", "/GoToE", "/Rendition"}
MEDIA = {"/RichMedia", "/Screen", "/Movie", "/Sound", "/3D"}
WEB = ("http:", "https:", "ftp:", "mailto:", "doi:", "www.")


def clean(job: CleaningJob, content: bytes) -> bytes:
    job.is_a(".pdf")
    try:
        document = pikepdf.open(io.BytesIO(content))
    except pikepdf.PasswordError:
        raise Uncleanable("it has a password") from None
    for entry in _dictionaries(document):
        _disarm(job, entry)
        if job.blind:
            _unname(job, document, entry)
    if not (job.blind or job.was_active):
        return content
    for key in {*document.trailer.keys()} - {"/Root", "/Size"} if job.blind else ():
        del document.trailer[key]
    written = io.BytesIO()
    document.save(written, deterministic_id=True, fix_metadata_version=False)
    if job.blind:
        job.text += [*_strings(written.getvalue()), _text(written.getvalue())]
    return written.getvalue()


def _dictionaries(document: pikepdf.Pdf) -> Iterator[Object]:
    """Each once, with those that are written inside another."""
    waiting = list(document.objects)
    while waiting:
        one = waiting.pop()
        if isinstance(one, Dictionary | Stream):
            yield one
            inside = [value for _, value in one.items()]
        else:
            inside = list(one.as_list()) if isinstance(one, Array) else []
        waiting += [
            it for it in inside if isinstance(it, Dictionary | Array) and not it.is_indirect
        ]


def _disarm(job: CleaningJob, entry: Object) -> None:
    action, subtype = _name(entry, "/S"), _name(entry, "/Subtype")
    strays = action == "/URI" and not str(entry.get("/URI")).lower().startswith(WEB)
    if action in ACTIVE or strays:
        job.was_active |= not strays
        _keep_only(entry)
        entry.S, entry.N = Name.Named, Name("/None")
    if "/Rect" in entry and (subtype in MEDIA or (job.blind and subtype == "/FileAttachment")):
        job.was_active |= subtype in MEDIA
        _keep_only(entry, "/Type", "/Rect", "/AP", "/P")
        entry.Subtype = Name.Stamp
    # An action that fires by itself can tell a server who is reading.
    opens = entry.get("/OpenAction")
    calls = isinstance(opens, Dictionary) and _name(opens, "/S") != "/GoTo"
    for key in {"/AA", "/XFA", "/JavaScript", *["/OpenAction"] * calls} & {*entry.keys()}:
        job.was_active = True
        del entry[key]


def _unname(job: CleaningJob, document: pikepdf.Pdf, entry: Object) -> None:
    subtype, keys = _name(entry, "/Subtype"), {*entry.keys()}
    gone = {key for key in keys if key in NAMING or key.startswith(NAMING_PREFIXES)}
    if "/Rect" in keys and subtype:
        # A form's field goes by its /T, and any other annotation has its author there.
        gone |= OF_ANNOTATIONS | (set() if subtype == "/Widget" else {"/T"})
    if _name(entry, "/FT") == "/Sig":
        gone |= {"/V", "/AP", "/Kids"}
    if "/ByteRange" in keys or "/EF" in keys or _name(entry, "/Type") == "/Filespec":
        gone |= keys - {"/Type", "/Length"}
    for key in gone & keys:
        del entry[key]
    if isinstance(entry, Stream):
        _clean_image(job, document, entry)


def _clean_image(job: CleaningJob, document: pikepdf.Pdf, stream: Stream) -> None:
    """A photograph is kept as the file that it was, EXIF and all."""
    given = stream.get("/Filter")
    *outer, last = given.as_list() if isinstance(given, Array) and len(given) else [given]
    if not isinstance(last, Name) or last not in (Name.DCTDecode, Name.JPXDecode):
        return
    image, parameters = stream.read_raw_bytes(), stream.get("/DecodeParms")
    if outer:
        image = Stream(document, image, Filter=Array(outer)).read_bytes()
    if isinstance(parameters, Array):
        parameters = parameters[-1] if len(parameters) else None
    own = parameters if isinstance(parameters, Dictionary) else None
    stream.write(job.part("an image", image), filter=last, decode_parms=own)


def _name(entry: Object, key: str) -> str:
    return str(value) if isinstance(value := entry.get(key), Name) else ""


def _keep_only(entry: Object, *kept: str) -> None:
    for key in {*entry.keys()} - {*kept, "/Length"}:
        del entry[key]


def _strings(content: bytes) -> Iterator[str]:
    """Comments, links, bookmarks, alternative text and what is typed in a form."""
    with pikepdf.open(io.BytesIO(content)) as document:
        for entry in _dictionaries(document):
            yield from (str(it) for _, it in entry.items() if isinstance(it, pikepdf.String))


def _text(content: bytes) -> str:
    pages, room = [], MOST_TEXT
    for page in pypdfium2.PdfDocument(content):
        pages.append(page.get_textpage().get_text_range())
        page.close()
        if (room := room - len(pages[-1])) < 0:
            break
    # PDFium marks a word that is broken over two lines.
    return "\n".join(pages).replace("\ufffe", "").replace("\x02", "")
