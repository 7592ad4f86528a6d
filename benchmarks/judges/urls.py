from django.urls import path

from benchmarks.judges.views import operating, runs

RUN = "arenas/<int:arena>/runs/<int:entry>/<int:run>/"

urlpatterns = [
    path("judges/", operating.index, name="judges"),
    path("judges/appoint/", operating.appoint, name="appoint_judges"),
    path("judges/cases/", operating.cases, name="calibration_cases"),
    path("judges/breach/", operating.report_breach, name="report_breach"),
    path("judges/requeue/", operating.requeue, name="requeue"),
    path("judges/<int:judge>/recalibrate/", operating.recalibrate, name="recalibrate"),
    path("judges/incidents/<int:incident>/", operating.incident, name="incident"),
    path("judges/incidents/<int:incident>/<slug:step>/", operating.respond, name="respond"),
    path("arenas/<int:arena>/runs/", runs.why_trust, name="why_trust"),
    path(RUN, runs.run, name="run"),
    path(f"{RUN}bundle.zip", runs.bundle, name="bundle"),
]
