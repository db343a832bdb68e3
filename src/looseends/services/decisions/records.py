"""Decision records, read from a commit or the working tree, with the verdicts on them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from looseends.decisions.records import load_records
from looseends.errors import LooseEndsError
from looseends.model.decisions import Decision, Status
from looseends.model.events import ItemEvents
from looseends.services.files import Files


@dataclass(frozen=True)
class Records:
    decisions: list[Decision]
    stated: dict[str, Status]
    """What each says of itself."""
    by_item: dict[str, ItemEvents]


def records_in(
    files: Files, named: Sequence[str], log: Callable[[Collection[str]], dict[str, ItemEvents]]
) -> Records:
    for place in named:
        if place != "." and not any(path == place or path.startswith(f"{place}/") for path in files.paths):
            raise LooseEndsError(f"--records {place} names no file or folder here; check the path")
    loaded = load_records(files.paths, files.text, named)
    stated = loaded.stated_statuses
    by_item = log(stated) if stated else {}
    rulings = {
        id_: _verdict_status(item_events, stated[id_])
        for id_, item_events in by_item.items()
        if item_events.all("verdict")
    }
    overrides = {id_: status for id_, (status, _) in rulings.items()}
    decisions = [
        replace(record, conflicts=record.conflicts + rulings[record.id][1])
        if record.id in rulings
        else record
        for record in loaded.decisions(overrides)
    ]
    return Records(decisions, stated, by_item)


def _verdict_status(item_events: ItemEvents, stated: Status) -> tuple[Status, tuple[str, ...]]:
    from looseends.decisions.status import (
        verdict_status,  # few records have a verdict, and a stop is in a hurry
    )

    return verdict_status(item_events, stated)
