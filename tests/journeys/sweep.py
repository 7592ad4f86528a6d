"""For every mechanism, phase and role: nothing sealed or anonymous shows on any surface.

The surfaces are every page, export, download and API read in the URL map, the admin among them,
and searches, the socket, email and the calendar. Each probe must also find what it should, so
none can pass by seeing nothing.

- Text carries a marker, which is looked for.
- A number cannot be told from any other on a page. So every number that is hidden from a viewer is
  changed in the database, and none of their surfaces may change with it.
- The authors, order and times of anonymous answers are changed in the same way.
"""

import json
import os
import re
from itertools import count
from urllib.parse import urlencode

from django.contrib.auth.models import AnonymousUser
from django.core import mail

from arena.agents.models import Call
from arena.agents.prompts import prompt_for
from arena.base.append_only import lift_guards
from arena.base.digests import random_key
from arena.notices.actions import preferences_of
from arena.officers.actions.offices import appoint
from arena.people.actions import issue_token
from arena.process.access import Access
from arena.process.actions import conflicts
from arena.process.actions.seating import Disclosure
from arena.process.models import Arena, Comment, Contribution, Office
from arena.tools.rehearsal import Rehearsal
from arena.web.live.updates import ArenaReading, Listener, Pushed, SocketLogin, SocketVerdict
from benchmarks.judges.fields import content_of
from benchmarks.judges.models import Run
from benchmarks.judges.rules import AiJudgedRule
from tests.cast import account
from tests.journeys.oracle import Secrets
from tests.journeys.tampering import disguise, other, tampering
from tests.surfaces import paths

MARKER = re.compile(r"MARK[0-9a-f]{32}")
# A page that queries none of these tables cannot change when they are tampered with.
TAMPERED = re.compile(r"(process_(contribution|comment|item)|markets_trade)\b")
# The same for every arena, or about nothing that exists. Three viewers walk these, at the outcome.
UNRELATED = re.compile(
    r"/accounts/(?!data)|/arenas/new/|/(api/v1/)?agents|/mechanisms/|/policies/|/people/groups|.*/unknown\b"
    r"|/evidence/(add|imports|status)|/admin/offices|/senate/(found|resign|treasury/outside)"
    r"|/api/v1/(docs|openapi|mech|polic|groups|interests|offices|senate/(kinds|members))"
    # These have a sweep of their own.
    r"|/skills/(?!benchmarks)|/api/v1/(skills|gold|dividends|benchmarks/tasks)"
)
# Slow to draw, and built from no answer. Everyone walks these, at the outcome.
SELDOM = re.compile(
    r"/accounts/|.*/(clone|amend|invite|do|preview|many)/|/(api/v1/)?(artifacts|wallet)"
    r"|/judges/(appoint|cases|breach)|/(api/v1/)?senate/(sanctions|reports|erasures|journal|treasury|proposals/new|payouts)"
)
# Until an arena that is not the Senate's own has an outcome, there is no such proposal or appeal.
SENATE_PAPERS = re.compile(r"/(api/v1/)?senate/(proposals|appeals)/\d")
# Who is a member is no secret. Who sits in a blind role is.
DIRECTORIES = re.compile(
    r"/(api/v1/)?people|/arenas/new|.*/(clone|follow-up)/|.*/do/(set-action|report)/|/admin/offices/appoint"
    r"|/skills/(gold/(new|1/curator)|dividends/award)"
    r"|/senate/(found|treasury/outside)|/accounts/interests|.*\?(q|participant|judge)="
)
# Above 1, each walk takes the usual pages and one in so many of the rest, the next walk the next.
STRIDE = int(os.environ.get("CRUX_SWEEP_STRIDE", "1"))
USUAL = re.compile(
    r"/arenas/\d+/(export\.json|seats/|files/.*)?$|/admin/arenas/(\d+/history/)?$|/api/v1/turns"
)


def markers(value):
    return set(MARKER.findall(str(value)))


def files_in(values):
    attached = (value for value in values.values() if isinstance(value, dict) and "digest" in value)
    return [content_of(file["digest"]) for file in attached]


