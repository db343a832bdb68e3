"""How well a table explains a key that someone wrote. No name need be distinctive if its company is."""

from collections.abc import Sequence
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from looseends.consequences.references.kinds.settings_keys.schema import ANY, Schema
from looseends.consequences.references.kinds.settings_keys.tables import (
    SETTINGS_WORDS,
    Field,
    Table,
    is_settings_path,
)
from looseends.consequences.references.kinds.settings_keys.written import Key
from looseends.text.identifiers import folded, is_distinctive, parts


class Position(IntEnum):
    ELSEWHERE = 0
    """The key is under a section that does not lead to the table."""
    UNKNOWN = 1
    """A fragment without its section, or a whole table under a key that the schema does not have."""
    PARENT = 2
    """The nearest sections agree."""
    WHOLE = 3
    """The path agrees from the top."""


class Form(Enum):
    SET = auto()
    """It is given a value, in a settings file or a sample."""
    DOTTED = auto()
    BARE = auto()
    """Prose names it alone, and its section is guessed from a heading."""
    ATTRIBUTE = auto()


class Fit(NamedTuple):
    key: Key
    form: Form
    position: Position
    known: int
    """The keys beside it and under it that the schema has there."""
    unknown: int
    is_among_strangers: bool
    """Most keys at the top of the file are not in the schema."""

    @property
    def rank(self) -> tuple[int, int]:
        # That prose names no section does not show that the key is at the top.
        if self.form is Form.BARE and self.position:
            return Position.PARENT if self._is_in_its_section else Position.UNKNOWN, 0
        return self.position, self.known

    @property
    def is_sure(self) -> bool:
        if self.form is Form.SET:
            return self._is_surely_set
        if self.form is Form.BARE:
            return self._is_in_its_section or self.known + self._is_distinctive >= 2
        return self._is_placed

    @property
    def is_possible(self) -> bool:
        return self.form is not Form.ATTRIBUTE and (
            self._is_placed or (self.form is Form.SET and self._is_distinctive)
        )

    @property
    def _is_surely_set(self) -> bool:
        key, is_nested = self.key, len(self.key.path) > 1
        if self.unknown > 2 * self.known + 1:
            return False
        if self.position is Position.UNKNOWN:
            return self.known > self.unknown and self.known + self._is_distinctive >= 2 + is_nested
        if is_nested and not (self.unknown or self.is_among_strangers):
            return True
        place = 2 if key.is_ours else is_settings_path(key.occurrence.path)
        against = (self.unknown > self.known) + 2 * (self.is_among_strangers and not self._is_distinctive)
        return self.known + self._is_distinctive + is_nested + place - against >= 2

    @property
    def _is_placed(self) -> bool:
        return self._is_in_its_section or (self.position is Position.WHOLE and self.known > 0)

    @property
    def _is_in_its_section(self) -> bool:
        return len(self.key.path) > 1 and self.position >= Position.PARENT

    @property
    def _is_distinctive(self) -> bool:
        return is_distinctive(self.key.path[-1])


def fit(schema: Schema, table: Table, field: Field, key: Key, form: Form) -> Fit:
    above = key.path[:-1]
    placed = [
        (_position(route.steps, above, form is Form.BARE), route.root) for route in schema.routes(table)
    ]
    position, root = max(placed, key=lambda pair: pair[0])
    if position is Position.UNKNOWN and above and schema.accepts(table, above[-1]):
        position = Position.ELSEWHERE
    elif position <= Position.UNKNOWN and [*map(folded, above)] == [_topic(table)] and form is not Form.BARE:
        position = Position.PARENT
    company = [schema.accepts(table, sibling) for sibling in key.siblings]
    if not field.is_map and (section := schema.section(table, field)):
        company += [schema.accepts(section, child) for child in key.children]
    strangers = sum(not schema.accepts(root, one) for one in key.top)
    is_among_strangers = strangers * 2 > len(key.top) and not key.is_ours
    return Fit(key, form, position, sum(company), company.count(False), is_among_strangers)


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
