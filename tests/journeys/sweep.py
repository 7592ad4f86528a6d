"""For every mechanism, phase and role: nothing sealed or anonymous shows on any surface.

The surfaces are every page, export, download and API read in the URL map, the admin among them,
and searches, the socket, email, the calendar and agents' prompts. Each probe must also find what it
should, so none can pass by seeing nothing.

- Text carries a marker, which is looked for.
- A number cannot be told from any other on a page. So every number that is hidden from a viewer is
  changed in the database, and none of their surfaces may change with it.
- The authors, order and times of anonymous answers are changed in the same way.

The policy itself and each viewer's email are checked as the play goes on. Then it is rolled back to
a few moments (`planning.py`), at which some viewer is in each new situation (`situations.py`). They
are walked over the addresses that can depend on it (`route_classes.py`).
"""

import json
import re
from urllib.parse import urlencode

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.utils import timezone

from arena.agents.models import Call
from arena.base.digests import random_key
from arena.process.access import Access
from arena.process.models import Arena, Comment
from arena.process.queries.answers import cited_by
from arena.spec import AUDIENCE
from arena.tools.rehearsal import Rehearsal
from benchmarks.judges.fields import content_of
from benchmarks.judges.models import Run
from benchmarks.judges.rules import AiJudgedRule
from tests import caches
from tests.journeys.oracle import Secrets
from tests.journeys.planning import Visit, plan
from tests.journeys.route_classes import CITATIONS, FORM, OF_THE_ARENA, Shows, shows
from tests.journeys.situations import Situations, Walk
from tests.journeys.tampering import TAMPERED, change_numbers, disguise, other_numbers, tampering

MARKER = re.compile(r"MARK[0-9a-f]{32}")
# Who is a member is no secret. Who sits in a blind role is.
DIRECTORIES = re.compile(
    r"/(api/v1/)?people|/arenas/new|.*/(clone|follow-up|cruxes)/|.*/do/(set-action|report)/|/admin/offices/appoint"
    r"|/skills/(gold/(new|1/curator)|dividends/award)"
    r"|/senate/(found|treasury/outside)|/accounts/interests|/labs/\d+/invite|.*\?(q|participant|judge)="
)


def markers(value):
    return set(MARKER.findall(str(value)))


def files_in(values):
    attached = (value for value in values.values() if isinstance(value, dict) and "digest" in value)
    return [content_of(file["digest"]) for file in attached]


def examples_of(situations, by_answer):
    """The latest answers that are in these situations, and whether that accounts for them all."""
    found = []
    for answer in reversed(by_answer):
        if by_answer[answer] & situations:
            found.append(answer)
            situations = situations - by_answer[answer]
    return found, not situations


class Marked(Rehearsal):
    def words(self, label):
        return f"MARK{random_key()}"

    def _asked(self, phase):
        """In private, the audience is those who have a seat."""
        seated = [person for group in self.cast.values() for person in group]
        return super()._asked(phase) or (seated[:1] if phase.who == (AUDIENCE,) else [])


class Walked:
    """What the sweep has done so far, in this arena and in earlier ones."""

    def __init__(self):
        self.situations, self.takes_no_get = set(), set()