class Marked(Rehearsal):
    def words(self, label):
        return f"MARK{random_key()}"


class Sweep:
    def __init__(self, rehearsal, signed_in, fetcher):
        self.fetcher = fetcher
        self.rehearsal, self.arena = rehearsal, rehearsal.arena
        # The first and last of each role: one has answered while the other has not.
        holders = [person for group in rehearsal.cast.values() for person in group[:1] + group[-1:]]
        administrator = account("Test Administrator", administrator=True)
        self.officer, self.recused = account("Test Officer"), account("Test Recused", True)
        for kind in Office.Kind.values:
            for holder in (self.officer, self.recused):
                appoint(actor=administrator, holder=holder, kind=kind, reason="A test.")
        conflicts.disclose(
            actor=self.recused, arena=self.arena, disclosure=Disclosure(steps_aside=True)
        )
        onlookers = [None, administrator, rehearsal.spectator, self.officer, self.recused]
        viewers = [*onlookers, rehearsal.chair, *holders]
        # These have what the signed-out have, so they are swept at the outcome only.
        self.seldom = {administrator, self.recused}
        self.thorough = {None, self.officer, holders[-1]}
        self.clients = {viewer: signed_in(viewer) for viewer in dict.fromkeys(viewers)}
        self.tokens = {
            viewer: issue_token(actor=viewer, account=viewer, label="Sweep", scopes=["read"])
            for viewer in self.clients
            if viewer
        }
        # AI judges will not mark without the guards.
        self.guarded = bool(self.arena.procedure.rule_of(AiJudgedRule))
        if not self.guarded:
            lift_guards()
        self.prompts, self.moments = 0, count()
        self.takes_no_get, self.read_answers, self.last_seen = set(), set(), {}

    def fetch(self, viewer, path, afresh=False):
        token = {"Authorization": f"Bearer {self.tokens[viewer]}"} if viewer else {}
        found = self.fetcher.get(self.clients[viewer], path, token, afresh=afresh)
        assert found.status < 500, path
        if found.status == 405:
            self.takes_no_get.add(path)
        if any(TAMPERED.search(sql) for sql, _ in found.queries):
            self.read_answers.add((viewer, path))
        return found.body

    def walk(self, viewer, everything, share=None):
        """Everything that this viewer can fetch, or be sent. Or else one share of it."""
        latest = self.secrets.answers[-1:]
        every = [
            *paths(self.arena, latest, [answer.author for answer in latest]),
            f"/api/v1/turns?arena={self.arena.pk}",
        ]
        if viewer:
            every.append(f"/calendar/{preferences_of(viewer.email).calendar_key}.ics")
        if share is not None:
            every = [p for n, p in enumerate(every) if n % STRIDE == share or USUAL.match(p)]
        if viewer not in (self.officer, self.recused, self.rehearsal.chair) and not everything:
            every = [path for path in every if not path.startswith("/admin/")]
        skipped = [
            *([] if everything and viewer in self.thorough else [UNRELATED]),
            *([] if everything else [SELDOM]),
            *([] if everything or self.arena.procedure.convened else [SENATE_PAPERS]),
        ]
        wanted = (path for path in every if not any(kind.match(path) for kind in skipped))
        seen = {path: self.fetch(viewer, path) for path in wanted if path not in self.takes_no_get}
        seen |= self.sent_to(viewer)
        seen["email"] = "".join(
            str(m.message()) for m in mail.outbox if viewer and viewer.email in m.to
        )
        return {path: page for path, page in seen.items() if path not in self.takes_no_get}

    def sent_to(self, viewer):
        """Their socket's message, and the prompt that an agent in their seat would be given."""
        access = Access(viewer or AnonymousUser(), Arena.objects.get(pk=self.arena.pk))
        asked = access.state.phase and access.turns.why_not_answer(access.state.phase) is None
        prompt = prompt_for(access).text if asked and access.visibility.sees_arena else ""
        self.prompts += bool(prompt)
        return {"socket": self.pushed_to(viewer), "prompt": prompt}

    def pushed_to(self, viewer):
        session = self.clients[viewer].session.session_key if viewer else None
        sign_in = viewer and SocketLogin(viewer.pk, session, viewer.password)
        round, listener = ArenaReading(self.arena.pk, {sign_in}), Listener(sign_in, "")
        told, _ = round.for_all([listener], Pushed())
        if told[listener] is SocketVerdict.OWN_VIEW:
            told = round.for_each([listener], seconds=0)
        return str(told[listener])

    def at_work_in(self, phase):
        """The second holder of a role differs from the first only where that role is answering."""
        idle = (group for role, group in self.rehearsal.cast.items() if role not in phase.who)
        return self.clients.keys() - self.seldom - {group[-1] for group in idle if group[1:]}

    def check(self, viewers=None, everything=False):
        self.secrets = Secrets(self.rehearsal, self.officer)
        for turn, viewer in enumerate(self.clients, next(self.moments)):
            if viewers and viewer not in viewers:
                continue
            whole = everything or (self.arena.is_over and not self.secrets.may_enter(viewer))
            try:
                seen = self.check_words(viewer, self.walk(viewer, whole, turn % STRIDE))
            except AssertionError:
                if STRIDE == 1:
                    raise
                # A share may lack what should be there. What should not be is in the whole too.
                seen = self.check_words(viewer, self.walk(viewer, whole))
            self.last_seen[viewer] = seen
            if self.secrets.answers:
                self.check_what_is_hidden_changes_nothing(viewer, seen)
                self.check_the_latest_answer(viewer)

    def check_words(self, viewer, seen):
        self.check_markers(viewer, seen)
        self.check_names(viewer, seen)
        return seen

    def check_the_latest_answer(self, viewer):
        self.check_searches(viewer)
        self.check_what_is_shown_changes_something(viewer)

    def glance(self, viewers):
        self.secrets = Secrets(self.rehearsal, self.officer)
        for viewer in viewers if self.secrets.answers else []:
            self.check_the_latest_answer(viewer)

    def check_the_recused_superuser(self):
        """The officer has the same offices, and finds in the admin what they cannot."""
        for viewer, finds in ((self.officer, True), (self.recused, False)):
            pages = self.last_seen[viewer]
            admin = "".join(page for path, page in pages.items() if path.startswith("/admin/"))
            assert (self.arena.question in admin) == finds, viewer
            for holder in (holder for group in self.rehearsal.cast.values() for holder in group):
                history = pages[f"/admin/arenas/{self.arena.pk}/history/"]
                assert (holder.name in history) == finds, (viewer, holder)

    def check_what_ai_judges_were_sent(self):
        """The task, and one entry's report and telemetry. No title, model, name or answer."""
        runs = Run.objects.filter(arena=self.arena)
        assert bool(runs) == bool(self.arena.procedure.rule_of(AiJudgedRule))
        names = [holder.name for group in self.rehearsal.cast.values() for holder in group]
        for run in runs:
            task = self.arena.contributions.get(stage__phase="task").values["task"]
            entry = self.arena.items.get(number=run.item).contribution.values
            due = markers([task, entry["report"], content_of(entry["telemetry"]["digest"])])
            sent = [str(call.input) for call in Call.objects.filter(about=run.key)]
            assert len(sent) >= 3 and all(markers(prompt) == due for prompt in sent)
            assert not any(name in prompt for name in names for prompt in sent)

    def check_markers(self, viewer, seen):
        secrets, latest = self.secrets, next(reversed(self.secrets.answers), None)
        readable = [answer for answer in secrets.answers if secrets.may_read(viewer, answer)]
        written = [secrets.values_for(viewer, answer) for answer in readable]
        written += Comment.objects.filter(about__in=readable).values_list("text")
        written += self.arena.drafts.filter(author=viewer).values_list("form")
        written += secrets.joint_drafts_for(viewer)
        written += files_in(secrets.values_for(viewer, latest)) if latest in readable else []
        # Only the latest answer's files are fetched, but a run's bundle holds others.
        attached = [files_in(secrets.values_for(viewer, answer)) for answer in readable]
        everything = "".join(seen.values())
        assert markers(written) <= markers(everything) <= markers([written, attached]), viewer
        assert (self.arena.question in everything) == secrets.may_enter(viewer), viewer

    def check_names(self, viewer, seen):
        pages = "".join(page for path, page in seen.items() if not DIRECTORIES.match(path))
        for role, holders in self.rehearsal.cast.items():
            for holder in set(holders) - {viewer}:
                assert (holder.name in pages) == self.secrets.may_list(viewer, role), (
                    viewer,
                    holder,
                )

    def check_searches(self, viewer):
        """A search finds what a spectator may read, and people who are named."""

        def finds(**query):
            if viewer == self.officer and "q" in query:
                return self.arena.question in self.fetch(
                    viewer, f"/admin/arenas/?{urlencode(query)}"
                )
            return json.loads(self.fetch(viewer, f"/api/v1/arenas?{urlencode(query)}"))["count"] > 0

        secrets, latest = self.secrets, self.secrets.answers[-1]
        enters, public = secrets.may_enter(viewer), secrets.public_values(latest)
        for key, value in latest.values.items():
            if isinstance(value, str) and MARKER.fullmatch(value):
                if key not in public or not enters:
                    assert not finds(q=value), (viewer, key)
                elif latest.stage.closed_at:
                    assert finds(q=value), (viewer, key)
        if latest.role in self.rehearsal.cast and latest.author != viewer:
            named = enters and not self.arena.procedure.role(latest.role).blind
            assert finds(participant=latest.author.name) == named, viewer

    def check_what_is_hidden_changes_nothing(self, viewer, seen):
        secrets = self.secrets
        hidden = [answer for answer in secrets.answers if not secrets.may_learn(viewer, answer)]
        anonymous = [
            answer for answer in secrets.answers if not secrets.may_attribute(viewer, answer)
        ]
        if not (hidden or anonymous):
            return
        with tampering(guarded=self.guarded):
            for answer in hidden:
                self.change_numbers(answer)
            disguise(anonymous)
            again = [path for path in seen if (viewer, path) in self.read_answers]
            kept = dict(self.fetcher.fetched)
            often = (path for path in again if not (SELDOM.match(path) or UNRELATED.match(path)))
            after = {path: self.fetch(viewer, path) for path in often}
            after |= self.sent_to(viewer)
        self.fetcher.fetched = kept
        # The masthead's counts may have moved on since a page was last drawn.
        changed = (path for path in after if seen[path] != after[path])
        assert [
            p
            for p in changed
            if p in ("socket", "prompt") or self.fetch(viewer, p, True) != after[p]
        ] == [], viewer

    def check_what_is_shown_changes_something(self, viewer):
        answer = self.secrets.answers[-1]
        phase, path = self.secrets.phase(answer), self.arena.get_absolute_url()
        if phase.is_itemised:
            path = f"/api/v1/arenas/{self.arena.pk}/export?format=json"
        on_a_page = phase.identity != "aggregate" or not answer.stage.closed_at
        if not (self.secrets.may_read(viewer, answer) and on_a_page):
            return
        probes = [self.change_numbers]
        if not (phase.is_anonymous or phase.is_joint):
            probes.append(lambda answer: disguise([answer]))
        before = self.fetch(viewer, path, afresh=True)
        for probe in probes:
            with tampering(guarded=self.guarded):
                assert not probe(answer) or self.fetch(viewer, path) != before, viewer

    def change_numbers(self, answer):
        phase, changes = self.secrets.phase(answer), {}
        for field in phase.fields:
            value = answer.values.get(field.key)
            if phase.is_packed and not field.once:
                changed = {item: other(field, one) for item, one in value.items()}
            else:
                changed = other(field, value)
            if changed != value:
                changes[field.key] = changed
        Contribution.objects.filter(pk=answer.pk).update(values=answer.values | changes)
        return bool(changes)
