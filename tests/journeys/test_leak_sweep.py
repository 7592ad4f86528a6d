"""For every mechanism, step and role: nothing sealed or anonymous shows on any surface.

Three probes are used, and each must also find what it should, so none can pass by seeing nothing.

- Text carries a marker, which is looked for.
- A number cannot be told from any other on a page, so each sealed number is changed in the
  database, and no surface may change with it.
- The authors, order and times of anonymous answers are likewise exchanged.

What should be visible is worked out here from the mechanism file, not by the access policy.
"""

import re
from contextlib import contextmanager
from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.db import transaction

from arena.base.append_only import lift_guards
from arena.base.digests import random_key
from arena.process.actions import answering, comments
from arena.process.live.updates import Listener, Pushed, SignIn, updates
from arena.process.models import Contribution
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
        seated = [person for group in rehearsal.cast.values() for person in group]
        self.administrator = account("Test Administrator", administrator=True)
        viewers = [None, self.administrator, rehearsal.spectator, rehearsal.chair, *seated]
        self.clients = {viewer: signed_in(viewer) for viewer in viewers}
        self.seated = {rehearsal.chair, *seated}

    def may_enter(self, viewer):
        return self.arena.audience == "public" or viewer in self.seated

    def phase(self, contribution):
        return self.arena.procedure.phase(contribution.stage.phase)

    def is_public(self, contribution):
        phase = self.phase(contribution)
        moments = {
            "at_once": True,
            "at_close": contribution.stage.closed_at is not None,
            "at_outcome": self.arena.status == "decided",
        }
        return moments[phase.reveal] and phase.identity != "aggregate"

    def walk(self, viewer, recent):
        """Everything that this viewer can fetch, or be sent."""
        client = self.clients[viewer]
        searches = [{"q": person.name} for person in self.seated] + [{"seats": "mine"}]
        searches += [{"q": marker} for marker in MARKER.findall(str(recent[-1].values))[:1]]
        seen = {}
        for path in paths(self.arena, recent):
            response = client.get(path)
            assert response.status_code < 500, path
            seen[path] = f"{response.status_code} {RANDOM.sub('', response.content.decode())}"
        for search in searches:
            found = client.get(f"/arenas/?{urlencode(search)}").context["arenas"]
            seen[f"search {len(seen)}"] = str(found)
        sign_in = viewer and SignIn(viewer.pk, client.session.session_key, viewer.password)
        seen["socket"] = str(updates(self.arena.pk, [Listener(sign_in, "")], Pushed())[0])
        return seen

    def check(self):
        answers = list(self.arena.contributions.select_related("stage", "author"))
        recent = answers[-2:]
        before = {viewer: self.walk(viewer, recent) for viewer in self.clients}
        for viewer, seen in before.items():
            self.check_markers(viewer, seen, answers)
        self.check_numbers(before, answers[-1], recent)
        self.check_authors(before, answers, recent)

    def check_markers(self, viewer, seen, answers):
        expected = set()
        for answer in answers:
            if self.may_enter(viewer) and (self.is_public(answer) or answer.author == viewer):
                expected |= set(
                    MARKER.findall(f"{answer.values}{[c.text for c in answer.comments.all()]}")
                )
        own_drafts = self.arena.drafts.filter(author=viewer).values_list("form", flat=True)
        expected |= set(MARKER.findall(str(list(own_drafts))))
        assert set(MARKER.findall("".join(seen.values()))) == expected, viewer
        assert (self.arena.question in "".join(seen.values())) == self.may_enter(viewer)

    def check_numbers(self, before, answer, recent):
        scales = [field for field in self.phase(answer).fields if field.type == "scale"]
        if not scales:
            return
        other = {f.key: f.min if answer.values[f.key] != f.min else f.max for f in scales}
        with tampering():
            Contribution.objects.filter(pk=answer.pk).update(values=answer.values | other)
            for viewer, seen in before.items():
                changed = self.walk(viewer, recent) != seen
                if viewer != answer.author:
                    assert changed == (self.is_public(answer) and self.may_enter(viewer)), viewer
                elif answer.stage.closed_at is None:
                    assert changed, "An author sees their own sealed answer."

    def check_authors(self, before, answers, recent):
        last = answers[-1]
        others = [a for a in answers if a.author != last.author and a.item == last.item]
        pairs = [a for a in others if a.stage == last.stage] or others
        if not pairs:
            return
        first = pairs[-1]
        anonymous = all(self.phase(answer).identity != "named" for answer in (first, last))
        if not (anonymous or self.is_public(last)):
            return
        with tampering():
            exchange(first, last)
            for viewer in before.keys() - {first.author, last.author}:
                changed = self.walk(viewer, recent) != before[viewer]
                assert changed == (not anonymous and self.may_enter(viewer)), viewer


@contextmanager
def tampering():
    with transaction.atomic():
        lift_guards()
        yield
        transaction.set_rollback(True)


def exchange(first, last):
    """Give each answer the other's author and place in the order, and another time."""
    rows = Contribution.objects
    rows.filter(pk=first.pk).update(author=last.author, at=last.at + timedelta(hours=3))
    rows.filter(pk=last.pk).update(author=first.author, at=first.at - timedelta(hours=3))
    if first.stage == last.stage:
        for old, new in ((first.pk, -1), (last.pk, first.pk), (-1, last.pk)):
            rows.filter(pk=old).update(id=new)
            first.comments.model.objects.filter(about_id=old).update(about_id=new)


def plant_asides(rehearsal, author):
    """A correction of the latest answer, and a draft for each phase that its author writes in."""
    arena, latest = rehearsal.arena, rehearsal.arena.contributions.last()
    for phase in arena.procedure.phases:
        text = next((field for field in phase.fields if field.type == "prose"), None)
        if text is None or latest.role not in phase.who:
            continue
        if phase.key == latest.stage.phase:
            words = rehearsal.words("")
            comments.correct(actor=author, arena=arena, contribution=latest.key, text=words)
        name = f"item1-{text.key}" if phase.over == "each_item" else text.key
        form = {name: rehearsal.words("")}
        if phase.key != latest.stage.phase or latest.stage.round < arena.stages.last().round:
            answering.save_draft(actor=author, arena=arena, phase=phase.key, form=form)


@pytest.mark.parametrize("audience", ["public", "invited"])
@pytest.mark.parametrize("slug", MECHANISMS)
def test_nothing_sealed_or_anonymous_shows_anywhere(db, clock, signed_in, slug, audience):
    rehearsal = Marked(MECHANISMS[slug], audience)
    sweep = Sweep(rehearsal, signed_in)
    for author in rehearsal.steps():
        plant_asides(rehearsal, author)
        clock.forward(minutes=1)
        if audience == "public":
            sweep.check()
    sweep.check()
    assert rehearsal.arena.status == "decided"


def test_blind_seats_are_named_only_to_the_presiding_officer(db, clock, signed_in):
    rehearsal = Marked(MECHANISMS["rating_panel"], "public")
    sweep, raters = Sweep(rehearsal, signed_in), rehearsal.cast["rater"]
    for _ in rehearsal.steps():
        for viewer in sweep.clients:
            seen = sweep.walk(viewer, list(rehearsal.arena.contributions.all())[-1:])
            # Who is a member is no secret. Who sits here is.
            about = "".join(
                page for path, page in seen.items() if not re.match("/people|/arenas/new", path)
            )
            named = {rater for rater in raters if rater.name in about} - {viewer}
            assert named == (set(raters) if viewer == rehearsal.chair else set()), viewer
