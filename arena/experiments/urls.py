from django.urls import include, path

from arena.experiments.views import pages, steps

of_one = [
    path("", pages.page, name="experiment"),
    path("data/<int:result>/", pages.data, name="experiment_data"),
    path("debate/", pages.debate, name="debate_result"),
    path("edit/", steps.revise, name="revise_experiment"),
    path("hand-over/", steps.hand_over, name="hand_over_experiment"),
    path("start/", steps.start, name="start_experiment"),
    path("drop/", steps.drop, name="drop_experiment"),
    path("withhold/", steps.withhold, name="withhold_experiment"),
    path("commit/", steps.commit, name="commit"),
    path("commit/show/", steps.show_commitment, name="show_commitment"),
    path("commit/answer/", steps.answer, name="answer_commitment"),
    path("result/", steps.report, name="report_result"),
]

urlpatterns = [
    path("experiments/", pages.listing, name="experiments"),
    path("experiments/new/", steps.plan, name="plan_experiment"),
    path("experiments/<int:experiment>/", include(of_one)),
]
