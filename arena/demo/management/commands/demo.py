import logging
from argparse import ArgumentParser
from threading import Event
from time import monotonic
from typing import Any

from django.conf import settings

from arena.base import heartbeat, periodic_jobs, server
from arena.base.commands import CruxCommand, port_number

# What is not played by then is added while the site is being served.
PATIENCE_SECONDS = 8
# Between parts, so that a visitor's write gets its turn at the database.
REST_SECONDS = 0.2

logger = logging.getLogger(__name__)


class Command(CruxCommand):
    help = "Serve example data on this machine, from a data folder of its own."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=port_number, default=8000, help="8000 by default")

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        from arena.demo import seed

        started, self.serving = monotonic(), Event()
        server.open_installation(demo=True)
        seed.begin()
        while monotonic() - started < PATIENCE_SECONDS and seed.add_a_part():
            pass
        with server.worker_in_background(self.finish_then_work):
            server.run_web("127.0.0.1", port, self.announce)

    def announce(self, address: str) -> None:
        from arena.demo import tour

        self.tell(f"The demo's data is in {settings.DATA_FOLDER.path}. Stop it with Ctrl+C.")
        if not tour.has_points():
            self.tell("An earlier release made these examples. For today's, delete that folder.")
        self.stdout.write(f"{address}/")
        self.stdout.flush()
        self.serving.set()

    def finish_then_work(self, stop: Event) -> None:
        """Periodic jobs wait, since an arena that they convened would renumber the examples."""
        from arena.demo import seed

        while not self.serving.wait(REST_SECONDS):
            if stop.is_set():
                return
        try:
            while seed.parts_left() and not stop.wait(REST_SECONDS):
                heartbeat.beat()
                seed.add_a_part()
        except Exception:
            logger.exception("Some examples could not be added.")
        if not seed.parts_left():
            self.tell("Every example is in.")
        periodic_jobs.run_until(stop)
