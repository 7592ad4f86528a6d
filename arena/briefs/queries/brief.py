"""A brief, put together. Each part is read when it is first asked for."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, zip_longest

from django.utils.safestring import SafeString

from arena.base.text import count, one_line
from arena.briefs.models import SummaryRevision
from arena.briefs.queries import history, points, studies, summaries, work
from arena.briefs.queries.judgements import Judgement, judgement_in
from arena.briefs.queries.points import BriefCrux, BriefLine
from arena.engine import Access, Arena
from arena.evidence.citations import Citation
from arena.evidence.prose import render_cited
from arena.evidence.source_cache import flagged_for
from arena.experiments.queries import origins, reading
from arena.knowledge.news import HYPOTHESIS_CHANGES, QuestionChange
from arena.knowledge.queries import graph, library, relations
from arena.knowledge.queries.evidence import Evidence, evidence
from arena.knowledge.queries.finding_basis import is_independent
from arena.knowledge.queries.hypotheses import HypothesisView, standing, standings
from arena.people.access import Viewer
from arena.reading.history import open_arena

MOST_SIDE_BY_SIDE, MOST_CRUXES, MOST_CHANGES = 4, 3, 3


@dataclass(frozen=True)
class SuggestedExperiment:
    """A line of a judge's list that nobody has taken up."""

    words: str
    judgement: Judgement

    @property
    def key(self) -> str:
        return origins.key_of(self.words)


