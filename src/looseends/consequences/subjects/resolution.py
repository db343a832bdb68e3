"""Whether a name in code refers to the project's own declaration.

Working code that uses a removed name has nearly always found it somewhere else. So a use counts
as a finding caller only when it can be traced to the project, and nothing there could supply it.
"""

import re

from looseends.consequences.declarations.outline import language_of
from looseends.consequences.declarations.parser import Import
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region, Syntax
from looseends.consequences.project import Project
from looseends.text import identifiers

_QUALIFIER = re.compile(r"((?:\w+(?:\.|::))*\w+)(?:\([^()]*\))?(?:\??\.|::)$")
_LOCAL = re.compile(r"[ \t]+(?:(?:const|let|var) )?(?:\w+, )*")
_ASSIGNED = re.compile(r"(?:, \w+)* :?= ")
_CALLEE = re.compile(r"(\b(?:def|fn|func|function) )?(\w+)$")
_ENTRY_FILES = ("", "/__init__", "/index", "/mod", "/lib")
_ARGUMENTS = 1500  # characters to look back for the call that takes an argument


def qualifier_of(occurrence: Occurrence) -> list[str]:
    """Return `a` and `b` for the name in `a.b.name`."""
    match = _QUALIFIER.search(occurrence.before[-120:])
    return re.split(r"\.|::", match[1]) if match else []


def import_of(project: Project, document: Document, name: str) -> Import | None:
    return project.outlines.parsed(document).imported.get(name)


def is_imported_from_outside(project: Project, document: Document, name: str) -> bool:
    found = import_of(project, document, name)
    return found is not None and not project.identity.is_own_module(found.module)


def may_be_bound(project: Project, occurrence: Occurrence) -> bool:
    """Rule out, before any history is read, most uses that cannot be callers."""
    document, name = occurrence.document, occurrence.text
    if language_of(document) is None:
        return False
    qualifier = qualifier_of(occurrence) if occurrence.before.endswith((".", "::")) else []
    if found := import_of(project, document, name):
        is_possible = found.original == name and project.identity.is_own_module(found.module)
    elif qualifier and (found := import_of(project, document, qualifier[0])):
        is_possible = project.identity.is_own_module(found.module)
    else:
        is_call = occurrence.after.startswith("(") and (
            bool(qualifier) or not occurrence.before.endswith(".")
        )
        is_keyword = not qualifier and bool(
            re.match(r"=[^=]", occurrence.after) and occurrence.before.strip()
        )
        callee = import_of(project, document, callee_of(occurrence) or "") if is_keyword else None
        is_own_call = callee is not None and project.identity.is_own_module(callee.module)
        is_possible = is_own_call or ((is_call or is_keyword) and identifiers.is_distinctive(name))
    return is_possible and occurrence.region is Region.CODE


def is_bound(project: Project, occurrence: Occurrence, owners: frozenset[str], home: Document) -> bool:
    """`owners` are the classes or functions that declared the name, and `home` is their old file."""
    document, language = occurrence.document, language_of(occurrence.document)
    if language is None or occurrence.region is not Region.CODE:
        return False
    if qualifier := qualifier_of(occurrence):
        if owners:
            return _is_own_object(project, document, qualifier[-1], owners, home)
        return _is_own_module(project, document, qualifier, home)
    if occurrence.before.endswith("."):
        return False
    if re.match(r"\s*(?:=[^=>]|:[^:])", occurrence.after):
        return callee_of(occurrence) in owners
    if found := import_of(project, document, occurrence.text):
        return found.original == occurrence.text and _is_closed(project, found.module, document)
    if (
        project.outlines.parsed(document).has_wildcard
        or occurrence.text in language.builtins
        or is_local(project, occurrence)
    ):
        return False
    at_home = document.path == home.path or (language.folder_is_scope and document.folder == home.folder)
    needs_no_receiver = not owners or (
        language.folder_is_scope and _without_parents(project, owners, home) == owners
    )
    return (
        at_home
        and needs_no_receiver
        and occurrence.after.startswith("(")
        and identifiers.is_distinctive(occurrence.text)
    )


