"""The words of someone's own draft, which may also be a Word file."""

from io import BytesIO

from arena.base import isolated
from arena.base.refusals import Refusal, refuse_over
from arena.evidence.papers import reading

ZIP = b"PK\x03\x04"


def text_of(content: bytes) -> str:
    """Its paragraphs, with an empty line between them."""
    refuse_over(content, reading.MOST_BYTES)
    if content.startswith(ZIP):
        return isolated.run(_from_word, content, seconds=reading.LONGEST_SECONDS)
    return "\n\n".join(paragraph.text for paragraph in reading.read(content).paragraphs)


def _from_word(content: bytes) -> str:
    from docx import Document  # Slow to import, and seldom needed.

    try:
        paragraphs = Document(BytesIO(content)).paragraphs
    except Exception:  # It raises whatever the archive or its XML does.
        raise Refusal("not-a-paper", "This is not a Word file. Save it as .docx or PDF.") from None
    return "\n\n".join(paragraph.text for paragraph in paragraphs)
