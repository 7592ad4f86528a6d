"""A panel whose judges are real clients of the stand-in providers, and contests for it."""

import io
import json
import re
import zipfile
from collections import defaultdict

from django.core.files.uploadedfile import SimpleUploadedFile

from arena.agents.calling import read_data
from arena.base.clock import now
from arena.process.actions import answering
from benchmarks.judges import cases, rubrics, scripted, worker
from benchmarks.judges.actions import panel, responding
from benchmarks.judges.models import Incident, Judge, Run
from benchmarks.judges.queries import panel as queries
from benchmarks.judges.queries.standings import standings
from benchmarks.judges.states import Post
from tests.agents.cast import agent
from tests.cast import Running
from tests.challenges.cast import NO_LINKS, TERMS, give, table
from tests.panels.cast import crowd
from tests.servers import ROOT

PRIMARIES = {"process": "anthropic", "strategy": "openai", "integrity": "google", "audit": "local"}
ANSWERS = [n % 2 for n in range(14)]
TELEMETRY = {
    "timeline": ["Read the task.", "Fitted a model."],
    "tools": [],
    "errors": [],
    "code": [],
    "context": ["4,000 tokens."],
    "claims": ["It runs."],
}


def examples():
    """The manual's tests, telemetry and calibration case."""
    return re.findall(r"```json\n(.*?)```", (ROOT / "docs/judges.md").read_text(), re.DOTALL)


def strings(value):
    if isinstance(value, list | dict):
        parts = value.values() if isinstance(value, dict) else value
        return [said for part in parts for said in strings(part)]
    return [value] if isinstance(value, str) else []


