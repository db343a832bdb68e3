"""What decisions ask of the tree. `decisions` writes these records, and `consequences` checks them."""

from dataclasses import dataclass

from looseends.model.decisions import Assignment
from looseends.model.scan import Expectation, Suppression


@dataclass(frozen=True)
class Retirement:
    """A thing that a decision gives up, or a setting all of whose other values it gives up."""

    name: str
    decision: str
    """The decision's id."""
    expected: Expectation
    replacement: str | None = None
    assignment: Assignment | None = None
    environment: str | None = None
    """The only one in which the decision holds."""
    is_gradual: bool = False
    """The thing is only deprecated, so the code may go on providing it."""
    suppression: Suppression | None = None
    """Why it asks nothing today."""
