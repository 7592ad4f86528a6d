"""Where someone is signed in. allauth's own page can end only all the others at once."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from arena.base.forms import whole_number
from arena.people import access, actions, queries


@login_required
def page(request: HttpRequest) -> HttpResponse:
    actor, cookie = access.member(request.user), request.session.session_key
    if "others" in request.POST:
        actions.sign_out_elsewhere(actor, keeping=cookie)
        messages.success(request, "You are signed out everywhere else.")
    elif chosen := whole_number(request, "sign_in"):
        actions.end_sign_in(actor=actor, sign_in=chosen)
        messages.success(request, "That browser is signed out.")
    if request.method == "POST":
        return redirect("usersessions_list")
    context = {"sign_ins": queries.sign_ins_of(actor, cookie)}
    return render(request, "people/sign_ins.html", context)
