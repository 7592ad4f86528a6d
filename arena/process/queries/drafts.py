"""What the fields of an answer that is still being written may know."""

from dataclasses import replace

from arena.evidence.source_cache import DraftSourceCache
from arena.process.access import Access
from arena.process.hooks import quotation_test
from arena.process.queries.answers import field_context
from arena.spec import Phase
from arena.spec.fields import FieldContext


def draft_context(access: Access, phase: Phase) -> FieldContext:
    """Anything can be typed into a draft, so it is not read against the whole library."""
    context = field_context(access, phase)
    source_cache = DraftSourceCache(access.person, shown=(source.ref for source in context.frozen))
    return replace(context, library=source_cache, check_quotation=quotation_test(access))
