"""Reads the delivery log, and records which delivered tasks and findings were closed afterwards."""

from collections.abc import Iterator
from dataclasses import fields, replace
from datetime import date
from typing import Any

from looseends.delivery.citations import still_cited
from looseends.git.layout import Layout
from looseends.model.context import FINDING, TASK
from looseends.model.deliveries import Delivery
from looseends.services.workspace import Workspace
from looseends.store import delivery_log
from looseends.store.retrieval_index import RetrievalIndex

_SESSION_DAYS = 3


def deliveries_in(layout: Layout, last_days: int | None = None) -> list[Delivery]:
    """Return the log, oldest first, with each outcome joined to the deliveries before it."""
    found: list[Delivery] = []
    waiting: dict[object, list[int]] = {}
    for row in delivery_log.rows_in(layout.private, delivery_log.DELIVERIES, last_days):
        if row.get("outcome") == "closed":
            for position in waiting.pop(str(row.get("item")), ()):
                found[position] = replace(found[position], closed=str(row["time"]))
        elif delivery := _delivery(row):
            waiting.setdefault(delivery.item, []).append(len(found))
            found.append(delivery)
    return found


def record_closed(
    workspace: Workspace, layout: Layout, index: RetrievalIndex, session: str | None = None
) -> None:
    """Log each delivered task that has been done since. The index must be fresh."""
    logged = deliveries_in(layout, _SESSION_DAYS if session else None)
    waiting = [one for one in logged if one.closed is None and session in (None, one.session)]
    tasks, findings = ({one.item for one in waiting if one.kind == kind} for kind in (TASK, FINDING))
    closed = [*_done(workspace, tasks - {item.id for item in index.in_part("loops", tasks)})]
    closed += _mended(workspace, index, findings)
    rows = [{"item": item, "outcome": "closed"} for item in sorted(closed)]
    delivery_log.append(layout.private, delivery_log.DELIVERIES, rows)


def _done(workspace: Workspace, ids: set[str]) -> Iterator[str]:
    if ids:
        from looseends.services.tasks.task_list import tasks_in

        tasks = tasks_in(workspace, workspace.log.about(ids), date.today())
        yield from (task.id for task in tasks if task.state == "done")


def _mended(workspace: Workspace, index: RetrievalIndex, ids: set[str]) -> Iterator[str]:
    """Yield the findings that were fixed, and not those that were only kept, dismissed or retracted."""
    if not ids:
        return
    from looseends.services.scan.last_scan import last_scan_of

    items = [item for item in index.in_part("findings", ids) if item.kind == FINDING]
    yield from (item.id for item in items if not still_cited(item, str(workspace.root)))
    if scan := last_scan_of(workspace.repository):
        yield from ids.intersection(scan.mended) - {item.id for item in items}


def _delivery(row: dict[str, Any]) -> Delivery | None:
    known = {field.name: row[field.name] for field in fields(Delivery) if field.name in row}
    is_sound = all(type(known.get(name)) is str for name in ("session", "host", "trigger", "item", "kind"))
    return Delivery(**known) if is_sound and type(known.get("tokens")) is int else None
