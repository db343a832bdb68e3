"""The holdout's estimate, in worlds whose truth is known. The benchmark makes many more runs."""

import runpy
from pathlib import Path

import pytest

from looseends.evaluation.effects.holdout import estimates
from looseends.evaluation.effects.model import Miss
from looseends.model.deliveries import Delivery

_SIMULATION = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "effects_simulation.py"))
World, measure = _SIMULATION["World"], _SIMULATION["measure"]


@pytest.mark.parametrize("world", [World(0.25, 50), World(-0.2, 80, kind="lesson")], ids=["loops", "lessons"])
def test_a_planted_effect_is_recovered_and_covered(world):
    result = measure(world, runs=150)
    assert result.estimate == pytest.approx(result.truth, abs=0.025)
    assert 0.91 <= result.covered <= 0.99
    assert result.found > 0.4


@pytest.mark.parametrize("world", [World(0, 50), World(0, 50, chances=(0.1, 0.5), drift=0.3)])
def test_no_effect_is_found_where_there_is_none(world):
    result = measure(world, runs=200)
    assert result.estimate == pytest.approx(0, abs=0.02)
    assert 0.01 <= result.found <= 0.08


def test_many_draws_of_a_few_items_tell_less_than_one_of_each_of_many():
    def estimate(item_of):
        log = [
            Delivery(
                "2025-01-13", f"s{number}", "host", "start", item_of(number), "lesson", 9, 0.5, number >= 40
            )
            for number in range(80)
        ]
        misses = [Miss(row.item, row.time, "", session=row.session) for row in log[40::4]]
        return estimates(log, misses, now=2e9)[0]

    few, many = estimate(lambda number: str(number % 4)), estimate(str)
    assert few.difference == many.difference == -0.25
    assert (few.shows_an_effect, many.shows_an_effect) == (False, True)
