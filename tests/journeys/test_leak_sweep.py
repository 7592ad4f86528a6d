"""For every mechanism, phase and role: nothing sealed or anonymous shows on any surface.

Each probe must also find what it should, so none can pass by seeing nothing.

- Text carries a marker, which is looked for.
- A number cannot be told from any other on a page. So every number that is hidden from a viewer is
  changed in the database, and none of their surfaces may change with it.
- The authors, order and times of anonymous answers are changed in the same way.

What should be visible is worked out here from the mechanism file, not by the access policy.
"""

import re
from contextlib import contextmanager, suppress
from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.db import transaction
from django.db.models import F

from arena.base.append_only import lift_guards
from arena.base.digests import random_key
from arena.base.refusals import Refusal
from arena.process.actions import answering, comments
from arena.process.live.updates import Listener, Pushed, SignIn, updates
from arena.process.models import Comment, Contribution
from arena.process.procedure import built_in, read_file
from arena.process.rehearsal.cast import Rehearsal
from tests.cast import PANEL_FILE, account
from tests.surfaces import paths

pytestmark = pytest.mark.slow

MECHANISMS = {**built_in(), "rating_panel": read_file(PANEL_FILE)}
MARKER = re.compile(r"MARK[0-9a-f]{32}")
RANDOM = re.compile(r'(csrfmiddlewaretoken|request_key)\\?" value=\\?"\w+')


class Marked(Rehearsal):
    def words(self, label):
        return f"MARK{random_key()}"


class Sweep:
    def __init__(self, rehearsal, signed_in):
        self.rehearsal, self.arena = rehearsal, rehearsal.arena
        self.seated = {rehearsal.chair, *(p for group in rehearsal.cast.values() for p in group)}
        # The first and last of each role: one has answered while the other has not.
        holders = [person for group in rehearsal.cast.values() for person in group[:1] + group[-1:]]
        administrator = account("Test Administrator", administrator=True)
        viewers = [None, administrator, rehearsal.spectator, rehearsal.chair, *holders]
        self.clients = {viewer: signed_in(viewer) for viewer in dict.fromkeys(viewers)}
        self.takes_no_get = set()

    def may_enter(self, viewer):
        return self.arena.audience == "public" or viewer in self.seated

    def phase(self, answer):
        return self.arena.procedure.phase(answer.stage.phase)

    def may_read(self, viewer, answer):
        phase = self.phase(answer)
        moments = {
            "at_once": True,
            "at_close": answer.stage.closed_at is not None,
            "at_outcome": self.arena.status == "decided",
        }
        public = moments[phase.reveal] and phase.identity != "aggregate"
        return self.may_enter(viewer) and (public or answer.author == viewer)

    def walk(self, viewer):
        """Everything that this viewer can fetch, or be sent."""
        client, latest = self.clients[viewer], self.answers[-1]
        searches = [latest.author.name, *MARKER.findall(str(latest.values))[:1]]
        seen = {}
        for path in [
            *paths(self.arena, [latest], [latest.author]),
            *(f"/arenas/?{urlencode({'q': words})}" for words in searches),
        ]:
            if path in self.takes_no_get:
                continue
            response = client.get(path)
            assert response.status_code < 500, path
            if response.status_code == 405:
                self.takes_no_get.add(path)
                continue
            page = RANDOM.sub("", response.content.decode())
            # A search repeats what was asked for.
            seen[path] = page.replace(searches[-1], "") if "?q=" in path else page
        seen["socket"] = self.socket(viewer)
        return seen

    def socket(self, viewer):
        session = self.clients[viewer].session.session_key if viewer else None
        sign_in = viewer and SignIn(viewer.pk, session, viewer.password)
        return str(updates(self.arena.pk, [Listener(sign_in, "")], Pushed())[0])

    def check(self):
        self.answers = list(self.arena.contributions.select_related("stage", "author"))
        for viewer in self.clients:
            seen = self.walk(viewer)
            self.check_markers(viewer, seen)
            self.check_names(viewer, seen)
            self.check_what_is_hidden_changes_nothing(viewer, seen)
            self.check_what_is_shown_changes_something(viewer, seen)

    def check_markers(self, viewer, seen):
        readable = [answer for answer in self.answers if self.may_read(viewer, answer)]
        written = [
            [answer.values for answer in readable],
            list(Comment.objects.filter(about__in=readable).values_list("text")),
            list(self.arena.drafts.filter(author=viewer).values_list("form")),
        ]
        everything = "".join(seen.values())
        assert set(MARKER.findall(everything)) == set(MARKER.findall(str(written))), viewer
        assert (self.arena.question in everything) == self.may_enter(viewer), viewer

    def check_names(self, viewer, seen):
        """Who is a member is no secret. Who sits in a blind role is."""
        directories = re.compile(r"/people|/arenas/new|.*\?q=")
        pages = "".join(page for path, page in seen.items() if not directories.match(path))
        for role, holders in self.rehearsal.cast.items():
            blind = self.arena.procedure.role(role).blind and viewer != self.rehearsal.chair
            for holder in set(holders) - {viewer}:
                assert (holder.name in pages) == (self.may_enter(viewer) and not blind), viewer

    def check_what_is_hidden_changes_nothing(self, viewer, seen):
        hidden = [answer for answer in self.answers if not self.may_read(viewer, answer)]
        anonymous = [a for a in self.answers if self.phase(a).is_anonymous and a.author != viewer]
        if not (hidden or anonymous):
            return
        with tampering():
            for answer in hidden:
                self.change_numbers(answer)
            disguise(anonymous)
            after = self.walk(viewer)
        assert [path for path in seen if seen[path] != after[path]] == [], viewer

    def check_what_is_shown_changes_something(self, viewer, seen):
        answer = self.answers[-1]
        on_a_page = self.phase(answer).identity != "aggregate" or not answer.stage.closed_at
        if not (self.may_read(viewer, answer) and on_a_page):
            return
        path = self.arena.get_absolute_url()
        probes = [self.change_numbers]
        if not self.phase(answer).is_anonymous:
            probes.append(lambda answer: disguise([answer]))
        for probe in probes:
            with tampering():
                if probe(answer):
                    page = self.clients[viewer].get(path).content.decode()
                    assert RANDOM.sub("", page) != seen[path], viewer

    def change_numbers(self, answer):
        changes = {}
        for field in self.phase(answer).fields:
            value = answer.values.get(field.key)
            if field.type == "scale":
                changes[field.key] = field.min if value != field.min else field.max
            elif field.type == "choice":
                changes[field.key] = next(key for key in field.labels if key != value)
            elif field.type == "probability":
                changes[field.key] = "1"
            elif field.type == "rubric":
                changes[field.key] = dict.fromkeys(value, "1.00")
        Contribution.objects.filter(pk=answer.pk).update(values=answer.values | changes)
        return bool(changes)


