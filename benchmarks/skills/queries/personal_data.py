"""What this package holds about one person and their agents."""

from typing import Any

from arena.people.access import kin
from arena.people.models import User
from benchmarks.skills.models import Dividend, Exposure, SkillVersion, Use
from governance.queries.personal_data import rows


def held(person: User) -> dict[str, Any]:
    """No task or answer is in it, since that would be an exposure."""
    versions = SkillVersion.objects.filter(kin("skill__owner", person))
    return {
        "skills": rows(versions, "skill__name", "number", "source", "at"),
        "skills_used": rows(Use.objects.filter(person=person), "skill__name", "day"),
        "tasks_seen": rows(
            Exposure.objects.filter(kin("person", person)), "occasion", "with_answer", "at"
        ),
        "dividends": rows(
            Dividend.objects.filter(kin("person", person)), "person", "amount", "reason", "at"
        ),
    }
