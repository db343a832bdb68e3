"""A file's declarations and imports, by its syntax tree."""

import importlib
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from looseends.consequences.declarations import Declaration
from looseends.consequences.declarations.languages.language import Language
from looseends.model.scan import SubjectKind

if TYPE_CHECKING:
    from tree_sitter import Node, Parser, Query

_NAMES = ("symbol", "variable", "member", "parameter")
_TYPE_NAME = re.compile(r"(\w+)(?:[<\[].*)?\)?$", re.DOTALL)


class Import(NamedTuple):
    local: str
    module: str
    original: str
    """Empty when the module itself is bound."""


class Parsed(NamedTuple):
    declarations: list[Declaration]
    imports: list[Import]
    heirs: list[str]
    """Types that have members from elsewhere."""
    has_wildcard: bool


class _Scope(NamedTuple):
    name: str
    is_function: bool
    node: "Node"


def parse(text: str, language: Language) -> Parsed:
    from tree_sitter import QueryCursor

    parser, query = _compile(language)
    tree = parser.parse(text.encode(errors="replace"))
    imports = []
    aliases: set[int] = set()  # `const x = require(...)` also looks like a variable
    marks: list[tuple[str, Node]] = []
    for _, captures in QueryCursor(query).matches(tree.root_node):
        if "module" in captures:
            aliases.update(node.start_byte for node in captures.get("alias", ()))
            imports.append(_import({key: _text(nodes[0]) for key, nodes in captures.items()}))
        else:
            marks += [(key, node) for key, nodes in captures.items() for node in nodes]
    marks.sort(key=lambda mark: (mark[1].start_byte, -mark[1].end_byte))
    declarations, heirs = [], []
    for mark, node, scopes in _with_scopes(marks):
        if mark == "inherits" and scopes:
            heirs.append(scopes[-1].name)
        elif mark in _NAMES and node.start_byte not in aliases:
            found = _declare(mark, node, scopes, language)
            declarations += [found] if found else []
    return Parsed(list(dict.fromkeys(declarations)), imports, heirs, any(m == "wildcard" for m, _ in marks))


@cache
def _compile(language: Language) -> tuple["Parser", "Query"]:
    import tree_sitter

    module, _, function = language.grammar.partition(":")
    grammar = tree_sitter.Language(getattr(importlib.import_module(module), function)())
    return tree_sitter.Parser(grammar), tree_sitter.Query(grammar, language.query)


def _with_scopes(marks: list[tuple[str, "Node"]]) -> Iterator[tuple[str, "Node", list[_Scope]]]:
    """Yield each capture with its enclosing scopes. A stack is far quicker than climbing from each node."""
    scopes: list[_Scope] = []
    for mark, node in marks:
        while scopes and scopes[-1].node.end_byte <= node.start_byte:
            scopes.pop()
        if mark in ("function", "type"):
            scopes.append(_Scope(_scope_name(node), mark == "function", node))
        else:
            yield mark, node, scopes


def _declare(mark: str, node: "Node", scopes: list[_Scope], language: Language) -> Declaration | None:
    name = _text(node)
    extent, owner = node, ""
    if scopes and scopes[-1].node.child_by_field_name("name") == node:
        extent, scopes = scopes[-1].node, scopes[:-1]
        if receiver := extent.child_by_field_name("receiver"):
            owner = _type_name(receiver)
    owner = owner or next((scope.name for scope in reversed(scopes) if not scope.is_function), "")
    kind = SubjectKind.SYMBOL
    if mark == "parameter":
        if not scopes or not scopes[-1].is_function or not scopes[-1].name:
            return None
        kind, extent = SubjectKind.PARAMETER, scopes[-1].node
        owner = owner if scopes[-1].name in language.constructors else scopes[-1].name
    elif mark == "variable" and any(scope.is_function for scope in scopes):
        return None
    return Declaration(name, kind, owner, node.start_point[0], extent.end_point[0])


def _scope_name(node: "Node") -> str:
    if name := node.child_by_field_name("name"):
        return _text(name)
    if implemented := node.child_by_field_name("type"):
        return _type_name(implemented)
    holder = node.parent
    for field in ("name", "key", "left"):
        if holder is not None and (name := holder.child_by_field_name(field)) and name != node:
            return _text(name).rpartition(".")[2]
    return ""


def _type_name(node: "Node") -> str:
    match = _TYPE_NAME.search(_text(node)[:200])
    return match[1] if match else ""


def _import(captured: dict[str, str]) -> Import:
    module = captured["module"].strip("\"'`")
    original = captured.get("imported", "")
    own_name = module.rpartition("/")[2].partition(".")[0]
    return Import(captured.get("alias") or original or own_name, module, original)


def _text(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace")
