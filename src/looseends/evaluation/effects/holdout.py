"""Estimates the causal effect of deliveries, from those that were randomly delivered or held out.

This is a micro-randomised trial: an item is drawn anew in each conversation, for as long as it stays open.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from looseends.evaluation.effects.counts import CLOSABLE, WINDOW, closed_in_time, open_periods
from looseends.evaluation.effects.model import Arm, Estimate, Miss, Outcome
from looseends.evaluation.intervals import newcombe
from looseends.model.context import LESSON
from looseends.model.deliveries import Delivery
from looseends.model.events import instant_of


class Draw(NamedTuple):
    item: str
    held_out: bool
    weight: float
    """The probability of the other arm. It keeps the arms comparable when the setting changes."""
    outcome: bool


def estimates(log: Sequence[Delivery], misses: Sequence[Miss], now: float) -> list[Estimate]:
    closings = [_draw(row, outcome) for row, outcome in _closings(log) if _is_eligible(row, now)]
    missed = {(miss.lesson, miss.session) for miss in misses}
    lessons = (row for row in log if row.kind == LESSON and _is_eligible(row, now))
    miss_draws = [_draw(row, (row.item, row.session) in missed) for row in lessons]
    # With no miss at all, users are probably not recording them.
    miss_draws = miss_draws if any(draw.outcome for draw in miss_draws) else []
    found = {Outcome.CLOSED: closings, Outcome.MISSED: miss_draws}
    return [_estimate(outcome, draws) for outcome, draws in found.items() if draws]


def _is_eligible(row: Delivery, now: float) -> bool:
    """Whether it was randomised and its window is over. Counting sooner would favour quick closings."""
    is_drawn = isinstance(row.chance, float) and 0 < row.chance < 1
    return is_drawn and instant_of(row.time) + WINDOW <= now


def _closings(log: Sequence[Delivery]) -> Iterator[tuple[Delivery, bool]]:
    """Yield each row, and whether the item closed in time, before another conversation drew it."""
    for rows in open_periods(row for row in log if row.kind in CLOSABLE):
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
        """Kish's effective sample size."""
        self.residuals = [(draw.item, draw.weight * (draw.outcome - self.rate) / total) for draw in draws]
        """How far each draw moves the rate."""
        self.arm = Arm(len(draws), sum(draw.outcome for draw in draws), self.rate if draws else None)

    def effective_counts(self, inflation: float) -> tuple[int, int]:
        """Return the outcomes and the size of an equally informative independent sample."""
        size = round(self.size / inflation)
        return round(self.rate * size), size


def _estimate(outcome: Outcome, draws: Sequence[Draw]) -> Estimate:
    told, held = (_Sample([draw for draw in draws if draw.held_out == side]) for side in (False, True))
    items = len({draw.item for draw in draws})
    inflation = _design_effect([*told.residuals, *((item, -residual) for item, residual in held.residuals)])
    interval = newcombe(told.effective_counts(inflation), held.effective_counts(inflation))
    if interval is None:
        return Estimate(outcome, items, told.arm, held.arm, None, None, None)
    return Estimate(outcome, items, told.arm, held.arm, told.rate - held.rate, interval.low, interval.high)


def _design_effect(residuals: Sequence[tuple[str, float]]) -> float:
    """Return the factor by which correlation between the draws of one item inflates the variance."""
    by_item: defaultdict[str, float] = defaultdict(float)
    for item, residual in residuals:
        by_item[item] += residual
    independent, items = sum(residual**2 for _, residual in residuals), len(by_item)
    if items < 2 or not independent:
        return 1.0
    return max(1.0, items / (items - 1) * sum(residual**2 for residual in by_item.values()) / independent)
