"""Finding out whether the database can still store anything, and why not."""

import errno
import os
import tempfile
import threading
import time
from enum import StrEnum

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection, transaction

SECONDS_BETWEEN_PROBES = 5
PROBE_BYTES = 256 * 1024
# The size of a PostgreSQL row that holds one integer.
PROBE_ROW_BYTES = 36


class Fault(StrEnum):
    """Why nothing can be written, in the words that /healthz uses."""

    FULL = "disk full"
    # Hosted PostgreSQL often becomes read-only when its storage is nearly full.
    READ_ONLY = "read-only"
    DISK_ERROR = "disk error"


# The operating system's error numbers, SQLite's result codes, and PostgreSQL's SQLSTATE codes.
FAULTS_BY_CODE: dict[object, Fault] = {
    errno.ENOSPC: Fault.FULL,
    errno.EDQUOT: Fault.FULL,
    errno.EROFS: Fault.READ_ONLY,
    errno.EIO: Fault.DISK_ERROR,
    "SQLITE_FULL": Fault.FULL,
    "SQLITE_READONLY": Fault.READ_ONLY,
    "53100": Fault.FULL,
    "25006": Fault.READ_ONLY,
    "58030": Fault.DISK_ERROR,
}


class Monitor:
    """What this process last learned about the storage. It probes again only after some seconds."""

    def __init__(self) -> None:
        self._fault: Fault | None = None
        self._valid_until = 0.0
        self._probing = threading.Lock()

    def current_fault(self) -> Fault | None:
        """Return why writes fail, if they do. While one thread probes, the others get the last answer."""
        if time.monotonic() >= self._valid_until and self._probing.acquire(blocking=False):
            try:
                self._remember(_probe())
            finally:
                self._probing.release()
        return self._fault

    def explain(self, error: BaseException | None) -> Fault | None:
        """Return the storage fault behind an error, if there is one."""
        fault = _fault_named_by(error)
        if isinstance(error, DatabaseError):
            # SQLite reports only "disk I/O error" when it has no room to open the database.
            if not fault and _driver_error_code(error).startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")):
                fault = _probe() or Fault.DISK_ERROR
            if fault:
                self._remember(fault)
        return fault

    def _remember(self, fault: Fault | None) -> None:
        self._fault = fault
        self._valid_until = time.monotonic() + SECONDS_BETWEEN_PROBES


monitor = Monitor()


def _probe() -> Fault | None:
    """Claim some new space and give it back. This takes no lock that a writer needs, and syncs nothing.

    Updating a row would prove little, because both databases can do that in space that they already have.
    """
    try:
        if connection.vendor == "sqlite":
            with tempfile.TemporaryFile(dir=settings.HOME) as file:
                file.write(os.urandom(PROBE_BYTES))
        else:
            with transaction.atomic(), connection.cursor() as cursor:
                rows = PROBE_BYTES // PROBE_ROW_BYTES
                cursor.execute(
                    "CREATE TEMPORARY TABLE storage_probe AS SELECT generate_series(1, %s)", [rows]
                )
                transaction.set_rollback(True)
    except (OSError, DatabaseError) as error:
        # Any other failure, such as a role that may not create temporary tables, says nothing about space.
        return _fault_named_by(error)
    return None


def _fault_named_by(error: BaseException | None) -> Fault | None:
    if isinstance(error, OSError):
        return FAULTS_BY_CODE.get(error.errno)
    return FAULTS_BY_CODE.get(_driver_error_code(error)) if isinstance(error, DatabaseError) else None


def _driver_error_code(error: DatabaseError) -> str:
    """Return the code of the driver's error, which Django keeps as the cause of its own."""
    return (
        getattr(error.__cause__, "sqlite_errorname", None) or getattr(error.__cause__, "sqlstate", None) or ""
    )
