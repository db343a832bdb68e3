"""A connection to PostgreSQL, with timeouts and with errors that say what to do."""

import math
import socket
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from time import monotonic
from typing import Any, Self, TypeVar

import psycopg

from looseends.errors import LooseEndsError
from looseends.sync.address import Address

_RESUME_HINT = "sync again, and it goes on where it stopped"
_REMEDIES = {
    psycopg.errors.InsufficientPrivilege: "a first sync needs CREATE on the database, and other roles "
    "need USAGE on the schema looseends",
    psycopg.errors.ReadOnlySqlTransaction: "name a server that takes writes",
    psycopg.errors.UntranslatableCharacter: "use a database whose encoding is UTF8",
    psycopg.errors.UndefinedFunction: "use PostgreSQL 13 or later",
}

T = TypeVar("T")


class Connection:
    """Each statement commits by itself, unless the caller has begun a transaction."""

    def __init__(self, address: Address, timeout: float, limit: float = math.inf) -> None:
        """Wait at most `patience` seconds for an answer, and ask nothing more after `limit` seconds."""
        self.address = address.public
        self._timeout = timeout
        self._limit = limit
        self._deadline = monotonic() + limit
        self._worker: threading.Thread | None = None
        settings: dict[str, Any] = {
            "client_encoding": "UTF8",
            "fallback_application_name": "looseends",
            **address.secrets,
        }
        self._db = self._wait_for(
            lambda: psycopg.connect(address.public, autocommit=True, prepare_threshold=None, **settings),
            "check the address, and that the server is up",
        )

    def __enter__(self) -> Self:
        try:
            self.ask(
                "SET default_transaction_isolation = 'read committed'; SET jit = off;"
                f"SET statement_timeout = {math.ceil(self._timeout * 1000)};"
                f"SET idle_in_transaction_session_timeout = {math.ceil(self._timeout * 1000)}"
            )
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        if self._worker and self._worker.is_alive():
            with (
                suppress(OSError, psycopg.Error),
                socket.socket(fileno=socket.dup(self._db.fileno())) as line,
            ):
                line.shutdown(socket.SHUT_RDWR)  # which wakes the worker
            self._worker.join()
        self._db.close()

    def ask(self, query: str, **values: object) -> list[Any]:
        if monotonic() > self._deadline:
            raise LooseEndsError(
                f"syncing took over {self._limit:g} seconds; run `looseends store sync` to finish"
            )

        def rows() -> list[Any]:
            cursor = self._db.execute(query.encode(), values or None)
            return cursor.fetchall() if cursor.description else []

        return self._wait_for(rows, _RESUME_HINT)

    def _wait_for(self, work: Callable[[], T], remedy: str) -> T:
        """Run `work` in a thread, as no libpq timeout covers a name lookup or a frozen server."""
        outcome: Future[T] = Future()

        def attempt() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)

        self._worker = threading.Thread(target=attempt, daemon=True)
        self._worker.start()
        self._worker.join(self._timeout)
        try:
            return outcome.result(timeout=0)
        except TimeoutError:
            cause = f"no answer in {self._timeout:g} seconds"
        except (psycopg.Error, UnicodeError) as error:
            cause = str(error).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:").strip()
            if "password" in cause:
                remedy = "give the password in PGPASSWORD, ~/.pgpass or the URL, as looseends keeps none"
            remedy = next((cure for kind, cure in _REMEDIES.items() if isinstance(error, kind)), remedy)
        raise LooseEndsError(f"cannot sync with {self.address}: {cause}; {remedy}")
