"""The sources that can be appraised in an arena, and how each has been."""

from arena.base import plain_sql
from arena.engine import Access, Phase, answers
from arena.evidence.citations import Citation, with_entries
from arena.knowledge.models import Cited
from arena.literature.fields import Appraisal, Appraisals, SourcesToAppraise
from arena.reading.history import history_of


def to_appraise(access: Access, phase: Phase) -> SourcesToAppraise:
    """Each source once, of those that anyone can see cited."""
    here = "arena_id = %s AND turn <> '' ORDER BY id"
    rows = plain_sql.rows(Cited, here, access.arena.pk) if access.visibility.sees_outcome else []
    cited = with_entries((row.citation for row in rows), access.state.source_cache)
    groups = (sorted(group, key=lambda one: not one.design) for group in answers.grouped(cited))
    return SourcesToAppraise(tuple(map(answers.merged, groups)))


def appraisals_of(access: Access, sources: list[Citation]) -> dict[str, tuple[str, Appraisal]]:
    """The latest of each, by its ref, with the role that gave it."""
    procedure, found = access.procedure, {}
    keys = {p.key: f.key for p in procedure.phases for f in p.fields if isinstance(f, Appraisals)}
    by_ref = {ref: source for source in sources for ref in (source.ref, *source.work.refs)}
    given = history_of(access).said_in(keys) if sources else []
    for answer in filter(access.visibility.sees_content, given):
        rows = access.visibility.values_of(answer).get(keys[answer.stage.phase])
        for row in rows if isinstance(rows, list) else []:
            if source := by_ref.get(row["ref"]):
                found[source.ref] = (procedure.role(answer.role).label, Appraisal(source, row))
    return found
