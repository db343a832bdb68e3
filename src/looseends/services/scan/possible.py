"""Caps the possible findings of a change, so that reading them costs its author little."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from looseends.model.scan import Place, PossibleFinding, Rejection, singles_of

_MOST_FINDINGS = 5
_MOST_PLACES = 10


def capped(ranked: Sequence[PossibleFinding]) -> tuple[PossibleFinding, ...]:
    return tuple(replace(one, current=_spread(one.current)) for one in ranked[:_MOST_FINDINGS])


def count_withheld(rejected: Iterable[Rejection], shown: Iterable[PossibleFinding]) -> int:
    told = {(part.id, place) for one in shown for part in singles_of([one]) for place in one.current}
    return len({(one.id, place) for one in rejected for place in one.current} - told)


def _spread(places: Sequence[Place]) -> tuple[Place, ...]:
    """Take one line of every file before a second of any."""
    seen: Counter[str] = Counter()
    turns = {}
    for place in places:
        turns[place] = seen[place.path]
        seen[place.path] += 1
    chosen = set(sorted(places, key=turns.__getitem__)[:_MOST_PLACES])
    return tuple(place for place in places if place in chosen)
