"""The rules of a mechanism, as read from its file. Each arena keeps its own copy."""

from arena.process.procedure.files import built_in, parse, read_file
from arena.process.procedure.phases import Identity, Phase, Reveal
from arena.process.procedure.roles import AUDIENCE, Role, RoleRef
from arena.process.procedure.schema import Procedure, RubricSet
from arena.process.procedure.terms import Appeal, Stakes, Terms

__all__ = [
    "AUDIENCE",
    "Appeal",
    "Identity",
    "Phase",
    "Procedure",
    "Reveal",
    "Role",
    "RoleRef",
    "RubricSet",
    "Stakes",
    "Terms",
    "built_in",
    "parse",
    "read_file",
]
