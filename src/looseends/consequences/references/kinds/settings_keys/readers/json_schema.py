"""The objects of a JSON Schema."""

from collections.abc import Iterator, Sequence

from looseends.consequences.files.document import Document
from looseends.consequences.files.structure import entries_of
from looseends.consequences.references.kind import UnreadableError
from looseends.consequences.references.kinds.settings_keys.tables import Field, Style, Table

_ROOT = "schema"
_NAMING = ("properties", "definitions", "$defs")


def tables(document: Document) -> Iterator[Table]:
    if (entries := entries_of(document)) is None:
        raise UnreadableError
    found: dict[str, list[Field]] = {}
    maps = set()
    for entry in entries:
        *outer, last = entry.path or ("",)
        names, keyword = _place(outer)
        table, line = ".".join(names), document.index_at(entry.key_at)
        if keyword == "properties":
            found.setdefault(table, []).append(Field(last, line, holds=[f"{table}.{last}"]))
        elif last == "$ref" and entry.value:
            target = _place(entry.value.split("/")[1:])[0]
            found.setdefault(table, []).append(Field("", line, Style.INHERITED, [".".join(target)]))
        elif last in ("additionalProperties", "patternProperties") and entry.value is None:
            maps.add(table)
    for name, fields in found.items():
        yield Table(name, [one._replace(is_map=one.is_key and one.holds[0] in maps) for one in fields], True)


def _place(keys: Sequence[str]) -> tuple[list[str], str | None]:
    """Return the names on the way to a place, and the keyword whose names are listed there, if any."""
    names, keyword = [_ROOT], None
    for key in keys:
        if keyword:
            names, keyword = [*names, key] if keyword == "properties" else [key], None
        elif key in _NAMING:
            keyword = key
    return names, keyword
