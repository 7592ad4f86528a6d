"""Tells the failures that pass by themselves, or with an operator's help, from faults of ours."""

import errno
import sqlite3
from dataclasses import dataclass

from django.db import OperationalError


@dataclass(frozen=True)
class Outage:
    code: str
    status: int
    title: str
    message: str


NO_DATABASE = Outage(
    "unavailable",
    503,
    "Crux is unavailable for now",
    "Crux cannot use its database just now. Saved drafts are intact. "
    "Try again in a moment, and check whether what you last sent has arrived.",
)
NO_ROOM = Outage(
    "disk-full",
    507,
    "The server’s disk is full",
    "That could not be saved, because the server’s disk is full. What was saved before is intact. "
    "Tell its operator, and then send it again.",
)

OF_SYSTEM = dict.fromkeys([errno.ENOSPC, errno.EDQUOT, errno.EFBIG], NO_ROOM)
OF_SQLITE = {
    sqlite3.SQLITE_FULL: NO_ROOM,
    sqlite3.SQLITE_BUSY: NO_DATABASE,
    sqlite3.SQLITE_CANTOPEN: NO_DATABASE,
    sqlite3.SQLITE_CORRUPT: NO_DATABASE,
    sqlite3.SQLITE_IOERR: NO_DATABASE,
    sqlite3.SQLITE_NOTADB: NO_DATABASE,
    sqlite3.SQLITE_READONLY: NO_DATABASE,
}
POSTGRES_DISK_FULL = "53100"
# A lost connection, a standby, a deadlock, a lack of resources, a shutdown, and failed I/O.
POSTGRES_UNAVAILABLE = ("08", "25006", "40", "53", "57", "58")


def behind(error: BaseException | None) -> Outage | None:
    """The outage that led to this error, if one did. A rollback after one can fail in its turn."""
    if error is None:
        return None
    return _told_by(error) or behind(error.__context__)


def _told_by(error: BaseException) -> Outage | None:
    if isinstance(error, OSError):
        return OF_SYSTEM.get(error.errno or 0)
    cause = error.__cause__
    if isinstance(cause, sqlite3.Error):
        return OF_SQLITE.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)
    if state := getattr(cause, "sqlstate", None):
        if state == POSTGRES_DISK_FULL:
            return NO_ROOM
        return NO_DATABASE if state.startswith(POSTGRES_UNAVAILABLE) else None
    # A server that cannot be reached gives no state.
    return NO_DATABASE if isinstance(error, OperationalError) else None
