"""Spring's `@ConfigurationProperties` classes and records, and the types that they hold."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from looseends.consequences.files.document import Document
from looseends.consequences.references.kinds.settings_keys.readers.syntax import line, members, nodes_of, text
from looseends.consequences.references.kinds.settings_keys.tables import Field, Style, Table, typed

_PREFIX = re.compile(r'@ConfigurationProperties\(\s*(?:(?:prefix|value)\s*=\s*)?"([\w.-]+)"')


def tables(document: Document) -> Iterator[Table]:
    for node in nodes_of(document, "class_declaration", "record_declaration"):
        name = text(node, "name")
        fields = [
            field for one in (*members(node, "parameters"), *members(node, "body")) for field in _fields(one)
        ]
        if parent := text(node, "superclass"):
            fields.append(typed("", line(node), Style.INHERITED, parent))
        yield Table(name, fields)
        if prefix := _PREFIX.search(text(members(node)[0])):
            yield from _sections(prefix[1].split("."), name, line(node))


def _fields(node: Node) -> Iterator[Field]:
    is_static = any(one.type == "modifiers" and "static" in text(one).split() for one in members(node))
    if node.type in ("field_declaration", "formal_parameter") and not is_static:
        named = node.child_by_field_name("declarator") or node
        key = re.sub(r"(?<=[a-z\d])(?=[A-Z])", "-", text(named, "name")).lower()
        yield typed(key, line(named), Style.LOOSE, text(node, "type"))


def _sections(keys: list[str], name: str, at: int) -> Iterator[Table]:
    """Yield a table for each step of the prefix. The outermost is also bound to variables."""
    inner = name
    for depth in reversed(range(len(keys))):
        table = Table(f"{name}.{depth}", [Field(keys[depth], at, Style.LOOSE, [inner])], is_loaded=True)
        table.fields += [] if depth else [Field("*_*", at, Style.PREFIX)]
        inner = table.name
        yield table
