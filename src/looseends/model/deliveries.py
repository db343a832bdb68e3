"""A row of the delivery log."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Delivery:
    time: str
    """In ISO 8601, as is `closed`."""
    session: str
    host: str
    trigger: str
    item: str
    kind: str
    tokens: int
    chance: float = 0.0
    """The probability of being held out."""
    held_out: bool = False
    closed: str | None = None
    """When the task or finding was first seen closed after this delivery."""
