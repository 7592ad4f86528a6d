from django.urls import path

from arena.agents import help_views, setup_views, stress_views, views

urlpatterns = [
    path("stress-test/", stress_views.box, name="stress_test"),
    path("stress-test/start/", stress_views.start, name="start_stress_test"),
    path("arenas/<int:arena>/steer/", stress_views.steer, name="steer"),
    path("arenas/<int:arena>/help/<slug:phase>/", help_views.ask, name="private_help"),
    path("agents/", views.index, name="agents"),
    path("agents/setup/", setup_views.page, name="model_setup"),
    path("agents/setup/<str:name>/remove/", setup_views.remove, name="remove_provider"),
    path("agents/new/", views.new, name="new_agent"),
    path("agents/<int:person>/retire/", views.retire, name="retire_agent"),
    path("arenas/<int:arena>/calls/", views.calls, name="calls"),
    path("arenas/<int:arena>/calls/again/", views.try_again, name="try_again"),
]
