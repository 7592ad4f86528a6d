"""Images. No pixel changes: JPEG, PNG and WebP only lose the blocks that are not picture."""

import base64
import io
import re
from collections.abc import Callable, Iterator

from PIL import ExifTags, Image, ImageSequence

from arena.evidence.cleaning import packages
from arena.evidence.cleaning.job import CleaningJob, Uncleanable

JPEG_MARKER = re.compile(rb"\xff([^\x00\x01\xd0-\xd8\xff])")
JPEG_END, JPEG_COMMENT, JPEG_APPLICATIONS = 0xD9, 0xFE, range(0xE0, 0xF0)
# The applications' blocks that say how to show its colours.
JPEG_KEPT = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")
PNG_KEPT = (
    b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP sBIT bKGD pHYs acTL fcTL fdAT".split()
)
WEBP_KEPT = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF", b"ICCP")
WEBP_HAS_EXIF_OR_XMP = 0b1100
JPEG_2000_KEPT = (b"jP  ", b"ftyp", b"rreq", b"jp2h", b"jp2c")
EDITORS = ("inkscape", "sodipodi", "ns.adobe.com", "bohemiancoding", "schemas.microsoft.com")
INLINE_IMAGE = re.compile(r"(data:image/[\w+.-]+;base64,)(.*)", re.S)


def jpeg(job: CleaningJob, content: bytes) -> bytes:
    """What follows its end goes too: phones put second pictures and video there."""
    job.is_a(".jpg")
    kept, at = [content[:2]], 2
    while (marker := JPEG_MARKER.search(content, at)) and marker[1][0] != JPEG_END:
        kind, start = marker[1][0], marker.end()
        end = start + int.from_bytes(content[start : start + 2])
        kept.append(content[at : marker.start()])
        body = content[start + 2 : end]
        if body.startswith(b"Exif\0"):
            kept.append(_orientation(body))
        elif kind not in (JPEG_COMMENT, *JPEG_APPLICATIONS) or body.startswith(JPEG_KEPT):
            kept.append(content[marker.start() : end])
        at = max(end, start)
    return b"".join([*kept, content[at : marker.end() if marker else None]])


def _orientation(block: bytes) -> bytes:
    """All that is kept of EXIF, or a photograph would lie on its side."""
    given, kept = Image.Exif(), Image.Exif()
    given.load(block)
    if (turn := given.get(ExifTags.Base.Orientation)) not in range(2, 9):
        return b""
    kept[ExifTags.Base.Orientation] = turn
    return b"\xff\xe1" + (len(body := kept.tobytes()) + 2).to_bytes(2) + body


def png(job: CleaningJob, content: bytes) -> bytes:
    job.is_a(".png")
    chunks = _blocks(content, 8, lambda head: int.from_bytes(head[:4]) + 12)
    return content[:8] + b"".join(chunk for chunk in chunks if chunk[4:8] in PNG_KEPT)


def webp(job: CleaningJob, content: bytes) -> bytes:
    job.is_a(".webp")
    chunks = _blocks(content, 12, lambda head: (int.from_bytes(head[4:], "little") + 9) // 2 * 2)
    body = bytearray(b"".join(chunk for chunk in chunks if chunk[:4] in WEBP_KEPT))
    if body.startswith(b"VP8X"):
        body[8] &= ~WEBP_HAS_EXIF_OR_XMP
    return b"RIFF" + (len(body) + 4).to_bytes(4, "little") + b"WEBP" + body


def jpeg_2000(job: CleaningJob, content: bytes) -> bytes:
    job.is_a(".jp2")
    # A length under 8 stands for one that is too long to state, which only the picture's is.
    boxes = _blocks(content, 0, lambda h: n if (n := int.from_bytes(h[:4])) >= 8 else len(content))
    return b"".join(box for box in boxes if box[4:8] in JPEG_2000_KEPT)


def _blocks(content: bytes, at: int, length: Callable[[bytes], int]) -> Iterator[bytes]:
    while at < len(content):
        yield content[at : (at := at + length(content[at : at + 8]))]


def gif(job: CleaningJob, content: bytes) -> bytes:
    job.is_a(".gif")
    written = io.BytesIO()
    Image.open(io.BytesIO(content), formats=["GIF"]).save(written, "GIF", save_all=True, comment="")
    return written.getvalue()


def tiff(job: CleaningJob, content: bytes) -> bytes:
    job.is_a(".tif")
    image, pages, written = Image.open(io.BytesIO(content), formats=["TIFF"]), [], io.BytesIO()
    for page in ImageSequence.Iterator(image):
        bits = page.getexif().get(ExifTags.Base.BitsPerSample)
        if isinstance(bits, tuple) and len(bits) > 1 and max(bits) > 8:
            raise Uncleanable("its colours would lose depth. Save it as PNG")
        pages.append(page.copy())
        pages[-1].info = {}
    scale = {"dpi": image.info["dpi"]} if "dpi" in image.info else {}
    first, *more = pages
    first.save(written, "TIFF", save_all=True, append_images=more, compression="tiff_lzw", **scale)
    return written.getvalue()


def svg(job: CleaningJob, content: bytes) -> bytes:
    job.is_a(".svg")
    root = packages.parsed(content)
    for name, element in packages.elements(root):
        job.was_active |= name == "script"
        if name in ("metadata", "script") or any(editor in element.tag for editor in EDITORS):
            packages.remove(element)
        for key, value in element.items():
            is_link = packages.local(key) == "href"
            stays = ("#", "http:", "https:") if name == "a" else ("#",)
            strays = is_link and not value.startswith(stays)
            if is_link and (inline := INLINE_IMAGE.match(value)):
                image = job.part("an image", base64.b64decode(inline[2]))
                element.set(key, inline[1] + base64.b64encode(image).decode())
            elif key.startswith("on") or strays or any(editor in key for editor in EDITORS):
                del element.attrib[key]
    job.text.append(packages.text_of(root))
    return packages.serialised(root)


# By how a file starts.
CLEANERS: dict[bytes, Callable[[CleaningJob, bytes], bytes]] = {
    rb"\xff\xd8\xff": jpeg,
    rb"\x89PNG\r\n": png,
    rb"RIFF....WEBP": webp,
    rb"\0\0\0\x0cjP  ": jpeg_2000,
    rb"GIF8[79]a": gif,
    rb"II[*+]\0|MM\0[*+]": tiff,
}
