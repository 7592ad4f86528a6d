"""`{% remember a b %}…{% endremember %}` draws its part once for each set of those values.

They must be all that the part follows from, beside the time zone. Unlike Django's `{% cache %}`,
it takes less time than one line of a list does to draw, and an erasure empties it.
"""

from django import template
from django.template.base import FilterExpression, Parser, Token
from django.utils import timezone

from arena.base.caches import MemoryCache

register = template.Library()
_fragments = MemoryCache[str](2_000_000, lambda html: 200 + len(html))


class RememberedPart(template.Node):
    def __init__(self, nodelist: template.NodeList, values: list[FilterExpression]) -> None:
        self.nodelist, self.values = nodelist, values

    def render(self, context: template.Context) -> str:
        values = [value.resolve(context) for value in self.values]
        key = (self, timezone.get_current_timezone(), *values)
        return _fragments.get(key) or _fragments.put(key, self.nodelist.render(context))


@register.tag
def remember(parser: Parser, token: Token) -> RememberedPart:
    values = [parser.compile_filter(value) for value in token.split_contents()[1:]]
    part = parser.parse(("endremember",))
    parser.delete_first_token()
    return RememberedPart(part, values)
