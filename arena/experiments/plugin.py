"""Where experiments plug in."""

from collections.abc import Collection

from django.urls import reverse

from arena.browse.queries.search import SEARCH_SECTIONS, SHOWN, Hit, SearchResults
from arena.engine import subjects
from arena.experiments.access import visible_experiments
from arena.experiments.models import Experiment, LaterBelief
from arena.experiments.queries import reading
from arena.knowledge.forms import MOST_OFFERED
from arena.knowledge.news import HYPOTHESIS_USES
from arena.people.access import Viewer
from arena.reading import counts
from arena.reading.waiting import DUTIES


def linkable(viewer: Viewer, of: Collection[str], pk: int | None) -> list[tuple[int, str]]:
    found = visible_experiments(viewer)
    return list((found.filter(pk=pk) if pk else found).values_list("pk", "title")[:MOST_OFFERED])


@SEARCH_SECTIONS.add
def find_experiments(viewer: Viewer, words: str) -> SearchResults:
    found = reading.search(viewer, words)
    hits = [Hit(one.title, one.get_absolute_url(), one.state.capitalize()) for one in found[:SHOWN]]
    return SearchResults("Experiments", hits, found.count(), reverse("experiments"))


subjects.SUBJECT_KINDS.add(
    subjects.SubjectKind("Experiment", "None", lambda *_: [], linkable), "experiment"
)
HYPOTHESIS_USES.add(lambda pk: Experiment.objects.filter(hypothesis=pk).exists())
DUTIES.add(reading.duties)
counts.follow(Experiment, LaterBelief)
