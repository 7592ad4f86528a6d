"""The kinds of thing that an arena can be about. The package that keeps each kind registers it."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from arena.base.hooks import NamedHook
from arena.people.access import Viewer
from arena.people.models import User
from arena.spec import Procedure, Terms
from arena.spec.effects import LinkRequirement

REF = re.compile(r"([a-z_]+):([1-9][0-9]{0,8})")


@dataclass(frozen=True)
class SubjectKind:
    label: str
    # What choosing none of them means.
    none: str
    # Those that a proposer can pick from, by id.
    choices: Callable[[User, Procedure], Iterable[tuple[int, str]]]
    # The same for a link: those that someone may see, of these sorts or of any, and at this id.
    linkable: Callable[[Viewer, Collection[str], int | None], Iterable[tuple[int, str]]] = (
        lambda *_: []
    )
    # The name of an address that suggests some, given a start screen's `question` and `field`.
    suggested_at: str = ""
    # What choosing one means under this procedure.
    help: Callable[[Procedure], str] = lambda _: ""
    # Whether a copy of an arena is about it too. If not, naming it takes it up.
    is_copied: bool = True


SUBJECT_KINDS = NamedHook[SubjectKind]()


def is_ref(subject: str) -> bool:
    """Its own package shows it, as far as the viewer may see it."""
    match = REF.fullmatch(subject)
    return match is not None and match[1] in SUBJECT_KINDS


def for_a_copy(terms: Terms) -> Terms:
    kept = (s for s in terms.subjects if not is_ref(s) or SUBJECT_KINDS[s.split(":")[0]].is_copied)
    return terms.model_copy(update={"subjects": tuple(kept)})


def ids_of(kind: str, subjects: Iterable[str]) -> list[int]:
    return [int(m[2]) for m in map(REF.fullmatch, subjects) if m and m[1] == kind]


def linkable(viewer: Viewer, link: LinkRequirement, ref: str = "") -> dict[str, str]:
    """Titles by ref: of all that will do for this link, or of just the one."""
    kind, pk = SUBJECT_KINDS.get(link.kind), next(iter(ids_of(link.kind, [ref])), None)
    found = kind.linkable(viewer, link.of, pk) if kind else []
    return {f"{link.kind}:{pk}": title for pk, title in found}


def pickable(viewer: Viewer, kinds: Iterable[str], ref: str = "") -> dict[str, str]:
    """Titles by ref: of all of these kinds that the viewer may see, or of just the one."""
    wanted = (kind for kind in kinds if not ref or ids_of(kind, [ref]))
    links = (LinkRequirement(key=kind, label=kind, kind=kind) for kind in wanted)
    return {one: title for link in links for one, title in linkable(viewer, link, ref).items()}
