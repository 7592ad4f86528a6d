"""Mechanisms and policies, and the arenas that run under them."""

import json
from functools import cached_property, lru_cache
from typing import Any

from django.db import models
from django.urls import reverse

from arena.base import clock, plain_sql
from arena.base.append_only import AppendOnly
from arena.base.digests import digest, random_key
from arena.base.fulltext import Searchable
from arena.base.text import shorten
from arena.people.models import Lab, User
from arena.spec import Procedure, Terms
from arena.spec.rules import Figures

IN_A_ROOM = "Held in a room. The audience’s answers are those of guests, who were not verified."


@lru_cache(maxsize=256)
def terms_in(stored: str) -> Terms:
    """Every request reads them, and they are slow to validate and immutable."""
    return Terms.model_validate(json.loads(stored))


@lru_cache(maxsize=64)
def _procedure_in(stored: str) -> Procedure:
    return Procedure.model_validate(json.loads(stored))


class Mechanism(AppendOnly):
    slug = models.CharField(max_length=40)
    version = models.PositiveIntegerField()
    rules = models.JSONField()
    source = models.TextField()
    # For a built-in: the version in its file. Uploads may have taken that number here.
    shipped_as = models.PositiveIntegerField(null=True)
    installed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    installed_at = models.DateTimeField(default=clock.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["slug", "version"], name="one_version")]

    @cached_property
    def procedure(self) -> Procedure:
        """A query for many can add the rules as `stored_rules`, text that is seldom new."""
        return _procedure_in(vars(self).get("stored_rules") or json.dumps(self.rules))

    @property
    def ref(self) -> str:
        return f"process_template:{self.slug}@v{self.version}"


class Policy(AppendOnly):
    """An edit of a named policy. Version 1 is the default, and has no row."""

    name = models.CharField(max_length=40)
    version = models.PositiveIntegerField()
    values = models.JSONField()
    set_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    set_at = models.DateTimeField(default=clock.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "version"], name="one_edit")]


