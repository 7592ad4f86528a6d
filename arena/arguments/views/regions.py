"""What is added to an arena's page."""

from dataclasses import dataclass
from typing import NamedTuple

from django.http import HttpRequest
from django.template.loader import render_to_string

from arena.arguments.access import ReplyPermissions
from arena.arguments.drawing.chart import chart_of
from arena.arguments.queries.awaiting import AwaitingReplies, awaiting
from arena.arguments.queries.consequences import consequences, cruxes_of
from arena.arguments.queries.findings import agreement, crux_report
from arena.arguments.queries.reading import argument_of
from arena.arguments.queries.statements import ArgumentStatement
from arena.arguments.rules.ranking import CruxRanking
from arena.arguments.views.maps import map_of
from arena.engine import Access, Comment
from arena.methods.arguments import Move
from arena.reading.cards import CommentCard, comment_card
from arena.reading.history import history_of
from arena.web.views.blocks import Block, Regions, RenderedBlock, fingerprint

MOST_LATEST, MOST_AWAITED, MOST_ON_THE_OUTCOME = 4, 6, 12


@dataclass(frozen=True)
class RankedQuestion:
    card: CommentCard
    votes: int
    standing: str
    put_to: tuple[str, ...]


class AwaitedLine(NamedTuple):
    label: str
    colour: str
    title: str
    words: str


def shared_regions(access: Access) -> Regions:
    """Nothing here reads the points while there is neither a reply nor a result."""
    history, arena = history_of(access), access.arena
    if history.only_turns_are_new and not any(r.stage_id > history.after for r in history.results):
        return {}
    regions = dict(_lead(access)) if history.results else {"lead": [], "outcome_map": []}
    if access.procedure.replies is None or history.only_turns_are_new:
        return regions
    said = argument_of(access).statements.values() if history.has_replies else []
    order = {c.key: c.pk for group in history.comments_on.values() for c in group}
    replies = sorted(
        (one for one in said if one.key and one.speaker), key=lambda one: -order[one.key]
    )
    latest = [(one, one.words) for one in replies[:MOST_LATEST]]
    return regions | {
        "latest": [Block("latest-block", "arguments/latest.html", (arena.pk, latest)).rendered()],
        "questions": [
            Block(one.card.id, "arguments/question.html", one).rendered()
            for one in _questions(access)
        ],
    }


def _lead(access: Access) -> Regions:
    """The crux once it is rated, and with the outcome, what is and is not agreed."""
    arena, lead, below = access.arena, list[Block](), list[Block]()
    outcome = access.state.outcome if access.visibility.sees_outcome else None
    report, points = crux_report(access), argument_of(access).roots if outcome else []
    if report and (report.ranked or outcome):
        charts = {crux.label: chart_of(crux.figures) for crux in report.ranked}
        value = {
            "arena": arena.pk,
            "report": report,
            "chart": report.best and charts[report.best.label],
            "others": [(crux, charts[crux.label]) for crux in report.others],
            "is_decided": outcome is not None,
        }
        lead.append(Block("crux", "arguments/crux.html", value))
    if points:
        lead.append(Block("agreement", "arguments/agreement.html", (arena.pk, agreement(access))))
        # What was argued over comes first, if there is not room for all.
        argued = sorted(points, key=lambda point: not argument_of(access).under(point.label))
        shown = [point for point in points if point in argued[:MOST_ON_THE_OUTCOME]]
        drawn = {"arena": arena.pk, "map": map_of(access, shown), "more": len(points) - len(shown)}
        below.append(Block("outcome-map", "arguments/outcome_map.html", drawn))
    return {"lead": [b.rendered() for b in lead], "outcome_map": [b.rendered() for b in below]}


def _questions(access: Access) -> list[RankedQuestion]:
    """Those with most votes first."""
    history = history_of(access)
    every = (comment for group in history.comments_on.values() for comment in group)
    asked = [c for c in every if c.kind == Comment.Kind.QUESTION and c.link]
    argument, questions = argument_of(access) if asked else None, []
    for comment in sorted(asked, key=lambda comment: comment.pk):
        if argument and (said := argument.statements.get(comment.thread["label"])):
            put = (one.put_to for one in argument.under(said.label) if one.move == Move.PUT)
            names = tuple(history.speakers[letter].name for letter in put)
            questions.append(
                RankedQuestion(comment_card(access, comment), said.votes, said.standing, names)
            )
    return sorted(questions, key=lambda question: -question.votes)


def viewer_regions(request: HttpRequest, access: Access) -> Regions:
    if access.procedure.replies is None and not access.arena.decided_at:
        return {}
    seated = any(
        role.key in getattr(access.procedure.replies, "who", ()) for role in access.member.own_roles
    )
    regions: dict[str, list[RenderedBlock]] = {"since": [], "awaits": [], "awaited": []}
    if seated and not access.arena.is_over and (owed := awaiting(ReplyPermissions(access))).all:
        regions |= _awaited(access.arena.pk, owed)
    cruxes = cruxes_of(access) if access.procedure.rule_of(CruxRanking) else []
    flagged = access.procedure.replies and access.state.source_cache.flagged_sources
    since = (
        consequences(access, cruxes)
        if (cruxes or flagged) and access.visibility.sees_outcome
        else []
    )
    tests = [(one.crux, test) for one in cruxes for test in one.tests if test.holds is None]
    if since or tests:
        context = {"arena": access.arena, "since": since, "tests": tests}
        html = render_to_string("arguments/since.html", context)
        regions["since"] = [RenderedBlock("since-block", fingerprint(html), html)]
    return regions


def _awaited(arena: int, owed: AwaitingReplies) -> Regions:
    def line(said: ArgumentStatement) -> AwaitedLine:
        title = f"{said.by}, {said.label}" if said.speaker else said.deed
        title = f"{said.deed} {said.to}" if said.to else title
        return AwaitedLine(said.label, said.colour, title, said.words)

    first, listed = owed.all[0].label, list(map(line, owed.all[:MOST_AWAITED]))
    values = {
        "awaits": {"arena": arena, "summary": owed.summary, "first": first},
        "awaited": {"arena": arena, "listed": listed, "more": len(owed.all) - len(listed)},
    }
    return {
        name: [Block(f"{name}-block", f"arguments/{name}.html", value).rendered()]
        for name, value in values.items()
    }
