"""Lessons: instructions for an agent, each with the trigger that delivers it."""

from dataclasses import dataclass
from enum import StrEnum

ALWAYS_CAPACITY = 400
"""Tokens for all the lessons that are always loaded: half of the default budget of a brief."""


class TriggerKind(StrEnum):
    ALWAYS = "always"
    PATH = "path"
    COMMAND = "command"
    PROMPT = "prompt"
    CHECK = "check"


class LessonState(StrEnum):
    CANDIDATE = "candidate"
    DELIVERED = "delivered"
    STORED = "stored"
    RETIRED = "retired"
    CONFLICT = "conflict"


class Rationale(StrEnum):
    """The reason to keep a lesson."""

    CANNOT_KNOW = "cannot-know"
    NOT_RAISED = "not-raised"


@dataclass(frozen=True)
class Trigger:
    kind: TriggerKind
    pattern: str = ""
    """A glob, a regular expression, words, or the name of a build check."""


@dataclass(frozen=True)
class TrialSpec:
    """The inputs and grading patterns for a trial of a lesson. None of them is executed."""

    occasion_path: str = ""
    occasion_command: str = ""
    question: str = ""
    answer: str = ""
    """A regular expression for a right answer to the question."""
    must: str = ""
    must_not: str = ""
    graded: str = ""
    """Where `must` and `must_not` are looked for: "diff", or else in the answer."""


@dataclass(frozen=True)
class Lesson:
    id: str
    text: str
    trigger: Trigger | None
    problem: str | None = None
    """Why its trigger is skipped."""
    is_delivered: bool = True
    """False for a candidate, a retired lesson, and one that is only stored."""
    is_low_stakes: bool = True
    state: LessonState = LessonState.DELIVERED
    occasion: str = ""
    """A task on which it should apply, as a user would put it to an agent."""
    because: Rationale | None = None
    exam: TrialSpec = TrialSpec()
    evidence: tuple[str, ...] = ()
    """For a candidate, the turns of transcripts that proposed it."""
