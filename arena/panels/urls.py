from django.urls import include, path

from arena.panels.views import batches, items

in_an_arena = [
    path("items/", items.listing, name="items"),
    path("items/<int:item>/", items.item, name="item"),
    path("assignments/", items.assigned, name="assignments"),
    path("letters/", items.all_letters, name="letters"),
    path("draw/", items.draw, name="draw"),
    path("answer/<slug:phase>/preview/", items.preview, name="preview"),
    path("answer/<slug:phase>/many/", batches.batch, name="batch"),
]

urlpatterns = [
    path("letter/<slug:secret>/", items.letter, name="letter"),
    path("arenas/<int:arena>/", include(in_an_arena)),
]
