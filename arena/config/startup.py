"""How much of Crux a command loads. Importing all of it is most of a short command's time.

A command that loads less has no database, so it cannot act on an installation without its hooks.
"""

from argparse import ArgumentError, ArgumentParser
from enum import Enum, auto
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import django
from django.apps import apps
from django.conf import settings

# Crux's own packages. The plugin of any other app may define anything, and is loaded whole.
OWN = ("arena", "governance", "benchmarks")
# What defines every field type, rule and check of a record.
DEFINITIONS = (
    "arena.catalogue.plugin",
    "arena.literature.fields",
    "arena.markets.orders",
    "arena.markets.rules",
    "arena.challenges.fields",
    "arena.challenges.rules",
    "arena.arguments.definitions",
    "arena.decisions.fields",
    "arena.decisions.rules.decision",
    "arena.decisions.rules.ranking",
    "arena.rooms.persuasion",
    "benchmarks.judges.fields",
    "benchmarks.judges.rules",
    "benchmarks.quality.fields",
    "benchmarks.quality.rules",
    "benchmarks.skills.fields",
    "benchmarks.skills.rules",
)
# A command's module imports no other app's models until it runs, so that its help is quick.
FEW_APPS = (
    *("django.contrib.auth", "django.contrib.contenttypes"),
    *("arena.base", "arena.people", "arena.evidence"),
)


class Need(Enum):
    FEW_APPS = auto()
    # Every app's models, field types and rules, but no page, reaction or job.
    DEFINITIONS = auto()
    EVERYTHING = auto()


def need_of(command: str, arguments: list[str]) -> Need:
    if arguments in (["--help"], ["-h"]) and module_of(command):
        return Need.FEW_APPS
    match command:
        case "tally" | "lint_ballot" | "gold" | "mcp" | "runner":
            return Need.FEW_APPS
        case "refs" if _names_a_file(arguments):
            return Need.FEW_APPS
        case "mechanisms":
            return Need.DEFINITIONS
        case "skills" if _names_a_file(arguments, "--family"):
            return Need.DEFINITIONS
        case "verify" if _names_a_file(arguments, "--receipt"):
            return Need.DEFINITIONS
    return Need.EVERYTHING


def module_of(command: str) -> str | None:
    """Of one of Crux's own commands. Django finds only those of the apps that are loaded."""
    root = Path(__file__).parents[2]
    for package in OWN if command.isidentifier() else ():
        for path in root.glob(f"{package}/*/management/commands/{command}.py"):
            return ".".join(path.relative_to(root).with_suffix("").parts)
    return None


def load(need: Need) -> None:
    if need is not Need.EVERYTHING:
        settings.DATABASES, settings.LOADS_PLUGINS = {}, False
    if need is Need.FEW_APPS:
        settings.INSTALLED_APPS = list(FEW_APPS)
    django.setup()
    if need is Need.DEFINITIONS:
        added = (app.name for app in apps.get_app_configs() if app.name.split(".")[0] not in OWN)
        for module in (*DEFINITIONS, *filter(find_spec, (f"{app}.plugin" for app in added))):
            import_module(module)


def _names_a_file(arguments: list[str], *options: str) -> bool:
    """And has no options but these."""
    parser = ArgumentParser(add_help=False, exit_on_error=False)
    parser.add_argument("file", nargs="?")
    for option in options:
        parser.add_argument(option)
    try:
        known, others = parser.parse_known_args(arguments)
    except ArgumentError:
        return False
    return known.file is not None and not others
