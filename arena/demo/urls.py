from django.urls import path

from arena.demo import views

urlpatterns = [
    path("switch/", views.switch, name="demo_switch"),
    path("tour/", views.go_to_stop, name="demo_tour"),
]
