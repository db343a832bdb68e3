"""Merges a clone's events and a server's, a page at a time. It can be interrupted at any point."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from looseends.model.events import Event
from looseends.sync.remote import Listing, Remote
from looseends.sync.replica import Bookmark, Replica

PAGE = 1000

Progress = Callable[[str, int, int], None]


@dataclass
class Tally:
    sent: int = 0
    received: int = 0
    erased: list[str] = field(default_factory=list)
    problems: dict[int, str] = field(default_factory=dict)
    """What is wrong with each event that was skipped, by the server's number for it."""


def exchange(local: Replica, remote: Remote, on_page: Progress | None = None) -> Tally:
    tally = Tally()
    try:
        ongoing = _Exchange(local, remote, tally)
        ongoing.pull(on_page)
        ongoing.compare()
    finally:
        tally.erased = local.erase_forgotten()
    return tally


class _Exchange:
    def __init__(self, local: Replica, remote: Remote, tally: Tally) -> None:
        self._local = local
        self._remote = remote
        self._tally = tally
        saved = local.bookmark(remote.name)
        if saved and remote.knows(saved.mark):
            self._at = saved
            self._fetch(saved.skipped)
        else:
            self._start_over()

    def pull(self, on_page: Progress | None) -> None:
        """Fetch the server's new events. Ids are listed first, and only missing events are downloaded."""
        first = self._at.pulled
        last, mark = self._remote.head()
        for after in range(first, last, PAGE):
            end = min(after + PAGE, last)
            self._take(self._remote.list_between(after, end))
            self._advance(self._at._replace(mark=mark, pulled=end))
            if on_page:
                on_page("Receiving", end - first, last - first)

    def compare(self) -> None:
        """Send and fetch the events of each item that changed locally."""
        while (changes := self._local.changes_since(self._at.compared, PAGE)).items:
            listing = self._remote.list_about(changes.items)
            held = set(listing.values())
            ours = self._local.about(changes.items)
            self._send([event for event in ours if event.id not in held and self._remote.accepts(event)])
            self._take(listing)
            # An index that was rebuilt just now cannot tell what the store has lost.
            pulled = 0 if changes.is_everything else self._at.pulled
            _, mark = self._remote.head()
            self._advance(self._at._replace(mark=mark, pulled=pulled, compared=changes.cursor))

    def _start_over(self) -> None:
        """Reset the bookmark. Tombstones are sent first, as a restored server may hold forgotten text."""
        self._remote.push([])  # which makes the project, if need be
        self._send(self._local.tombstones())
        self._advance(Bookmark(self._remote.head()[1], 0, self._local.changes_since("", 0).cursor))

    def _send(self, events: Sequence[Event]) -> None:
        for start in range(0, len(events), PAGE):
            self._tally.sent += self._remote.push(events[start : start + PAGE])

    def _take(self, listing: Listing) -> None:
        lacking = self._local.lacking(listing.values())
        self._fetch([number for number, id_ in listing.items() if id_ in lacking])

    def _fetch(self, numbers: Collection[int]) -> None:
        if numbers:
            events, problems = self._remote.fetch(numbers)
            self._tally.received += self._local.receive(events)
            self._tally.problems |= problems

    def _advance(self, bookmark: Bookmark) -> None:
        self._at = bookmark._replace(skipped=sorted(self._tally.problems))
        self._local.set_bookmark(self._remote.name, self._at)
