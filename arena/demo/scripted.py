"""Plays the scripts in `scripts/` through the real actions, with the clock set back."""

import tomllib
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile

from arena.arguments import actions as replying
from arena.arguments.actions import ReplyTarget
from arena.arguments.rules.ranking import ASKED
from arena.base import clock
from arena.base.figure_marks import FigureMark
from arena.base.strict import Strict
from arena.demo import drawing, paper
from arena.demo.accounts import user
from arena.engine import (
    Access,
    Arena,
    answering,
    answers,
    chairing,
    comments,
    conflicts,
    installed,
    outcomes,
    requests,
    seating,
    spec,
)
from arena.evidence import identifiers
from arena.setup.actions.proposing import ArenaProposal, open_arena, propose
from arena.tools.rehearsal import accept_all

SCRIPTS = Path(__file__).parent / "scripts"
# Those that the tour does not need, so that a first start does not wait for them.
LATER = SCRIPTS / "later"
NOTICE = (
    "Model-written illustration. The published papers are real, but no person made these "
    "arguments, scores or judgements."
)


class ScriptStep(Strict):
    """One thing that happens, `after` so many minutes."""

    after: int = 30
    by: str = "chair"
    # An answer about the whole arena; one from each of several people; or one for each item.
    answer: dict[str, Any] | None = None
    poll: dict[str, dict[str, Any]] = {}
    answers: dict[int, dict[str, Any]] = {}
    # The text of a file to attach, by the field that takes it.
    attach: dict[str, str] = {}
    # Whether the drawing goes where its argument says FIGURE.
    figure: bool = False
    # By person and crux: how likely it is, and the claim if it holds and if it fails.
    ratings: dict[str, dict[str, tuple[int, int, int]]] = {}
    # A reply to a point; who votes for each question; and the chair's putting one to a speaker.
    says: dict[str, str] = {}
    votes: dict[str, list[str]] = {}
    puts: dict[str, str] = {}
    comment: dict[str, str] = {}
    # The answer confirms every causal claim that was marked.
    confirm: bool = False
    check: dict[str, str] = {}
    correct: dict[str, str] = {}
    reply: str = ""
    signal: dict[str, bool] = {}
    action: dict[str, Any] = {}
    disclose: str = ""
    finish: bool = False
    advance: bool = False


class Script(Strict):
    mechanism: str
    # Any further arguments of the proposal.
    terms: dict[str, Any]
    rubric: int = 0
    # How long ago its last step was, beyond an hour.
    days_ago: int = 0
    seats: dict[str, list[str]]
    alternates: list[str] = []
    # Those who have yet to accept, so that it has not opened.
    undecided: list[str] = []
    # By ref: the title, label, design and stance with which each paper is cited.
    papers: dict[str, dict[str, str]] = {}
    steps: list[ScriptStep] = []


def play_those_not_yet_played(folder: Path = SCRIPTS, **terms: Any) -> None:
    for path in sorted(folder.glob("*.toml")):
        if not Arena.objects.filter(request_key=path.stem).exists():
            script = Script.model_validate(tomllib.loads(path.read_text("utf-8")))
            _play(path.stem, script.model_copy(update={"terms": script.terms | terms}))


def _play(name: str, script: Script) -> None:
    minutes = 60 + sum(step.after for step in script.steps)
    moment = clock.now() - timedelta(days=script.days_ago, minutes=minutes)
    with clock.set_to(moment):
        arena = _gather(name, script)
    for step in script.steps:
        moment += timedelta(minutes=step.after)
        with clock.set_to(moment):
            _answer(arena, script, step)
            _do_the_rest(arena, step)
    paper.open_where_cited()


def _gather(name: str, script: Script) -> Arena:
    chosen = installed.mechanism(script.mechanism)
    terms = {"audience": Arena.Audience.PUBLIC, **script.terms}
    proposal = ArenaProposal(
        **{**terms, "stakes": spec.Stakes(**script.terms.get("stakes", {}))},
        seats={
            role: [seating.Occupant(user(key), alternate=key in script.alternates) for key in keys]
            for role, keys in script.seats.items()
        },
        rubric=chosen.procedure.rubrics[script.rubric],
        notice=NOTICE,
        request_key=name,
    )
    arena, _ = propose(actor=user("chair"), mechanism=chosen, proposal=proposal)
    accept_all(arena, but=map(user, script.undecided))
    if not (arena.terms.is_casual or script.undecided):
        open_arena(actor=user("chair"), arena=arena)
    return arena


