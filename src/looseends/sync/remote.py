"""One project's events on a PostgreSQL server, as one role may see them. remote.sql has the tables."""

import hashlib
from collections.abc import Collection, Sequence
from pathlib import Path

from looseends.errors import LooseEndsError
from looseends.model.events import Event
from looseends.store.serialization import FORMAT, LARGEST_EVENT, UnreadableError, as_bytes, parse
from looseends.sync.connection import Connection

SCHEMA_VERSION = 1
_SETTING_UP = int.from_bytes(b"loosends")  # an advisory lock
_IN_VIEW = """project = (SELECT id FROM looseends.projects WHERE name = %(project)s)
    AND (owner = '' OR owner = session_user::text AND (is_tombstone OR %(private)s))"""

Listing = dict[int, str]
"""The id of the event under each of the server's numbers."""


class Remote:
    def __init__(self, connection: Connection, project: str, with_private: bool) -> None:
        self._ask = connection.ask
        self._view = {"project": project, "private": with_private}
        self._with_private = with_private
        self._set_up()
        [(self.role,)] = self._ask("SELECT session_user::text")
        self.name = ascii([connection.address, project, self.role, with_private, FORMAT])

    def accepts(self, event: Event) -> bool:
        """Whether to send the event. Tombstones always go, to erase what an earlier sync sent."""
        return self._with_private or not event.is_private or event.type == "forget"

    def knows(self, mark: str) -> bool:
        return bool(self._ask("SELECT 1 FROM looseends.marks WHERE mark = %(mark)s", mark=mark))

    def head(self) -> tuple[int, str]:
        """Return the last event number and its mark. No event will be added at or below that number."""
        query = "SELECT last, mark::text FROM looseends.projects WHERE name = %(project)s"
        rows = self._ask(query, **self._view)
        if not rows:
            raise LooseEndsError("the project was deleted from the server just now; sync again to restore it")
        return rows[0][0], rows[0][1]

    def list_between(self, after: int, last: int) -> Listing:
        return self._list("number > %(after)s AND number <= %(last)s", after=after, last=last)

    def list_about(self, items: Collection[str]) -> Listing:
        return self._list("item = ANY(%(items)b)", items=list(map(_digest, items)))

    def fetch(self, numbers: Collection[int]) -> tuple[list[Event], dict[int, str]]:
        """Return the events that are whole, and what is wrong with each of the others."""
        rows = self._ask(
            f"""SELECT number, id, item, is_tombstone, owner != '', left(body, {LARGEST_EVENT + 1})
            FROM looseends.events WHERE {_IN_VIEW} AND number = ANY(%(numbers)b::bigint[]) ORDER BY number""",
            numbers=list(numbers),
            **self._view,
        )
        events, problems = [], {}
        for number, id_, item, is_tombstone, is_private, body in rows:
            try:
                events.append(Event(_verified(body, (id_, item, is_tombstone)).body, is_private))
            except UnreadableError as error:
                problems[number] = f"the server's event {id_[:32]} {error}"
        return events, problems

    def push(self, events: Sequence[Event]) -> int:
        """Return how many the server took. It refuses repeats and what was forgotten."""
        [(added,)] = self._ask(
            """SELECT looseends.push(%(project)s, %(items)b::text[], %(ids)b::text[],
            %(privates)b::boolean[], %(tombstones)b::boolean[], %(bodies)b::text[])""",
            items=[_digest(event.item) for event in events],
            ids=[event.id for event in events],
            privates=[event.is_private for event in events],
            tombstones=[event.type == "forget" for event in events],
            bodies=[as_bytes(event).decode().rstrip() for event in events],
            **self._view,
        )
        return int(added)

    def _list(self, condition: str, **values: object) -> Listing:
        query = f"SELECT number, id FROM looseends.events WHERE {_IN_VIEW} AND {condition}"
        return dict(self._ask(query, **values, **self._view))

    def _set_up(self) -> None:
        if not self._is_set_up():
            self._ask(f"BEGIN; SELECT pg_advisory_xact_lock({_SETTING_UP})")
            if not self._is_set_up():  # by a first sync that had the lock before us
                # IF NOT EXISTS would need the right to create one, even where somebody has made it for us.
                if not self._ask("SELECT 1 FROM pg_namespace WHERE nspname = 'looseends'"):
                    self._ask("CREATE SCHEMA looseends")
                self._ask(Path(__file__).with_suffix(".sql").read_text("utf-8"))
            self._ask("COMMIT")
        [(version,)] = self._ask("SELECT max(number) FROM looseends.version")
        if version != SCHEMA_VERSION:
            raise LooseEndsError(
                f"the server's schema has version {version}, and this looseends knows {SCHEMA_VERSION}; "
                "upgrade looseends"
            )

    def _is_set_up(self) -> bool:
        query = "SELECT 1 FROM pg_tables WHERE (schemaname, tablename) = ('looseends', 'version')"
        return bool(self._ask(query))


def _verified(body: str, filed_as: tuple[str, str, bool]) -> Event:
    event = parse(body.encode())
    if (event.id, _digest(event.item), event.type == "forget") != filed_as:
        raise UnreadableError("is damaged, or was edited")
    if len(as_bytes(event)) > LARGEST_EVENT:  # as the journal would spell it
        raise UnreadableError("is too large")
    return event


def _digest(item: str) -> str:
    return hashlib.sha256(item.encode()).hexdigest()[:32]
