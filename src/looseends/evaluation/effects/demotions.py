"""The triggers that cost more than they bring. Each rule waits for enough evidence."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from looseends.evaluation.effects.counts import ACTED_ON, HELD_OUT, IGNORED, Judged
from looseends.evaluation.effects.model import Demotion, DemotionReason
from looseends.evaluation.intervals import wilson
from looseends.model.context import LESSON
from looseends.model.events import instant_of

START = "start"
_QUIET_CONVERSATIONS, _QUIET_DAYS = 30, 14
_NEARLY_ALWAYS = 0.8
_IGNORED_LOOP, _IGNORED_LESSON = 12, 3  # conversations
_OFTEN = 0.1


@dataclass(frozen=True)
class Watched:
    """An item of low stakes that is being delivered."""

    kind: str
    text: str
    trigger: str | None = None
    """A lesson's own."""
    since: float = float("-inf")
    """What happened before a lesson last changed does not count against it."""


def demotions(rows: Sequence[Judged], watched: Mapping[str, Watched], now: float) -> Iterator[Demotion]:
    hooked = _beginnings([one for one in rows if one[0].host != one[0].trigger])
    # The log lacks conversations in which nothing fired. Those that began with a brief are a fair sample.
    briefed = _beginnings([one for one in rows if one[0].trigger == START])
    by_item = defaultdict(list)
    for one in rows:
        by_item[one[0].item].append(one)
    for item, what in watched.items():
        own = [one for one in by_item[item] if instant_of(one[0].time) >= what.since]
        if what.trigger not in (None, START):
            yield from _never_fires(item, what, own, hooked, now)
            yield from _fires_everywhere(item, what, own, briefed)
        yield from _often_ignored(item, what, own)


def _never_fires(
    item: str, what: Watched, own: Sequence[Judged], beginnings: Mapping[str, float], now: float
) -> Iterator[Demotion]:
    """One busy afternoon on another part of the project proves nothing, so time must pass too."""
    times = [] if own else [time for time in beginnings.values() if time >= what.since]
    if len(times) >= _QUIET_CONVERSATIONS and now - min(times) >= _QUIET_DAYS * 86400:
        reason = DemotionReason.NEVER_FIRES
        yield Demotion(item, what.kind, what.text, what.trigger or "", reason, 0, len(times))


def _fires_everywhere(
    item: str, what: Watched, own: Sequence[Judged], beginnings: Mapping[str, float]
) -> Iterator[Demotion]:
    """A trigger that nearly always fires marks no occasion, and gets round the always-loaded slot's limit."""
    sessions = {session for session, time in beginnings.items() if time >= what.since}
    fired = len(sessions & {row.session for row, _ in own})
    if _is_surely_over(_NEARLY_ALWAYS, fired, len(sessions)):
        reason = DemotionReason.FIRES_EVERYWHERE
        yield Demotion(item, what.kind, what.text, what.trigger or "", reason, fired, len(sessions))


def _often_ignored(item: str, what: Watched, own: Sequence[Judged]) -> Iterator[Demotion]:
    """A loop is ignored by default, and a lesson only on somebody's word, so a lesson needs fewer."""
    for trigger in dict.fromkeys(row.trigger for row, _ in own):
        results = [(row.session, result) for row, result in own if row.trigger == trigger]
        told = len({session for session, result in results if result != HELD_OUT})
        ignored = len({session for session, result in results if result == IGNORED})
        if what.kind == LESSON:
            is_noise = ignored >= _IGNORED_LESSON and _is_surely_over(_OFTEN, ignored, told)
        else:
            is_noise = ignored >= _IGNORED_LOOP and all(result != ACTED_ON for _, result in results)
        if is_noise:
            yield Demotion(item, what.kind, what.text, trigger, DemotionReason.OFTEN_IGNORED, ignored, told)


def _is_surely_over(share: float, times: int, total: int) -> bool:
    interval = wilson(times, total)
    return interval is not None and interval.low > share


def _beginnings(rows: Sequence[Judged]) -> dict[str, float]:
    latest_first = sorted((row for row, _ in rows), key=lambda row: row.time, reverse=True)
    return {row.session: instant_of(row.time) for row in latest_first}
