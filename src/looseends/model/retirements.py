"""What decisions ask of the tree. `decisions` writes these records, and `consequences` checks them."""

from dataclasses import dataclass

from looseends.model.decisions import Assignment
from looseends.model.scan import Expectation, Suppression


@dataclass(frozen=True)
class Retirement:
    """A name that a decision retires, or a setting for which it rules out every other value."""

    name: str
    decision: str
    """The decision's id."""
    expected: Expectation
    replacement: str | None = None
    assignment: Assignment | None = None
    environment: str | None = None
    """The only environment in which the decision holds."""
    is_gradual: bool = False
    """The thing is only deprecated, so the code may go on providing it."""
    suppression: Suppression | None = None
    """Why the decision is not in force today."""
