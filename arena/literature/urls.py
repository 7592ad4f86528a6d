from django.urls import include, path

from arena.literature.views import finding, papers, reading

in_the_library = [
    path("", finding.find, name="library"),
    path("searches/", finding.search_outside, name="search_outside"),
    path("read/", reading.read, name="read"),
    path("fetch/", reading.fetch, name="fetch_text"),
    path("summary/", reading.summary, name="source_summary"),
    path("<slug:source>/", reading.source, name="source"),
]

in_an_arena = [
    path("find/", finding.find, name="find_in_arena"),
    path("read/", reading.read, name="read_in_arena"),
    path("cite/", finding.cite, name="cite"),
    path("quotations/<slug:contribution>/<slug:key>/", reading.quotation, name="quotation"),
    path("papers/", papers.attach, name="attach_paper"),
    path("papers/<slug:key>/", papers.download, name="attached_paper"),
    path("papers/<slug:key>/remove/", papers.remove, name="remove_paper"),
]

urlpatterns = [
    path("evidence/", include(in_the_library)),
    path("arenas/<int:arena>/", include(in_an_arena)),
]
