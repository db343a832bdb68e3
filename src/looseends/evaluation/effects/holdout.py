"""What deliveries cause, from those alone for which a lot was drawn.

This is a micro-randomised trial: an item is drawn anew in each conversation, for as long as it stays open.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from looseends.evaluation.effects.counts import CLOSABLE, WINDOW, closed_in_time, spells
from looseends.evaluation.effects.model import Arm, Estimate, Miss, Outcome
from looseends.evaluation.intervals import newcombe
from looseends.model.context import LESSON
from looseends.model.deliveries import Delivery
from looseends.model.events import instant_of


class Draw(NamedTuple):
    item: str
    held_out: bool
    weight: float
    """The chance of the other arm, which keeps the arms alike when the setting changes."""
    outcome: bool


def estimates(log: Sequence[Delivery], misses: Sequence[Miss], now: float) -> list[Estimate]:
    closings = [_draw(row, outcome) for row, outcome in _closings(log) if _counts(row, now)]
    missed = {(miss.lesson, miss.session) for miss in misses}
    lessons = (row for row in log if row.kind == LESSON and _counts(row, now))
    lapses = [_draw(row, (row.item, row.session) in missed) for row in lessons]
    # Where nobody records misses, their absence says nothing.
    lapses = lapses if any(draw.outcome for draw in lapses) else []
    found = {Outcome.CLOSED: closings, Outcome.MISSED: lapses}
    return [_estimate(outcome, draws) for outcome, draws in found.items() if draws]


def _counts(row: Delivery, now: float) -> bool:
    """A draw waits out its window even if the loop has closed, or quick successes would be overcounted."""
    is_drawn = isinstance(row.chance, float) and 0 < row.chance < 1
    return is_drawn and instant_of(row.time) + WINDOW <= now


def _closings(log: Sequence[Delivery]) -> Iterator[tuple[Delivery, bool]]:
    """In either arm the window ends early when the item comes up in another conversation."""
    for rows in spells(row for row in log if row.kind in CLOSABLE):
        is_the_last = True
        for row in reversed(rows):
            is_the_last = is_the_last and row.session == rows[-1].session
            yield row, is_the_last and closed_in_time(row)


def _draw(row: Delivery, outcome: bool) -> Draw:
    return Draw(row.item, bool(row.held_out), 1 - row.chance if row.held_out else row.chance, outcome)


class _Sample:
    """The draws of one arm."""

    def __init__(self, draws: Sequence[Draw]) -> None:
        total = sum(draw.weight for draw in draws)
        self.rate = sum(draw.weight for draw in draws if draw.outcome) / total if draws else 0.0
        self.size = total**2 / sum(draw.weight**2 for draw in draws) if draws else 0.0
        """As many equal draws would tell as much (Kish)."""
        self.pulls = [(draw.item, draw.weight * (draw.outcome - self.rate) / total) for draw in draws]
        """How far each draw moves the rate."""
        self.arm = Arm(len(draws), sum(draw.outcome for draw in draws), self.rate if draws else None)

    def worth(self, inflation: float) -> tuple[int, int]:
        """Return the outcomes and the size of an independent sample that would tell as much."""
        size = round(self.size / inflation)
        return round(self.rate * size), size


def _estimate(outcome: Outcome, draws: Sequence[Draw]) -> Estimate:
    told, held = (_Sample([draw for draw in draws if draw.held_out == side]) for side in (False, True))
    items = len({draw.item for draw in draws})
    inflation = _design_effect([*told.pulls, *((item, -pull) for item, pull in held.pulls)])
    interval = newcombe(told.worth(inflation), held.worth(inflation))
    if interval is None:
        return Estimate(outcome, items, told.arm, held.arm, None, None, None)
    return Estimate(outcome, items, told.arm, held.arm, told.rate - held.rate, interval.low, interval.high)


def _design_effect(pulls: Sequence[tuple[str, float]]) -> float:
    """Return how much the variance grows because the draws of one item pull the same way."""
    by_item: defaultdict[str, float] = defaultdict(float)
    for item, pull in pulls:
        by_item[item] += pull
    apart, items = sum(pull**2 for _, pull in pulls), len(by_item)
    if items < 2 or not apart:
        return 1.0
    return max(1.0, items / (items - 1) * sum(pull**2 for pull in by_item.values()) / apart)
