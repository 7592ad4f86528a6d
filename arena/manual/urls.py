from django.urls import path

from arena.manual import views

urlpatterns = [
    path("manual/", views.contents, name="manual"),
    path("manual/<slug:topic>/", views.page, name="manual_page"),
    path("manual/files/<str:filename>", views.file, name="manual_file"),
]
