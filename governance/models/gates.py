from django.db import models

from arena.base import clock
from arena.base.append_only import AppendOnly
from arena.base.ordering import NewestFirst
from arena.engine import Arena
from arena.people.models import User
from governance.models.senate import Proposal


class Gate(AppendOnly):
    """One version of a named list of checks on a step. A version with none retires the gate."""

    name = models.SlugField(max_length=40)
    version = models.PositiveIntegerField()
    transition = models.CharField(max_length=40)
    # The slug of the one mechanism that it applies to, if it is not for all.
    mechanism = models.CharField(max_length=40, blank=True)
    # The least that each named check must find, or for some the most.
    checks = models.JSONField()
    at = models.DateTimeField(default=clock.now)

    class Meta:
        ordering = ["name", "version"]
        constraints = [models.UniqueConstraint(fields=["name", "version"], name="one_gate")]


class Waiver(AppendOnly):
    name = models.SlugField(max_length=40)
    arena = models.ForeignKey(Arena, models.PROTECT, related_name="waivers")
    proposal = models.OneToOneField(Proposal, models.PROTECT, related_name="+")


class GateRun(NewestFirst, AppendOnly):
    gate = models.ForeignKey(Gate, models.PROTECT, related_name="runs")
    arena = models.ForeignKey(Arena, models.PROTECT, related_name="gate_runs")
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=clock.now)
    missing = models.JSONField()
    waived = models.BooleanField()

    @property
    def result(self) -> str:
        return "passed" if not self.missing else "waived" if self.waived else "failed"
