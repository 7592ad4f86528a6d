from django.urls import path

from benchmarks.quality import views

urlpatterns = [path("arenas/<int:arena>/assess/", views.ask, name="assess")]
