"""How well a table explains a key that someone wrote. No name need be distinctive if its company is."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from looseends.consequences.references.kinds.settings_keys.schema import ANY, Schema
from looseends.consequences.references.kinds.settings_keys.tables import SETTINGS_WORDS, Field, Table
from looseends.consequences.references.kinds.settings_keys.written import Key
from looseends.text.identifiers import folded, parts


class Position(IntEnum):
    ELSEWHERE = 0
    """The key is under a section that does not lead to the table."""
    UNKNOWN = 1
    """A fragment without its section, or a whole table under a key that the schema does not have."""
    PARENT = 2
    """The nearest sections agree."""
    WHOLE = 3
    """The path agrees from the top."""


class Fit(NamedTuple):
    position: Position
    known: int
    """The keys beside it and under it that the schema has there."""
    unknown: int
    is_among_strangers: bool
    """Most keys at the top of the file are not in the schema."""


def fit(schema: Schema, table: Table, field: Field, key: Key, is_prose: bool) -> Fit:
    above = key.path[:-1]
    placed = [(_position(route.steps, above, is_prose), route.root) for route in schema.routes(table)]
    position, root = max(placed, key=lambda pair: pair[0])
    if position is Position.UNKNOWN and above and schema.accepts(table, above[-1]):
        position = Position.ELSEWHERE
    elif position <= Position.UNKNOWN and above and folded(above[-1]) == _topic(table):
        position = Position.PARENT
    company = [schema.accepts(table, sibling) for sibling in key.siblings]
    if not field.is_map and (section := schema.section(table, field)):
        company += [schema.accepts(section, child) for child in key.children]
    strangers = sum(not schema.accepts(root, one) for one in key.top)
    return Fit(position, sum(company), company.count(False), strangers * 2 > len(key.top) and not key.is_ours)


def _position(steps: Sequence[Field], above: Sequence[str], is_prose: bool) -> Position:
    if not steps or not above:
        return Position.UNKNOWN if steps or above else Position.WHOLE
    pairs = list(zip(reversed(steps), reversed(above), strict=False))
    agrees = all(
        step is ANY or step.accepts(name) or (is_prose and folded(step.key) == folded(name))
        for step, name in pairs
    )
    if not agrees or all(step is ANY for step, _ in pairs):
        return Position.ELSEWHERE
    return Position.WHOLE if len(steps) == len(above) else Position.PARENT


def _topic(table: Table) -> str:
    """Return `database` for `DatabaseConfig`, which code may load from that section by hand."""
    return "".join(part for part in parts(table.name.rpartition(".")[2]) if part not in SETTINGS_WORDS)
