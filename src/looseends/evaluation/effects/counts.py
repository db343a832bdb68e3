"""Counting what was seen after each delivery. None of it shows that a delivery was the cause."""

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

Judged = tuple[Delivery, str]
"""A row of the log, and the field of `Counts` that it belongs in."""
Key = TypeVar("Key", bound=Hashable)


def judged(
    log: Sequence[Delivery], misses: Sequence[Miss], still_open: Collection[str], now: float
) -> Iterator[Judged]:
    by_lesson = grouped_misses(misses)
    for rows in spells(log):
        told = [row for row in rows if not row.held_out]
        yield from ((row, HELD_OUT) for row in rows if row.held_out)
        if rows[0].kind in CLOSABLE:
            is_open = rows[0].closed is None and rows[0].item in still_open
            last_seen_open = now if is_open else instant_of(rows[-1].time)
            yield from ((row, _of_a_loop(row, row is told[-1], last_seen_open, is_open)) for row in told)
        else:
            unheeded = {id(delivery_before(miss, told)) for miss in by_lesson[rows[0].item]}
            yield from ((row, IGNORED if id(row) in unheeded else UNOBSERVED) for row in told)


def tallies(
    rows: Iterable[Judged], missed: Mapping[Key, int], key: Callable[[Delivery], Key]
) -> dict[Key, Counter[str]]:
    """Return the fields of `Counts` for each key, the costliest first."""
    found = defaultdict(Counter[str], {one: Counter(missed=count) for one, count in missed.items()})
    for row, result in rows:
        tally = found[key(row)]
        tally[result] += 1
        if result != HELD_OUT:
            tally.update(delivered=1, tokens=row.tokens)
    return dict(sorted(found.items(), key=lambda pair: -pair[1]["tokens"]))


def spells(log: Iterable[Delivery]) -> Iterable[list[Delivery]]:
    """Group the log by item. A loop that is reopened starts another spell."""
    found = defaultdict(list)
    for row in log:
        found[row.item, row.kind, row.closed].append(row)
    return found.values()


def grouped_misses(misses: Iterable[Miss]) -> defaultdict[str, list[Miss]]:
    found = defaultdict(list)
    for miss in misses:
        found[miss.lesson].append(miss)
    return found


def delivery_before(miss: Miss, log: Sequence[Delivery]) -> Delivery | None:
    """Return the last time that the conversation of a miss had been told the lesson."""
    same = (row for row in reversed(log) if row.session == miss.session and row.item == miss.lesson)
    earlier = (row for row in same if instant_of(row.time) <= instant_of(miss.time))
    return next((row for row in earlier if not row.held_out), None)


def closed_in_time(row: Delivery) -> bool:
    return row.closed is not None and instant_of(row.closed) <= instant_of(row.time) + WINDOW


def _of_a_loop(row: Delivery, is_the_last: bool, last_seen_open: float, is_open: bool) -> str:
    """A closing is credited once. One that was noticed late may have been prompt, so it blames nobody."""
    if is_the_last and closed_in_time(row):
        return ACTED_ON
    if last_seen_open > instant_of(row.time) + WINDOW:
        return IGNORED
    return TOO_RECENT if is_open else UNOBSERVED