def zipped(compression=zipfile.ZIP_STORED, **files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


class Bench:
    """A judge gives an entry what its report says, as in `process=70`, or else 80 or 0.

    By place: `troubles` is a queue of replies that come first, `stuck` is one that always
    comes, and `bias` is its error on each calibration case.
    """

    def __init__(self, people, providers, clock):
        self.people, self.providers, self.clock = people, providers, clock
        self.troubles, self.stuck, self.bias = defaultdict(list), {}, defaultdict(int)
        self.heard, self.cases = defaultdict(list), None
        providers.otherwise = self.reply
        self.appoint(**PRIMARIES)

    def appoint(self, **places):
        """Each with a provider, which is also its family unless it comes as (provider, family)."""
        agents = {}
        for place, chosen in places.items():
            provider, family = (chosen, chosen) if isinstance(chosen, str) else chosen
            about = {"provider": provider, "family": family, "model": f"judge-{place}-1"}
            agents[place] = agent(self.people, name=place, persona="judge", **about).account_id
        panel.appoint(actor=self.people.administrator, agents=agents)
        worker.calibrate_judges()

    def reply(self, path, body):
        place = re.search(r"judge-(\w+)-1", path + body)[1]
        post = Post(place.removesuffix("_fallback"))
        evidence = read_data(next(s for s in strings(json.loads(body)) if s.startswith("<data>")))
        if self.troubles[place]:
            return self.troubles[place].pop(0)
        if place in self.stuck:
            return self.stuck[place]
        said = scripted.mark(post, evidence, self.cases or cases.of_the_day(now().date()))
        if evidence.get("task") != "Guess.":
            off = {
                k: said[k] + self.bias[place] * (1 if said[k] < 50 else -1)
                for k in rubrics.RATINGS[post]
            }
            return said | off
        self.heard[place].append(evidence)
        given = {k: int(v) for k, v in re.findall(r"(\w+)=(-?\d+)", evidence["report"])}
        said |= dict.fromkeys(rubrics.RATINGS[post], given.get(post, 80))
        return said | ({"adjustment": given.get("adjust", 0)} if post in rubrics.ADJUSTS else {})

    def work(self, times=1, **after):
        """Let the workers run, each time after this long."""
        for _ in range(times):
            self.clock.forward(**after or {"seconds": 0})
            worker.calibrate_judges()
            worker.judge_due_runs()
            worker.check_contests()

    def judge(self, place):
        post, is_fallback = panel.PLACES[place]
        return Judge.objects.get(post=post, is_fallback=is_fallback, ended_at=None)

    def recalibrate(self, place):
        panel.recalibrate(actor=self.people.administrator, judge=self.judge(place).pk)
        self.work()

    @property
    def state(self):
        return queries.panel().condition.state

    def incidents(self):
        """Each one's kind, the steps done, and whether it is open."""
        return [(i.kind, sorted(i.log), not i.closed_at) for i in Incident.objects.order_by("pk")]

    def respond(self, step, **given):
        response = responding.IncidentResponse(step=step, reason="As found.", **given)
        incident = Incident.objects.filter(closed_at=None).first().pk
        responding.respond(actor=self.people.administrator, incident=incident, response=response)


class Contest(Running):
    """The Expert referees. Of its fourteen answers, the last ten are hidden."""

    made = 0

    def __init__(
        self, people, tests=None, bounty=False, pledge=0, settings=None, seated=None, **terms
    ):
        Contest.made += 1
        self.referee, self.entered = people.expert, []
        settings = {"judged_by": "tests" if tests else "metric", **(settings or {})}
        seats, slug = {"referee": [self.referee], **(seated or {})}, "benchmark_tournament"
        if bounty:
            seats["safety_judge"], slug, terms["links"] = (
                [people.skeptic],
                "challenge_prize",
                NO_LINKS,
            )
            settings |= {key: TERMS[key] for key in ("target", "safety", "payout_policy")}
        super().__init__(people, slug, seats, format="agents", settings=settings, **terms)
        self.answer(people.chair, "task", task="Guess.")
        if tests:
            self.answer(
                people.chair, "hidden_tests", tests=self.file(people.chair, json.dumps(tests))
            )
        else:
            key = table("answer", ANSWERS, splits=["public"] * 4 + ["hidden"] * 10)
            self.answer(people.chair, "hidden_answers", answers=self.file(people.chair, key))
        if pledge:
            give([people.theorist])
            self.answer(people.theorist, "funding", pledge=pledge)
        if bounty:
            self.advance()

    def file(self, person, content, name="file"):
        content = content if isinstance(content, bytes) else content.encode()
        sent = SimpleUploadedFile(name, content)
        return answering.upload(actor=person, arena=self.arena, file=sent).digest

    def enter(self, report="It guesses.", wrong=0, work=None, model=None, person=None, **told):
        """`wrong` is how many of the hidden rows it gets wrong."""
        number = len(self.entered)
        person = person or crowd(f"Entrant {Contest.made}x{number}", 1)[0]
        guesses = [answer ^ (n >= 14 - wrong) for n, answer in enumerate(ANSWERS)]
        work = work or table("prediction", guesses) + "\n" * number
        answer = self.answer(
            person,
            "runs",
            title=f"Agent {number}",
            model=model or f"brain-{number}",
            report=report,
            work=self.file(person, work, "main.py"),
            telemetry=self.file(person, json.dumps(TELEMETRY | told), "telemetry.json"),
        )
        self.entered.append(answer)
        return self

    def close(self):
        self.advance()
        if self.phase == "screen":
            items = self.access(self.people.skeptic).turns.asked_items(
                self.arena.procedure.phase("screen")
            )
            self.submit(self.people.skeptic, "screen", {item: {"screen": "pass"} for item in items})
        return self

    def report(self):
        words = {"rationale": "It won.", "validation": "To the lab.", "next": "More."}
        self.answer(self.people.chair, "report", **words)
        return self

    def item(self, n):
        return self.arena.items.get(contribution=self.entered[n]).number

    def run(self, n=0):
        return Run.objects.get(arena=self.arena, item=self.item(n), replaced=False)

    def line(self, n=0):
        return next(one for one in standings(self.arena).lines if one.item == self.item(n))

    def rule(self, n=0, call="rank", **figures):
        ruling = {"item": self.item(n), "call": call, **figures}
        return self.answer(self.referee, "scoring", ruling=ruling, reason="On the evidence.")
