from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from arena.base import periodic_jobs, server
from arena.base.addresses import works_only_here
from arena.base.commands import CruxCommand, port_number


class Command(CruxCommand):
    help = "Run a real installation: create its data folder, migrate, then serve."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in")
        parser.add_argument("--port", type=port_number, default=8000, help="8000 by default")
        parser.add_argument("--only", choices=["web", "worker"], help="run one part of a cluster")

    def handle(self, *args: Any, host: str, port: int, only: str | None, **options: Any) -> None:
        server.open_installation(demo=False)
        if only == "worker":
            self.tell(f"Crux is keeping deadlines. Its data is in {settings.DATA_FOLDER.path}.")
            server.run_worker()
            return
        with server.worker_in_background(
            periodic_jobs.run_own_until if only else periodic_jobs.run_until
        ):
            server.run_web(host, port, self.announce)

    def announce(self, listening: str) -> None:
        from arena.people.actions import issue_founding_link

        local = listening.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")
        address = settings.BASE_URL or local
        self.tell(f"Crux is listening on {listening}. Its data is in {settings.DATA_FOLDER.path}.")
        if local != listening and not settings.BASE_URL:
            self.tell(
                "Colleagues can use this machine’s name or address, and a link carries the one "
                "that its maker used. For any other name, set CRUX_BASE_URL."
            )
        elif works_only_here(address):
            self.tell(
                "Links will work only on this machine. To let colleagues in, serve with "
                "--host 0.0.0.0 and set CRUX_BASE_URL to the address they will use."
            )
        if founding := issue_founding_link():
            self.tell("Open this one-time link to become the first administrator:")
            self.stdout.write(address + founding.path)
            self.stdout.flush()
