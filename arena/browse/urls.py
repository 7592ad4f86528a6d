from django.urls import path

from arena.browse.views import lists

urlpatterns = [
    path("", lists.home, name="home"),
    path("search/", lists.everything, name="search"),
    path("arenas/", lists.arenas, name="arenas"),
]
