"""Who holds which office, and appointing and relieving them."""

from django.contrib import admin, messages
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import format_html

from arena.base.forms import WhyForm
from arena.base.refusals import Refusal
from arena.base.templatetags.crux import when
from arena.officers.actions import offices
from arena.officers.admin.site import Listing, site
from arena.officers.forms.clerking import OfficeForm
from arena.people.access import member
from arena.process.access.scopes import free_to_see, presided_by, visible_offices
from arena.process.models import Office


@admin.register(Office, site=site)
class Offices(Listing):
    route, title = "offices", "Offices"
    empty = "Nobody holds an office yet. Appoint a clerk and a conflict officer."
    change_list_template = "admin/offices.html"
    list_display = ["holder", "office", "held_for", "given", "ended"]
    list_filter = ["kind"]
    search_fields = ["holder__name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Office]:
        known = visible_offices(member(request.user)).order_by(F("ended_at").desc(nulls_first=True))
        return known.select_related("holder", "arena", "given_by", "ended_by")

    def office(self, office: Office) -> str:
        return office.get_kind_display()

    def held_for(self, office: Office) -> str:
        return str(office.arena or "The whole installation")

    def given(self, office: Office) -> str:
        by = office.given_by or "the Senate"
        return format_html("By {}, {}: “{}”", by, when(office.given_at), office.reason)

    def ended(self, office: Office) -> str:
        if office.ended_at is None:
            address = reverse("admin:relieve", args=[office.pk])
            return format_html('<a href="{}">End it</a>', address)
        by = office.ended_by or "the Senate"
        return format_html("By {}, {}: “{}”", by, when(office.ended_at), office.end_reason)


@site.page("offices/appoint/", "appoint")
def appoint(request: HttpRequest) -> HttpResponse:
    actor = member(request.user)
    arenas = free_to_see(actor) if actor.is_superuser else presided_by(actor)
    arenas = arenas.filter(archived_at=None).order_by("-pk")
    if not (actor.is_superuser or arenas.exists()):
        raise Refusal("not-administrator", "An administrator or a presiding officer appoints.")
    form = OfficeForm(request.POST or None, arenas, site_wide=actor.is_superuser)
    form.initial["arena"] = request.GET.get("arena")
    if form.is_valid():
        with form.showing_refusal():
            office = offices.appoint(actor=actor, **form.cleaned_data)
            messages.success(
                request, f"{office.holder} is now {office.get_kind_display().lower()}."
            )
            return redirect("admin:offices")
    return _form_page(request, form, "Appoint an officer")


@site.page("offices/<int:office>/end/", "relieve")
def relieve(request: HttpRequest, office: int) -> HttpResponse:
    actor, form = member(request.user), WhyForm(request.POST or None)
    found = get_object_or_404(visible_offices(actor), pk=office)
    if form.is_valid():
        with form.showing_refusal():
            offices.relieve(actor=actor, office=found, **form.cleaned_data)
            messages.success(request, "The office has ended.")
            return redirect("home" if found.holder == actor else "admin:offices")
    return _form_page(
        request, form, f"Relieve {found.holder} as {found.get_kind_display().lower()}"
    )


def _form_page(request: HttpRequest, form: OfficeForm | WhyForm, title: str) -> HttpResponse:
    context = {"form": form, "title": title}
    return render(request, "admin/form.html", context, status=422 if form.is_bound else 200)
