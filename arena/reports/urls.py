from django.urls import path

from arena.reports import views

OF_AN_ARENA = "arenas/<int:arena>/report"

urlpatterns = [
    path(f"{OF_AN_ARENA}/latest/", views.latest, name="latest_report"),
    path(f"{OF_AN_ARENA}/v<int:version>/", views.page, name="cited_report"),
    path(f"{OF_AN_ARENA}/v<int:version>/report.<slug:form>", views.file, name="report_file"),
    path(f"{OF_AN_ARENA}/links/", views.sharing, name="share_report"),
    path(f"{OF_AN_ARENA}/interests/", views.interests, name="report_interests"),
    path("shared/<slug:secret>/", views.shared, name="shared_report"),
    path("shared/<slug:secret>/report.<slug:form>", views.shared, name="shared_report_file"),
    path("service/", views.service, name="service"),
    path("service/statement.<slug:form>", views.service, name="service_file"),
]
