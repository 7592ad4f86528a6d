from django.urls import path

from arena.agents import views

urlpatterns = [
    path("agents/", views.index, name="agents"),
    path("agents/new/", views.new, name="new_agent"),
    path("agents/<int:person>/retire/", views.retire, name="retire_agent"),
    path("arenas/<int:arena>/calls/", views.calls, name="calls"),
    path("arenas/<int:arena>/calls/again/", views.try_again, name="try_again"),
]
