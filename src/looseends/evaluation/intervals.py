"""Confidence intervals for counts, which hold up at small samples and at 0 or 100%.

They are from Newcombe, Statistics in Medicine 17 (1998): pages 857-872, method 3, and 873-890, method 10.
"""

from dataclasses import dataclass
from math import exp, hypot, lgamma, sqrt
from statistics import NormalDist


@dataclass(frozen=True)
class Interval:
    estimate: float
    low: float
    high: float


def wilson(successes: int, total: int, confidence: float = 0.95) -> Interval | None:
    """Return a proportion with its Wilson interval, or None if the total is 0."""
    if not 0 <= successes <= total:
        raise ValueError(f"{successes} of {total} is not a proportion")
    if total == 0:
        return None
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = (successes + z * z / 2) / (total + z * z)
    reach = z * sqrt(successes * (total - successes) / total + z * z / 4) / (total + z * z)
    return Interval(
        successes / total, centre - reach if successes else 0.0, centre + reach if successes < total else 1.0
    )


def newcombe(first: tuple[int, int], second: tuple[int, int], confidence: float = 0.95) -> Interval | None:
    """Return the difference of two independent proportions, each given as (successes, total)."""
    one, other = wilson(*first, confidence), wilson(*second, confidence)
    if one is None or other is None:
        return None
    difference = one.estimate - other.estimate
    return Interval(
        difference,
        difference - hypot(one.estimate - one.low, other.high - other.estimate),
        difference + hypot(one.high - one.estimate, other.estimate - other.low),
    )


def fisher(first: tuple[int, int], second: tuple[int, int]) -> float:
    """Return the one-sided p-value of Fisher's exact test that the first proportion is greater."""
    successes, total = first[0] + second[0], first[1] + second[1]
    ways = (
        _log_choose(first[1], own) + _log_choose(second[1], successes - own)
        for own in range(first[0], min(first[1], successes) + 1)
    )
    return min(1.0, sum(exp(way - _log_choose(total, successes)) for way in ways))


def _log_choose(total: int, some: int) -> float:
    return lgamma(total + 1) - lgamma(some + 1) - lgamma(total - some + 1)
