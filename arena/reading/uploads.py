"""Which file a reader is given, and what an uploader should know before submitting one."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from arena.base.figure_marks import figures_in
from arena.base.refusals import NotFound, Refusal
from arena.base.text import listing, plain, shorten
from arena.evidence import copies
from arena.people.models import User
from arena.process.access import Access
from arena.process.models import Contribution
from arena.process.queries.names import found_in
from arena.spec.fields.attachments import File


@dataclass(frozen=True)
class Served:
    digest: str
    name: str


def served(access: Access, answer: Contribution, field: str) -> Served:
    """Its uploader gets the original. Whoever may not know who that is gets it without names."""
    asked = access.procedure.places.get(f"{answer.stage.phase}.{field}")
    name = (
        (access.visibility.values_of(answer).get(field) or {}).get("name")
        if isinstance(asked, File)
        else ""
    )
    if not name:
        raise NotFound
    original, blind = answer.values[field]["digest"], not access.identities.sees_author(answer)
    if access.member.is_viewer(answer.author_id):
        return Served(original, name)
    cleaning = copies.cleaning_of(original, blind=blind)
    if cleaning.overran and blind:
        raise Refusal("overran", f"Its author’s name cannot be taken out of it. {cleaning.problem}")
    bare = blind and not PurePosixPath(name).suffix
    return Served(cleaning.copy or original, name + cleaning.suffix * bare)


def sees_figure(access: Access, digest: str) -> bool:
    """Its uploader does, and whoever may read the words of an answer that shows it."""
    made = access.arena.uploads.filter(digest=plain(digest)).exclude(made_from="")
    uploaders = set(made.values_list("uploader", flat=True))
    if any(map(access.member.is_viewer, uploaders)):
        return True
    phases = [phase.key for phase in access.procedure.phases if phase.takes_figures]
    theirs = access.arena.contributions.standing().filter(
        author__in=uploaders, stage__phase__in=phases
    )
    return any(
        figure.digest == digest
        for answer in filter(access.visibility.sees_content, theirs)
        for field in access.visibility.fields_of(answer)
        if field.takes_figures
        for figure in figures_in(answer.values.get(field.key) or "")
    )


def is_blind_for(access: Access) -> bool:
    """Whether a file of theirs could go into an answer that appears without their name."""
    asking = (p for p in access.procedure.phases if any(f.takes_file for f in p.fields))
    return any(phase.is_anonymous and access.turns.takes_part_in(phase) for phase in asking)


def behind(access: Access) -> list[User]:
    """Whose names would unmask the viewer: theirs, their owner's, and their co-authors'."""
    together = {role.key for role in access.member.own_roles if role.is_party and not role.joins_in}
    others = (s.holder for s in access.state.seats if s.role in together and s.is_current)
    own = (access.person, access.person and access.person.owner)
    return list(dict.fromkeys(filter(None, (*own, *others))))


def file_warnings(access: Access, digest: str, *, blind: bool) -> list[str]:
    cleaning = copies.cleaning_of(digest, blind=blind)
    doubts = []
    if blind and cleaning.overran:
        return [f"{cleaning.problem} So it cannot be cleaned, or submitted."]
    if blind and cleaning.problem:
        doubts.append(f"{cleaning.problem} Any name in its properties will be passed on.")
    if blind and (names := found_in(cleaning.text, behind(access))):
        quoted = listing(f"“{shorten(name)}”" for name in names)
        doubts.append(f"This answer appears without your name, but the file’s text has {quoted}.")
    if cleaning.was_active:
        doubts.append("It holds macros, scripts or remote content. Readers get it without them.")
    return doubts
