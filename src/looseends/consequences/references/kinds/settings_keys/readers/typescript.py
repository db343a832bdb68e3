"""Object schemas (zod, valibot, Joi, yup, TypeBox), interfaces and object types."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from looseends.consequences.files.document import Document
from looseends.consequences.references.kinds.settings_keys.readers.syntax import line, members, nodes_of, text
from looseends.consequences.references.kinds.settings_keys.tables import Style, Table, typed

_BUILDERS = ("object", "strictObject", "looseObject", "Object", "extend", "createEnv", "cleanEnv")
_REFINEMENTS = ("default", "catch", "describe", "meta", "refine", "superRefine", "transform")


def tables(document: Document) -> Iterator[Table]:
    for node in nodes_of(document, "variable_declarator", "type_alias_declaration", "interface_declaration"):
        value = node.child_by_field_name("value") or node.child_by_field_name("body")
        if value and (bodies := list(_bodies(value))):
            parents = [text(one) for one in members(node) if one.type == "extends_type_clause"]
            yield from _object(text(node, "name"), bodies, " ".join([*parents, _outside(value, bodies)]))


def _object(name: str, bodies: list[Node], parents: str) -> Iterator[Table]:
    fields = []
    for node in (member for body in bodies for member in members(body)):
        key = (text(node, "key") or text(node, "name")).strip("\"'")
        value = node.child_by_field_name("value") or node.child_by_field_name("type")
        if node.type == "shorthand_property_identifier":
            fields.append(typed(text(node), line(node), Style.EXACT, text(node)))
        elif node.type == "spread_element":
            fields.append(typed("", line(node), Style.INHERITED, text(node).replace(".", " ")))
        elif node.type in ("pair", "property_signature") and value:
            inner = [value] if value.type == "object" else list(_bodies(value))
            field = typed(
                key, line(node), Style.VARIABLE if key.isupper() else Style.EXACT, _outside(value, inner)
            )
            fields.append(field._replace(holds=[f"{name}.{key}"]) if inner else field)
            yield from _object(f"{name}.{key}", inner, _outside(value, inner)) if inner else ()
    yield Table(name, [*fields, typed("", line(bodies[0]), Style.INHERITED, parents)])


def _bodies(node: Node) -> Iterator[Node]:
    """Yield the outermost braces that list the keys of a schema or a type."""
    if node.type in ("object_type", "interface_body"):
        yield node
    elif node.type == "call_expression":
        method = text(node, "function").rpartition(".")[2].strip()
        for child in (*members(node)[:1], *(() if method in _REFINEMENTS else members(node, "arguments"))):
            yield from [child] if child.type == "object" and method in _BUILDERS else _bodies(child)
    elif node.type != "object" and "function" not in node.type:
        for child in members(node):
            yield from _bodies(child)


def _outside(node: Node, bodies: list[Node]) -> str:
    """Return the names that a schema is built from, apart from those in its own braces and strings."""
    source = text(node)
    for body in bodies:
        source = source.replace(text(body), "")
    return re.sub(r"\"[^\"\n]*\"|'[^'\n]*'|\.", " ", source)
