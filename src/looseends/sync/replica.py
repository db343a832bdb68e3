"""The local side of a sync: reads the events to send, and stores those received."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from looseends.model.events import Event
from looseends.store import segments
from looseends.store.event_index import Changes, Index
from looseends.store.event_log import Log


class Bookmark(NamedTuple):
    """How far syncing with one server has got."""

    mark: str
    """If the server still knows this mark, it has lost nothing, and the fields below are valid."""
    pulled: int
    """The server's events up to this number have been looked at."""
    compared: str
    """The index's cursor. The items that changed up to it have been compared with the server's."""
    skipped: Sequence[int] = ()
    """The server's numbers for events that could not be read."""


class Replica:
    def __init__(self, log: Log, trusted_only: bool) -> None:
        """With `trusted_only`, an event that only the working tree holds counts as absent."""
        self._log = log
        self._trusted_only = trusted_only

    def bookmark(self, name: str) -> Bookmark | None:
        saved = self._log.query(lambda index: index.bookmark(name))
        bookmark = Bookmark(*json.loads(saved)) if saved else None
        return bookmark if bookmark and not self.changes_since(bookmark.compared, 0).is_everything else None

    def set_bookmark(self, name: str, bookmark: Bookmark) -> None:
        self._log.query(lambda index: index.set_bookmark(name, json.dumps(bookmark)))

    def changes_since(self, cursor: str, limit: int) -> Changes:
        return self._log.query(lambda index: index.changes_since(cursor, limit))

    def about(self, items: Collection[str]) -> list[Event]:
        return self._log.query(lambda index: index.about(items, self._trusted_only))

    def tombstones(self) -> list[Event]:
        return self._log.query(lambda index: index.about_items_with(["forget"], self._trusted_only))

    def lacking(self, ids: Collection[str]) -> set[str]:
        return self._log.query(lambda index: index.lacking(ids, self._trusted_only))

    def receive(self, events: Sequence[Event]) -> int:
        """Write those that are new, as they are, and return how many. The working tree gets none."""
        if not events:
            return 0
        with self._log.writing(needs_a_tree=False) as paths:
            lacking = self.lacking([event.id for event in events])  # another sync may have been quicker
            forgotten = _forgotten([*events, *self.about({event.item for event in events})])
            new = {
                event.id: event
                for event in events
                if event.id in lacking and (event.type == "forget" or event.item not in forgotten)
            }.values()
            with (
                segments.appending(paths.private / "events", [one for one in new if one.is_private]),
                segments.appending(paths.private / "journal", [one for one in new if not one.is_private]),
            ):
                return len(new)

    def erase_forgotten(self) -> list[str]:
        """Erase the text that tombstones so far only hide, and return the items that had some."""
        forgotten = _forgotten(self.about(self._log.query(Index.unerased)))
        erased = self._log.erase(forgotten, in_trees=True) if forgotten else ()
        if erased:
            self._log.clear_caches(erased)
            self._log.delete_reports()
        return sorted(erased)


def _forgotten(events: Sequence[Event]) -> set[str]:
    return {event.item for event in events if event.type == "forget"}
