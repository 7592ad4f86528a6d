from argparse import ArgumentParser
from importlib.util import find_spec
from typing import Any

from arena.agents import bridge
from arena.base.commands import CruxCommand, site_and_token
from arena.base.model_providers import NO_EXTRA
from arena.base.refusals import Refusal


class Command(CruxCommand):
    help = "Serve MCP over stdio, for the site at CRUX_BASE_URL, as the holder of CRUX_TOKEN."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--all", action="store_true", help="offer every operation of the API")

    def handle(self, *args: Any, **options: Any) -> None:
        if find_spec("mcp") is None:
            raise Refusal("no-extra", f"{NO_EXTRA}.")
        bridge.serve(bridge.RemoteSite(*site_and_token()), every=options["all"])
