"""The extras and dependency groups in `pyproject.toml`, `setup.cfg` and `setup.py`."""

import tomllib
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from looseends.consequences.files.document import Document
from looseends.consequences.references.kind import Definition, UnreadableError
from looseends.consequences.references.kinds.packages.package_kind import line_of

if TYPE_CHECKING:
    import ast

EXTRA, GROUP = "extra", "dependency group"
_TABLES = {
    "project.optional-dependencies": EXTRA,
    "tool.poetry.extras": EXTRA,
    "tool.setuptools.dynamic.optional-dependencies": EXTRA,
    "tool.flit.metadata.requires-extra": EXTRA,
    "dependency-groups": GROUP,
    "tool.poetry.group": GROUP,
    "tool.pdm.dev-dependencies": GROUP,
}
_DEV_GROUPS = ("tool.poetry.dev-dependencies", "tool.uv.dev-dependencies")


def extras_and_groups(document: Document) -> list[Definition]:
    read = {"toml": _pyproject, "cfg": _setup_cfg, "py": _setup_py}[document.suffix]
    try:
        return list(read(document))
    except (ValueError, SyntaxError, AttributeError, TypeError, RecursionError) as error:
        raise UnreadableError from error


def _pyproject(document: Document) -> Iterator[Definition]:
    data = tomllib.loads(document.text)
    backend = _at(data, "build-system.build-backend") or "setuptools"
    if "optional-dependencies" in _at(data, "project.dynamic") and "setuptools" not in backend:
        raise UnreadableError  # a plugin of the backend provides them
    for table, sort in _TABLES.items():
        heading = table.removeprefix("project.")
        yield from (Definition(name, line_of(document, name, heading), sort) for name in _at(data, table))
    if any(_at(data, table) for table in _DEV_GROUPS):
        yield Definition("dev", line_of(document, "dev-dependencies"), GROUP)


def _at(data: Any, path: str) -> Any:
    for key in path.split("."):
        data = data.get(key, {})
    return data


def _setup_cfg(document: Document) -> Iterator[Definition]:
    import configparser

    config = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        config.read_string(document.text)
    except configparser.Error as error:
        raise UnreadableError from error
    for section in filter(config.has_section, ("options.extras_require", "extras")):
        yield from (Definition(name, line_of(document, name, section), EXTRA) for name in config[section])


def _setup_py(document: Document) -> Iterator[Definition]:
    import ast

    with warnings.catch_warnings(action="ignore"):
        nodes = list(ast.walk(ast.parse(document.text)))
    given = [node.value for node in nodes if isinstance(node, ast.keyword) and node.arg == "extras_require"]
    if not given and "extras_require" in document.code:
        raise UnreadableError  # it is passed in some other way
    for value in given:
        for key in _keys(value, nodes):
            if not isinstance(key, ast.Constant | ast.keyword):
                raise UnreadableError
            name = str(key.arg if isinstance(key, ast.keyword) else key.value)
            yield Definition(name.partition(":")[0], key.lineno - 1, EXTRA)


def _keys(value: "ast.AST", nodes: list["ast.AST"]) -> Iterator["ast.AST | None"]:
    """Yield a dict's keys, and None for those that only running the code would tell."""
    import ast

    match value:
        case ast.Dict(keys=keys):
            yield from keys
        case ast.Call(func=ast.Name(id="dict"), args=[], keywords=keywords):
            yield from (keyword if keyword.arg else None for keyword in keywords)
        case ast.Name(id=name):
            for node in nodes:
                match node:
                    case ast.Assign(targets=[ast.Name(id=own)]) | ast.AnnAssign(target=ast.Name(id=own)):
                        yield from _keys(node.value or node, []) if own == name else ()
                    case ast.Subscript(value=ast.Name(id=own), ctx=ast.Store()) if own == name:
                        yield node.slice
                    case ast.Attribute(value=ast.Name(id=own), attr="update" | "setdefault") if own == name:
                        yield None
            if not any(isinstance(one, ast.Name) and one.id == name and one is not value for one in nodes):
                yield None
        case _:
            yield None
