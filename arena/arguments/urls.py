from django.urls import include, path

from arena.arguments.views import maps, points, testing

in_an_arena = [
    path("map/", maps.page, name="map"),
    path("map.argdown", maps.argdown, name="argdown"),
    path("points/<str:label>/", points.point, name="point"),
    path("points/<str:label>/vote/", points.vote, name="upvote"),
    path("sentences/<slug:contribution>/", points.sentence, name="sentences"),
    path("cruxes/<str:crux>/<slug:mechanism>/", testing.take_up, name="take_up_crux"),
]

urlpatterns = [path("arenas/<int:arena>/", include(in_an_arena))]
