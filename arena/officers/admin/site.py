"""The admin site, and the base of its lists. Nothing here saves a row."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.apps import apps
from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, path

from arena.base import fulltext
from arena.base.refusals import NotFound, Refusal
from arena.base.text import plain
from arena.process.access import Access
from arena.process.access.scopes import has_admin
from arena.reading.history import open_arena

FRAME = "admin/frame.html"
NO_OFFICE = "The admin is for clerks, conflict officers and others who hold an office here."


class OfficersSite(admin.AdminSite):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.pages: list[URLPattern] = []

    def has_permission(self, request: HttpRequest) -> bool:
        return has_admin(request.user)

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        """There is one way to sign in, which is the site's."""

        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            if not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            if not self.has_permission(request):
                raise Refusal("no-office", NO_OFFICE)
            return view(request, *args, **kwargs)

        return guarded

    def page(self, route: str, name: str) -> Callable[[Any], Any]:
        def declare(view: Any) -> Any:
            self.pages.append(path(route, self.admin_view(view), name=name))
            return view

        return declare

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return {}

    def get_urls(self) -> list[URLPattern | URLResolver]:
        """None of the stock pages: they would show and edit rows without asking the policy."""
        listed = filter(self.is_registered, apps.get_models())
        lists = [url for model in listed for url in self.get_model_admin(model).get_urls()]
        return [path("login/", _login, name="login"), *self.pages, *lists]


class Listing(admin.ModelAdmin):  # type: ignore[type-arg]
    """A read-only list. Its `get_queryset` asks the policy, and only its own filters apply."""

    route: str
    title: str
    empty: str
    change_list_template = "admin/listing.html"
    list_display_links = None
    actions = None
    sortable_by = ()
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    list_per_page = 50
    list_max_show_all = 0

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.changelist_view)
        return [path(f"{self.route}/", view, name=self.route)]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        allowed = {"q", "p", "e", *self.filter_parameters}
        if request.method not in ("GET", "HEAD") or request.GET.keys() - allowed:
            return redirect(request.path)  # The stock list would filter on any column at all.
        context = {"title": self.title, "empty": self.empty, **(extra_context or {})}
        return super().changelist_view(request, context)

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        """A field that starts with = must be the whole of what is sought."""
        if not (sought := plain(search_term)[:200].strip()):
            return queryset, False
        exact = [name[1:] for name in self.search_fields if name[0] == "="]
        worded = [name for name in self.search_fields if name[0] != "="]
        found = Q(pk__in=fulltext.among(queryset, sought, *worded))
        for name in exact:
            found |= Q(**{f"{name}__iexact": sought})
        return queryset.filter(found), False

    @property
    def filter_parameters(self) -> list[str]:
        return [f"{name}__exact" for name in self.list_filter]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def in_office(request: HttpRequest, arena: int) -> Access:
    """An office grants the admin for its own arenas, and no others."""
    access = open_arena(request.user, arena)
    if not access.member.is_officer:
        raise access.permissions.why_shut_out() or NotFound
    return access


def _login(request: HttpRequest) -> HttpResponse:
    return redirect("admin:index")


site = OfficersSite("admin")
