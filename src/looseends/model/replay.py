"""Labelled cases, and how a gate fares on them."""

from dataclasses import dataclass
from datetime import date

from looseends.model.scan import Candidate


@dataclass(frozen=True, slots=True)
class LabelledCase:
    candidate: Candidate
    genuine: bool
    harmful: bool = False
    """Acting on it would do damage."""


@dataclass(frozen=True, slots=True)
class ReplayTask:
    standpoint: date
    cases: tuple[LabelledCase, ...]


@dataclass(frozen=True, slots=True)
class Score:
    """A gate's results on the tasks. A ratio whose denominator is zero is None."""

    condition: str
    precision: float | None
    micro_precision: float | None
    recall: float | None
    harmful_tasks: int
    tasks: int
    abstention: float | None
    evidence_correctness: float | None


@dataclass(frozen=True, slots=True)
class Promotion:
    current: Score
    proposed: Score
    gain: float | None
    refusals: tuple[str, ...]

    @property
    def promoted(self) -> bool:
        return not self.refusals
