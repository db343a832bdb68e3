"""All that is open in a project."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from looseends.model.decisions import Decision
from looseends.model.scan import Finding
from looseends.model.tasks import Task


@dataclass(frozen=True)
class Overview:
    today: date
    stated: Sequence[Task]
    """The soonest due first. Deferrals that keeps state are among them."""
    snoozed: int
    """How many are left out for now."""
    promised: Mapping[str, Sequence[Finding]]
    """By the id of a stated loop, the consequences that it promises to fix."""
    consequences: Sequence[Finding]
    """The others."""
    pending: Sequence[Decision]
    conflicts: Sequence[Decision]
    warnings: Sequence[str]
