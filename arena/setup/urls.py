from django.urls import include, path

from arena.setup.views import joining, mechanisms, seats, start, terms

in_an_arena = [
    path("rules/", terms.rules, name="rules"),
    path("rules/amend/", terms.amend, name="amend"),
    path("rules/accept/", terms.accept_amendment, name="accept_amendment"),
    path("clone/", start.clone, name="clone"),
    path("conflicts/", seats.conflicts, name="conflicts"),
    path("seats/", seats.page, name="seats"),
    path("seats/take/", seats.take, name="take_seat"),
    path("seats/leave/", seats.leave, name="leave_seat"),
    path("seats/swap/", seats.swap, name="swap_seat"),
    path("seats/add/", seats.add, name="add_seat"),
]

urlpatterns = [
    path("arenas/new/", start.choose, name="choose"),
    path("arenas/new/<slug:mechanism>/", start.start, name="start"),
    path("join/<slug:secret>/", joining.join, name="join"),
    path("mechanisms/", mechanisms.listing, name="mechanisms"),
    path("mechanisms/<slug:mechanism>/", mechanisms.mechanism, name="mechanism"),
    path("policies/", mechanisms.policies, name="policies"),
    path("arenas/<int:arena>/", include(in_an_arena)),
]
