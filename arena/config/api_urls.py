"""The API's addresses, with the site's.

Its schemas are slow to build and take much memory, and many sites never use them. So
this module is loaded by the first request under `/api/`, which `api_addresses` sends here.
"""

from django.conf import settings
from django.urls import include, path

from arena.config.api import ROOT, api
from arena.config.urls import handler400, handler403, handler404, handler500  # noqa: F401

urlpatterns = [path(ROOT, api.urls), path("", include(settings.ROOT_URLCONF))]
