from django.urls import path

from arena.labs.views import labs, publishing

urlpatterns = [
    path("labs/", labs.own, name="labs"),
    path("labs/new/", labs.found, name="found_lab"),
    path("labs/<int:lab>/", labs.lab, name="lab"),
    path("labs/<int:lab>/describe/", labs.describe, name="describe_lab"),
    path("labs/<int:lab>/invite/", labs.invite, name="invite_to_lab"),
    path("labs/<int:lab>/join/", labs.answer_invitation, name="join_lab"),
    path("labs/<int:lab>/members/<int:person>/lead/", labs.set_lead, name="lab_lead"),
    path("labs/<int:lab>/members/<int:person>/remove/", labs.remove, name="leave_lab"),
    path("arenas/<int:arena>/publication/", publishing.publication, name="publication"),
]
