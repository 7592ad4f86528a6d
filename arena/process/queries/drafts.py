"""What the fields of an answer that is still being written may know."""

from dataclasses import replace

from arena.evidence.shelf import DraftShelf
from arena.process.access import Access
from arena.process.fields import Context
from arena.process.procedure import Phase
from arena.process.queries.answers import field_context


def draft_context(access: Access, phase: Phase) -> Context:
    """Anything can be typed into a draft, so it is not read against the whole library."""
    context = field_context(access, phase)
    shelf = DraftShelf(access.person, shown=(source.ref for source in context.frozen))
    return replace(context, catalogue=shelf)
