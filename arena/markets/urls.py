from django.urls import path

from arena.markets import views

urlpatterns = [
    path("markets/", views.index, name="markets"),
    path("markets/value/", views.value_gap, name="value_gap"),
    path("markets/calibration/", views.calibration, name="calibration"),
    path("markets/<int:arena>/trade/", views.ticket, name="ticket"),
]
