from argparse import ArgumentParser
from ipaddress import IPv4Address
from typing import Any

from django.conf import settings
from django.urls import reverse

from arena.base import server
from arena.base.commands import CruxCommand, port_number
from arena.base.refusals import Refusal
from arena.base.text import listing
from arena.rooms import local_network

NO_NETWORK = (
    "This machine is on no private network. Join the room’s Wi-Fi or a phone’s hotspot, "
    "or give the address that phones can reach with --address."
)


class Command(CruxCommand):
    help = "Run an installation on this machine, and serve only its rooms to the local network."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--address", type=IPv4Address, help="this machine’s, as phones see it")
        parser.add_argument("--port", type=port_number, default=8000, help="8000 by default")

    def handle(self, *args: Any, address: IPv4Address | None, port: int, **options: Any) -> None:
        if settings.BASE_URL:
            raise Refusal("base-url", "CRUX_BASE_URL is set. Unset it, or use `crux serve`.")
        self.addresses = [str(address)] if address else local_network.own_addresses()
        if not self.addresses:
            raise Refusal("no-network", NO_NETWORK)
        server.open_installation(demo=False)
        with server.worker_in_background():
            server.run_web("0.0.0.0", port, self.announce, local_network.only_rooms_to_others)

    def announce(self, listening: str) -> None:
        from arena.people.actions import issue_founding_link

        first, *others = self.addresses
        settings.ROOM_URL = listening.replace("0.0.0.0", first)
        self.tell(
            f"Phones join at {settings.ROOM_URL}. Crux’s data is in {settings.DATA_FOLDER.path}."
        )
        if others:
            self.tell(
                f"If they cannot reach that, start again with --address {listing(others, 'or')}."
            )
        founding = issue_founding_link()
        aim = "make your account" if founding else "start a meeting"
        self.tell(f"On this machine, open this to {aim}:")
        path = founding.path if founding else reverse("start_room")
        self.stdout.write(listening.replace("0.0.0.0", "127.0.0.1") + path)
        self.stdout.flush()
