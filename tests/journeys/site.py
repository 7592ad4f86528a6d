"""A site with something behind every route: the demo, and two trials of which one is private."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cache
from types import SimpleNamespace

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import URLResolver, get_resolver

from arena.agents.models import Call
from arena.arguments import actions as replying
from arena.arguments.actions import ReplyTarget
from arena.base.signatures import signed_key
from arena.briefs.actions import revise_summary
from arena.briefs.models import SummaryRevision
from arena.config.api import api
from arena.demo import seed
from arena.demo.accounts import BY_KEY
from arena.evidence import imports
from arena.evidence.identifiers import Identifier
from arena.evidence.quotations import key_of
from arena.experiments.actions import planning
from arena.experiments.queries.origins import ExperimentOrigin
from arena.knowledge.actions import artifacts, writing
from arena.knowledge.models import NameMerge
from arena.labs.actions import members as labs
from arena.labs.actions import publishing
from arena.literature.models import OutsideSearch
from arena.notices.actions import preferences_of
from arena.people import actions as accounts
from arena.people.models import Token, User
from arena.process.actions import answering, conflicts, outcomes
from arena.process.actions.seating import Occupant
from arena.process.models import Arena, Request
from arena.process.queries.installed import mechanism
from arena.reports import actions as reports
from arena.reports.access import live_links
from arena.rooms import links as room_links
from arena.setup.actions import seats
from arena.spec import Stakes
from arena.tools.rehearsal import Rehearsal
from benchmarks.judges.models import Incident, Judge, Run
from benchmarks.skills.models import Attempt, GoldSet, Skill
from governance.actions import appeals, moderation
from governance.models import Payout, Priority, Proposal, Sanction
from tests.briefs.cast import written
from tests.cast import Debate, Trial, account, cite, officer
from tests.experiments.cast import commit, plan, report
from tests.labs.cast import join, lab_debate, leave
from tests.literature.cast import attach, own_pdf
from tests.replaying import step
from tests.rooms.cast import Meeting
from tests.surfaces import EVERY_ADDRESS, PARAMETER
from tests.web.illustrating import exchange, figure

# It is in everything that is private.
MARKER = "zzprivate"
WHY = "A test."
VERBS = {
    "chair": ["advance", "pause"],
    "source_act": ["look-again", "vouch"],
    "proposal_act": ["withdraw", "sponsor", "amend", "strike"],
    "appeal_act": ["withdraw", "leave"],
    "payout_act": ["decline", "release"],
    "refer_dispute": ["senate", "arena"],
}
# Routes that only some mechanisms have, by the start of their names.
MECHANISMS = {
    r"challenges\.leaderboard|blank_predictions": "benchmark_tournament",
    "challenges|submission": "challenge_prize",
    r"markets\.|ticket": "prediction_market_review",
    r"assignments|letters|long_table|items\.(assign|letters)": "grant_panel",
    r"draw|arenas\.draw": "citizen_jury",
    r"benchmark|adopt_patch|attempts": "skill_benchmark",
    "cast": "senate_vote",
    r"decisions\.|\w+_decision": "choose",
}
REHEARSED = ["challenge_prize", "prediction_market_review", "grant_panel", "choose"]
ARGUING = re.compile("map|argdown|point|sentences|upvote|take_up_crux|cruxes")
READING = re.compile(r"(find|read)_in_arena|quotation|cite|\w+_paper|literature")
PRIVATE_SOURCE = "doi:10.1000/private"
QUERIES = {
    "source_status": "?ref=pmid:7654321",
    "check_citation": f"?source={PRIVATE_SOURCE}",
    "markets.quote": "?probability=0.5",
    **dict.fromkeys(["read", "read_in_arena", "source_summary"], f"?ref={PRIVATE_SOURCE}"),
}


@dataclass(frozen=True)
class Route:
    name: str
    pattern: str
    method: str
    # For an operation of the API, its description.
    operation: dict | None = None

    def filled(self, values):
        return PARAMETER.sub(lambda name: str(values[name[1]]), self.pattern)


@cache
def all_routes():
    """Pages are tried with GET and POST. Operations that share an address share one pattern."""
    operations = [
        Route(described["operationId"], re.sub(r"{(\w+)}", r"<\1>", path), verb.upper(), described)
        for path, verbs in api.get_openapi_schema()["paths"].items()
        for verb, described in verbs.items()
    ]
    known = {f"api:{route.name}" for route in operations}
    pages = [
        (name, pattern)
        for name, pattern in _named(get_resolver(EVERY_ADDRESS))
        if name not in known
    ]
    return [*(Route(*page, method) for page in pages for method in ("GET", "POST")), *operations]


def _named(resolver, prefix="/", space=""):
    for entry in resolver.url_patterns:
        pattern = prefix + str(entry.pattern)
        if isinstance(entry, URLResolver):
            yield from _named(entry, pattern, f"{entry.namespace}:" if entry.namespace else space)
        else:
            yield f"{space}{entry.name or pattern}", pattern


@dataclass(frozen=True)
class Target:
    path: str
    values: dict
    is_private: bool
    # What a body may need to say about its arena.
    known: dict


class Site:
    """In both trials a juror is recused, and the proponent is suspended."""

    @step
    def __init__(self):
        seed.prepare()
        self.found = {}
        demo = {key: one.user() for key, one in BY_KEY.items()}
        roles = ["chair", "theorist", "skeptic", "expert", "synthesizer", "outsider", "judge"]
        self.people = people = SimpleNamespace(
            administrator=demo["administrator"], **{r: account(f"Test {r.title()}") for r in roles}
        )
        self.officer = account("Test Officer")
        for kind in ("clerk", "conflict-officer", "moderator", "ombudsperson", "wallet-steward"):
            officer(people, kind, holder=self.officer)
        self.public = self._trial("public", "Results were selected").play_to("exhibits")
        self.public.exhibit(people.skeptic, "A log", request="@citations Is it real?")
        self.private = self._decided_trial()
        self.debate = self._debate()
        self.illustrated = self._illustrated()
        self.others = {slug: self._rehearsed(slug) for slug in REHEARSED}
        self._lab()
        self._room()
        self._possessions()
        self._discipline()
        self._links()
        curator = GoldSet.objects.get().curator
        self.insiders = [people.chair, self.officer, people.administrator, people.skeptic, curator]
        self.insiders += [people.theorist, demo["chair"], demo["senator_1"], demo["spectator"]]
        self.insiders.append(Attempt.objects.last().benchmark.runner)

    def _trial(self, audience, question, **terms):
        jurors = [account(f"Test {audience.title()} Juror {number}") for number in range(3)]
        seated = {"juror": [*jurors, self.people.judge]}
        trial = Trial(self.people, 0, seats=seated, question=question, audience=audience, **terms)
        trial.jurors = jurors
        trial.disclose(self.people.judge, steps_aside=True)
        return trial

    def _decided_trial(self):
        people, stakes = self.people, Stakes(payout_tokens=5)
        trial = self._trial("invited", f"Data of {MARKER} were invented", stakes=stakes)
        file = SimpleUploadedFile("a.txt", MARKER.encode())
        trial.play_to("exhibits")
        upload = trial.do(answering.upload, people.theorist, file=file)
        trial.exhibit(people.theorist, MARKER, file=upload.digest)
        trial.decide()
        action = outcomes.NewAction("task", MARKER, people.theorist, date(2040, 1, 1))
        trial.do(outcomes.set_action, people.chair, action=action)
        return trial

    def _debate(self):
        debate = Debate(self.people, question=f"Plaque of {MARKER} grows", audience="invited")
        source = cite(PRIVATE_SOURCE, title=MARKER, quote=MARKER)
        argument = f"=={MARKER}== This is all {MARKER}."
        debate.play_to("theorist").argue("theorist", argument=argument, citations=[source])
        self.paper = attach(debate, self.people.theorist, PRIVATE_SOURCE, own_pdf(MARKER))
        asked = {"to": ReplyTarget("T1"), "move": "question", "text": MARKER}
        debate.do(replying.reply, self.people.synthesizer, **asked)
        debate.play_to("nominations")
        debate.answer(self.people.skeptic, "nominations", cruxes=[{"text": MARKER}])
        debate.play_to("crux_ratings")
        for person, likely in ((self.people.theorist, 80), (self.people.skeptic, 20)):
            rated = {"C1": {"likely": likely, "if_true": 90, "if_false": 10}}
            debate.answer(person, "crux_ratings", ratings=rated)
        return debate.play_to(None)

    def _illustrated(self):
        run = exchange(self.people, question=f"A chart of {MARKER}", audience="invited")
        self.figure = figure(run, self.people.theorist, MARKER)
        run.answer(self.people.theorist, "theorist", argument=str(self.figure))
        return run

    def _rehearsed(self, slug):
        """A private arena beside the demo's public one. The judge is recused from both."""
        rehearsal = Rehearsal(mechanism(slug), audience="invited")
        rehearsal.play()
        about = {"person": self.people.judge, "details": WHY, "direct_benefit": True}
        for arena in (rehearsal.arena, _demo(slug)):
            conflicts.report(actor=self.officer, arena=arena, **about)
        return rehearsal.arena

    def _lab(self):
        """The judge has left it, and those who took part in its debate are asked to publish."""
        people = self.people
        self.lab = labs.found(actor=people.chair, name=MARKER, purpose=MARKER)
        for person in (people.theorist, people.judge):
            join(self.lab, people.chair, person)
        labs.invite(actor=people.chair, lab=self.lab.pk, person=people.skeptic)
        terms = {"question": f"{MARKER} thaws", "may_be_shared": True}
        self.labs_own = lab_debate(people, self.lab, **terms).play_to("theorist")
        self.labs_own.argue("theorist", citations=[cite(PRIVATE_SOURCE)])  # The demo's gate.
        self.labs_own.play_to(None)
        self.labs_own.do(publishing.ask_to_publish, people.chair, audience="public")
        leave(self.lab, people.judge)

    def _possessions(self):
        owner = self.people.theorist
        content = artifacts.Content(MARKER, MARKER, "private")
        self.artifact = artifacts.create(actor=owner, kind="analysis", content=content)
        self.artifact_link = artifacts.link(
            actor=owner, artifact=self.artifact.pk, relation="derives_from", to="artifact:1"
        )
        self._on_the_question()
        self.interest = accounts.declare_interest(actor=owner, kind="other", details=MARKER)
        file = SimpleUploadedFile(f"{MARKER}.txt", b"pmid:1234567")
        self.search = OutsideSearch.objects.create(
            person=self.people.chair, query={"words": MARKER}
        )
        self.imported = imports.start(actor=owner, file=file)

    def _on_the_question(self):
        people, pk = self.people, self.debate.arena.inquiry.hypothesis_id
        rival = written(people.chair, f"A rival of {MARKER}", "private")
        self.relation = writing.relate(
            actor=people.chair, hypothesis=pk, kind="rival_of", other=rival
        )
        self.private.do(writing.link_arena, people.chair, hypothesis=pk)
        revise_summary(actor=people.synthesizer, hypothesis=pk, summary=MARKER, reason=MARKER)
        origin = ExperimentOrigin(arena=self.debate.arena.pk)
        private = plan(title=MARKER, audience="arena")
        self.experiment = planning.propose(actor=people.chair, origin=origin, plan=private)
        commit(people.theorist, self.experiment.pk, "for", 70, 90, 30)
        report(people.chair, self.experiment.pk, file=SimpleUploadedFile("a.txt", MARKER.encode()))

    def _discipline(self):
        people, trial = self.people, self.private
        said = trial.arena.contributions.filter(author=people.theorist).get().key
        filing = appeals.Filing("procedure", MARKER)
        self.appeal = trial.do(appeals.appeal_outcome, people.skeptic, filing=filing)
        first = trial.do(moderation.report, people.skeptic, said=said, reason=MARKER)
        moderation.decide(
            actor=self.officer, report=first, action="suspension", reason=MARKER, days=9
        )
        self.report = trial.do(moderation.report, people.skeptic, said=said, reason=MARKER)
        self.erasure = trial.do(
            moderation.ask_to_erase, self.officer, said=said, names=["title"], reason=MARKER
        )

    def _room(self):
        """A private one, with a line that waits to be confirmed."""
        self.meeting = Meeting(self.people.chair, guests=1, claim=f"Naps help {MARKER}")
        self.meeting.go_to("case")
        self.line = self.meeting.note(self.people.chair, MARKER, speaker="P")

    def _links(self):
        people = self.people
        self.invitation = accounts.invite_member(actor=people.administrator, note=MARKER)
        by_link = Occupant(by_link=True)
        seat = self.public.do(seats.add_seat, people.chair, role="audience", occupant=by_link)
        own = preferences_of(people.chair.email)
        self.labs_own.do(reports.share, people.chair)
        [(_, shared)] = live_links(self.labs_own.access(people.chair))
        self.secrets = {
            **dict.fromkeys(("shared_report", "shared_report_file"), shared.split("/")[-2]),
            "join": seat.secret,
            "letter": signed_key("letter", f"{_demo('grant_panel').pk}-1"),
            "link": self.invitation.secret,
            "unsubscribe": own.unsubscribe_key,
            "calendar": own.calendar_key,
            "join_room": self.meeting.room.code,
        }

    def _secret(self, name):
        """A room's links end at their person's next sign-in, so each is made when needed."""
        for link, person in (
            (room_links.TO_A_SEAT, self.meeting.presenter),
            (room_links.TO_THE_REMOTE, self.meeting.chair),
            (room_links.TO_KEEP, self.meeting.guests[0]),
        ):
            if link.route == name:
                return link.path(self.meeting.arena.pk, User.objects.get(pk=person.pk)).split("/")[
                    -2
                ]
        return self.secrets[name]

    def token(self, person):
        scopes = [s for s in Token.Scope.values if person.is_superuser or s != "run"]
        return accounts.issue_token(actor=person, account=person, label="Test", scopes=scopes)

    def targets(self, route):
        """Every visit is undone, so they stay the same."""
        if (key := (route.name, route.pattern)) not in self.found:
            self.found[key] = list(self._targets(route))
        return self.found[key]

    def _targets(self, route):
        """A new kind of parameter fails here until it is given something real."""
        names = PARAMETER.findall(route.pattern)
        for arena in self._arenas(route.name) if "arena" in names else [None]:
            for verb in VERBS.get(route.name, [None]):
                find = self._finders(route, arena or self.private.arena)
                values = {name: verb if name == "verb" else find[name]() for name in names}
                known = self._known(arena or self.public.arena)
                yield Target(
                    route.filled(values) + QUERIES.get(route.name, ""),
                    values,
                    self._is_private(names, arena),
                    known,
                )

    def _known(self, arena):
        seat = arena.seats.order_by("pk").last()
        known = {"arena": arena.pk, "stage": arena.stages.count(), "seat": seat.key}
        known |= {"line": self.line}
        cited = arena.cited.order_by("pk").first()
        return known | ({"contribution": cited.turn, "source": cited.ref} if cited else {})

    def _is_private(self, names, arena):
        if arena:
            return arena.is_private
        private = {
            "experiment",
            "source",
            "hypothesis",
            "artifact",
            "interest",
            "appeal",
            "proposal",
        }
        return bool(set(names) & {*private, "sanction", "report", "erasure", "payout", "lab"})

    def _arenas(self, name):
        if name in ("run", "bundle", "why_trust", "judges.run", "judges.bundle", "judges.trust"):
            return [Run.objects.filter(published=True).first().arena]
        if name in ("calls", "agents.calls"):
            return [self.private.arena, Call.objects.filter(arena__status="decided").first().arena]
        if name.startswith("room"):
            return [self.meeting.arena, _demo("journal_club")]
        if re.fullmatch(r"\w+_report|report_(file|interests)|reports\.\w+", name):
            return [self.labs_own.arena, _demo("debate")]
        if name.startswith("publication"):
            return [self.labs_own.arena]
        if name in ("figure", "figures.download"):
            return [self.illustrated.arena]
        if (
            name in ("follow_up", "check_citation", "citations.check")
            or ARGUING.match(name)
            or READING.match(name)
        ):
            return [self.debate.arena, _demo("debate")]
        for start, slug in MECHANISMS.items():
            if re.match(start, name):
                return [self.others.get(slug, self.private.arena), _demo(slug)]
        return [self.private.arena, self.public.arena]

    def _finders(self, route, arena):
        name, anywhere = route.name, self.private.arena
        run, stage = Run.objects.filter(published=True), arena.stages.last()
        said = arena.contributions.order_by("pk")
        if name in ("check_citation", "sentences", "quotation"):
            said = said.filter(stage__phase="theorist")
        if name == "submission":
            entering = [phase.key for phase in arena.procedure.phases if phase.creates == "entry"]
            said = said.filter(stage__phase__in=entering)
        keys = {
            "conflicts": lambda: arena.conflicts.first().key,
            "requests": lambda: Request.objects.last().key,
            "moderation": lambda: said.first().key,
            "quotation": lambda: key_of(PRIVATE_SOURCE, MARKER),
            "literature": lambda: (self.search if name.endswith("results") else self.paper).key,
            **dict.fromkeys(["attached_paper", "remove_paper"], lambda: self.paper.key),
            "runner": lambda: run.first().key,
            "benchmarks": lambda: Attempt.objects.last().key,
        }
        return {
            "arena": lambda: arena.pk,
            "stage": lambda: stage.number,
            "phase": lambda: stage.phase,
            "item": lambda: 1,
            "merge": lambda: NameMerge.objects.get().pk,
            "lab": lambda: self.lab.pk,
            "label": lambda: "T1" if name == "point" else "T1.1",
            "crux": lambda: "C1",
            "contribution": lambda: said.first().key,
            "field": lambda: "file",
            "figure": lambda: self.figure.digest,
            "seat": lambda: arena.seats.filter(role="opponent").get().key,
            "hold": lambda: anywhere.holds.first().key,
            "action": lambda: anywhere.actions.get().key,
            "key": keys.get(name.partition(".")[0], lambda: self.imported.key),
            "act": lambda: "notice" if name.startswith("admin") else "ruling",
            "form": lambda: "pdf" if name == "service_file" else "json",
            "version": lambda: 1,
            "aim": lambda: "debate",
            "mechanism": lambda: "debate",
            "name": lambda: "campus" if name.startswith("provider") else "appeal",
            "topic": lambda: "debate",
            "filename": lambda: "debate_by_api.py",
            "handle": lambda: "citations",
            "secret": lambda: self._secret(name),
            "person": lambda: self._person(name).pk,
            "link": lambda: (self.artifact_link if "unlink" in name else self.invitation.link).pk,
            "office": lambda: self.officer.offices.first().pk,
            "interest": lambda: self.interest.pk,
            "source": lambda: Identifier.from_ref(PRIVATE_SOURCE).key,
            "hypothesis": lambda: self.debate.arena.inquiry.hypothesis_id,
            "artifact": lambda: self.artifact.pk,
            "experiment": lambda: self.experiment.pk,
            "result": lambda: 1,
            "relation": lambda: self.relation.pk,
            "revision": lambda: SummaryRevision.objects.last().pk,
            "proposal": lambda: Proposal.objects.filter(arena__audience="invited").last().pk,
            "priority": lambda: Priority.objects.earliest("pk").pk,
            "paper": lambda: "minutes.md",
            "appeal": lambda: self.appeal.pk,
            "sanction": lambda: Sanction.objects.get().pk,
            "report": lambda: self.report.pk,
            "erasure": lambda: self.erasure.pk,
            "payout": lambda: Payout.objects.get(arena=anywhere).pk,
            "entry": lambda: run.first().item,
            "run": lambda: run.first().number,
            "judge": lambda: Judge.objects.first().pk,
            "incident": lambda: Incident.objects.get().pk,
            "step": lambda: "dismiss",
            "skill": lambda: Skill.objects.filter(is_shipped=False).first().pk,
            "gold": lambda: GoldSet.objects.get().pk,
            "task": lambda: GoldSet.objects.get().tasks.first().pk,
        }

    def _person(self, name):
        agents = User.objects.exclude(provider="").order_by("pk")
        return agents.first() if "retire" in name else self.people.skeptic


def _demo(slug):
    return Arena.objects.filter(mechanism__slug=slug, audience="public").earliest("pk")
