"""Rust structs that serde deserializes."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from looseends.consequences.files.document import Document
from looseends.consequences.references.kinds.settings_keys.readers.syntax import line, members, nodes_of, text
from looseends.consequences.references.kinds.settings_keys.tables import Field, Style, Table, typed
from looseends.text.identifiers import parts

_NAMED = r'\b{}\s*(?:\([^()]*\bdeserialize\s*)?=\s*"([^"]+)"'


def tables(document: Document) -> Iterator[Table]:
    for node in nodes_of(document, "struct_item"):
        attributes = _attributes(node)
        if "Deserialize" in attributes:
            case = "".join(re.findall(_NAMED.format("rename_all"), attributes)[:1])
            declared = (member for member in members(node, "body") if member.type == "field_declaration")
            yield Table(text(node, "name"), [field for one in declared for field in _fields(one, case)])


def _fields(node: Node, case: str) -> Iterator[Field]:
    serde = " ".join(re.findall(r"\bserde\(([^\]]*)", _attributes(node)))
    annotation = text(node, "type")
    if re.search(r"\bflatten\b", serde):
        yield typed("", line(node), Style.INHERITED, annotation)
    elif not re.search(r"\bskip(?:_deserializing)?\b", serde):
        own = re.findall(_NAMED.format("rename"), serde) or [_recased(text(node, "name"), case)]
        for key in (*own, *re.findall(_NAMED.format("alias"), serde)):
            yield typed(key, line(node), Style.EXACT, annotation)


def _attributes(node: Node) -> str:
    found, previous = [], node.prev_named_sibling
    while previous and (previous.type == "attribute_item" or "comment" in previous.type):
        found += [text(previous)] if previous.type == "attribute_item" else []
        previous = previous.prev_named_sibling
    return " ".join(found)


def _recased(name: str, case: str) -> str:
    """Each of serde's cases is named in its own spelling, as `SCREAMING-KEBAB-CASE` is."""
    name = name.removeprefix("r#")
    if case in ("camelCase", "PascalCase"):
        pascal = "".join(part.capitalize() for part in parts(name))
        return pascal if case[0].isupper() else pascal[:1].lower() + pascal[1:]
    name = name.replace("_", "-") if "-" in case else name
    return name.upper() if case.isupper() else name
