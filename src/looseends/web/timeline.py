"""The decisions that were adopted up to a day, and those that were turned down."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from looseends.decisions.status import ADOPTED
from looseends.delivery import wording
from looseends.model.decisions import Decision, Status
from looseends.services.decisions.history import history_of
from looseends.services.decisions.registry import Registry
from looseends.text.environments import bare


@dataclass(frozen=True)
class Timeline:
    on: date
    stuck: Sequence[Decision]
    """Newest first, as is `rejected`."""
    rejected: Sequence[Decision]
    unsettled: int
    undated: int
    """How many were left out because a day was asked for and they have no date."""
    by_id: Mapping[str, Decision]

    def successors(self, decision: Decision) -> list[Decision]:
        return [self.by_id[id_] for id_ in decision.superseded_by if id_ in self.by_id]

    def status(self, decision: Decision) -> str:
        """A superseded record is still in force on a day before its successors' dates."""
        successors = self.successors(decision)
        is_replaced_later = successors and all((one.date or self.on) > self.on for one in successors)
        if is_replaced_later or (decision.date or self.on) > self.on:
            decision = replace(decision, status=Status.ACCEPTED)
        return wording.decision_status(decision, self.on)


def timeline_of(registry: Registry, everything: Sequence[Decision], query: str, is_cut: bool) -> Timeline:
    """With `is_cut`, it ends on the registry's date."""
    found = registry.search(bare(query)) if query else everything
    stuck = (
        history_of(registry, query, None).stuck if query else [one for one in found if one.status in ADOPTED]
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