class Arena(models.Model):
    class Audience(models.TextChoices):
        INVITED = "invited", "Invited people"
        LAB = "lab", "A lab"
        MEMBERS = "members", "Members"
        PUBLIC = "public", "Public"

    class Status(models.TextChoices):
        GATHERING = "gathering", "Gathering"
        RUNNING = "running", "In progress"
        PAUSED = "paused", "Paused"
        DECIDED = "decided", "Finished"
        WITHDRAWN = "withdrawn", "Withdrawn"
        VOID = "void", "Void"

    class Agents(models.TextChoices):
        """Which of the seats that argue or judge AI agents have held."""

        SOME = "some", "With AI agents. Some of its seats are held by models."
        ALL = "all", "Among AI agents. Models take every turn, and judge it."

    # The audiences that leave members at large out.
    PRIVATE = (Audience.INVITED, Audience.LAB)
    ENDED_EMPTY = (Status.WITHDRAWN, Status.VOID)
    OVER = (Status.DECIDED, *ENDED_EMPTY)

    mechanism = models.ForeignKey(Mechanism, models.PROTECT, related_name="arenas")
    proposer = models.ForeignKey(User, models.PROTECT, related_name="+")
    proposed_at = models.DateTimeField(default=clock.now)
    # Sent with the start form, so that sending it twice starts one arena.
    request_key = models.CharField(max_length=100, default=random_key)

    # The terms in force, with some of them as columns to filter on.
    version = models.PositiveIntegerField(default=1)
    rules = models.JSONField()
    question = models.TextField()
    audience = models.CharField(max_length=10, choices=Audience)
    lab = models.ForeignKey(Lab, models.PROTECT, null=True, related_name="arenas")
    high_stakes = models.BooleanField(default=False)
    # Kept only where it tests a hypothesis.
    agents = models.CharField(max_length=4, choices=Agents, blank=True)
    # An amendment that is waiting for everyone to accept it.
    pending_version = models.PositiveIntegerField(null=True)
    # Someone sent it to the Senate. This is not shown, since their turn may be sealed.
    referred = models.BooleanField(default=False)
    has_tombstones = models.BooleanField(default=False)
    # For a convened arena: the page of whatever it was convened for.
    parent_url = models.CharField(max_length=200, blank=True, db_column="front")
    overridden = models.JSONField(default=list)

    status = models.CharField(max_length=10, choices=Status, default=Status.GATHERING)
    status_reason = models.TextField(blank=True)
    paused_at = models.DateTimeField(null=True)
    # Stays set if an extra judge is heard afterwards, or the outcome is voided.
    decided_at = models.DateTimeField(null=True)
    archived_at = models.DateTimeField(null=True)
    # When the clock next changes anything here.
    due_at = models.DateTimeField(null=True, db_index=True)

    # The end of the chain of events. Neither is shown: they would betray sealed activity.
    sequence = models.PositiveIntegerField(default=0)
    head = models.CharField(max_length=64, blank=True)
    # Never published, since replaying it would unmask people.
    blinding_seed = models.CharField(max_length=32, default=random_key)
    # For draws and lotteries. Its digest is recorded first, and it is published with the outcome.
    lot_seed = models.CharField(max_length=32, default=random_key)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["proposer", "request_key"], name="one_per_request")
        ]
        # With it, a list is counted and paged without reading rows, which are long.
        indexes = [
            models.Index(
                fields=["proposed_at", "id", "audience", "proposer", "status", "archived_at"],
                name="arenas_listed",
            )
        ]

    def __str__(self) -> str:
        return shorten(self.question, 90)

    def get_absolute_url(self) -> str:
        return f"/arenas/{self.pk}/"

    def refresh_from_db(self, *args: Any, **kwargs: Any) -> None:
        """The rules are long, so they are left until they are asked for."""
        vars(self).pop("terms", None)
        if not (args or kwargs):
            vars(self).pop("rules", None)
        super().refresh_from_db(*args, **kwargs)

    @cached_property
    def terms(self) -> Terms:
        if "rules" in vars(self):
            return terms_in(json.dumps(self.rules))
        [rules] = plain_sql.column("SELECT rules FROM process_arena WHERE id = %s", self.pk)
        return terms_in(rules)

    def adopt(self, terms: Terms) -> None:
        self.rules, self.question, self.audience = terms.as_json(), terms.question, terms.audience
        self.lab_id = terms.lab.id if terms.lab else None
        self.high_stakes = terms.is_high_stakes
        self.terms = terms

    @property
    def procedure(self) -> Procedure:
        return self.terms.procedure

    @property
    def latest_version(self) -> int:
        """What someone accepts if they take a seat now."""
        return self.pending_version or self.version

    @property
    def needs_senate(self) -> bool:
        return (self.high_stakes or self.referred) and not self.procedure.convened

    @property
    def has_voted(self) -> bool:
        """Whether it was convened, and its deciding vote has been counted. That count stands."""
        procedure = self.procedure
        return procedure.convened and self.results.filter(key=procedure.outcome[0]).exists()

    def outcome_figures(self) -> list[Figures]:
        """Those of the latest outcome, with the one that decides first."""
        results = self.results.filter(outcome=self.outcomes.latest("pk"))
        return [self.procedure.rule(r.key).figures.model_validate(r.figures) for r in results]

    def address_for(self, phase: str) -> str:
        """Where this phase is answered. A voter starts at the top, with what is proposed."""
        if self.procedure.phase(phase).is_packed:
            return reverse("answer", args=[self.pk, phase])
        return self.get_absolute_url() + ("" if self.has_own_ballot(phase) else f"#task-{phase}")

    def has_own_ballot(self, phase: str) -> bool:
        """Whoever convened it puts the deciding vote on the page, in place of the usual form."""
        return bool(self.parent_url) and self.procedure.outcome_rules[0].roll_in == phase

    @property
    def kind(self) -> str:
        """What it is called, with "among AI agents" or the like where they sit."""
        company = self.get_agents_display().partition(".")[0]
        return f"{self.procedure.words.arena} {company[:1].lower()}{company[1:]}".rstrip()

    @property
    def notice(self) -> str:
        """What a reader should know before anything else. It is shown wherever the arena is."""
        guests = IN_A_ROOM * self.procedure.in_room
        return " ".join(filter(None, [self.get_agents_display(), guests, self.terms.notice]))

    @property
    def quoted(self) -> str:
        return f"“{shorten(self.question, 200)}”"

    @property
    def mention(self) -> str:
        """For a title that is read by people who may not see it."""
        return self.quoted if self.audience == self.Audience.PUBLIC else f"proceedings {self.pk}"

    @property
    def is_private(self) -> bool:
        return self.audience in self.PRIVATE

    @property
    def kept_in_lab(self) -> int | None:
        """Its lab's id, until the lab publishes it."""
        return self.lab_id if self.audience == self.Audience.LAB else None

    @property
    def is_over(self) -> bool:
        return self.status in self.OVER

    def counts_as(self, person: User) -> int:
        """An owner and their agents are one person, except where nothing is at stake."""
        return person.pk if self.terms.is_casual else person.principal

    def voice(self, person: User, rerun: int = 0) -> str:
        """What stands for this person in a poll. A rerun's cannot be matched with the first."""
        return digest([self.blinding_seed, "voice", rerun, self.counts_as(person)])[:24]


class Index(Searchable):
    """What an arena can be searched by: only what any of its spectators can read, casefolded."""

    arena = models.OneToOneField(Arena, models.PROTECT, primary_key=True, related_name="index")
    subjects = models.TextField()
    rubric = models.TextField()
