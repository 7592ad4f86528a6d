import os
from argparse import ArgumentParser
from importlib.util import find_spec
from typing import Any

from django.conf import settings

from arena.agents import bridge
from arena.agents.providers import NO_EXTRA
from arena.base.commands import CruxCommand
from arena.base.refusals import Refusal


class Command(CruxCommand):
    help = "Serve MCP over stdio, for the site at CRUX_BASE_URL, as the holder of CRUX_TOKEN."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--all", action="store_true", help="offer every operation of the API")

    def handle(self, *args: Any, **options: Any) -> None:
        if find_spec("mcp") is None:
            raise Refusal("no-extra", f"{NO_EXTRA}.")
        token = os.environ.get("CRUX_TOKEN", "").strip()
        if not (settings.BASE_URL and token and token.isascii() and token.isprintable()):
            raise Refusal(
                "no-site", "Set CRUX_BASE_URL to the site, and CRUX_TOKEN to an API token."
            )
        bridge.serve(bridge.Site(settings.BASE_URL, token), every=options["all"])
