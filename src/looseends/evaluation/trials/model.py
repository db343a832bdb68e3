"""The results of trials and of the promotion test."""

from dataclasses import dataclass
from enum import StrEnum

from looseends.evaluation.intervals import Interval


class Arm(StrEnum):
    UNPROMPTED = "unprompted"
    ASKED = "asked"
    DELIVERED = "delivered"


@dataclass(frozen=True)
class Tally:
    passed: int = 0
    failed: int = 0
    invalid: int = 0

    @property
    def share(self) -> tuple[int, int]:
        """The passes, and the number of valid runs."""
        return self.passed, self.passed + self.failed

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.passed + other.passed, self.failed + other.failed, self.invalid + other.invalid)


@dataclass(frozen=True)
class Trial:
    lesson: str
    version: str
    """A hash of the lesson's text, trigger, occasion and patterns."""
    reader: str
    unprompted: Tally
    asked: Tally
    delivered: Tally
    fired: int
    """In how many valid runs of the delivered arm the trigger brought the lesson."""
    tokens: int
    """What one delivery adds to a brief."""
    method: str = ""
    """A hash of the check command, and of whether the reader's own hooks delivered."""
    recorded: str = ""


@dataclass(frozen=True)
class Figures:
    """With 95% intervals. Each is None if an arm that it needs has no valid run."""

    unprompted: Interval | None
    asked: Interval | None
    delivered: Interval | None
    gap: Interval | None
    """Asked minus unprompted."""
    effect: Interval | None
    """Delivered minus unprompted."""


class Outcome(StrEnum):
    PROMOTE = "promote"
    STORE = "store_without_delivering"
    NEEDS_TRIGGER = "needs_a_trigger"
    NOT_ENOUGH_EVIDENCE = "not_enough_evidence"
    RETIRE = "retire"


@dataclass(frozen=True)
class Step:
    name: str
    answer: bool | None
    """None if the evidence is inconclusive."""
    reason: str
    detail: str


@dataclass(frozen=True)
class Judgement:
    lesson: str
    outcome: Outcome
    steps: tuple[Step, ...]
    evidence: Trial | None
    """The trials that count, added up."""
