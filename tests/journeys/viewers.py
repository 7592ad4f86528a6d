"""The people whom the leak sweep looks through, and all that each can fetch or is sent."""

from django.contrib.auth.models import AnonymousUser
from django.core import mail

from arena.agents.prompts import prompt_for
from arena.notices.actions import preferences_of
from arena.officers.actions.offices import appoint
from arena.people.actions import issue_token
from arena.people.sessions import stored_key
from arena.process.access import Access
from arena.process.actions import conflicts
from arena.process.actions.seating import Disclosure
from arena.process.models import Arena, Office
from arena.process.queries.answers import cited_by
from arena.web.live.updates import ArenaReading, Listener, Pushed, SocketLogin, SocketVerdict
from tests.cast import account
from tests.surfaces import paths


class Viewers:
    def __init__(self, rehearsal, signed_in, fetcher):
        self.arena, self.signed_in, self.fetcher = rehearsal.arena, signed_in, fetcher
        administrator = account("Test Administrator", administrator=True)
        self.officer, self.recused = account("Test Officer"), account("Test Recused", True)
        for kind in Office.Kind.values:
            for holder in (self.officer, self.recused):
                appoint(actor=administrator, holder=holder, kind=kind, reason="A test.")
        conflicts.disclose(
            actor=self.recused, arena=self.arena, disclosure=Disclosure(steps_aside=True)
        )
        # Whoever comes first takes a situation that several are in, and an officer gets furthest.
        self.onlookers = {
            self.officer: "officer",
            rehearsal.spectator: "spectator",
            None: "stranger",
            self.recused: "recused",
            administrator: "administrator",
            **getattr(rehearsal, "onlookers", {}),
        }
        # The last and first of each role: one has yet to answer while the other has.
        holders = [person for group in rehearsal.cast.values() for person in group[-1:] + group[:1]]
        self.all = list(dict.fromkeys([*self.onlookers, rehearsal.chair, *holders]))
        self.logins, self.emails = {}, []

    def login(self, viewer):
        """Their browser, and the header for their token."""
        if viewer not in self.logins:
            about = {"label": "Sweep", "scopes": ["read"]}
            token = viewer and issue_token(actor=viewer, account=viewer, **about)
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            self.logins[viewer] = self.signed_in(viewer), headers
        return self.logins[viewer]

    def addresses(self, viewer, answers):
        """Those that name an answer, an author, an item or a source name these answers'."""
        authors = [answer.author for answer in answers]
        every = [*paths(self.arena, answers, authors), f"/api/v1/turns?arena={self.arena.pk}"]
        cited = [one.ref for answer in answers for one in cited_by(self.arena, answer)]
        every += [f"{self.arena.get_absolute_url()}read/?ref={ref}" for ref in cited[:1]]
        if viewer:
            every.append(f"/calendar/{preferences_of(viewer.email).calendar_key}.ics")
        return list(dict.fromkeys(every))

    def fetch(self, viewer, path):
        browser, headers = self.login(viewer)
        found = self.fetcher.get(browser, path, headers)
        assert found.status < 500, path
        return found

    def emailed_to(self, viewer):
        self.emails += [(one.to, str(one.message())) for one in mail.outbox[len(self.emails) :]]
        return "".join(text for to, text in self.emails if viewer and viewer.email in to)

    def sent_to(self, viewer):
        """Their socket's message, and the prompt that an agent in their seat would be given."""
        access = Access(viewer or AnonymousUser(), Arena.objects.get(pk=self.arena.pk))
        asked = access.state.phase and access.turns.why_not_answer(access.state.phase) is None
        prompt = prompt_for(access).text if asked and access.visibility.sees_arena else ""
        return {"socket": self.pushed_to(viewer), "prompt": prompt}

    def pushed_to(self, viewer):
        session = self.login(viewer)[0].session.session_key if viewer else None
        sign_in = viewer and SocketLogin(viewer.pk, stored_key(session), viewer.password)
        round, listener = ArenaReading(self.arena.pk, {sign_in}), Listener(sign_in, "")
        told, _ = round.for_all([listener], Pushed())
        if told[listener] is SocketVerdict.OWN_VIEW:
            told = round.for_each({listener: Pushed()}, seconds=0)
        return str(getattr(told[listener], "text", told[listener]))
