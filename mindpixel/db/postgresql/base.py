"""Django's PostgreSQL backend, changed to work behind a pooler such as PgBouncer in transaction mode.

There, each transaction may run on another server connection, so nothing may outlive its transaction.
Django already avoids prepared statements, but not cursors that are declared `WITH HOLD`.
"""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

from django.db import Error
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.postgresql import base
from django.db.backends.utils import CursorWrapper


class DatabaseWrapper(base.DatabaseWrapper):
    """A PostgreSQL connection whose server-side cursors never outlive their transaction."""

    def chunked_cursor(self) -> CursorWrapper:
        """Return the server-side cursor that `QuerySet.iterator()` reads, always inside a transaction."""
        if not self.get_autocommit():
            return super().chunked_cursor()
        # The caller may write and commit while it reads, so the transaction cannot be on this connection.
        with ExitStack() as stack:
            reader = stack.enter_context(separate_transaction(self))
            cursor = stack.enter_context(reader.chunked_cursor())
            return _ClosingCursor(cursor.cursor, reader, stack.pop_all())


@contextmanager
def separate_transaction(connection: BaseDatabaseWrapper) -> Iterator[BaseDatabaseWrapper]:
    """Open a second connection to the same database, with one transaction that is rolled back at the end."""
    with closing(connection.copy()) as second:
        # An iterator that was abandoned is closed by whichever thread collects it.
        second.inc_thread_sharing()
        second.set_autocommit(False)
        with second.cursor() as cursor:
            # Hosted servers often end a transaction that is idle for a few minutes.
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        try:
            yield second
        finally:
            # Closing alone would end it too, but only a moment later, and a pooler would lose a connection.
            with suppress(Error):
                second.rollback()


class _ClosingCursor(CursorWrapper):
    """A cursor that closes its own connection when it is closed."""

    def __init__(self, cursor: Any, db: BaseDatabaseWrapper, resources: ExitStack) -> None:
        super().__init__(cursor, db)
        self.close = resources.close
