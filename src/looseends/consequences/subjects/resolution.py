"""Whether a name in code refers to the project's own declaration.

Working code that uses a removed name nearly always gets it from somewhere else. So a use counts
as a broken caller only when it can be traced to the project, and nothing there could supply it.
"""

import re

from looseends.consequences.declarations.languages.language import Language
from looseends.consequences.declarations.outline import language_of
from looseends.consequences.declarations.parser import Import
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region, Syntax
from looseends.consequences.project import Project
from looseends.consequences.subjects import shared_namespace
from looseends.text import identifiers

_QUALIFIER = re.compile(r"((?:\w+(?:\.|::))*\w+)(?:\([^()]*\))?(?:\??\.|::)$")
_LOCAL = re.compile(r"[ \t]+(?:(?:const|let|var|val|auto|local) )?(?:\w+, )*")
_ASSIGNED = re.compile(r"(?:, \w+)* :?= ")
_CALLEE = re.compile(r"(\b(?:def|fn|fun|func|function) )?(\w+)(?:\.new|\.init|[?!])?$")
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
    if found is None or project.identity.is_own_module(found.module):
        return False
    language = language_of(document)
    return not (language and language.namespace and shared_namespace.is_own_namespace(project, found.module))


def may_be_bound(project: Project, occurrence: Occurrence) -> bool:
    """Whether the occurrence may be a caller. This rules out most uses before any history is read."""
    document, name = occurrence.document, occurrence.text
    if (language := language_of(document)) is None:
        return False
    if language.namespace and identifiers.is_distinctive(name):
        is_variable = occurrence.before.endswith(("$", "${", "@")) and not name[0].isupper()
        is_code = occurrence.region is Region.CODE and not is_variable
        return is_code and not is_imported_from_outside(project, document, name)
    qualifier = qualifier_of(occurrence) if occurrence.before.endswith((".", "::")) else []
    if found := import_of(project, document, name):
        is_possible = found.original == name and project.identity.is_own_module(found.module)
    elif qualifier and (found := import_of(project, document, qualifier[0])):
        is_possible = project.identity.is_own_module(found.module)
    else:
        has_unknown_receiver = not qualifier and occurrence.before.endswith(".")
        is_call = occurrence.after.startswith("(") and not has_unknown_receiver
        is_keyword = not qualifier and occurrence.precedes(r"=[^=]") and bool(occurrence.before.strip())
        callee = import_of(project, document, callee_of(occurrence) or "") if is_keyword else None
        is_own_call = callee is not None and project.identity.is_own_module(callee.module)
        is_possible = is_own_call or ((is_call or is_keyword) and identifiers.is_distinctive(name))
    return is_possible and occurrence.region is Region.CODE


def is_bound(project: Project, occurrence: Occurrence, owners: frozenset[str], old: Document) -> bool:
    """Whether the code refers to the name that the classes or functions `owners` declared in `old`."""
    language = language_of(occurrence.document)
    if language is None or occurrence.region is not Region.CODE:
        return False
    if language.namespace and _is_bound_in_a_namespace(project, occurrence, owners, old):
        return True
    follows_imports = language.folder_is_scope or not language.namespace
    return follows_imports and _is_bound_by_imports(project, occurrence, language, owners, old)


def _is_bound_in_a_namespace(
    project: Project, occurrence: Occurrence, owners: frozenset[str], old: Document
) -> bool:
    document = occurrence.document
    if any(is_imported_from_outside(project, document, name) for name in (occurrence.text, *owners)):
        return False
    if occurrence.precedes(r"\s*(?:=[^=>]|:[^:])") and occurrence.follows(r"(?:^|[(,])\s*$"):
        return callee_of(occurrence) in owners
    return shared_namespace.is_bound(project, occurrence, owners, old)


def _is_bound_by_imports(
    project: Project, occurrence: Occurrence, language: Language, owners: frozenset[str], old: Document
) -> bool:
    document = occurrence.document
    if qualifier := qualifier_of(occurrence):
        if owners:
            return _is_own_object(project, document, qualifier[-1], owners, old)
        return _is_own_module(project, document, qualifier, old)
    if occurrence.before.endswith("."):
        return False
    if occurrence.precedes(r"\s*(?:=[^=>]|:[^:])"):
        return callee_of(occurrence) in owners
    if found := import_of(project, document, occurrence.text):
        return found.original == occurrence.text and _is_closed(project, found.module, document)
    name = occurrence.text
    if project.outlines.parsed(document).has_wildcard or name in language.builtins:
        return False
    is_in_scope = document.path == old.path or (language.folder_is_scope and document.folder == old.folder)
    is_call = occurrence.after.startswith("(") and identifiers.is_distinctive(name)
    if not (is_in_scope and is_call) or is_local(project, occurrence):
        return False
    return not owners or (language.folder_is_scope and _without_parents(project, owners, old) == owners)


