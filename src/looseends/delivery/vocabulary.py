"""The word lists of cues/*/retrieval.toml, as stems."""

from collections import defaultdict
from functools import cache

from looseends.delivery.keys import stems_of
from looseends.text.cues import Cues

_CUES = Cues("retrieval")


@cache
def stems(name: str) -> frozenset[str]:
    return frozenset(stems_of(word)[0] for word in _CUES.words(name))


@cache
def groups(name: str) -> dict[str, set[str]]:
    """Return, for a stem, those that share a line with it, and itself."""
    found = defaultdict[str, set[str]](set)
    for line in _CUES.words(name):
        group = {stems_of(word)[0] for word in line.split()}
        for stem in group:
            found[stem] |= group
    return dict(found)


@cache
def files() -> dict[str, list[str]]:
    return {stems_of(word)[0]: patterns for words, patterns in _CUES.table("files") for word in words.split()}
