"""Finds triggers to demote: those that never fire, nearly always fire, or are often ignored."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from looseends.evaluation.effects.counts import ACTED_ON, HELD_OUT, IGNORED, Classified
from looseends.evaluation.effects.model import Demotion, DemotionReason
from looseends.evaluation.intervals import wilson
from looseends.model.context import LESSON
from looseends.model.deliveries import Delivery
from looseends.model.events import instant_of

START = "start"
_QUIET_CONVERSATIONS, _QUIET_DAYS = 30, 14
_NEARLY_ALWAYS = 0.8
_IGNORED_CLOSABLE, _IGNORED_LESSON = 12, 3  # conversations
_OFTEN = 0.1


@dataclass(frozen=True)
class Demotable:
    """A low-stakes item that is being delivered."""

    item: str
    kind: str
    text: str
    trigger: str | None = None
    """Set only for a lesson."""
    since: float = float("-inf")
    """When a lesson last changed. Earlier deliveries do not count."""

    def demotion(self, reason: DemotionReason, times: int, total: int, trigger: str | None) -> Demotion:
        return Demotion(self.item, self.kind, self.text, trigger or "", reason, times, total)


def demotions(rows: Sequence[Classified], demotable: Iterable[Demotable], now: float) -> Iterator[Demotion]:
    hooked = _session_starts(row for row, _ in rows if row.host != row.trigger)
    # The log lacks conversations in which nothing fired. Those that began with a brief are a fair sample.
    briefed = _session_starts(row for row, _ in rows if row.trigger == START)
    by_item = defaultdict(list)
    for row, result in rows:
        by_item[row.item].append((row, result))
    for one in demotable:
        own = [(row, result) for row, result in by_item[one.item] if instant_of(row.time) >= one.since]
        if one.trigger not in (None, START):
            yield from _fires_everywhere(one, own, briefed) if own else _never_fires(one, hooked, now)
        yield from _often_ignored(one, own)


def _never_fires(one: Demotable, starts: Mapping[str, float], now: float) -> Iterator[Demotion]:
    """Demote a trigger that has not fired in many conversations, spread over enough days."""
    times = [time for time in starts.values() if time >= one.since]
    if len(times) >= _QUIET_CONVERSATIONS and now - min(times) >= _QUIET_DAYS * 86400:
        yield one.demotion(DemotionReason.NEVER_FIRES, 0, len(times), one.trigger)


def _fires_everywhere(one: Demotable, own: list[Classified], starts: dict[str, float]) -> Iterator[Demotion]:
    """Demote a trigger that nearly always fires, as it evades the limit on always-loaded lessons."""
    sessions = {session for session, time in starts.items() if time >= one.since}
    fired = len(sessions & {row.session for row, _ in own})
    if _is_surely_over(_NEARLY_ALWAYS, fired, len(sessions)):
        yield one.demotion(DemotionReason.FIRES_EVERYWHERE, fired, len(sessions), one.trigger)


def _often_ignored(one: Demotable, own: Sequence[Classified]) -> Iterator[Demotion]:
    """Demote what is often ignored. A lesson needs fewer cases, as a user reported each of them."""
    for trigger in dict.fromkeys(row.trigger for row, _ in own):
        results = [(row.session, result) for row, result in own if row.trigger == trigger]
        told = len({session for session, result in results if result != HELD_OUT})
        ignored = len({session for session, result in results if result == IGNORED})
        if one.kind == LESSON:
            is_noise = ignored >= _IGNORED_LESSON and _is_surely_over(_OFTEN, ignored, told)
        else:
            is_noise = ignored >= _IGNORED_CLOSABLE and all(result != ACTED_ON for _, result in results)
        if is_noise:
            yield one.demotion(DemotionReason.OFTEN_IGNORED, ignored, told, trigger)


def _is_surely_over(share: float, times: int, total: int) -> bool:
    interval = wilson(times, total)
    return interval is not None and interval.low > share


def _session_starts(rows: Iterable[Delivery]) -> dict[str, float]:
    latest_first = sorted(rows, key=lambda row: row.time, reverse=True)
    return {row.session: instant_of(row.time) for row in latest_first}
