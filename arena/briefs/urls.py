from django.urls import include, path

from arena.briefs import views

of_one = [
    path("", views.page, name="hypothesis"),
    path("summary/", views.versions, name="summaries"),
    path("summary/revise/", views.revise, name="revise_summary"),
    path("summary/<int:revision>/withhold/", views.withhold, name="withhold_summary"),
]

urlpatterns = [path("hypotheses/<int:hypothesis>/", include(of_one))]
