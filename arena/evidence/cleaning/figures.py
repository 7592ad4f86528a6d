"""Draws an image afresh from its pixels, so that nothing else in its file reaches a reader."""

import io
from contextlib import suppress

from PIL import Image, ImageCms, ImageOps

from arena.base.refusals import Refusal

FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP")
PHOTOGRAPHS = ("JPEG", "MPO")
NO_IMAGE = (
    "This is not a PNG, JPEG, GIF, WebP, TIFF or BMP image, or it is damaged. "
    "Save an SVG or a PDF as PNG first."
)


def redrawn(content: bytes, most_pixels: int, longest_side: int) -> bytes:
    """As JPEG if it came as one, and else as PNG. Of several frames it keeps the first."""
    too_big = Refusal("bad-figure", f"This image has more than {most_pixels:,} pixels, the limit.")
    try:
        given = Image.open(io.BytesIO(content), formats=FORMATS)
        if given.width * given.height > most_pixels:
            raise too_big
        image = _on_white(_in_srgb(_in_eight_bits(ImageOps.exif_transpose(given))))
    except Image.DecompressionBombError:
        raise too_big from None
    except (OSError, ValueError, SyntaxError, TypeError, EOFError):
        raise Refusal("bad-figure", NO_IMAGE) from None
    image.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    written = io.BytesIO()
    if given.format in PHOTOGRAPHS:
        image.save(written, "JPEG", quality=92, subsampling=0)
    else:
        image.save(written, "PNG")
    return written.getvalue()


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """A microscope's deep greys would all be cut off to white, so the brightest becomes white."""
    if not image.mode.startswith(("I", "F")):
        return image
    deep = image.convert("F")
    brightest = deep.getextrema()[1]
    scale = 255 / brightest if isinstance(brightest, float) and brightest > 0 else 1
    return deep.point(lambda grey: grey * scale).convert("L")


def _in_srgb(image: Image.Image) -> Image.Image:
    """Its profile is dropped, and a browser then takes it for sRGB."""
    if (profile := image.info.get("icc_profile")) and image.mode in ("RGB", "RGBA", "CMYK"):
        srgb, mode = ImageCms.createProfile("sRGB"), image.mode.replace("CMYK", "RGB")
        with suppress(ImageCms.PyCMSError, OSError):
            own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            return ImageCms.profileToProfile(image, own, srgb, outputMode=mode) or image
    return image


def _on_white(image: Image.Image) -> Image.Image:
    """Black lines on nothing could not be seen on a dark page. A new image has no metadata."""
    page, drawn = Image.new("RGB", image.size, "white"), image.convert("RGBA")
    page.paste(drawn, mask=drawn)
    return page
