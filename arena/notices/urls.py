from django.urls import path

from arena.notices import views

urlpatterns = [
    path("inbox/", views.inbox, name="inbox"),
    path("accounts/notices/", views.preferences, name="notice_settings"),
    path("arenas/<int:arena>/letters/sent/", views.letters_sent, name="letters_sent"),
    path("unsubscribe/<slug:secret>/", views.unsubscribe, name="unsubscribe"),
    path("calendar/<slug:secret>.ics", views.feed, name="calendar"),
]
