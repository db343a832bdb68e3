"""Joins what the references found with what the search by name found, so that one thing is one finding."""

from collections.abc import Sequence
from dataclasses import replace

from looseends.consequences.removal import Mention, Removal
from looseends.model.scan import Basis


def merged(by_name: Sequence[Removal], by_reference: Sequence[Removal]) -> list[Removal]:
    removals = list(by_name)
    for found in by_reference:
        twins = (at for at, other in enumerate(removals) if _are_one(other, found))
        if (at := next(twins, None)) is None:
            removals.append(found)
        else:
            removals[at] = _joined(removals[at], found)
    return removals


def _are_one(one: Removal, other: Removal) -> bool:
    if one.basis is not Basis.REMOVED_DECLARATION:
        return False
    if one.subject == other.subject or (
        one.subject.name == other.subject.name and one.change is other.change
    ):
        return True
    lines = {mention.line for mention in other.mentions} if one.change is other.change else set()
    shared = (mention for mention in _live(one) if mention.line in lines) if lines else ()
    return any(_overlap(mention, twin) for mention in shared for twin in other.mentions)


def _overlap(one: Mention, other: Mention) -> bool:
    first, second = one.occurrence, other.occurrence
    return first.path == second.path and first.start < second.end and second.start < first.end


def _live(removal: Removal) -> list[Mention]:
    return [] if removal.suppressions else [one for one in removal.mentions if not one.suppressions]


def _joined(earlier: Removal, found: Removal) -> Removal:
    """The earlier one names the finding, unless it would not be listed by itself."""
    mentions = [
        replace(one, suppressions=earlier.suppressions + one.suppressions) for one in earlier.mentions
    ]
    lead = earlier if _live(earlier) else found
    return replace(lead, mentions=[*found.mentions, *mentions])
