from django import template

from arena.manual import pages, screens

register = template.Library()


@register.simple_tag(takes_context=True)
def help_address(context: template.Context) -> str:
    """The mechanism comes from the arena that the view has opened, so a 404 gives none away."""
    match = getattr(context.get("request"), "resolver_match", None)
    if match is None:
        return ""
    procedure = getattr(context.get("arena"), "procedure", None) or context.get("procedure")
    mechanism = getattr(procedure, "slug", "") or match.kwargs.get("mechanism", "")
    place = screens.place_for(match.view_name, mechanism)
    return pages.address_of(place) if place else ""
