"""Entering a contribution for someone who spoke it aloud."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from arena.base.forms import whole_number
from arena.base.refusals import Refusal
from arena.officers.admin.site import in_office, site
from arena.people.access import member
from arena.process.actions import answering
from arena.process.queries.answers import on_behalf_of
from arena.web.forms.answer import AnswerForm, typed
from arena.web.queries.preview import preview


@site.page("arenas/<int:arena>/spoken/", "spoken")
def enter_on_behalf(request: HttpRequest, arena: int) -> HttpResponse:
    access, seat = in_office(request, arena), request.GET.get("on", "")
    data, reason = typed(request.POST), request.POST.get("_reason", "")
    context = {"arena": access.arena, "reason": reason, "typed": data}
    try:
        speaker, phase = on_behalf_of(access, seat)
    except Refusal as closed:
        return render(request, "admin/spoken.html", {**context, "closed": closed}, status=409)
    form, refusal, previews = AnswerForm(speaker, phase, data), None, []
    try:
        if "_confirm" in request.POST:
            answering.enter_spoken(
                actor=member(request.user),
                arena=access.arena,
                stage=whole_number(request, "_stage") or 0,
                seat=seat,
                given=form.answers(),
                reason=reason,
            )
            messages.success(request, f"It is entered for {speaker.person}, and labelled so.")
            return redirect("admin:arena", arena)
        if request.method == "POST":
            answering.validate(speaker, phase, form.answers())
            previews = preview(speaker, phase, form.answers())
    except Refusal as error:
        form, refusal = AnswerForm(speaker, phase, data, error.fields), error
    shown = {"form": form, "speaker": speaker.person, "stage": access.state.stage}
    context |= {**shown, "problem": refusal, "previews": previews}
    return render(request, "admin/spoken.html", context, status=422 if refusal else 200)
