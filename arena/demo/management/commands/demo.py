from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from arena.base import server
from arena.base.commands import CruxCommand, port_number
from arena.demo import seed


class Command(CruxCommand):
    help = "Serve example data on this machine, from a data folder of its own."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=port_number, default=8000, help="8000 by default")

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        server.open_installation(demo=True)
        seed.prepare()
        with server.worker_in_background():
            server.run_web("127.0.0.1", port, self.announce)

    def announce(self, address: str) -> None:
        self.tell(f"The demo's data is in {settings.DATA_FOLDER.path}. Stop it with Ctrl+C.")
        self.stdout.write(f"{address}/")
        self.stdout.flush()
