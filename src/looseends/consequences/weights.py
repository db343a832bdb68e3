"""The weights of the features, as `benchmarks/train.py` learned them by logistic regression."""

import math
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).with_name("gates")


@dataclass(frozen=True)
class Weights:
    sure: float
    """The least chance of a sure place."""
    possible: float
    intercept: float
    features: Mapping[str, float]

    def of(self, feature: str | None) -> float:
        return self.features.get(feature or "", 0.0)

    def chance(self, features: Iterable[str | None]) -> float:
        """Return the chance that a maintainer would correct a line with these features."""
        return 1 / (1 + math.exp(-self.intercept - math.fsum(map(self.of, set(features)))))


@cache
def weights_named(name: str) -> Weights:
    return Weights(**tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8")))
