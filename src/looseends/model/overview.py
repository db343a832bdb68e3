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
    tasks: Sequence[Task]
    """The soonest due first. Deferred keeps are among them."""
    snoozed: int
    """How many tasks are left out because they are snoozed."""
    promised: Mapping[str, Sequence[Finding]]
    """By a task's id, the findings that it promises to fix."""
    findings: Sequence[Finding]
    """The findings that no task covers."""
    pending: Sequence[Decision]
    conflicts: Sequence[Decision]
    warnings: Sequence[str]
