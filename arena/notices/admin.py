"""What was sent and what failed. A personal link is never shown, and cannot be searched for."""

from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from arena.base.templatetags.crux import when
from arena.base.text import count
from arena.notices.actions import retry_failed
from arena.notices.models import Notice
from arena.notices.queries import mail_log
from arena.officers.admin.arenas import arena_link
from arena.officers.admin.site import Listing, site
from arena.people.access import member


@admin.register(Notice, site=site)
class Notices(Listing):
    route, title = "notices", "Notices"
    empty = "No notice here. Clerks see those of the proceedings that they clerk."
    change_list_template = "admin/notices.html"
    list_display = ["to", "text", "where", "queued", "email"]
    list_filter = ["mail", "kind"]
    search_fields = ["=address", "person__name", "arena__question"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Notice]:
        notices = mail_log(member(request.user)).select_related("person", "arena")
        return notices.defer("personal_path", "arena__rules")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        failed = self.get_queryset(request).filter(mail=Notice.Mail.FAILED).count()
        context = {"failed": failed, "sends_email": settings.SENDS_EMAIL}
        return super().changelist_view(request, context)

    def to(self, notice: Notice) -> str:
        return str(notice.person or notice.address)

    @admin.display(description="In")
    def where(self, notice: Notice) -> str:
        return arena_link(notice.arena)

    def queued(self, notice: Notice) -> str:
        return when(notice.at)

    def email(self, notice: Notice) -> str:
        tries = f", after {count(notice.attempts, 'try', 'tries')}: {notice.error}"
        return notice.get_mail_display() + (tries if notice.error else "")


@site.page("notices/retry/", "retry")
@require_POST
def retry(request: HttpRequest) -> HttpResponse:
    queued = retry_failed(actor=member(request.user))
    messages.success(request, f"{count(queued, 'notice')} queued again.")
    return redirect("admin:notices")
