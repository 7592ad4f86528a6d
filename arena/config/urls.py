from django.urls import include, path

from arena.base import views

urlpatterns = [
    path("", include("arena.process.urls")),
    path("", include("arena.people.urls")),
    path("healthz", views.health, name="health"),
]

handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler500 = views.server_error
