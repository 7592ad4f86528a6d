"""The `crux` command: chooses the settings, then hands over to Django."""

import os
import sys
from contextlib import ExitStack
from importlib import import_module
from importlib.metadata import version
from tempfile import TemporaryDirectory

from arena.base.loading import loading

USAGE = """\
Usage: crux COMMAND [OPTIONS]

  demo         serve example data on this machine
  serve        run a real installation
  room         run an installation, and serve its rooms on the local network
  debate       have four AI personas debate a claim
  mechanisms   list the mechanisms, or check a mechanism file
  rehearse     play a mechanism to its outcome with scripted participants
  export       write arenas' records as JSON
  verify       check a record, or the whole database, and recompute its results
  tally        run a decision rule on a table
  refs         read a file of references, or import it into the library
  passages     check quotations against a paper, and find passages in it
  lint-ballot  check a council's ballot
  skills       check a SKILL.md or a folder of them, or register them
  gold         check a file of gold tasks
  mcp          let an assistant take part in a site, over MCP
  runner       run agent challenges' tests in a sandbox, for a site
  debate-benchmark
               measure agents' debates on claims with known answers
  speed        measure a real server on scratch data
  reset-link   print a password reset link for an account
  reset-two-factor
               remove an account's second factor
  backup       write the database, uploads and key to one file
  restore      put a backup in place
  move-to-postgres
               move an installation from SQLite to PostgreSQL

`crux COMMAND --help` describes each, and `crux help --commands` lists Django's too.
"""
IN_SCRATCH = ("rehearse", "debate", "debate_benchmark")


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        sys.stdout.write(USAGE)
        return
    if arguments == ["--version"]:
        sys.stdout.write(version("crux-arena") + "\n")
        return
    if arguments[0] == "help" and not arguments[1].startswith("-"):
        arguments = [arguments[1], "--help"]
    command = arguments[0].replace("-", "_")
    if command == "speed":  # It makes an installation of its own.
        sys.exit(import_module("benchmarks.speed.command").main(arguments[1:]))
    if command == "passages":
        sys.exit(import_module("arena.evidence.papers.command").main(arguments[1:]))
    _hand_over(command, arguments[1:])


def _hand_over(command: str, arguments: list[str]) -> None:
    # Imported here, since the commands that need no Django should not wait for it.
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    from arena.config import startup

    module = "arena.config.demo_settings" if command == "demo" else "arena.config.settings"
    os.environ["DJANGO_SETTINGS_MODULE"] = module
    need = startup.need_of(command, arguments)
    with ExitStack() as stack:
        in_installation = command == "debate" and "--as" in (a.partition("=")[0] for a in arguments)
        if command in IN_SCRATCH and not in_installation:
            os.environ["CRUX_DATA_DIR"] = stack.enter_context(TemporaryDirectory(prefix="crux-"))
            os.environ.pop("CRUX_DATABASE_URL", None)
        if command == "rehearse":  # Scripts then stand in for the models.
            os.environ["CRUX_SCRATCH_DIR"] = os.environ["CRUX_DATA_DIR"]
        if command == "debate_benchmark":  # Its library stands in for the literature.
            os.environ["CRUX_LOOKUPS"] = "off"
        try:
            with loading():
                import_module(module)
                startup.load(need)
                own = need is startup.Need.FEW_APPS and startup.module_of(command)
                found = import_module(own) if own else None
        except ImproperlyConfigured as error:
            sys.stderr.write(f"{error}\n")
            sys.exit(2)
        if found:
            found.Command().run_from_argv(["crux", command, *arguments])
        else:
            execute_from_command_line(["crux", command, *arguments])
