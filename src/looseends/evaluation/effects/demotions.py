"""Finds triggers to demote: those that never fire, nearly always fire, or are often ignored."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from looseends.evaluation.effects.counts import ACTED_ON, HELD_OUT, IGNORED, Classified
from looseends.evaluation.effects.model import Demotion, DemotionReason
from looseends.evaluation.intervals import wilson
from looseends.model.context import LESSON
from looseends.model.events import instant_of

START = "start"
_QUIET_CONVERSATIONS, _QUIET_DAYS = 30, 14
_NEARLY_ALWAYS = 0.8
_IGNORED_CLOSABLE, _IGNORED_LESSON = 12, 3  # conversations
_OFTEN = 0.1


@dataclass(frozen=True)
class Demotable:
    """A low-stakes item that is being delivered."""

    kind: str
    text: str
    trigger: str | None = None
    """Set only for a lesson."""
    since: float = float("-inf")
    """When a lesson last changed. Earlier deliveries do not count."""


def demotions(
    rows: Sequence[Classified], demotable: Mapping[str, Demotable], now: float
) -> Iterator[Demotion]:
    hooked = _session_starts([one for one in rows if one[0].host != one[0].trigger])
    # The log lacks conversations in which nothing fired. Those that began with a brief are a fair sample.
    briefed = _session_starts([one for one in rows if one[0].trigger == START])
    by_item = defaultdict(list)
    for one in rows:
        by_item[one[0].item].append(one)
    for item, subject in demotable.items():
        own = [one for one in by_item[item] if instant_of(one[0].time) >= subject.since]
        if subject.trigger not in (None, START):
            yield from _never_fires(item, subject, own, hooked, now)
            yield from _fires_everywhere(item, subject, own, briefed)
        yield from _often_ignored(item, subject, own)


def _never_fires(
    item: str, subject: Demotable, own: Sequence[Classified], starts: Mapping[str, float], now: float
) -> Iterator[Demotion]:
    """Demote a trigger that has not fired in many conversations, spread over enough days."""
    times = [] if own else [time for time in starts.values() if time >= subject.since]
    if len(times) >= _QUIET_CONVERSATIONS and now - min(times) >= _QUIET_DAYS * 86400:
        reason = DemotionReason.NEVER_FIRES
        yield Demotion(item, subject.kind, subject.text, subject.trigger or "", reason, 0, len(times))


def _fires_everywhere(
    item: str, subject: Demotable, own: Sequence[Classified], starts: Mapping[str, float]
) -> Iterator[Demotion]:
    """Demote a trigger that nearly always fires, as it evades the limit on always-loaded lessons."""
    sessions = {session for session, time in starts.items() if time >= subject.since}
    fired = len(sessions & {row.session for row, _ in own})
    if _is_surely_over(_NEARLY_ALWAYS, fired, len(sessions)):
        reason = DemotionReason.FIRES_EVERYWHERE
        yield Demotion(item, subject.kind, subject.text, subject.trigger or "", reason, fired, len(sessions))


def _often_ignored(item: str, subject: Demotable, own: Sequence[Classified]) -> Iterator[Demotion]:
    """Demote what is often ignored. A lesson needs fewer cases, as a user reported each of them."""
    for trigger in dict.fromkeys(row.trigger for row, _ in own):
        results = [(row.session, result) for row, result in own if row.trigger == trigger]
        told = len({session for session, result in results if result != HELD_OUT})
        ignored = len({session for session, result in results if result == IGNORED})
        if subject.kind == LESSON:
            is_noise = ignored >= _IGNORED_LESSON and _is_surely_over(_OFTEN, ignored, told)
        else:
            is_noise = ignored >= _IGNORED_CLOSABLE and all(result != ACTED_ON for _, result in results)
        if is_noise:
            yield Demotion(
                item, subject.kind, subject.text, trigger, DemotionReason.OFTEN_IGNORED, ignored, told
            )


def _is_surely_over(share: float, times: int, total: int) -> bool:
    interval = wilson(times, total)
    return interval is not None and interval.low > share


def _session_starts(rows: Sequence[Classified]) -> dict[str, float]:
    latest_first = sorted((row for row, _ in rows), key=lambda row: row.time, reverse=True)
    return {row.session: instant_of(row.time) for row in latest_first}
