"""Tasks: what somebody promised or added, as the store holds it."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum


class State(StrEnum):
    OPEN = "open"
    SNOOZED = "snoozed"
    DONE = "done"
    DROPPED = "dropped"
    UNKNOWN = "unknown"
    """What might have closed it could not be read, or two people disagree."""


CLOSED = (State.DONE, State.DROPPED)


@dataclass(frozen=True)
class Proof:
    """Why a task is in its state."""

    text: str
    commit: str | None = None
    transcript: str | None = None
    turn: int | None = None


@dataclass(frozen=True)
class Task:
    id: str
    kind: str
    text: str
    state: State
    stated: str
    """An ISO 8601 time: its turn's, or else when it was recorded."""
    due: date | None = None
    snoozed_until: date | None = None
    owner: str | None = None
    condition: str | None = None
    paths: tuple[str, ...] = ()
    transcript: str | None = None
    turn: int | None = None
    proof: Proof | None = None
    conflict: str | None = None
    private: bool = True

    @property
    def is_open(self) -> bool:
        return self.state in (State.OPEN, State.UNKNOWN)
