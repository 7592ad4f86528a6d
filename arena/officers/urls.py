from django.urls import include, path

from arena.officers.views import acts, nudging

in_an_arena = [
    path("do/<slug:act>/", acts.act, name="act"),
    path("nudge/", nudging.nudge, name="nudge"),
]

urlpatterns = [
    path("arenas/<int:arena>/", include(in_an_arena)),
]
