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
_TYPE_NAME = re.compile(r"(\w+)(?:[<\[(].*)?\)?$", re.DOTALL)
# The nodes of C and C++ that wrap a name: `*name`, `name[3]`, `name(int)`, `Owner::name`, `name<int>`.
_WRAPPERS = ("_declarator", "qualified_identifier", "template_function", "template_type")


class Import(NamedTuple):
    local: str
    module: str
    original: str
    """Empty when the module itself is bound."""


class Parsed(NamedTuple):
    declarations: list[Declaration]
    imports: list[Import]
    heirs: dict[str, list[str]]
    """The types that have members from elsewhere, each with its parents."""
    has_wildcard: bool


class _Scope(NamedTuple):
    name: str
    is_function: bool
    node: "Node"


def parse(text: str, language: Language) -> Parsed:
    from tree_sitter import QueryCursor

    parser, query = _compile(language)
    if language.unparsed:
        text = re.sub(language.unparsed, lambda match: " " * len(match[0]), text)
    tree = parser.parse(text.encode(errors="replace"))
    imports, extensions = [], []
    aliases: set[int] = set()  # `const x = require(...)` also looks like a variable
    marks: list[tuple[str, Node]] = []
    for _, captures in QueryCursor(query).matches(tree.root_node):
        if "module" in captures or "path" in captures:
            aliases.update(node.start_byte for node in captures.get("alias", ()))
            imports.append(_import({key: _text(nodes[0]) for key, nodes in captures.items()}))
        elif "extension" in captures:
            [name], [owner] = captures["extension"], captures["extended"]
            line = name.start_point[0]
            extensions.append(Declaration(_text(name), SubjectKind.SYMBOL, _type_name(owner), line, line))
        else:
            marks += [(key, node) for key, nodes in captures.items() for node in nodes]
    marks.sort(key=lambda mark: (mark[1].start_byte, -mark[1].end_byte))
    declarations = extensions + _from_environment(marks)
    heirs: dict[str, list[str]] = {}
    for mark, node, scopes in _with_scopes(marks, language):
        if mark == "inherits" and scopes:
            heirs.setdefault(scopes[-1].name, []).append(_type_name(node))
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


def _from_environment(marks: list[tuple[str, "Node"]]) -> list[Declaration]:
    assigned = {_text(node) for mark, node in marks if mark == "assigned"}
    reads = ((_text(node), node.start_point[0]) for mark, node in marks if mark == "read")
    return [
        Declaration(name, SubjectKind.ENV, "", line, line) for name, line in reads if name not in assigned
    ]


def _with_scopes(
    marks: list[tuple[str, "Node"]], language: Language
) -> Iterator[tuple[str, "Node", list[_Scope]]]:
    """Yield each capture with its enclosing scopes. A stack is far quicker than climbing from each node."""
    scopes: list[_Scope] = []
    for mark, node in marks:
        while scopes and scopes[-1].node.end_byte <= node.start_byte:
            scopes.pop()
        if mark in ("function", "type"):
            name = node.type if node.type in language.constructors else _scope_name(node)
            scopes.append(_Scope(name, mark == "function", node))
        else:
            yield mark, node, scopes


def _declare(mark: str, node: "Node", scopes: list[_Scope], language: Language) -> Declaration | None:
    owner, name, line = _read_name(node)
    extent = node
    if scopes and _name_node(scopes[-1].node) == node:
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
    return Declaration(name, kind, owner, line, extent.end_point[0]) if name else None


def _name_node(node: "Node") -> "Node | None":
    return node.child_by_field_name("name") or node.child_by_field_name("declarator")


def _read_name(node: "Node") -> tuple[str, str, int]:
    """Return the owner that is written before the name, if any, the bare name, and its line."""
    owner = ""
    while node.type.endswith(_WRAPPERS) and node.named_children:
        if scope := node.child_by_field_name("scope"):
            owner = _type_name(scope)
        node = _name_node(node) or node.named_children[-1]
    qualifier, _, name = _text(node).rpartition("::")
    # Ruby's `:name`, `name?`, `name!` and `name=` are all found by the word.
    return qualifier.rpartition("::")[2] or owner, name.strip(":?!="), node.start_point[0]


def _scope_name(node: "Node") -> str:
    if name := _name_node(node):
        return _read_name(name)[1].rpartition(".")[2]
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
    module = captured.get("module", "").strip("\"'`") or captured.get("path", "").rpartition(".")[0]
    original = captured.get("imported", "")
    own_name = module.rpartition("/")[2].partition(".")[0]
    return Import(captured.get("alias") or original or own_name, module, original)


def _text(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace")
