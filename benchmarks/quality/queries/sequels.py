"""What followed a debate elsewhere. It counts only what the debate's whole audience can see."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q

from arena.arguments.models import Crux
from arena.engine import AUDIENCE, Arena, ArenaState, scopes
from arena.experiments.models import WITH_ITS_ARENA, Experiment, ExperimentResult
from arena.knowledge.access import as_wide_as
from arena.knowledge.models import ArenaSubject, Artifact, ArtifactLink, ArtifactVersion, Inquiry

WINDOW = timedelta(days=30)
EDIT = "An edit"
EVIDENCE = "An evidence link"
CLAIM = "A claim"
EXPERIMENT = "An experiment"
ARENA = "Another debate or trial"


@dataclass(frozen=True)
class Sequel:
    kind: str
    title: str
    address: str
    # What it takes up: the labels of cruxes, points and replies, and the keys of comments.
    takes_up: frozenset[str] = frozenset()


def window_closes(debate: Arena) -> datetime:
    assert debate.decided_at is not None
    return debate.decided_at + WINDOW


def sequels(debate: Arena) -> list[Sequel]:
    """What was begun within 30 days of its outcome, and has come to something."""
    finder = _SequelFinder(debate)
    found = [*finder.arenas(), *finder.experiments(), *finder.edits(), *finder.links()]
    return list(dict.fromkeys(found))


class _SequelFinder:
    def __init__(self, debate: Arena) -> None:
        self.debate, self.span = debate, (debate.decided_at, window_closes(debate))
        self.tested = list(
            Inquiry.objects.filter(arena=debate).values_list("hypothesis", flat=True)
        )
        self.cruxes = dict(Crux.objects.filter(arena=debate).values_list("pk", "label"))
        self.subjects = debate.abouts.values("version__artifact")
        # It fits an arena, an artifact and an experiment alike.
        self.as_wide = Q(audience__in=as_wide_as(debate))
        if debate.audience == Arena.Audience.LAB:
            self.as_wide |= Q(audience=Arena.Audience.LAB, lab=debate.lab_id)
        self.artifacts = Artifact.objects.filter(self.as_wide, withheld="")

    def arenas(self) -> Iterator[Sequel]:
        """Its own assessment and appeals are convened, and so are not among them."""
        refs = [*(f"hypothesis:{pk}" for pk in self.tested), *(f"crux:{pk}" for pk in self.cruxes)]
        about = Q(pk__in=ArenaSubject.objects.filter(ref__in=refs).values("arena"))
        about |= Q(inquiry__hypothesis__in=self.tested)
        later = Arena.objects.filter(about, self.as_wide, proposed_at__range=self.span)
        ended = later.filter(status=Arena.Status.DECIDED, pk__gt=self.debate.pk)
        for arena in ended.exclude(pk__in=scopes.blinded_in(AnonymousUser())).order_by("pk"):
            cruxes = {
                label for pk, label in self.cruxes.items() if f"crux:{pk}" in arena.terms.refs
            }
            named = self._named_in(arena.terms.background) | cruxes
            if not arena.procedure.convened:
                yield Sequel(ARENA, arena.question, arena.get_absolute_url(), named)

    def experiments(self) -> Iterator[Sequel]:
        """A plan is not yet anything. One that came out of this debate counts however late."""
        own = Q(arena=self.debate) | Q(crux__in=self.cruxes)
        prompted = own | Q(hypothesis__in=self.tested, planned_at__range=self.span)
        seen = self.as_wide | Q(audience=WITH_ITS_ARENA, arena=self.debate)
        reported = ExperimentResult.objects.filter(at__gte=self.span[0]).values("experiment")
        for one in Experiment.objects.filter(prompted, seen, pk__in=reported, withheld=""):
            crux = {label for pk, label in self.cruxes.items() if pk == one.crux_id}
            named = self._named_in(one.design) | crux
            yield Sequel(EXPERIMENT, one.title, one.get_absolute_url(), named)

    def edits(self) -> Iterator[Sequel]:
        """One by its own report-writer is the debate's own doing."""
        versions = ArtifactVersion.objects.filter(
            artifact__in=self.artifacts.filter(pk__in=self.subjects), number__gt=1
        ).exclude(arena=self.debate)
        for edit in versions.filter(at__range=self.span).select_related("artifact"):
            yield self._of(EDIT, edit.artifact)

    def links(self) -> Iterator[Sequel]:
        """Anyone can write an artifact in a minute, so those of its own speakers do not count."""
        about = Q(hypothesis__in=self.tested) | Q(target__in=self.subjects)
        links = ArtifactLink.objects.filter(about, artifact__in=self.artifacts, at__range=self.span)
        done = links.exclude(artifact__kind=Artifact.Kind.PROTOCOL)
        for artifact in (link.artifact for link in done.select_related("artifact__owner")):
            if artifact.owner.principal not in self._speakers:
                yield self._of(
                    CLAIM if artifact.kind == artifact.Kind.CLAIM else EVIDENCE, artifact
                )

    @cached_property
    def _speakers(self) -> set[int]:
        """Whether an artifact counts would unmask the holder of an unnamed seat."""
        seats = (seat for seat in ArenaState(self.debate).seats if seat.role != AUDIENCE)
        named = (seat for seat in seats if seat.accepted_version and not seat.blind)
        return {seat.holder.principal for seat in named if seat.holder}

    def _of(self, kind: str, artifact: Artifact) -> Sequel:
        latest = artifact.versions.get(number=artifact.version)
        named = self._named_in(f"{latest.text}\n{latest.note}")
        return Sequel(kind, artifact.title, artifact.get_absolute_url(), named)

    def _named_in(self, text: str) -> frozenset[str]:
        """By a link to it."""
        within = r"(?:points/|#|discussion/#)(?:\w+-)?(\w+(?:\.\d+)*)"
        return frozenset(re.findall(self.debate.get_absolute_url() + within, text))