def _answer(arena: Arena, script: Script, step: ScriptStep) -> None:
    given: dict[str, dict[int | None, Any]] = {key: {None: v} for key, v in step.poll.items()}
    for key, cruxes in step.ratings.items():
        rated = {label: dict(zip(ASKED, three, strict=True)) for label, three in cruxes.items()}
        given[key] = {None: {"ratings": rated}}
    if step.answer is not None:
        more = _attached(arena, step) | _illustrated(arena, step)
        given[step.by] = {None: step.answer | more | _confirmed(arena, step)}
    if step.answers:
        given[step.by] = dict(step.answers.items())
    for key, by_item in given.items():
        cited = {item: _with_citations(values, script) for item, values in by_item.items()}
        phase = arena.stages.get(closed_at=None).phase
        answering.submit(actor=user(key), arena=arena, phase=phase, given=cited)


def _confirmed(arena: Arena, step: ScriptStep) -> dict[str, dict[str, str]]:
    access = Access(user(step.by), arena)
    if not (step.confirm and access.state.phase):
        return {}
    offered = answers.field_context(access, access.state.phase).claims
    return {"causal_claims": {claim.id: "confirmed" for claim in offered if claim.marked}}


def _attached(arena: Arena, step: ScriptStep) -> dict[str, str]:
    files = {
        key: SimpleUploadedFile(f"{key}.md", text.encode()) for key, text in step.attach.items()
    }
    actor = user(step.by)
    return {
        key: answering.upload(actor=actor, arena=arena, file=f).digest for key, f in files.items()
    }


def _illustrated(arena: Arena, step: ScriptStep) -> dict[str, str]:
    if not (step.figure and step.answer):
        return {}
    file = SimpleUploadedFile("differences.png", drawing.differences())
    digest = answering.upload_figure(actor=user(step.by), arena=arena, file=file).digest
    figure = FigureMark(digest, drawing.ALT, drawing.CAPTION)
    return {"argument": step.answer["argument"].replace("FIGURE", str(figure))}


def _do_the_rest(arena: Arena, step: ScriptStep) -> None:
    actor = user(step.by)
    if step.disclose:
        conflicts.disclose(actor=actor, arena=arena, disclosure=seating.Disclosure(step.disclose))
    for kind, text in step.comment.items():
        comments.comment(actor=actor, arena=arena, kind=kind, text=text)
    if step.says:
        to, move, words = ReplyTarget(step.says["to"]), step.says["move"], step.says.get("text", "")
        replying.reply(actor=actor, arena=arena, to=to, move=move, text=words)
    for question, voters in step.votes.items():
        for key in voters:
            replying.vote(actor=user(key), arena=arena, question=question)
    if step.puts:
        replying.put(actor=actor, arena=arena, **step.puts)
    for key, favours in step.signal.items():
        comments.signal(actor=user(key), arena=arena, item=1, favours=favours)
    if step.check:
        turn = arena.cited.filter(ref=step.check["source"])[0].turn
        comments.check_citation(actor=actor, arena=arena, contribution=turn, **step.check)
    if step.correct:
        own = arena.contributions.filter(author=actor).latest("pk")
        comments.correct(actor=actor, arena=arena, contribution=own.key, **step.correct)
    if step.reply:
        requests.answer(actor=actor, request=arena.requests.latest("pk").key, text=step.reply)
    if step.action:
        due: dict[str, Any] = {
            "owner": user(step.action["owner"]),
            "due_on": clock.now().date() + timedelta(days=30),
        }
        outcomes.set_action(
            actor=actor, arena=arena, action=outcomes.NewAction(**step.action | due)
        )
    if step.finish:
        answering.finish(actor=actor, arena=arena, phase=arena.stages.latest("number").phase)
    if step.advance:
        chairing.advance(actor=actor, arena=arena, stage=arena.stages.count())


def _with_citations(answer: dict[str, Any], script: Script) -> dict[str, Any]:
    lists = (value if isinstance(value, list) else [value] for value in answer.values())
    named = identifiers.find(
        "\n".join(part for parts in lists for part in parts if isinstance(part, str))
    )
    cited = [{"ref": source.ref, **script.papers[source.ref]} for source in named]
    return {**answer, "citations": cited} if cited else answer
