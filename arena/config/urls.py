from django.urls import include, path

from arena.base import views
from arena.config import api_docs
from arena.officers.admin.pages import site

# They are tried in order, so those that hundreds use at once come first. See also `api_urls.py`.
urlpatterns = [
    path("", include("arena.web.urls")),
    path("", include("governance.urls")),
    path("", include("arena.rooms.urls")),
    path("", include("arena.browse.urls")),
    path("", include("arena.setup.urls")),
    path("", include("arena.panels.urls")),
    path("", include("arena.officers.urls")),
    path("", include("arena.people.urls")),
    path("", include("arena.knowledge.urls")),
    path("", include("arena.literature.urls")),
    path("", include("arena.challenges.urls")),
    path("", include("arena.markets.urls")),
    path("", include("arena.arguments.urls")),
    path("", include("arena.experiments.urls")),
    path("", include("arena.briefs.urls")),
    path("", include("arena.decisions.urls")),
    path("", include("arena.labs.urls")),
    path("", include("arena.reports.urls")),
    path("", include("arena.agents.urls")),
    path("", include("arena.notices.urls")),
    path("", include("arena.manual.urls")),
    path("", include("benchmarks.judges.urls")),
    path("", include("benchmarks.quality.urls")),
    path("", include("benchmarks.skills.urls")),
    path("admin/", site.urls),
    path("api/v1/docs", api_docs.page, name="api_docs"),
    path("healthz", views.health, name="health"),
]

handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler500 = views.server_error
