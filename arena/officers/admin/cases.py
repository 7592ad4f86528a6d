"""One conflict: what was raised, what bears on it, and the remedies, side by side."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from arena.officers.admin.site import in_office, site
from arena.officers.queries.cases import file_of
from arena.officers.views.officers_acts import CONFLICT_ACTS


@site.page("arenas/<int:arena>/cases/", "case")
def case(request: HttpRequest, arena: int) -> HttpResponse:
    access = in_office(request, arena)
    file, remedies = file_of(access, request.GET.get("on", "")), []
    for name in file.moves if file else []:
        act = CONFLICT_ACTS[name]
        form = act.form(None, access, file.case.key if file else "")
        form.auto_id = f"{name}_%s"
        remedies.append((name, act, form))
    context = {"arena": access.arena, "file": file, "remedies": remedies}
    return render(request, "admin/case.html", context)
