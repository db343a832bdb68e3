"""What the readers need of a syntax tree."""

import importlib
from collections.abc import Iterator
from functools import cache

import tree_sitter
from tree_sitter import Node

from looseends.consequences.declarations.languages import BY_SUFFIX
from looseends.consequences.files.document import Document
from looseends.consequences.references.kind import UnreadableError


def nodes_of(document: Document, *types: str) -> Iterator[Node]:
    """Yield the nodes of these types, outside the bodies of functions."""
    root = _parser(BY_SUFFIX[document.suffix].grammar).parse(document.text.encode(errors="replace")).root_node
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error or (node.type in types and node.has_error):
            raise UnreadableError
        if node.type in types:
            yield node
        if not any(word in node.type for word in ("function", "method")):
            pending += reversed(node.named_children)


def text(node: Node | None, field: str | None = None) -> str:
    node = node.child_by_field_name(field) if node and field else node
    return (node.text or b"").decode(errors="replace") if node else ""


def members(node: Node | None, field: str | None = None) -> list[Node]:
    node = node.child_by_field_name(field) if node and field else node
    return [child for child in node.named_children if "comment" not in child.type] if node else []


def line(node: Node) -> int:
    return node.start_point[0]


@cache
def _parser(grammar: str) -> tree_sitter.Parser:
    module, _, function = grammar.partition(":")
    return tree_sitter.Parser(tree_sitter.Language(getattr(importlib.import_module(module), function)()))
