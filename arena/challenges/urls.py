from django.urls import path

from arena.challenges import views

urlpatterns = [
    path("challenges/", views.index, name="challenges"),
    path("challenges/<int:arena>/blank.csv", views.blank_predictions, name="blank_predictions"),
    path("challenges/<int:arena>/<slug:contribution>/", views.submission, name="submission"),
]
