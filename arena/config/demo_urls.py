from django.urls import include, path

from arena.config import urls
from arena.config.urls import *  # noqa: F403

urlpatterns = [*urls.urlpatterns, path("demo/", include("arena.demo.urls"))]
