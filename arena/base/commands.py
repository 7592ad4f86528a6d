"""What Crux's commands share. Exit 0 is success, 1 a finding and 2 unusable input."""

import os
import signal
import sys
from argparse import ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from arena.base import outages
from arena.base.addresses import is_private_channel
from arena.base.refusals import Refusal

FINDING = 1
UNUSABLE = 2


class CruxCommand(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.message, returncode=UNUSABLE) from refusal
        except DatabaseError as error:
            if not (isinstance(error, OperationalError) or outages.behind(error)):
                raise
            raise CommandError(f"Cannot use the database: {error}", returncode=UNUSABLE) from error

    def tell(self, message: str) -> None:
        """Say something that is not the result."""
        self.stderr.write(message, style_func=str)


@contextmanager
def tidily_stoppable() -> Iterator[None]:
    """Being told to stop unwinds the stack, so that what is half done is cleared away."""
    numbers = (signal.SIGINT, signal.SIGTERM)
    before = [signal.signal(one, lambda number, _: sys.exit(128 + number)) for one in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)


def require_database() -> None:
    """Refuse clearly, and create nothing, where `crux serve` has not run."""
    folder = settings.DATA_FOLDER
    if connection.vendor == "sqlite" and not connection.is_in_memory_db():  # type: ignore[attr-defined]
        folder.require_not_moved()
        exists = folder.database.exists()
    else:
        exists = True
    if not exists:
        message = f"There is no database in {folder.path}. Set CRUX_DATA_DIR, or run `crux serve`."
        raise Refusal("no-installation", message)


def require_installation() -> None:
    require_database()
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise Refusal("not-migrated", "The database is not up to date. Run `crux migrate` first.")


def member_at(email: str) -> Any:
    """The account that a command is to act as."""
    require_installation()
    members = get_user_model().objects.filter(is_active=True, guest_of=None)
    confirmed = members.filter(emailaddress__email__iexact=email, emailaddress__verified=True)
    found = confirmed.first() or members.filter(email__iexact=email).first()
    if found is None:
        raise Refusal("no-account", f"No account has the address {email}.")
    return found


def site_and_token() -> tuple[str, str]:
    """For a command that is a client of some site's API."""
    token = os.environ.get("CRUX_TOKEN", "").strip()
    if not (settings.BASE_URL and token and token.isascii() and token.isprintable()):
        raise Refusal("no-site", "Set CRUX_BASE_URL to the site, and CRUX_TOKEN to an API token.")
    if not is_private_channel(settings.BASE_URL):
        message = (
            f"CRUX_TOKEN would go to {settings.BASE_URL} unencrypted. Give CRUX_BASE_URL an https "
            "address, or the near end of a tunnel such as `ssh -L 8000:127.0.0.1:8000 HOST`."
        )
        raise Refusal("no-site", message)
    return settings.BASE_URL, token


def port_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) <= 65535):
        raise ArgumentTypeError(f"{text!r} is not a port: give a number up to 65535")
    return int(text)
