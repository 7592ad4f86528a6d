from django.urls import path

from arena.decisions import views

urlpatterns = [
    path("arenas/<int:arena>/decision/review/", views.new_round, name="review_decision"),
    path("arenas/<int:arena>/decision/reaffirm/", views.reaffirm, name="reaffirm_decision"),
]
