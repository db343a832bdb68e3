"""The decisions that stuck on a topic, oldest first."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from looseends.decisions.assignments import key_of
from looseends.decisions.status import STUCK
from looseends.errors import LooseEndsError
from looseends.model.decisions import Decision
from looseends.services.decisions.registry import Registry
from looseends.text.environments import bare, environments_among
from looseends.text.words import query_terms, terms_of


@dataclass(frozen=True)
class History:
    stuck: list[Decision]
    """Oldest first."""
    unadopted: int
    """How many more match, and are pending, rejected or in dispute."""
    undated: int
    """How many were left out because they have no date to hold against `--as-of`."""
    conflicts: Sequence[Decision] = ()
    """Those that match and have a conflict, whether or not they stuck."""


def history_of(registry: Registry, query: str, as_of: date | None) -> History:
    wanted = key_of(query)
    found = [one for one in registry.search(bare(query)) if not _is_set_elsewhere(one, wanted)]
    if any(
        one.assignment and key_of(one.assignment.setting) == wanted and one.status in STUCK for one in found
    ):
        found = [one for one in found if one.assignment is None or key_of(one.assignment.setting) == wanted]
    stuck = [one for one in found if one.status in STUCK]
    in_time = [one for one in stuck if as_of is None or (one.date is not None and one.date <= as_of)]
    undated = sum(one.date is None for one in stuck) if as_of else 0
    disputed = [one for one in found if one.conflicts and (one.date or date.min) <= (as_of or date.max)]
    return History(in_time, len(found) - len(stuck), undated, disputed)


def values_of(found: History, query: str) -> list[str]:
    """The words of a query may stand in any sentence, but a value is that of the setting that it names."""
    wanted = query_terms(bare(query))
    values = [
        one.assignment for one in found.stuck if one.assignment and wanted <= terms_of(one.assignment.setting)
    ]
    settings = {key_of(value.setting): value.setting for value in values}
    if len(settings) > 1:
        names = ", ".join(f'"{name}"' for name in sorted(settings.values())[:5])
        raise LooseEndsError(f"{query!r} fits more than one setting; ask for one of {names}")
    return [value.value for value in values]


def _is_set_elsewhere(decision: Decision, wanted: frozenset[str]) -> bool:
    """A sentence that sets staging's value may still have the word "production" in it."""
    its = environments_among(key_of(decision.assignment.setting)) if decision.assignment else None
    return its is not None and not environments_among(wanted) <= its
