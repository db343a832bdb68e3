"""Nagging gets a tool uninstalled, so what was only said in a chat does not stay in briefs for ever."""

from datetime import date, timedelta

from looseends.model.events import ItemEvents
from looseends.model.tasks import Task
from looseends.text.cues import Cues

_OFFER, _QUESTION, _PROMISE, _DEFERRAL = 2, 7, 14, 30  # days
_CUES = Cues("tasks")


def has_aged(task: Task, item_events: ItemEvents, today: date) -> bool:
    """Somebody who shared, reopened or snoozed a task has confirmed it."""
    is_confirmed = not task.private or any(
        not event.body.get("inferred") for event in item_events.all("state")
    )
    if task.transcript is None or is_confirmed:
        return False
    days = {"open_question": _QUESTION, "deferral": _DEFERRAL}.get(task.kind, _PROMISE)
    oldest = today - timedelta(days=_OFFER if _CUES.found("offer", task.text) else days)
    return max(task.stated[:10], str(task.due or "")) < oldest.isoformat()
