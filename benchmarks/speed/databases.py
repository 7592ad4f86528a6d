"""Scratch databases on a PostgreSQL server, one for each scratch data folder.

The database that the address names is only connected to, in order to create and drop these.
"""

from pathlib import Path
from secrets import token_hex
from urllib.parse import unquote, urlsplit

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, Error
from django.db.utils import ConnectionHandler

from arena.base.refusals import Refusal


class ScratchDatabases:
    def __init__(self, address: str) -> None:
        if not address.startswith(("postgres://", "postgresql://")):
            raise Refusal("invalid", "CRUX_DATABASE_URL must start with postgres://.")
        self.parts, self.prefix = urlsplit(address), f"crux_speed_{token_hex(4)}"
        self.made: list[str] = []

    def address_of(self, folder: Path) -> str:
        address = f"postgres://{self.parts.netloc}/{self._name(folder)}?{self.parts.query}"
        return address.removesuffix("?")

    def create(self, folder: Path, like: Path | None = None) -> None:
        """Nobody may be connected to the one that it is `like`."""
        template = f' TEMPLATE "{self._name(like)}"' if like else ""
        self._run(f'CREATE DATABASE "{self._name(folder)}"{template}')
        self.made.append(self._name(folder))

    def drop_all(self) -> None:
        for name in self.made:
            self._run(f'DROP DATABASE "{name}" WITH (FORCE)')

    def _name(self, folder: Path) -> str:
        return f"{self.prefix}_{folder.name.replace('-', '_')}"

    def _run(self, sql: str) -> None:
        named = {"NAME": unquote(self.parts.path[1:]) or "postgres"}
        given = ConnectionHandler({DEFAULT_DB_ALIAS: settings.DATABASES[DEFAULT_DB_ALIAS] | named})
        try:
            with given[DEFAULT_DB_ALIAS].cursor() as cursor:
                cursor.execute(sql)
        except Error as error:
            raise Refusal("failed", f"PostgreSQL said: {error}") from error
        finally:
            given.close_all()
