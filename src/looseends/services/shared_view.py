"""A project as its team may see it, for output that leaves this machine."""

from collections.abc import Callable, Collection, Mapping
from copy import copy
from dataclasses import replace
from typing import TypeVar

from looseends.model.events import ItemEvents, group_by_item
from looseends.services.workspace import Workspace
from looseends.store.event_index import Index
from looseends.store.event_log import Log

T = TypeVar("T")


def shared_part(workspace: Workspace) -> Workspace:
    """The events are taken out before anything is worked out, so that no conclusion rests on one."""
    return replace(workspace, log=SharedLog(workspace.log))


def as_committed(workspace: Workspace) -> Workspace | None:
    """What a clone would get: no personal instructions that git ignores, and no local hooks.

    Return None before the first commit.
    """
    if workspace.repository is None:
        return workspace
    as_if_bare = copy(workspace.repository)
    as_if_bare.has_working_tree = False
    return replace(workspace, repository=as_if_bare) if as_if_bare.head() else None


class SharedLog(Log):
    """It has no site, and so cannot be written to."""

    def __init__(self, whole: Log) -> None:
        super().__init__(None, author=str, access=whole.access)
        self._whole = whole

    def ask(self, question: Callable[[Index], T]) -> T:
        return self._whole.ask(question)

    def about(self, items: Collection[str]) -> dict[str, ItemEvents]:
        return _shared(super().about(items))

    def holding(self, *types: str) -> dict[str, ItemEvents]:
        return {item: one for item, one in _shared(super().holding(*types)).items() if one.first(*types)}


def _shared(found: Mapping[str, ItemEvents]) -> dict[str, ItemEvents]:
    return group_by_item(
        event for item_events in found.values() for event in item_events.events if not event.is_private
    )
