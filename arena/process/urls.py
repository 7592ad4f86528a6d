from django.urls import include, path

from arena.process.views import answer, arena, chair, comments, lists, seats, start

in_an_arena = [
    path("", arena.page, name="arena"),
    path("refresh/", arena.refresh, name="refresh"),
    path("rules/", arena.rules, name="rules"),
    path("record/", arena.record, name="record"),
    path("answer/<slug:phase>/", answer.answer, name="answer"),
    path("answer/<slug:phase>/draft/", answer.draft, name="draft"),
    path("answer/<slug:phase>/discard/", answer.discard, name="discard"),
    path("correct/<slug:contribution>/", comments.correct, name="correct"),
    path("ask/", comments.ask, name="ask"),
    path("chair/<slug:verb>/", chair.control, name="chair"),
    path("skip-request/", chair.answer_skip_request, name="skip_request"),
    path("seats/", seats.page, name="seats"),
    path("seats/take/", seats.take, name="take_seat"),
    path("seats/leave/", seats.leave, name="leave_seat"),
    path("seats/swap/", seats.swap, name="swap_seat"),
    path("seats/add/", seats.add, name="add_seat"),
]

urlpatterns = [
    path("", lists.home, name="home"),
    path("arenas/", lists.arenas, name="arenas"),
    path("arenas/new/", start.choose, name="choose"),
    path("arenas/new/<slug:mechanism>/", start.start, name="start"),
    path("arenas/<int:arena>/", include(in_an_arena)),
    path("join/<slug:secret>/", seats.join, name="join"),
]
