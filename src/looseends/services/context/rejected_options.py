"""Finds the names by which a prompt would bring up a rejected option."""

import re
from collections.abc import Iterator

from looseends.decisions.replacements import swaps_in, taken_up_in
from looseends.delivery.weights import content_stems, is_distinctive
from looseends.model.decisions import Decision


def options_of(rejected: list[Decision], accepted: list[Decision]) -> Iterator[tuple[Decision, list[str]]]:
    """Yield each rejected decision with its names or phrases, except those that an accepted one adopts."""
    adopted = {name.casefold() for decision in accepted for name in _offered_by(decision)}
    for decision in rejected:
        offered = _offered_by(decision) or [decision.title]
        names = [name for name in offered if name.casefold() not in adopted and is_distinctive(name)]
        if names:
            yield decision, names


def _offered_by(decision: Decision) -> list[str]:
    if decision.assignment:
        return [f"{decision.assignment.setting} {decision.assignment.value}"]
    title = decision.title.rstrip(".")
    swaps = swaps_in(title)
    named = [decision.use, *(swap.new for swap in swaps), *taken_up_in(title)]
    given_up = {swap.old for swap in swaps} | set(decision.retires)
    capitalised = [] if title.istitle() else re.findall(r"(?<=\w )[A-Z]\w{2,}", title)[:1]
    found = [name for name in named if name] or [name for name in capitalised if name not in given_up]
    return [name for name in dict.fromkeys(found) if content_stems(name)]
