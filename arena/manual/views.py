"""Anyone may read the manual."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from arena.manual import pages
from arena.manual.contents import CONTENTS, NAMES


@require_safe
def contents(request: HttpRequest) -> HttpResponse:
    groups = {job: _listed(group) for job, group in CONTENTS.items()}
    return render(request, "manual/contents.html", {"groups": groups})


@require_safe
def page(request: HttpRequest, topic: str) -> HttpResponse:
    if topic not in NAMES:
        raise Http404
    job, group = next((job, group) for job, group in CONTENTS.items() if topic in group)
    others = _listed({name: about for name, about in group.items() if name != topic})
    context = {"page": pages.page(topic), "job": job, "others": others}
    return render(request, "manual/page.html", context)


@require_safe
def file(request: HttpRequest, filename: str) -> HttpResponse:
    if not (path := pages.files().get(filename)):
        raise Http404
    return HttpResponse(path.read_bytes(), content_type=pages.FILE_TYPES[path.suffix])


def _listed(group: dict[str, str]) -> list[tuple[str, str, str]]:
    return [(pages.title_of(name), pages.address_of(name), about) for name, about in group.items()]