def is_local(project: Project, occurrence: Occurrence) -> bool:
    """Whether this is a bare name that its own file assigns, and so not anybody's member."""
    document = occurrence.document
    is_member = occurrence.before.endswith((".", "::"))
    if is_member or language_of(document) is None or occurrence.region is Region.STRING:
        return False
    others = document.find(occurrence.text)
    return any(_LOCAL.fullmatch(other.before) and _ASSIGNED.match(other.after) for other in others)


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


def _without_parents(project: Project, owners: frozenset[str], old: Document) -> frozenset[str]:
    """Return the owners that have no base class, from which the member could now be inherited."""
    return owners.difference(project.outlines.parsed(old).heirs)


def _is_own_object(
    project: Project, document: Document, receiver: str, owners: frozenset[str], old: Document
) -> bool:
    classes = _without_parents(project, owners, old)
    own = {name for name in classes if not is_imported_from_outside(project, document, name)}
    if receiver in ("self", "this", "Self", "cls"):
        return bool(own) and document.path == old.path and not project.outlines.parsed(document).has_wildcard
    made_as = re.findall(rf"\b{receiver}\s*(?::=|=|:)\s*(?:new |&)?(?:\w+\.)*(\w+)", document.code)
    return receiver in own or (bool(made_as) and own.issuperset(made_as))


def _is_own_module(project: Project, document: Document, qualifier: list[str], old: Document) -> bool:
    receiver, found = qualifier[-1], import_of(project, document, qualifier[0])
    if found is None:
        is_child = document.suffix == "rs" and qualifier == [old.stem]  # declared by `mod name;`
        is_relative = qualifier[0] in ("crate", "super")
        return is_child or (is_relative and _is_closed(project, "::".join(qualifier), document))
    old_names = {old.stem, *old.folder.split("/")}
    if found.original:
        is_module = receiver in old_names or f"{receiver}.{document.suffix}" in project.tree.by_name
    else:
        # A script's default export can be any object, so it must at least come from the right file.
        leaf = _leaf(found.module)
        is_right_file = not leaf or leaf in old_names or identifiers.folded(leaf) in project.identity.names
        is_module = document.syntax is not Syntax.JAVASCRIPT or is_right_file
    return is_module and receiver[:1].islower() and _is_closed(project, found.module, document, receiver)


def _is_closed(project: Project, module: str, importer: Document, submodule: str = "") -> bool:
    """Whether the module is the project's, and spells out every name that it offers."""
    if not project.identity.is_own_module(module) or _is_supplied_elsewhere(project, module, importer):
        return False
    names = {_leaf(module) or importer.folder.rpartition("/")[2], submodule} - {""}
    for ending in (f"/{name}{entry}.{importer.suffix}" for name in names for entry in _ENTRY_FILES):
        for path in project.tree.by_name.get(ending.rpartition("/")[2], ()):
            file = project.tree.documents.get(path)
            if file and f"/{path}".endswith(ending) and project.outlines.parsed(file).has_wildcard:
                return False
    return True


def _is_supplied_elsewhere(project: Project, module: str, importer: Document) -> bool:
    """Whether a dotted module is missing from the tree, as when a dependency supplies `ours.core`."""
    if importer.syntax is not Syntax.PYTHON or module.startswith(".") or "." not in module:
        return False
    package = "/".join(module.split(".")[:2])
    leaf = package.rpartition("/")[2]
    paths = (path for name in (leaf, f"{leaf}.py") for path in project.tree.by_name.get(name, ()))
    was_deleted = any(f"/{path}".endswith(f"/{package}.py") for path in project.history.departures)
    return not (was_deleted or any(f"/{path}".removesuffix(".py").endswith(f"/{package}") for path in paths))


def _leaf(module: str) -> str:
    return re.split(r"::|[./]", re.sub(r"\.[cm]?[jt]sx?$", "", module))[-1]
