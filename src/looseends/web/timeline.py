"""What stuck up to a day, and apart from it what was turned down."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from looseends.decisions.status import STUCK
from looseends.model.decisions import Decision, Status
from looseends.services.decisions.history import history_of
from looseends.services.decisions.registry import Registry
from looseends.text.environments import bare


@dataclass(frozen=True)
class Timeline:
    on: date
    stuck: Sequence[Decision]
    """Newest first, like the next."""
    rejected: Sequence[Decision]
    unsettled: int
    undated: int
    """How many were left out because they have no date to hold against the day that was asked for."""
    by_id: Mapping[str, Decision]

    def successors(self, decision: Decision) -> list[Decision]:
        return [self.by_id[id_] for id_ in decision.superseded_by if id_ in self.by_id]

    def standing(self, decision: Decision) -> str:
        """A record calls itself superseded whatever the day, so its successors' dates decide."""
        if decision.disputes:
            return "in conflict"
        if (decision.date or self.on) > self.on:
            return "not yet in force"
        successors = self.successors(decision)
        is_still_to_come = successors and all((one.date or self.on) > self.on for one in successors)
        return "in force" if decision.status is Status.ACCEPTED or is_still_to_come else decision.status


def timeline_of(registry: Registry, everything: Sequence[Decision], query: str, is_cut: bool) -> Timeline:
    """With `is_cut`, it ends on the register's day."""
    found = registry.search(bare(query)) if query else everything
    stuck = (
        history_of(registry, query, None).stuck if query else [one for one in found if one.status in STUCK]
    )
    rejected = [one for one in found if one.status in (Status.REJECTED, Status.WITHDRAWN)]

    def in_time(decisions: Sequence[Decision]) -> list[Decision]:
        return [one for one in reversed(decisions) if not is_cut or (one.date or date.max) <= registry.on]

    return Timeline(
        registry.on,
        in_time(stuck),
        in_time(rejected),
        unsettled=len(in_time([one for one in found if one.status in (Status.PROPOSED, Status.UNKNOWN)])),
        undated=sum(one.date is None for one in (*stuck, *rejected)) if is_cut else 0,
        by_id={one.id: one for one in everything},
    )
