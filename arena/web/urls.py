from django.urls import include, path

from arena.web.views import answer, arena, chair, comments, evidence, figures, records, signing

in_an_arena = [
    path("", arena.page, name="arena"),
    path("refresh/", arena.refresh, name="refresh"),
    path("record/", records.record, name="record"),
    path("report/", records.report, name="report"),
    path("export.<slug:form>", records.export, name="export"),
    path("answers.csv", records.export, {"form": "long.csv"}, name="long_table"),
    path("answer/<slug:phase>/sign/", signing.sign, name="sign"),
    path("files/<slug:contribution>/<slug:field>/", records.download, name="download"),
    path("figures/", figures.add, name="add_figure"),
    path("figures/<slug:figure>/", figures.show, name="figure"),
    path("answer/<slug:phase>/", answer.answer, name="answer"),
    path("answer/<slug:phase>/draft/", answer.draft, name="draft"),
    path("answer/<slug:phase>/discard/", answer.discard, name="discard"),
    path("correct/<slug:contribution>/", comments.correct, name="correct"),
    path("evidence/", evidence.page, name="arena_evidence"),
    path("check/<slug:contribution>/", evidence.check, name="check_citation"),
    path("ask/", comments.ask, name="ask"),
    path("discussion/", comments.discussion, name="discussion"),
    path("signal/", comments.signal, name="signal"),
    path("chair/<slug:verb>/", chair.control, name="chair"),
    path("skip-request/", chair.answer_skip_request, name="skip_request"),
]

urlpatterns = [
    path("requests/", comments.request_queue, name="requests"),
    path("arenas/<int:arena>/", include(in_an_arena)),
]
