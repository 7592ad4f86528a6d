"""Who is behind each handle. Administrators edit them."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from arena.people import access, actions
from arena.people.forms import GroupForm
from arena.people.models import Group


@login_required
def page(request: HttpRequest) -> HttpResponse:
    groups = list(Group.objects.prefetch_related("members"))
    initial = {}
    for group in groups:
        if group.handle == request.GET.get("edit"):
            initial = model_to_dict(group)
    form = GroupForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with form.showing_refusal():
            saved = actions.set_group(actor=access.member(request.user), **form.cleaned_data)
            messages.success(request, f"{saved} is saved.")
            return redirect("groups")
    return render(request, "people/groups.html", {"groups": groups, "form": form})
