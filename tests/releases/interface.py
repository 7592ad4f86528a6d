"""What docs/compatibility.md calls public, as it stands today."""

import inspect
import pkgutil
import re
from argparse import SUPPRESS
from importlib import import_module

from arena import methods
from arena.evidence.papers.command import parser as passages_parser
from benchmarks.speed.command import parser as speed_parser
from tests.journeys.site import all_routes
from tests.servers import ROOT

PACKAGES = ("arena", "governance", "benchmarks")


def parsers():
    """By the name of each command."""
    found = {"speed": speed_parser(), "passages": passages_parser()}
    for package in PACKAGES:
        for path in ROOT.glob(f"{package}/*/management/commands/[!_]*.py"):
            module = import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
            found[path.stem.replace("_", "-")] = module.Command().create_parser("crux", path.stem)
    return found


def variables():
    sources = (path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    named = {name for path in sources for name in re.findall(r"CRUX_\w*[A-Z]\b", path.read_text())}
    # `crux rehearse` passes this one to its own settings.
    return named - {"CRUX_SCRATCH_DIR"}


def _usages(name, parser):
    yield name
    for action in parser._actions:
        if action.help == SUPPRESS or action.dest in ("help", "skip_checks"):
            continue
        if isinstance(action.choices, dict):
            for word, inner in action.choices.items():
                is_command = hasattr(inner, "_actions")
                yield from _usages(f"{name} {word}", inner) if is_command else [f"{name} {word}"]
            continue
        for flag in action.option_strings or [""]:
            said = f"{name} {flag}".strip()
            yield from (said, *(f"{said} {choice}" for choice in action.choices or ()))


def _signatures():
    for found in pkgutil.iter_modules(methods.__path__, "arena.methods."):
        for name, one in vars(import_module(found.name)).items():
            if getattr(one, "__module__", None) != found.name or name.startswith("_"):
                continue
            yield f"{found.name}.{name}"
            if inspect.isfunction(one) or hasattr(one, "__dataclass_fields__"):
                for place, given in enumerate(inspect.signature(one).parameters.values()):
                    where = "" if given.kind is given.KEYWORD_ONLY else f" at {place}"
                    yield f"{found.name}.{name} takes {given.name}{where}"


def lines():
    """A later release may add lines, and never lose one."""
    usages = (usage for name, parser in parsers().items() for usage in _usages(name, parser))
    pages = (route.pattern for route in all_routes() if not route.operation)
    return {
        *(f"crux {usage}" for usage in usages),
        *variables(),
        *(re.sub(r"<[^>]+>", "*", pattern) for pattern in pages),
        *_signatures(),
    }
