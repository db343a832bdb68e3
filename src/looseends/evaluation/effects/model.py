"""The effects report: observed counts, holdout estimates, and the triggers to demote."""

from dataclasses import dataclass
from enum import StrEnum

from looseends.model.lessons import Lesson

WINDOW_HOURS = 24
"""How long after a delivery a closing is still attributed to it."""


@dataclass(frozen=True)
class Miss:
    """A case where a lesson should have applied, and did not."""

    lesson: str
    time: str
    note: str
    paths: tuple[str, ...] = ()
    command: str | None = None
    prompt: str | None = None
    session: str | None = None
    """The session's id in the delivery log."""


class Firing(StrEnum):
    """Whether a lesson's trigger would have fired for a miss, or why that is unknown."""

    FIRES = "fires"
    NO_MATCH = "no_match"
    NO_TRIGGER = "no_trigger"
    BROKEN_TRIGGER = "broken_trigger"
    OCCASION_NOT_GIVEN = "occasion_not_given"
    BUILD_CHECK = "build_check"


@dataclass(frozen=True)
class Diagnosis:
    """What is known of why a lesson was missed."""

    miss: Miss
    lesson: Lesson
    firing: Firing
    told_at: str | None
    """When the lesson was delivered in that conversation, if it was."""
    was_held_out: bool

    @property
    def would_fire(self) -> bool | None:
        is_unknown = self.firing in (Firing.OCCASION_NOT_GIVEN, Firing.BUILD_CHECK)
        return None if is_unknown else self.firing is Firing.FIRES


@dataclass(frozen=True)
class Counts:
    """Each delivery is one of acted on, ignored, too recent and unobserved."""

    delivered: int = 0
    acted_on: int = 0
    ignored: int = 0
    too_recent: int = 0
    unobserved: int = 0
    """The outcome is unknown, as it always is for a decision or a keep."""
    missed: int = 0
    """Recorded misses with no known earlier delivery."""
    held_out: int = 0
    tokens: int = 0


@dataclass(frozen=True)
class ItemEffect:
    item: str
    kind: str
    text: str
    """Empty if the item is gone."""
    trigger: str
    counts: Counts


@dataclass(frozen=True)
class TriggerEffect:
    trigger: str
    counts: Counts


class DemotionReason(StrEnum):
    NEVER_FIRES = "never_fires"
    FIRES_EVERYWHERE = "fires_everywhere"
    OFTEN_IGNORED = "often_ignored"


@dataclass(frozen=True)
class Demotion:
    item: str
    kind: str
    text: str
    trigger: str
    reason: DemotionReason
    times: int
    """The conversations in which it fired, or was ignored."""
    conversations: int
    """The conversations in which it had the chance to."""


class Outcome(StrEnum):
    CLOSED = "closed"
    """For tasks and findings."""
    MISSED = "missed"
    """For lessons."""


@dataclass(frozen=True)
class Arm:
    draws: int
    outcomes: int
    rate: float | None
    """Weighted, if the holdout's chance has changed."""


@dataclass(frozen=True)
class Estimate:
    """How much a delivery changes the chance of an outcome. The last three are None while an arm is empty."""

    outcome: Outcome
    items: int
    delivered: Arm
    held_out: Arm
    difference: float | None
    low: float | None
    high: float | None
    """With `low`, a 95% interval."""

    @property
    def shows_an_effect(self) -> bool:
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high


@dataclass(frozen=True)
class Effects:
    since: str | None
    """The day on which the delivery log begins."""
    conversations: int
    holdout: float
    """The current setting."""
    total: Counts
    triggers: tuple[TriggerEffect, ...]
    items: tuple[ItemEffect, ...]
    """The costliest first, as are `triggers`."""
    demotions: tuple[Demotion, ...]
    estimates: tuple[Estimate, ...]
    """The only causal figures. All the others are observed."""

    @property
    def is_only_observed(self) -> bool:
        return all(estimate.difference is None for estimate in self.estimates)