def is_local(project: Project, occurrence: Occurrence) -> bool:
    """Whether this is a bare name that its own file assigns, and so not anybody's member."""
    document = occurrence.document
    if (
        language_of(document) is None
        or occurrence.region is Region.STRING
        or occurrence.before.endswith((".", "::"))
    ):
        return False
    return any(
        _LOCAL.fullmatch(twin.before) and _ASSIGNED.match(twin.after)
        for twin in document.find(occurrence.text)
    )


def callee_of(occurrence: Occurrence) -> str | None:
    """Return the function whose argument list, or whose options object, holds the occurrence."""
    text = occurrence.document.text[max(0, occurrence.start - _ARGUMENTS) : occurrence.start]
    depth = 0
    for index in range(len(text) - 1, -1, -1):
        depth += {")": 1, "(": -1}.get(text[index], 0)
        if depth < 0:
            callee = _CALLEE.search(text[max(0, index - 80) : index])
            return callee[2] if callee and not callee[1] else None
    return None


def _without_parents(project: Project, owners: frozenset[str], home: Document) -> frozenset[str]:
    """A class with a parent may have handed the member over to it."""
    return owners.difference(project.outlines.parsed(home).heirs)


def _is_own_object(
    project: Project, document: Document, receiver: str, owners: frozenset[str], home: Document
) -> bool:
    own = {
        name
        for name in _without_parents(project, owners, home)
        if not is_imported_from_outside(project, document, name)
    }
    if receiver in ("self", "this", "Self", "cls"):
        return bool(own) and document.path == home.path and not project.outlines.parsed(document).has_wildcard
    made_as = re.findall(rf"\b{receiver}\s*(?::=|=|:)\s*(?:new |&)?(?:\w+\.)*(\w+)", document.code)
    return receiver in own or (bool(made_as) and own.issuperset(made_as))


def _is_own_module(project: Project, document: Document, qualifier: list[str], home: Document) -> bool:
    receiver, found = qualifier[-1], import_of(project, document, qualifier[0])
    if found is None:
        is_child = document.suffix == "rs" and qualifier == [home.stem]  # declared by `mod name;`
        return is_child or (
            qualifier[0] in ("crate", "super") and _is_closed(project, "::".join(qualifier), document)
        )
    home_names = {home.stem, *home.folder.split("/")}
    if found.original:
        is_module = receiver in home_names or f"{receiver}.{document.suffix}" in project.tree.by_name
    else:
        # A script's default export can be any object, so it must at least come from the right file.
        leaf = _leaf(found.module)
        is_right_file = not leaf or leaf in home_names or identifiers.folded(leaf) in project.identity.names
        is_module = document.syntax is not Syntax.JAVASCRIPT or is_right_file
    return is_module and receiver[:1].islower() and _is_closed(project, found.module, document, receiver)


def _is_closed(project: Project, module: str, importer: Document, submodule: str = "") -> bool:
    """Whether the module is the project's, and spells out every name that it offers."""
    if not project.identity.is_own_module(module) or _is_another_part_of_a_namespace(
        project, module, importer
    ):
        return False
    names = {_leaf(module) or importer.folder.rpartition("/")[2], submodule} - {""}
    for ending in (f"/{name}{entry}.{importer.suffix}" for name in names for entry in _ENTRY_FILES):
        for path in project.tree.by_name.get(ending.rpartition("/")[2], ()):
            file = project.tree.documents.get(path)
            if file and f"/{path}".endswith(ending) and project.outlines.parsed(file).has_wildcard:
                return False
    return True


def _is_another_part_of_a_namespace(project: Project, module: str, importer: Document) -> bool:
    """A dependency may supply `ours.core`, so a dotted module is ours only if the tree has it."""
    if importer.syntax is not Syntax.PYTHON or module.startswith(".") or "." not in module:
        return False
    package = "/".join(module.split(".")[:2])
    leaf = package.rpartition("/")[2]
    paths = (path for name in (leaf, f"{leaf}.py") for path in project.tree.by_name.get(name, ()))
    was_deleted = any(f"/{path}".endswith(f"/{package}.py") for path in project.history.departures)
    return not (was_deleted or any(f"/{path}".removesuffix(".py").endswith(f"/{package}") for path in paths))


def _leaf(module: str) -> str:
    return re.split(r"::|[./]", re.sub(r"\.[cm]?[jt]sx?$", "", module))[-1]
