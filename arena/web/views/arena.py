"""Reading an arena."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from arena.people.models import User
from arena.process.access import Access
from arena.process.access.extent import GONE, SIGNED_OUT, extent, why_narrowed
from arena.process.models import Comment
from arena.reading.history import find_arena, open_arena
from arena.reading.waiting import waiting_count
from arena.web.views.blocks import as_bytes, as_html, as_json
from arena.web.views.shared_regions import SharedRegions
from arena.web.views.viewer_regions import viewer_regions

# It is put in last, since each level of a template would copy all of it twice.
TRANSCRIPT = SafeString("<!-- transcript -->")


@require_safe
def page(request: HttpRequest, arena: int) -> HttpResponse:
    access = open_arena(request.user, arena)
    shared = SharedRegions(access)
    regions = {**shared.regions, **viewer_regions(request, access, shared.viewer_tasks)}
    transcript = as_bytes("transcript", regions.pop("transcript"))
    context = {
        "arena": access.arena,
        "shared": shared,
        "extent": extent(access),
        "regions": {**as_html(regions), "transcript": TRANSCRIPT},
        "why_not_ask": access.comments.why_not_comment(Comment.Kind.QUESTION),
    }
    before, _, after = render_to_string("web/page.html", context, request).partition(TRANSCRIPT)
    return HttpResponse([before, transcript, after])


@require_safe
def refresh(request: HttpRequest, arena: int) -> HttpResponse:
    """What a browser fetches when its socket says that its view has changed.

    It gives the tags of the blocks that it has, by region, and is sent only the others.
    """
    only = request.GET.get("only")
    if only == "access":
        return JsonResponse({"closed": _why_closed(request, arena)})
    access = open_arena(request.user, arena)
    shared = SharedRegions(access)
    regions = dict(viewer_regions(request, access, shared.viewer_tasks))
    update: dict[str, object] = {"own": shared.own_revision}
    if only != "own":
        regions |= shared.regions
        update["cursor"] = shared.cursor
    if isinstance(request.user, User):
        update["waiting"] = waiting_count(request.user)
    shown = {name: list(filter(None, tags.split("."))) for name, tags in request.GET.dict().items()}
    return JsonResponse({**update, "regions": as_json(regions, shown)})


def _why_closed(request: HttpRequest, arena: int) -> str:
    """A private arena and one that does not exist get the same answer."""
    if found := find_arena(arena):
        return why_narrowed(Access(request.user, found), request.GET.get("extent", ""))
    return GONE if isinstance(request.user, User) else SIGNED_OUT
