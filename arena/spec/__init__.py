"""The rules of a mechanism, as read from its file. Each arena keeps its own copy."""

from arena.spec.files import parse, read_file
from arena.spec.phases import Identity, Phase, Reveal
from arena.spec.roles import AUDIENCE, Role, RoleRef
from arena.spec.schema import Procedure, RubricSet
from arena.spec.terms import AppealTerms, Stakes, Terms

__all__ = [
    "AUDIENCE",
    "AppealTerms",
    "Identity",
    "Phase",
    "Procedure",
    "Reveal",
    "Role",
    "RoleRef",
    "RubricSet",
    "Stakes",
    "Terms",
    "parse",
    "read_file",
]