@contextmanager
def tampering():
    with transaction.atomic():
        lift_guards()
        yield
        transaction.set_rollback(True)


def disguise(answers):
    """Give the answers another author, other times and the opposite order."""
    stranger = account("Test Stranger")
    stranger.is_active = False
    stranger.save()
    keys, later = [answer.pk for answer in answers], F("at") + timedelta(hours=3)
    Comment.objects.filter(about__in=keys).update(author=stranger, at=later, about=-F("about"))
    Contribution.objects.filter(pk__in=keys).update(author=stranger, at=later, id=-F("id"))
    return True


def plant_asides(rehearsal, author):
    """A correction of the latest answer, and a draft for each phase that its author writes in."""
    arena, latest = rehearsal.arena, rehearsal.arena.contributions.last()
    for phase in arena.procedure.phases:
        text = next((f for f in phase.fields if f.type == "prose"), None)
        if text is None or latest.role not in phase.who:
            continue
        if phase.key == latest.stage.phase:
            words = rehearsal.words("")
            comments.correct(actor=author, arena=arena, contribution=latest.key, text=words)
        name = f"item1-{text.key}" if phase.over == "each_item" else text.key
        with suppress(Refusal):  # There is no drafting a turn that has been submitted.
            form = {name: rehearsal.words("")}
            answering.save_draft(actor=author, arena=arena, phase=phase.key, form=form)


@pytest.mark.parametrize("audience", ["public", "invited"])
@pytest.mark.parametrize("slug", MECHANISMS)
def test_nothing_sealed_or_anonymous_shows_anywhere(db, clock, signed_in, slug, audience):
    """A public arena is swept in each phase while it is open, and once it has closed."""
    rehearsal = Marked(MECHANISMS[slug], audience)
    sweep, swept = Sweep(rehearsal, signed_in), set()
    for author in rehearsal.steps():
        plant_asides(rehearsal, author)
        clock.forward(minutes=1)
        stage = rehearsal.arena.contributions.last().stage
        moment = (stage.number, stage.closed_at is None)
        if audience == "public" and moment not in swept:
            swept.add(moment)
            sweep.check()
    sweep.check()
    assert rehearsal.arena.status == "decided"
