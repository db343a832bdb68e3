"""The loops of one conversation, indexed so that no sentence is compared with more than a few of them."""

from collections import OrderedDict, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace
from itertools import count, islice

from looseends.model.threads import Ending, LoopKind, Proof, ThreadLoop
from looseends.threads.items import Item, Lifetime
from looseends.threads.topics import Topic

_NEAREST = 12  # loops looked at under each key


class OpenItemIndex:
    def __init__(self) -> None:
        self._items: dict[str, Item] = {}
        self._clock = count()
        # Not plain dicts, which are slow to walk backwards after many deletions.
        self._open: defaultdict[Hashable, OrderedDict[Item, int]] = defaultdict(OrderedDict)

    def add(self, item: Item) -> None:
        if self._items.setdefault(item.loop.id, item) is item:
            self._list(item)

    def restate(self, item: Item, again: Item) -> None:
        """The loop keeps its first words and its id, and takes on a newer time or condition."""
        loop, newer = item.loop, again.loop
        item.loop = replace(loop, when=newer.when or loop.when, condition=newer.condition or loop.condition)
        item.last_turn = again.last_turn
        self._unlist(item)
        self._list(item)

    def prolong(self, item: Item) -> None:
        self._unlist(item)
        item.lifetime = Lifetime.LASTING
        self._list(item)

    def close(self, item: Item, turn: int, how: Ending, proof: Proof = Proof.CLAIMED) -> None:
        self._unlist(item)
        item.loop = replace(item.loop, closed_by_turn=turn, closed_how=how, closed_proof=proof)

    def forget(self, item: Item) -> None:
        """Drop what turned out never to have been a loop."""
        self._unlist(item)
        self._items.pop(item.loop.id, None)

    def has_open(self, *kinds: LoopKind) -> bool:
        return not self._open.keys().isdisjoint([(kind, None) for kind in kinds])

    def latest(self, *kinds: LoopKind, speaker: str | None = None) -> list[Item]:
        """Return the last few open loops of these kinds, newest first."""
        return self._newest([(kind, speaker) for kind in kinds])

    def about(self, topic: Topic) -> list[Item]:
        """Return, for each of its words, the last few open loops that share it, newest first."""
        return self._newest(topic.things)

    def living(self, lifetime: Lifetime, speaker: str | None = None) -> list[Item]:
        """Return every open loop that lasts that long."""
        return list(self._open.get((lifetime, speaker), ()))

    def loops(self) -> list[ThreadLoop]:
        return sorted((item.loop for item in self._items.values()), key=lambda loop: loop.turn)

    def _newest(self, keys: Iterable[Hashable]) -> list[Item]:
        found: dict[Item, int] = {}
        for key in keys:
            if key in self._open:
                found.update(islice(reversed(self._open[key].items()), _NEAREST))
        return sorted(found, key=found.__getitem__, reverse=True) if found else []

    def _list(self, item: Item) -> None:
        moment = next(self._clock)
        for key in _keys(item):
            self._open[key][item] = moment

    def _unlist(self, item: Item) -> None:
        for key in _keys(item):
            self._open[key].pop(item, None)
            if not self._open[key]:
                del self._open[key]


def _keys(item: Item) -> list[Hashable]:
    groups = [
        (group, speaker) for group in (item.kind, item.lifetime) for speaker in (None, item.loop.speaker)
    ]
    return [*groups, *item.topic.things]
