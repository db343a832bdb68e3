"""Classes with declared fields: pydantic, dataclasses, attrs, msgspec and TypedDict."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from looseends.consequences.files.document import Document
from looseends.consequences.references.kinds.settings_keys.readers.syntax import line, members, nodes_of, text
from looseends.consequences.references.kinds.settings_keys.tables import Field, Style, Table, typed

_ALIAS = re.compile(r"\b(?:(?:validation_)?alias|env)\s*=\s*(\w+\([^()]*\)|\[[^\]]*\]|\"[^\"]*\"|'[^']*')")
_QUOTED = re.compile(r"[\"']([\w.-]+)[\"']")
_FIELD_CALL = re.compile(r"(?:attrs?\.)?(?:ib|attrib|field)\(")


def tables(document: Document) -> Iterator[Table]:
    for node in nodes_of(document, "class_definition"):
        bases = [text(base) for base in members(node, "superclasses") if base.type != "keyword_argument"]
        if text(node, "name") == "Config" and node.start_point[1] and not bases:
            continue  # it holds the options of the class around it
        prefix = list(_prefix(node, document, any(base.endswith("BaseSettings") for base in bases)))
        own = [field for statement in members(node, "body") for field in _fields(statement)]
        inherited = [typed("", line(node), Style.INHERITED, base) for base in bases]
        yield Table(text(node, "name"), [*prefix, *own, *inherited], is_loaded=bool(prefix))


def _fields(statement: Node) -> Iterator[Field]:
    for node in members(statement) if statement.type == "expression_statement" else ():
        name, annotation = text(node, "left"), text(node, "type")
        is_declared = (annotation and "ClassVar" not in annotation) or _FIELD_CALL.match(text(node, "right"))
        if is_declared and name.isidentifier() and not name.startswith(("_", "model_config")):
            yield typed(name, line(node), Style.LOOSE, annotation)
            for alias in _QUOTED.findall(" ".join(_ALIAS.findall(text(node)))):
                yield typed(alias, line(node), Style.VARIABLE if alias.isupper() else Style.EXACT, annotation)


def _prefix(node: Node, document: Document, reads_variables: bool) -> Iterator[Field]:
    """The options stand in `model_config`, in a nested `Config` class, or among the bases."""
    code = document.code[document.starts[line(node)] : document.starts[node.end_point[0] + 1]]
    prefix, delimiter = (
        re.search(rf"\benv_{option}[\"']?\s*[=:]\s*(?:[\"'](\w*)[\"'])?", code)
        for option in ("prefix", "nested_delimiter")
    )
    is_computed = prefix and prefix[1] is None
    if (prefix or reads_variables) and not is_computed:
        nesting = f"{delimiter[1]}*" if delimiter and delimiter[1] else ""
        at = line(node) + (code.count("\n", 0, prefix.start()) if prefix else 0)
        yield Field(f"{prefix[1].upper() if prefix else ''}*{nesting}", at, Style.PREFIX)
