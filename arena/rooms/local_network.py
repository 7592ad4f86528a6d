"""Serving rooms, and nothing else, to the other machines of a local network.

Its traffic is not encrypted, so no password is ever asked for on it, and every sign-in that can be
had there opens one room alone.
"""

import re
from ipaddress import IPv4Address, IPv4Network
from typing import Any

import ifaddr

# The likeliest first. An address in the last is often a container's.
PRIVATE = [IPv4Network(one) for one in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
OF_ROOMS = re.compile(r"/(r/(?!keep/)|rooms/\d+/|arenas/\d+/live/\w|static/)")


def own_addresses() -> list[str]:
    every = (one.ip for adapter in ifaddr.get_adapters() for one in adapter.ips)
    addresses = [IPv4Address(one) for one in every if isinstance(one, str)]
    return [str(one) for network in PRIVATE for one in addresses if one in network]


def only_rooms_to_others(application: Any) -> Any:
    """It goes by the address that a connection arrived at, which a client cannot forge."""

    async def answer(scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["server"][0] == "127.0.0.1" or OF_ROOMS.match(scope["path"]):
            await application(scope, receive, send)
        elif scope["type"] == "http":
            headers = [(b"location", b"/r/"), (b"content-length", b"0")]
            await send({"type": "http.response.start", "status": 303, "headers": headers})
            await send({"type": "http.response.body"})
        else:
            await send({"type": "websocket.close"})

    return answer
