"""The events that the store keeps. docs/store.md gives the format."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any


@dataclass(frozen=True)
class Event:
    """One stored event. It may come from anybody's commit, so a field of the wrong type reads as absent."""

    body: Mapping[str, Any]
    is_private: bool = False

    @property
    def id(self) -> str:
        return str(self.body["id"])

    @property
    def type(self) -> str:
        return str(self.body["type"])

    @property
    def item(self) -> str:
        return str(self.body["item"])

    @property
    def recorded(self) -> str:
        return str(self.body["recorded"])

    def text(self, key: str) -> str | None:
        value = self.body.get(key)
        return value if isinstance(value, str) else None

    def texts(self, key: str) -> tuple[str, ...]:
        values = self.body.get(key)
        return tuple(value for value in values if isinstance(value, str)) if isinstance(values, list) else ()

    def number(self, key: str) -> int | None:
        value = self.body.get(key)
        return value if type(value) is int else None

    def day(self, key: str) -> date | None:
        try:
            return date.fromisoformat((self.text(key) or "")[:10])
        except ValueError:
            return None


def instant_of(time: str) -> float:
    """Return an ISO 8601 time in seconds, as strings from two zones do not sort. No zone means UTC."""
    try:
        moment = datetime.fromisoformat(time)
    except ValueError:
        return float("-inf")
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def new_event(type: str, item: str, *, is_private: bool = False, **fields: object) -> Event:
    """Return an event for the store to stamp and write. Empty fields are left out."""
    given = {
        key: value for key, value in fields.items() if value not in (None, "", (), []) and value is not False
    }
    return Event({"type": type, "item": item, **given}, is_private)


class ItemEvents:
    """All the events about one item. Neither their order of arrival nor repeats make a difference."""

    def __init__(self, events: Iterable[Event] = ()) -> None:
        unique = {event.id: event for event in sorted(events, key=lambda event: not event.is_private)}
        self.events = sorted(unique.values(), key=lambda event: (instant_of(event.recorded), event.id))

    def all(self, type: str) -> list[Event]:
        return [event for event in self.events if event.type == type]

    def first(self, *types: str) -> Event | None:
        return next((event for event in self.events if event.type in types), None)

    def heads(self, type: str) -> list[Event]:
        """Return the events of this type that no other overrides, regardless of timestamps."""
        overridden = {id_ for event in self.events for id_ in event.texts("overrides")}
        return [event for event in self.all(type) if event.id not in overridden]

    def is_private(self, type: str) -> bool:
        return all(event.is_private for event in self.all(type))


def group_by_item(events: Iterable[Event]) -> dict[str, ItemEvents]:
    """Group events by item, without the items that were forgotten."""
    grouped = defaultdict(list)
    for event in events:
        grouped[event.item].append(event)
    kept = (item for item in sorted(grouped) if all(event.type != "forget" for event in grouped[item]))
    return {item: ItemEvents(grouped[item]) for item in kept}
