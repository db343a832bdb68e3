"""The set union of a clone's events and a server's, a page at a time. It may be cut short anywhere."""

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


def exchange(here: Replica, there: Remote, on_page: Progress | None = None) -> Tally:
    tally = Tally()
    try:
        ongoing = _Exchange(here, there, tally)
        ongoing.pull(on_page)
        ongoing.compare()
    finally:
        tally.erased = here.erase_the_forgotten()
    return tally


class _Exchange:
    def __init__(self, here: Replica, there: Remote, tally: Tally) -> None:
        self._here = here
        self._there = there
        self._tally = tally
        saved = here.bookmark(there.name)
        if saved and there.knows(saved.mark):
            self._at = saved
            self._fetch(saved.skipped)
        else:
            self._start_over()

    def pull(self, on_page: Progress | None) -> None:
        """Take what the server has gained. Only ids travel, until one turns out to be new."""
        first = self._at.pulled
        last, mark = self._there.head()
        for after in range(first, last, PAGE):
            end = min(after + PAGE, last)
            self._take(self._there.list_between(after, end))
            self._advance(self._at._replace(mark=mark, pulled=end))
            if on_page:
                on_page("Receiving", end - first, last - first)

    def compare(self) -> None:
        """Even out each item that changed here. It may have gained an event, or lost one."""
        while (changes := self._here.changes_since(self._at.compared, PAGE)).items:
            listing = self._there.list_about(changes.items)
            held = set(listing.values())
            ours = self._here.about(changes.items)
            self._send([event for event in ours if event.id not in held and self._there.takes(event)])
            self._take(listing)
            # An index that was rebuilt just now cannot tell what the store has lost.
            pulled = 0 if changes.is_everything else self._at.pulled
            _, mark = self._there.head()
            self._advance(self._at._replace(mark=mark, pulled=pulled, compared=changes.cursor))

    def _start_over(self) -> None:
        """Tombstones go first: a `forget` leads here, and a restored server may hold their text again."""
        self._there.push([])  # which makes the project, if need be
        self._send(self._here.tombstones())
        self._advance(Bookmark(self._there.head()[1], 0, self._here.changes_since("", 0).cursor))

    def _send(self, events: Sequence[Event]) -> None:
        for start in range(0, len(events), PAGE):
            self._tally.sent += self._there.push(events[start : start + PAGE])

    def _take(self, listing: Listing) -> None:
        lacking = self._here.lacking(listing.values())
        self._fetch([number for number, id_ in listing.items() if id_ in lacking])

    def _fetch(self, numbers: Collection[int]) -> None:
        if numbers:
            events, problems = self._there.fetch(numbers)
            self._tally.received += self._here.receive(events)
            self._tally.problems |= problems

    def _advance(self, bookmark: Bookmark) -> None:
        self._at = bookmark._replace(skipped=sorted(self._tally.problems))
        self._here.set_bookmark(self._there.name, self._at)