@dataclass(frozen=True)
class QuestionBrief:
    viewer: Viewer
    question: HypothesisView

    @cached_property
    def arenas(self) -> dict[int, Access]:
        """Those that test it."""
        ids = (inquiry.arena_id for inquiry in self.question.inquiries)
        return {pk: open_arena(self.viewer, pk) for pk in ids}

    @cached_property
    def judgements(self) -> list[Judgement]:
        """Of independent people, in order. Those that are not yet final come last."""
        decided = (one for one in self.question.running if one.arena.status == Arena.Status.DECIDED)
        waiting = [one for one in decided if is_independent(self.arenas[one.arena_id].arena)]
        every = (*self.question.findings, *waiting)
        return list(filter(None, (judgement_in(self.arenas[one.arena_id], one) for one in every)))

    @cached_property
    def latest(self) -> Judgement | None:
        """The last that is final, or else the last."""
        final = [one for one in self.judgements if not one.is_provisional]
        return next(reversed(final or self.judgements), None)

    @cached_property
    def side_by_side(self) -> list[Judgement]:
        """The latest, any that is provisional, and those that disagree with it."""
        if (latest := self.latest) is None:
            return []
        others = (one for one in reversed(self.judgements) if one is not latest)
        beside = [one for one in others if one.is_provisional or one.disagrees_with(latest)]
        return [latest, *beside][:MOST_SIDE_BY_SIDE]

    @property
    def earlier(self) -> list[Judgement]:
        shown = {one.inquiry for one in self.side_by_side}
        return [one for one in reversed(self.judgements) if one.inquiry not in shown]

    @property
    def is_disagreed(self) -> bool:
        final = [one for one in self.judgements if not one.is_provisional]
        return any(one.disagrees_with(final[-1]) for one in final)

    @property
    def headline(self) -> str:
        if (latest := self.latest) is None:
            return (
                "Being debated, and not yet judged" if self.question.running else "Not yet judged"
            )
        if latest.is_provisional:
            return f"Provisionally {latest.in_words.lower()}"
        if not self.is_disagreed:
            return latest.in_words
        final = [one for one in self.judgements if not one.is_provisional]
        given = sorted(
            (one.figures.probability for one in final if one.figures.probability), key=float
        )
        spread = f", from {given[0]}% to {given[-1]}% likely" if len(set(given)) > 1 else ""
        return f"{count(len(final), 'synthesis', 'syntheses')} disagree{spread}"

    @cached_property
    def results_since(self) -> list[reading.ExperimentView]:
        """Those that no judge has weighed."""
        last = max((one.outcome.at for one in self.judgements), default=None)
        return [e for e in self.experiments if e.result and (last is None or e.result.at > last)]

    @cached_property
    def _argued(self) -> list[Access]:
        """The findings, latest first, and then the debates that are under way or provisional."""
        personal = {
            i.arena_id for i in self.question.running if i.arena.decided_at or i.arena.agents
        }
        personal -= {one.inquiry.arena_id for one in self.judgements}
        inquiries = (*reversed(self.question.findings), *reversed(self.question.running))
        return [self.arenas[one.arena_id] for one in inquiries if one.arena_id not in personal]

    @cached_property
    def _lines(self) -> list[tuple[list[BriefLine], list[BriefLine]]]:
        is_one = len(self._argued) == 1
        return [points.agreed_and_disputed(one, dated=not is_one) for one in self._argued]

    @cached_property
    def claims(self) -> list[graph.ClaimedEdge]:
        return graph.edges(self.viewer, self.question.id)

    @cached_property
    def agreed(self) -> list[BriefLine]:
        """Where no point was conceded, it has the causal claims that were confirmed."""
        return _in_turn([agreed for agreed, _ in self._lines]) or _in_turn(
            [
                [
                    _confirmed(claim)
                    for claim in self.claims
                    if not (claim.contested or claim.falsified)
                ]
            ]
        )

    @cached_property
    def disputed(self) -> list[BriefLine]:
        left_open = [
            BriefLine(
                words,
                one.reasoning.address,
                f"the {one.kind}",
                note="left open by its judge",
                doubts=("provisional",) * one.is_provisional,
            )
            for one in self.side_by_side
            for words in one.uncertainties
        ]
        return _in_turn([_in_turn([disputed for _, disputed in self._lines]), left_open])

    @cached_property
    def cruxes(self) -> list[BriefCrux]:
        every = (
            c for access in self._argued for c in points.open_cruxes_in(access, self.experiments)
        )
        ranked = sorted(every, key=lambda one: -Fraction(one.crux.figures.closes or 0))
        return ranked[:MOST_CRUXES]

    @cached_property
    def experiments(self) -> list[reading.ExperimentView]:
        return reading.on_question(self.viewer, self.question)

    @property
    def open_experiments(self) -> list[reading.ExperimentView]:
        """Those that are expected to teach most come first."""
        found = (one for one in self.experiments if one.row.is_open)
        return sorted(found, key=lambda one: -(one.learning.points if one.learning else -1))

    @property
    def suggestions(self) -> list[SuggestedExperiment]:
        taken = {
            (one.row.arena_id, one.row.suggestion)
            for one in self.experiments
            if not one.row.dropped_at
        }
        every = (
            SuggestedExperiment(line, one) for one in self.side_by_side for line in one.suggestions
        )
        return [one for one in every if (one.judgement.inquiry.arena_id, one.key) not in taken]

    @cached_property
    def evidence(self) -> Evidence:
        return evidence(self.question.weighed)

    @cached_property
    def sides(self) -> list[studies.EvidenceSide]:
        return studies.sides_of(self.evidence, self.judgements, self.experiments, self.arenas)

    @property
    def uncounted(self) -> list[Citation]:
        return [*self.evidence.uncounted, *self.evidence.withdrawn_context]

    @property
    def has_private_work(self) -> bool:
        """Whether it says more to this viewer than it would to someone whom they sent it to."""
        if self.question.narrow_audience:
            return False
        narrow = (one.row.audience not in ("members", "public") for one in self.experiments)
        return any(one.arena.is_private for one in self.question.inquiries) or any(narrow)

    @property
    def has_evidence(self) -> bool:
        return any(side.count or side.pools for side in self.sides) or bool(self.evidence.uncounted)

    @cached_property
    def warnings(self) -> list[library.RetractionWarning]:
        """Each source once."""
        every = library.warnings_in(inquiry.arena_id for inquiry in self.question.weighed)
        return list({one.name: one for one in every}.values())

    @cached_property
    def revisions(self) -> list[SummaryRevision]:
        return summaries.revisions(self.viewer, self.question)

    @property
    def summary(self) -> SummaryRevision | None:
        return summaries.current(self.revisions)

    @property
    def opening(self) -> SafeString | None:
        """Its summary, or until it has one, the background that it was written down with."""
        written = self.question.written
        if self.summary:
            text, writer = self.summary.text, self.summary.by
        elif written and written.owner and written.background:
            text, writer = written.background, written.owner
        else:
            return None
        cited = [*chain(*self.evidence.sides.values()), *self.evidence.uncounted]
        named = [Citation(one.ref, label=one.short_name, entry=one.entry) for one in cited]
        return render_cited(text, named, flagged_for(writer))

    @property
    def is_summary_old(self) -> bool:
        """Whether something has been judged, found or retracted since it was written."""
        since = [
            *(one.outcome.at for one in self.judgements),
            *(one.result.at for one in self.experiments if one.result),
            *(one.at for one in self.warnings),
        ]
        return self.summary is not None and any(at > self.summary.at for at in since)

    @cached_property
    def changes(self) -> list[QuestionChange]:
        """The latest first."""
        every = [
            *(change for access in self.arenas.values() for change in history.of_arena(access)),
            *history.of_judgements(self.judgements),
            *history.of_hypothesis(self.question),
            *history.of_sources(self.warnings),
            *(change for one in self.experiments for change in history.of_experiment(one)),
            *history.of_summaries(self.question, self.revisions),
            *(one for source in HYPOTHESIS_CHANGES for one in source(self.viewer, self.question)),
        ]
        return sorted(every, key=lambda change: change.at)[::-1]

    @property
    def main_changes(self) -> list[QuestionChange]:
        return ([one for one in self.changes if not one.is_minor] or self.changes)[:MOST_CHANGES]

    @cached_property
    def related(self) -> list[relations.RelatedHypothesis]:
        return relations.related(self.viewer, self.question)

    @cached_property
    def work(self) -> list[work.WorkLine]:
        cruxes = (crux for access in self.arenas.values() for crux in points.ranked_cruxes(access))
        tests = [test.arena for crux in cruxes for test in crux.tests]
        return work.work_on(
            self.viewer, self.question, (e.row.ref for e in self.experiments), tests
        )

    @property
    def notices(self) -> list[str]:
        """What the terms of its debates say about themselves."""
        return list(dict.fromkeys(filter(None, (one.terms.notice for one in self._argued))))


def _confirmed(claim: graph.ClaimedEdge) -> BriefLine:
    words = f"{claim.cause} {claim.verb} {claim.effect}"
    return BriefLine(words, claim.address, claim.where, note="confirmed by the judge")


def _in_turn(groups: list[list[BriefLine]]) -> list[BriefLine]:
    """One from each group at a time, so that no debate crowds out another. Each is said once."""
    lines: dict[str, BriefLine] = {}
    for line in filter(None, (one for row in zip_longest(*groups) for one in row)):
        lines.setdefault(one_line(line.words).casefold(), line)
    return list(lines.values())


def brief_of(viewer: Viewer, hypothesis: int) -> QuestionBrief:
    return QuestionBrief(viewer, standing(viewer, hypothesis))


def in_short(viewer: Viewer, hypothesis: int) -> QuestionBrief | None:
    """For `briefs/in_short.html`, as `brief`. None if the viewer may not see it."""
    return next((QuestionBrief(viewer, found) for found in standings(viewer, [hypothesis])), None)
