"""A settings type, in whatever language it is declared, as a table of keys."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

from looseends.text.identifiers import folded, parts

SETTINGS_WORDS = frozenset(
    "config configs configuration conf cfg settings options opts preferences properties env".split()
)
_MAP = re.compile(r"\b(?:[dD]ict|\w*Map(?:ping)?|map|[rR]ecord)\s*[\[<(]")
_TYPE_NAME = re.compile(r"(?:\b[a-z]\w*+(?:\.|::))?\b[A-Za-z]\w*+")


class Style(IntEnum):
    EXACT = auto()
    LOOSE = auto()
    """The loader takes `pool_size`, `pool-size` and `poolSize` alike."""
    VARIABLE = auto()
    """It names an environment variable."""
    PREFIX = auto()
    """How variables are made from keys: `APP_*`, or `APP_*__*` if `__` leads into a section."""
    INHERITED = auto()
    """A base class or a flattened member. Its keys count as this table's."""


class Field(NamedTuple):
    key: str
    line: int
    style: int = Style.EXACT
    holds: Sequence[str] = ()
    """The names in its type. If one is a table, the field is a section."""
    is_map: bool = False
    """The user chooses the names one level down."""

    @property
    def is_key(self) -> bool:
        return self.style in (Style.EXACT, Style.LOOSE)

    def accepts(self, spelling: str) -> bool:
        if self.style == Style.LOOSE:
            return folded(spelling) == folded(self.key)
        return self.is_key and spelling == self.key


@dataclass(eq=False)
class Table:
    name: str
    """An anonymous type is named after its place: `Config.database`."""
    fields: list[Field]
    is_loaded: bool = False
    """Its declaration shows that it is read from a settings file or the environment."""
    path: str = ""
    is_beside_a_loader: bool = False
    """Its file reads YAML, TOML or the environment."""

    @property
    def is_settings(self) -> bool:
        is_named_so = not SETTINGS_WORDS.isdisjoint(parts(self.name)[-2:])
        return self.is_loaded or self.is_beside_a_loader or is_named_so or is_settings_path(self.path)


def typed(key: str, line: int, style: Style, annotation: str) -> Field:
    return Field(key, line, style, _TYPE_NAME.findall(annotation[:300]), bool(_MAP.search(annotation[:300])))


def is_settings_path(path: str) -> bool:
    """Tell by the names of a file and its folder."""
    return not SETTINGS_WORDS.isdisjoint(parts(" ".join(path.split("/")[-2:])))
