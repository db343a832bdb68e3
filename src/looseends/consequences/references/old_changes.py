"""A history has too many versions to parse, so an old edit is first judged by the lines that it took out."""

from collections import Counter

from looseends.consequences.history import Change, Event
from looseends.consequences.project import Project

RECENT = 20  # changes


def is_old(project: Project, change: Change) -> bool:
    """A check of a change reads all of it, however many commits it has."""
    return change.age > RECENT and not project.checks_a_change


def removed_lines(project: Project, event: Event) -> str:
    """A file that was moved or deleted has lost them all."""
    before = project.before(event)
    after = project.after(event) if event.edit.old_path == event.edit.new_path else None
    if before is None or after is None:
        return before.text if before else ""
    return "\n".join(Counter(before.lines) - Counter(after.lines))
