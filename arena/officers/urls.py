from django.urls import include, path

from arena.officers.views import acts

in_an_arena = [
    path("do/<slug:act>/", acts.act, name="act"),
]

urlpatterns = [
    path("arenas/<int:arena>/", include(in_an_arena)),
]