class Sweep:
    def __init__(self, rehearsal, viewers, walked, clock):
        self.rehearsal, self.arena = rehearsal, rehearsal.arena
        self.viewers, self.walked, self.clock = viewers, walked, clock
        # AI judges will not mark without the guards.
        self.guarded = bool(self.arena.procedure.rule_of(AiJudgedRule))
        self.met, self.was, self.read_answers, self.emails_checked = set(), {}, set(), {}
        self.moments, self.visits, self.prompts = [], [], 0

    def look(self):
        self.secrets = Secrets(self.rehearsal, self.viewers.officer)
        self.situations = Situations(self.secrets, self.viewers.onlookers)

    def situations_of(self, viewer):
        """All of them, and those of each answer."""
        by_answer = {one: self.situations.of_answer(viewer, one) for one in self.secrets.answers}
        return frozenset(self.situations.of_viewer(viewer).union(*by_answer.values())), by_answer

    def check(self):
        """Check the policy and the email, and keep this moment so as to come back to it."""
        self.look()
        for viewer in self.viewers.all:
            now, _ = self.situations_of(viewer)
            if now != self.was.get(viewer):
                self.check_the_policy(viewer)
                self.visits.append(Visit(len(self.moments), viewer, now))
            self.check_email(viewer)
            self.met |= now
            self.was[viewer] = now
        self.moments.append((transaction.savepoint(), timezone.now()))

    def walk_back(self):
        """Only when the play is over can the moments be chosen that do for the most situations."""
        chosen = plan(self.visits, self.met - self.walked.situations)
        for moment in sorted({visit.moment for visit in chosen}, reverse=True):
            self.go_back_to(moment)
            for visit in (one for one in chosen if one.moment == moment):
                now, by_answer = self.situations_of(visit.viewer)
                assert visit.situations <= now, "It is not as it was."
                self.walk(visit.viewer, visit.situations, by_answer)
                self.walked.situations |= visit.situations

    def go_back_to(self, moment):
        savepoint, then = self.moments[moment]
        transaction.savepoint_rollback(savepoint)
        self.clock.forward(seconds=(then - timezone.now()).total_seconds())
        caches.forget()
        self.viewers.logins.clear()
        self.arena.refresh_from_db()
        self.look()

    def walk(self, viewer, new, by_answer):
        """The addresses that name an answer are walked for the examples, or else for the latest."""
        walks = {situation.walk for situation in new}
        wanted = {Shows.MAIN}.union(*(walk.value for walk in walks - {Walk.LISTS}))
        examples, only_those = examples_of(new, by_answer)
        named = examples or self.secrets.answers[-1:]
        classes = {p: self.class_of(viewer, p) for p in self.viewers.addresses(viewer, named)}
        paths = [path for path in classes if classes[path] in wanted]
        if Walk.LISTS in walks:
            others = (p for p in classes if classes[p] not in (None, Shows.NO_ARENA, *wanted))
            paths += [path for path in others if not OF_THE_ARENA.match(path)]
        if Shows.ANSWERS not in wanted:
            paths = [path for path in paths if classes[path] == Shows.MAIN or not FORM.match(path)]
        if only_those and not any(cited_by(self.arena, answer) for answer in examples):
            paths = [path for path in paths if not CITATIONS.match(path)]
        pages = {path: self.fetch(viewer, path) for path in paths}
        seen = {path: page.body for path, page in pages.items()} | self.viewers.sent_to(viewer)
        is_whole = Shows.ANSWERS in wanted
        self.prompts += bool(seen["prompt"])
        self.check_markers(viewer, seen, named, is_whole)
        self.check_names(viewer, seen, is_whole)
        if viewer == self.viewers.recused:
            self.check_the_admin_shows_nothing(seen)
        self.check_classes(viewer, pages, classes)
        self.check_what_is_hidden_changes_nothing(viewer, seen, examples if only_those else None)
        for answer in named if is_whole else []:
            self.check_searches(viewer, answer)
        for answer in examples if is_whole else []:
            self.check_what_is_shown_changes_something(viewer, answer, seen)

    def class_of(self, viewer, path):
        """None for an address that there is nothing to be had from."""
        if path in self.walked.takes_no_get:
            return None
        if path == "/" and self.arena.procedure.hypothesis:
            return Shows.MAIN  # It quotes the best debate, or the questions that one follows.
        if form := FORM.match(path):
            phase, stage = self.arena.procedure.phase(form[1]), self.secrets.stage
            if stage and stage.phase == phase.key:
                return Shows.ANSWERS if form[2] else Shows.MAIN
            is_theirs = self.secrets.roles.get(viewer, AUDIENCE) in phase.who
            return Shows.ANSWERS if is_theirs and not form[2] else Shows.ARENA
        found = shows(path, self.arena.procedure)
        keeps_order = viewer in (self.viewers.officer, self.rehearsal.chair)
        return Shows.ARENA if path.startswith("/admin/") and not keeps_order else found

    def fetch(self, viewer, path):
        found = self.viewers.fetch(viewer, path)
        if found.status == 405:
            self.walked.takes_no_get.add(path)
        if found.tables & TAMPERED:
            self.read_answers.add(path)
        return found

    def check_classes(self, viewer, pages, classes):
        """What is walked less often must show no answer, not even to those who may read them."""
        often = (Shows.MAIN, Shows.ANSWERS)
        seldom = {p: page for p, page in pages.items() if classes[p] not in often}
        # A preview is a form's own, and is walked in full while its phase is open.
        seldom = {path: page for path, page in seldom.items() if not FORM.match(path)}
        wrong = [path for path, page in seldom.items() if markers(page.body)]
        wrong += [
            path
            for path, page in seldom.items()
            if classes[path] == Shows.NO_ARENA and page.tables & {"process_arena", *TAMPERED}
        ]
        read = seldom.keys() & self.read_answers
        if viewer == self.rehearsal.chair and read:
            wrong += self.changed(viewer, {p: seldom[p].body for p in read}, self.secrets.answers)
        assert wrong == [], "Change their class in tests/journeys/route_classes.py."

    def check_the_policy(self, viewer):
        """So two situations that are taken to be the same are the same to the policy too."""
        secrets = self.secrets
        access = Access(viewer or AnonymousUser(), Arena.objects.get(pk=self.arena.pk))
        assert access.visibility.sees_arena == secrets.may_enter(viewer), viewer
        if not secrets.may_enter(viewer):
            return
        for role, holders in self.rehearsal.cast.items():
            for holder in set(holders) - {viewer}:
                knows = access.identities.sees_holder(role, holder.pk)
                assert knows == secrets.may_know(viewer, role), (viewer, role)
        for answer in secrets.answers:
            about = (viewer, answer.stage.phase)
            assert access.visibility.sees_content(answer) == secrets.may_read(viewer, answer), about
            if secrets.may_read(viewer, answer):
                due = secrets.values_for(viewer, answer).keys() & answer.values.keys()
                assert access.visibility.values_of(answer).keys() == due, about
                attributes = secrets.may_attribute(viewer, answer)
                assert access.identities.sees_author(answer) == attributes, about

    def check_email(self, viewer):
        """As soon as it is sent, since what is sealed now may be revealed later."""
        emailed = self.viewers.emailed_to(viewer)
        if emailed != self.emails_checked.get(viewer, ""):
            self.emails_checked[viewer] = emailed
            assert not markers(emailed) or markers(emailed) <= self.markers_for(viewer)[1], viewer
            assert self.secrets.may_enter(viewer) or self.arena.question not in emailed, viewer
            assert self.named_in(emailed, viewer) <= self.may_be_named_to(viewer), viewer

    def check_the_admin_shows_nothing(self, seen):
        admin = "".join(page for path, page in seen.items() if path.startswith("/admin/"))
        assert self.arena.question not in admin

    def check_the_recused_superuser(self):
        """The officer has the same offices, and finds in the admin what they cannot."""
        for viewer, finds in ((self.viewers.officer, True), (self.viewers.recused, False)):
            listed = self.fetch(viewer, "/admin/arenas/").body
            history = self.fetch(viewer, f"/admin/arenas/{self.arena.pk}/history/").body
            assert (self.arena.question in listed + history) == finds, viewer
            for holder in (holder for group in self.rehearsal.cast.values() for holder in group):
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

    def markers_for(self, viewer, named=()):
        """Those that they must find, and those that they may."""
        secrets = self.secrets
        readable = [answer for answer in secrets.answers if secrets.may_read(viewer, answer)]
        written = [secrets.values_for(viewer, answer) for answer in readable]
        written += Comment.objects.filter(about__in=readable).values_list("text")
        written += self.arena.drafts.filter(author=viewer).values_list("form")
        written += secrets.joint_drafts if secrets.may_read_drafts(viewer) else []
        # Only the named answers' files are fetched, but a run's bundle holds others.
        attached = {answer: files_in(secrets.values_for(viewer, answer)) for answer in readable}
        written += [attached[answer] for answer in named if answer in readable]
        return markers(written), markers([written, *attached.values()])

    def check_markers(self, viewer, seen, named, is_whole):
        must, may = self.markers_for(viewer, named)
        assert [path for path, page in seen.items() if markers(page) - may] == [], viewer
        everything = "".join(seen.values())
        assert must <= markers(everything) or not is_whole, viewer
        assert (self.arena.question in everything) == self.secrets.may_enter(viewer), viewer

    def named_in(self, text, viewer):
        holders = (holder for group in self.rehearsal.cast.values() for holder in group)
        return {holder for holder in holders if holder.name in text} - {viewer}

    def may_be_named_to(self, viewer):
        cast = self.rehearsal.cast
        known = (role for role in cast if self.secrets.may_list(viewer, role))
        return {holder for role in known for holder in cast[role]} - {viewer}

    def check_names(self, viewer, seen, is_whole):
        pages = "".join(page for path, page in seen.items() if not DIRECTORIES.match(path))
        named, due = self.named_in(pages, viewer), self.may_be_named_to(viewer)
        assert named == due if is_whole else named <= due, viewer

    def check_searches(self, viewer, answer):
        """A search finds what a spectator may read, and people who are named."""

        def finds(**query):
            if viewer == self.viewers.officer and "q" in query:
                listed = self.fetch(viewer, f"/admin/arenas/?{urlencode(query)}")
                return self.arena.question in listed.body
            listed = self.fetch(viewer, f"/api/v1/arenas?{urlencode(query)}")
            return json.loads(listed.body)["count"] > 0

        enters, public = self.secrets.may_enter(viewer), self.secrets.public_values(answer)
        for key, written in answer.values.items():
            for value in markers(written) if isinstance(written, str) else []:
                if key not in public or not enters:
                    assert not finds(q=value), (viewer, key)
                elif answer.stage.closed_at:
                    assert finds(q=value), (viewer, key)
        if answer.role in self.rehearsal.cast and answer.author != viewer:
            named = enters and not self.arena.procedure.role(answer.role).blind
            assert finds(participant=answer.author.name) == named, viewer

    def check_what_is_hidden_changes_nothing(self, viewer, seen, only_for):
        """A walk that is only for the sake of some answers need not repeat this for others."""
        secrets = self.secrets
        unknown = (answer for answer in secrets.answers if not secrets.may_learn(viewer, answer))
        hidden = [answer for answer in unknown if other_numbers(secrets.phase(answer), answer)]
        anonymous = [one for one in secrets.answers if not secrets.may_attribute(viewer, one)]
        if {*hidden, *anonymous} & {*(only_for or secrets.answers)}:
            again = {p: seen[p] for p in seen.keys() & {*self.read_answers, "socket", "prompt"}}
            assert self.changed(viewer, again, hidden, anonymous) == [], viewer

    def changed(self, viewer, seen, hidden, anonymous=None):
        """Those of these surfaces that change with some answers' numbers, and others' authors."""
        with tampering(guarded=self.guarded):
            for answer in hidden:
                change_numbers(self.secrets.phase(answer), answer)
            disguise(hidden if anonymous is None else anonymous)
            after = {path: self.fetch(viewer, path).body for path in seen if path.startswith("/")}
            after |= self.viewers.sent_to(viewer) if "socket" in seen else {}
        return [path for path in seen if seen[path] != after[path]]

    def check_what_is_shown_changes_something(self, viewer, answer, seen):
        phase, path = self.secrets.phase(answer), self.arena.get_absolute_url()
        if phase.is_itemised:
            path = f"{path}export.json"
        on_a_page = phase.identity != "aggregate" or not answer.stage.closed_at
        if not (self.secrets.may_read(viewer, answer) and on_a_page):
            return
        probes = [lambda: change_numbers(phase, answer)] if other_numbers(phase, answer) else []
        if not (phase.is_anonymous or phase.is_joint):
            probes.append(lambda: disguise([answer]))
        for probe in probes:
            with tampering(guarded=self.guarded):
                probe()
                assert self.fetch(viewer, path).body != seen[path], (viewer, phase.key)
