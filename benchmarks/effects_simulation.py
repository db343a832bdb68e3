"""Plant an effect in a simulated delivery log, and see whether the holdout's estimate recovers it."""

import argparse
import random
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from statistics import fmean
from typing import NamedTuple

from looseends.evaluation.effects.counts import WINDOW
from looseends.evaluation.effects.holdout import estimates
from looseends.evaluation.effects.model import Miss
from looseends.model.context import LESSON, TASK
from looseends.model.deliveries import Delivery

_HOUR = 3600


@dataclass(frozen=True)
class World:
    """Items differ, conversations differ, and an item is drawn again until it is closed."""

    effect: float
    """What a delivery adds to the chance of the outcome, for the items that respond."""
    conversations: int = 200
    responsive: float = 1.0
    chances: tuple[float, float] = (0.3, 0.3)
    """The holdout in the first half and in the second."""
    drift: float = 0.0
    """What the second half adds to the chance of the outcome, in both arms."""
    hours_apart: float = 6
    kind: str = TASK


class Run(NamedTuple):
    log: list[Delivery]
    misses: list[Miss]
    now: float
    truth: float
    """The mean effect on the draws that are old enough to count, weighted as the estimate weights them."""


class Result(NamedTuple):
    truth: float
    estimate: float
    covered: float
    found: float
    """The share of runs whose interval leaves out zero."""
    draws: float


WORLDS = {
    "No effect": World(0),
    "No effect, 20 conversations": World(0, conversations=20),
    "No effect; the holdout rises as work speeds up": World(0, chances=(0.1, 0.5), drift=0.2),
    "+10 points": World(0.1),
    "+20 points": World(0.2),
    "+20 points, 20 conversations": World(0.2, conversations=20),
    "+20 points, holdout 0.1": World(0.2, chances=(0.1, 0.1)),
    "+20 points, conversations days apart": World(0.2, hours_apart=72),
    "+50 points for half of the items": World(0.5, responsive=0.5),
    "A lesson with no effect": World(0, kind=LESSON),
    "A lesson that is missed 20 points less": World(-0.2, kind=LESSON),
}


def simulate(world: World, seed: int) -> Run:
    rng, now = random.Random(seed), 1.7e9
    log: list[Delivery] = []
    misses: list[Miss] = []
    planted: list[tuple[float, float, float]] = []
    standing: dict[str, tuple[float, float, list[int]]] = {}
    for number in range(world.conversations):
        now += _HOUR + rng.expovariate(1 / (world.hours_apart * _HOUR))
        is_late = 2 * number >= world.conversations
        chance, mood = world.chances[is_late], rng.uniform(0, 0.05) + world.drift * is_late
        if world.kind == TASK or number < 3:
            base = rng.uniform(0.2, 0.4) if world.kind == LESSON else 0.3 * rng.random() ** 2
            standing[f"item{number}"] = (base, world.effect * (rng.random() < world.responsive), [])
        for item in rng.sample(sorted(standing), min(4, len(standing))):
            base, effect, rows = standing[item]
            is_held, session = rng.random() < chance, f"session{number}"
            rows.append(len(log))
            log.append(Delivery(_iso(now), session, "host", "start", item, world.kind, 30, chance, is_held))
            planted.append((now, effect, chance * (1 - chance)))
            if rng.random() >= base + mood + effect * (not is_held):
                continue
            if world.kind == LESSON:
                misses.append(Miss(item, _iso(now + _HOUR / 2), "", session=session))
                continue
            for row in standing.pop(item)[2]:
                log[row] = replace(log[row], closed=_iso(now + _HOUR / 2))
    _, effects, weights = zip(*(one for one in planted if one[0] + WINDOW <= now), strict=True)
    return Run(log, misses, now, fmean(effects, weights))


def measure(world: World, runs: int) -> Result:
    rows = []
    for seed in range(runs):
        run = simulate(world, seed)
        (found,) = estimates(run.log, run.misses, run.now)
        if found.difference is not None and found.low is not None and found.high is not None:
            draws = found.delivered.draws + found.held_out.draws
            is_covered = found.low <= run.truth <= found.high
            rows.append((run.truth, found.difference, is_covered, found.shows_an_effect, draws))
    return Result(*map(fmean, zip(*rows, strict=True)))


def _iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    runs = parser.parse_args().runs
    print("| World | Draws | True effect | Mean estimate | Interval covers | Effect found |")
    print("|---|---|---|---|---|---|")
    for name, world in WORLDS.items():
        one = measure(world, runs)
        effects = f"{one.truth * 100:+.1f} | {one.estimate * 100:+.1f}"
        print(f"| {name} | {one.draws:.0f} | {effects} | {one.covered:.1%} | {one.found:.1%} |", flush=True)


if __name__ == "__main__":
    main()
