"""Skills, and dividends."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Schema

from arena.people.api.operations import In, Operations, Page, Paging, Scope, actor, viewer
from benchmarks.skills import access as policy
from benchmarks.skills.actions import credit, dividends, loading, skills
from benchmarks.skills.models import Skill
from benchmarks.skills.queries import skills as queries
from benchmarks.skills.reading import manifests

operation = Operations()
SKILL = "/skills/{int:skill}"
MOST_HISTORY = 200


class SettingsIn(In):
    runner: int | None = Field(
        None, description="The account that is sent its tasks. At first, yours."
    )
    public: bool | None = None


class RegisterIn(SettingsIn):
    files: dict[str, str] = Field(description="The text of each SKILL.md, by any name for it.")
    family: str = Field("", description="For a new one whose front matter has none.")


class ReviewIn(In):
    reason: str


class DividendIn(In):
    person: int
    amount: str | int
    reason: str


class SkillOut(Schema):
    id: int
    name: str
    description: str
    family: str
    owner_id: int
    version: int
    public: bool
    state: str = Field(description="`active`, `read_only` or `quarantined`.")
    standing: str = Field(description="Its credit, or `unrated`.")
    benchmarked_at: datetime | None


class SkillVersionOut(Schema):
    number: int
    digest: str
    source: str | None = Field(description="Null while it is quarantined.")


class ChangeOut(Schema):
    at: datetime
    text: str
    address: str


class WholeSkillOut(Schema):
    skill: SkillOut
    latest: SkillVersionOut
    history: list[ChangeOut] = Field(description="The latest 200 lines, newest first.")


class Registered(Schema):
    skills: list[SkillOut]


class DividendOut(Schema):
    id: int
    person_id: int
    written: str = Field(description="The amount.")
    reason: str
    by_id: int
    at: datetime


def _out(skill: Skill) -> SkillOut:
    return SkillOut.from_orm(skill)


@operation("GET /skills", "skills.list", Scope.READ, Page[SkillOut])
def listed(request: HttpRequest, paging: Query[Paging], q: str = "", family: str = "") -> Any:
    """The leaderboard. With `q`, a search, in which credit breaks ties once it is enforced."""
    return paging.of(queries.listed(viewer(request), q, family))


@operation("POST /skills", "skills.register", Scope.MANAGE, Registered)
def register(request: HttpRequest, body: RegisterIn) -> Registered:
    """Register skills, all or none. A name that is yours gets its next version."""
    given = manifests.read_all(
        {name: one.encode(errors="replace") for name, one in body.files.items()}
    )
    made = skills.register(actor=actor(request), given=given, **body.dict(exclude={"files"}))
    return Registered(skills=list(map(_out, made)))


@operation(f"GET {SKILL}", "skills.get", Scope.READ, WholeSkillOut)
def get(request: HttpRequest, skill: int) -> Any:
    """One skill, with its history."""
    found = queries.skill(viewer(request), skill)
    latest = SkillVersionOut.from_orm(found.latest)
    if not policy.reads_instructions(viewer(request), found):
        latest.source = None
    return {"skill": found, "latest": latest, "history": list(found.changes.all()[:MOST_HISTORY])}


@operation(f"POST {SKILL}", "skills.configure", Scope.MANAGE, SkillOut)
def configure(request: HttpRequest, skill: int, body: SettingsIn) -> SkillOut:
    """Change who runs it, or who sees it."""
    return _out(skills.configure(actor=actor(request), skill=skill, **body.dict()))


@operation(f"POST {SKILL}/use", "skills.use", Scope.PARTICIPATE, SkillVersionOut)
def use(request: HttpRequest, skill: int) -> SkillVersionOut:
    """Take its latest version, to run. This counts as reuse, and is refused if it is not active."""
    return SkillVersionOut.from_orm(skills.use(actor=actor(request), skill=skill))


@operation(f"POST {SKILL}/review", "skills.end_quarantine", Scope.MANAGE)
def review(request: HttpRequest, skill: int, body: ReviewIn) -> None:
    """As an administrator or moderator, let it out to be benchmarked again."""
    credit.end_quarantine(actor=actor(request), skill=skill, reason=body.reason)


@operation("GET /dividends", "dividends.list", Scope.READ, Page[DividendOut])
def awarded(request: HttpRequest, paging: Query[Paging]) -> Any:
    """The dividends that have been awarded, newest first."""
    return paging.of(policy.visible_dividends(actor(request)))


@operation("POST /dividends", "dividends.award", Scope.MANAGE, DividendOut)
def award(request: HttpRequest, body: DividendIn) -> DividendOut:
    """As a wallet steward, award one to a person or an agent."""
    return DividendOut.from_orm(dividends.award(actor=actor(request), **body.dict()))


class AdmissionIn(In):
    version: int | None = Field(description="Its latest, which you have read. Null for none.")


@operation(f"POST {SKILL}/admit", "skills.admit", Scope.ADMINISTER)
def admit(request: HttpRequest, skill: int, body: AdmissionIn) -> None:
    """Let the site's agents load it for the turns that it `fits`."""
    loading.admit(actor=actor(request), skill=skill, version=body.version)
