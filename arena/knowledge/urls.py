from django.urls import include, path

from arena.knowledge.views import arenas, artifacts, graph, hypotheses, library, writing

in_the_library = [
    path("add/", library.add, name="add_source"),
    path("status/", library.status, name="source_status"),
    path("imports/", library.start_import, name="import_references"),
    path("imports/<slug:key>/", library.progress, name="import"),
    path("<slug:source>/<slug:verb>/", library.act, name="source_act"),
]

of_hypotheses = [
    path("", hypotheses.listing, name="hypotheses"),
    path("compare/", hypotheses.compare, name="compare"),
    path("graph/", graph.whole, name="graph"),
    path("graph/merge/", graph.merge, name="merge_names"),
    path("graph/merges/<int:merge>/undo/", graph.undo, name="unmerge_names"),
    path("graph.csv", graph.table, name="graph_table"),
    path("new/", writing.write_down, name="new_hypothesis"),
    path("suggest/", writing.suggest, name="suggest_hypotheses"),
    path("<int:hypothesis>/edit/", writing.reword, name="reword_hypothesis"),
    path("<int:hypothesis>/withhold/", writing.withhold, name="withhold_hypothesis"),
    path("<int:hypothesis>/relate/", writing.relate, name="relate_hypothesis"),
    path("<int:hypothesis>/merge/", writing.merge, name="merge_hypothesis"),
    path("<int:hypothesis>/undo/<int:relation>/", writing.undo, name="undo_relation"),
    path("<int:hypothesis>/follow/", writing.follow, name="follow_hypothesis"),
    path("<int:hypothesis>/promote/", hypotheses.promote, name="promote"),
    path("<int:hypothesis>/graph.csv", graph.table, name="graph_table"),
]

of_artifacts = [
    path("", artifacts.listing, name="artifacts"),
    path("new/", artifacts.new, name="new_artifact"),
    path("<int:artifact>/", artifacts.page, name="artifact"),
    path("<int:artifact>/revise/", artifacts.revise, name="revise_artifact"),
    path("<int:artifact>/link/", artifacts.link, name="link_artifact"),
    path("<int:artifact>/unlink/<int:link>/", artifacts.unlink, name="unlink_artifact"),
    path("<int:artifact>/replicate/", artifacts.replicate, name="replicate"),
    path("<int:artifact>/withhold/", artifacts.withhold, name="withhold_artifact"),
]

urlpatterns = [
    path("evidence/", include(in_the_library)),
    path("hypotheses/", include(of_hypotheses)),
    path("artifacts/", include(of_artifacts)),
    path("arenas/<int:arena>/follow-up/<slug:aim>/", arenas.follow_up, name="follow_up"),
    path("arenas/<int:arena>/adopt/", arenas.adopt, name="adopt_finding"),
    path("arenas/<int:arena>/disown/", arenas.disown, name="disown_finding"),
    path("arenas/<int:arena>/questions/", writing.link_arena, name="link_question"),
    path(
        "arenas/<int:arena>/questions/<int:hypothesis>/remove/",
        writing.unlink_arena,
        name="unlink_question",
    ),
]
