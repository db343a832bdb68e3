"""Counts what happened after each delivery. The counts do not show causation."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from looseends.evaluation.effects.model import WINDOW_HOURS, Miss
from looseends.model.context import FINDING, TASK
from looseends.model.deliveries import Delivery
from looseends.model.events import instant_of

WINDOW = WINDOW_HOURS * 3600
CLOSABLE = (TASK, FINDING)
ACTED_ON, IGNORED, TOO_RECENT, UNOBSERVED = "acted_on", "ignored", "too_recent", "unobserved"
HELD_OUT = "held_out"

Classified = tuple[Delivery, str]
"""A row of the log, and the field of `Counts` that it belongs in."""
Key = TypeVar("Key", bound=Hashable)


def classify(
    log: Sequence[Delivery], misses: Sequence[Miss], still_open: Collection[str], now: float
) -> Iterator[Classified]:
    by_lesson = defaultdict(list)
    for miss in misses:
        by_lesson[miss.lesson].append(miss)
    for rows in open_periods(log):
        told = [row for row in rows if not row.held_out]
        yield from ((row, HELD_OUT) for row in rows if row.held_out)
        if rows[0].kind in CLOSABLE:
            is_open = rows[0].closed is None and rows[0].item in still_open
            last_seen_open = now if is_open else instant_of(rows[-1].time)
            yield from ((row, _result(row, row is told[-1], last_seen_open, is_open)) for row in told)
        else:
            ignored = {id(delivery_before(miss, told)) for miss in by_lesson[rows[0].item]}
            yield from ((row, IGNORED if id(row) in ignored else UNOBSERVED) for row in told)


def tallies(
    rows: Iterable[Classified], missed: Mapping[Key, int], key: Callable[[Delivery], Key]
) -> dict[Key, Counter[str]]:
    """Return the fields of `Counts` for each key, the costliest first."""
    found = defaultdict(Counter[str], {one: Counter(missed=count) for one, count in missed.items()})
    for row, result in rows:
        tally = found[key(row)]
        tally[result] += 1
        if result != HELD_OUT:
            tally.update(delivered=1, tokens=row.tokens)
    return dict(sorted(found.items(), key=lambda pair: -pair[1]["tokens"]))


def open_periods(log: Iterable[Delivery]) -> Iterable[list[Delivery]]:
    """Group the log by item. An item that is reopened starts a new group."""
    found = defaultdict(list)
    for row in log:
        found[row.item, row.kind, row.closed].append(row)
    return found.values()


def delivery_before(miss: Miss, log: Sequence[Delivery]) -> Delivery | None:
    """Return the last delivery of the lesson in the miss's conversation, before the miss."""
    same = (row for row in reversed(log) if row.session == miss.session and row.item == miss.lesson)
    earlier = (row for row in same if instant_of(row.time) <= instant_of(miss.time))
    return next((row for row in earlier if not row.held_out), None)


def closed_in_time(row: Delivery) -> bool:
    return row.closed is not None and instant_of(row.closed) <= instant_of(row.time) + WINDOW


def _result(row: Delivery, is_the_last: bool, last_seen_open: float, is_open: bool) -> str:
    """Classify a task's or finding's delivery. Only the last one gets credit for a closing.

    A closing that was noticed late may have happened in time, so it is unobserved rather than ignored.
    """
    if is_the_last and closed_in_time(row):
        return ACTED_ON
    if last_seen_open > instant_of(row.time) + WINDOW:
        return IGNORED
    return TOO_RECENT if is_open else UNOBSERVED
