"""Expires unconfirmed tasks from transcripts, so that briefs do not repeat them for ever."""

from datetime import date, timedelta

from looseends.model.events import ItemEvents
from looseends.model.tasks import Task
from looseends.text.cues import Cues

_OFFER, _QUESTION, _PROMISE, _DEFERRAL = 2, 7, 14, 30  # days
_CUES = Cues("tasks")


def has_aged(task: Task, item_events: ItemEvents, today: date) -> bool:
    """Whether the task is too old for briefs. One that was shared, reopened or snoozed never is."""
    is_confirmed = not task.private or any(not one.body.get("inferred") for one in item_events.all("state"))
    if task.transcript is None or is_confirmed:
        return False
    days = {"open_question": _QUESTION, "deferral": _DEFERRAL}.get(task.kind, _PROMISE)
    oldest = today - timedelta(days=_OFFER if _CUES.found("offer", task.text) else days)
    return max(task.stated[:10], str(task.due or "")) < oldest.isoformat()
