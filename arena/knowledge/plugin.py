"""Where knowledge plugs in, and what is learnt when something happens in an arena."""

from arena.base.after_migrate import AFTER_MIGRATE
from arena.base.fulltext import SEARCH_TEXTS
from arena.base.periodic_jobs import PERIODIC_JOBS, PeriodicJob
from arena.browse.queries.search import SEARCH_SECTIONS
from arena.engine import Arena, answers, facts, reactions, spec, subjects
from arena.evidence import library
from arena.evidence.citations import refs_in_comment
from arena.evidence.source_cache import SOURCES_KNOWN_IN, SOURCES_KNOWN_TO
from arena.knowledge import access
from arena.knowledge.actions import artifacts, hypotheses, indexing, watch, writing
from arena.knowledge.forms import SUBJECTS
from arena.knowledge.models import Artifact, Inquiry
from arena.knowledge.news import HYPOTHESIS_USES
from arena.knowledge.queries import search
from arena.knowledge.views.arenas import arena_panel
from arena.people.models import User
from arena.reading.indexing import only_adds
from arena.web.views.viewer_regions import ARENA_PANELS

AFTER_MIGRATE.add(hypotheses.weigh_old_findings)
for name, kind in SUBJECTS.items():
    subjects.SUBJECT_KINDS.add(kind, name)
SEARCH_SECTIONS.add(search.find_hypotheses)
SEARCH_SECTIONS.add(search.find_sources)
SEARCH_SECTIONS.add(search.find_artifacts)
SEARCH_TEXTS.add(lambda one: f"{one.title}\n{one.versions.get(number=one.version).text}", Artifact)
SOURCES_KNOWN_TO.add(access.known_to)
SOURCES_KNOWN_IN.add(access.known_in)
HYPOTHESIS_USES.add(hypotheses.is_used)
ARENA_PANELS.add(arena_panel)
PERIODIC_JOBS.add(PeriodicJob(watch.announce_retractions))


@reactions.on(facts.Proposed)
def proposed(arena: Arena, fact: facts.Proposed, by: User | None) -> None:
    version = arena.versions.get(number=fact.version)
    indexing.bring_in(arena, indexing.named_in(version.terms), version.author)
    if fact.version == 1:
        artifacts.take_up(arena, arena.proposer)
        writing.index_subjects(arena, arena.proposer)
        if arena.procedure.hypothesis:
            hypotheses.take_up(arena)


@reactions.on(facts.InForce)
def amended(arena: Arena, fact: facts.InForce, by: User | None) -> None:
    version = arena.versions.get(number=fact.version)
    if not arena.procedure.has_blind_parties:
        artifacts.take_up(arena, version.author)
    before = arena.versions.get(number=version.amends or 1).terms
    writing.index_subjects(arena, version.author, before)
    if arena.procedure.hypothesis and before.question != arena.question:
        hypotheses.take_up(arena)


@reactions.on(reactions.Contributed)
def answered(arena: Arena, news: reactions.Contributed, by: User | None) -> None:
    """What is sealed is indexed when it is revealed."""
    phase = arena.procedure.phase(news.contribution.stage.phase)
    cited = {citation.ref for citation in answers.cited_by(arena, news.contribution)}
    indexing.bring_in(arena, cited, news.contribution.author)
    if phase.reveal != spec.Reveal.AT_ONCE or not phase.citations_field:
        return
    if only_adds(phase) and not (news.contribution.stage.is_rerun or arena.decided_at):
        indexing.add_citations(arena, news.contribution)
    else:
        indexing.index_citations(arena)


@reactions.on(reactions.CommentAdded)
def remarked(arena: Arena, news: reactions.CommentAdded, by: User | None) -> None:
    refs = refs_in_comment(news.comment.text)
    library.want(refs, watch=True)
    indexing.bring_in(arena, refs, news.comment.author)


@reactions.on(reactions.PublicViewChanged, facts.SetAside)
def changed(arena: Arena, news: object, by: User | None) -> None:
    indexing.index_citations(arena)
    if arena.decided_at and (inquiry := Inquiry.objects.filter(arena=arena).first()):
        indexing.index_edges(inquiry, arena)


@reactions.on(facts.Erased)
def erased(arena: Arena, fact: facts.Erased, by: User | None) -> None:
    """A finding keeps a copy of its assessment's scores."""
    for inquiry in Inquiry.objects.filter(arena=arena, outcome__isnull=False):
        results = arena.results.filter(outcome=inquiry.outcome, key=arena.procedure.hypothesis)
        if not results.get().figures["scores"]:
            inquiry.scores = []
            inquiry.save(update_fields=["scores"])


@reactions.on(
    facts.Final, facts.Decided, facts.HoldReleased, facts.Reviewed, facts.Voided, facts.StageOpened
)
def concluded(arena: Arena, fact: facts.Fact, by: User | None) -> None:
    if arena.procedure.hypothesis and arena.decided_at:
        hypotheses.follow_outcome(arena)
