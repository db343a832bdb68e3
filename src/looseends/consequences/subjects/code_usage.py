"""Whether a name still lives in the project's code, or only its shims and stranded callers do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from looseends.consequences.declarations import Declaration
from looseends.consequences.declarations.shims import is_marked_as_shim, is_warning
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.roles import Role
from looseends.consequences.keeps.rule import KeepRule
from looseends.consequences.project import Project
from looseends.consequences.subjects import resolution
from looseends.model.reasons import Reason
from looseends.model.scan import SubjectKind, Suppression
from looseends.text import identifiers

_FACADE = re.compile(r"facade|compat|legacy|shim|deprecated")
_VARIABLE = re.compile(r"[A-Z][A-Z0-9_]+")


@dataclass
class CodeUsage:
    alive: tuple[Reason, Occurrence] | None = None
    shims: list[Occurrence] = field(default_factory=list)
    has_shim_declaration: bool = False
    local: Occurrence | None = None
    """A local variable of that name, which leaves no doubt only about `thing.name`."""
    uses: list[Occurrence] = field(default_factory=list)
    """Code that may be a stranded caller. One that turns out not to be keeps the name alive."""

    @property
    def alive_at(self) -> Suppression | None:
        return self.alive and Suppression(self.alive[0], self.alive[1].evidence)


def usage_of(project: Project, name: str) -> CodeUsage:
    """This runs for thousands of names, nearly all alive, so the quickest proofs of life come first."""
    holders = [document for document in project.tree.holding(name) if not document.historical]
    sources = [document for document in holders if document.role is Role.SOURCE]
    for document in sources:
        for declaration in project.outlines.parsed(document).by_name.get(name, ()):
            if not (identifiers.is_distinctive(name) and is_shim(project, document, declaration)):
                return CodeUsage((Reason.RETURNED, document.occurrence_on(declaration.first)))
    found = CodeUsage()
    for document in sources:
        is_code = not (document.is_setup and _VARIABLE.fullmatch(name))
        if is_code and (stranger := _sort_uses(project, document, name, found)):
            return CodeUsage((Reason.NAMESAKE, stranger))
    for document in holders:
        if document.role is Role.FOREIGN and (
            occurrence := next(code_occurrences(document, name, document.text), None)
        ):
            return CodeUsage((Reason.NAMESAKE, occurrence))
        if document.is_setup and (occurrence := next(filter(_reads_variable, document.find(name)), None)):
            return CodeUsage((Reason.RETURNED, occurrence))
    return found


def is_shim(project: Project, document: Document, declaration: Declaration) -> bool:
    """A declaration is also a shim when a marker on it, or a contract, keeps it."""
    if is_marked_as_shim(document, declaration):
        return True
    name = declaration.name
    rules = (rule for rule in project.keeps if rule.makes_shims and declaration.kind is SubjectKind.SYMBOL)
    meant = (rule for rule in rules if rule.names(name) or (not rule.only and _is_meant(rule, document)))
    return any(rule.covers(name, document.occurrence_on(declaration.first), True, False) for rule in meant)


def _is_meant(rule: KeepRule, document: Document) -> bool:
    """A contract that names no declaration may be about live code, unless the file is plainly a facade."""
    return rule.path == document.path if rule.is_marker else _FACADE.search(document.path) is not None


def code_occurrences(document: Document, name: str, text: str | None = None) -> Iterator[Occurrence]:
    """Yield the occurrences outside comments."""
    return (
        Occurrence(document, start, start + len(name))
        for start in identifiers.occurrences(text or document.code, name)
    )


def source_occurrences(project: Project, name: str) -> Iterator[Occurrence]:
    """Yield the occurrences in the project's running code."""
    sources = (
        found for found in project.tree.holding(name) if found.role is Role.SOURCE and not found.historical
    )
    return (occurrence for document in sources for occurrence in code_occurrences(document, name))


def _sort_uses(project: Project, document: Document, name: str, found: CodeUsage) -> Occurrence | None:
    """File each occurrence as a shim or a possible caller, or return the first that is neither."""
    is_shim_file = name in project.outlines.parsed(document).by_name
    found.has_shim_declaration |= is_shim_file
    for occurrence in code_occurrences(document, name):
        if is_shim_file or _is_reexport(occurrence):
            found.shims.append(occurrence)
        elif resolution.may_be_bound(project, occurrence):
            (found.shims if is_warning(occurrence) else found.uses).append(occurrence)
        elif not identifiers.is_distinctive(name):
            return occurrence
        elif any(map(is_warning, code_occurrences(document, name))):
            found.shims.append(occurrence)
            is_shim_file = True
        elif "_" in name and resolution.is_local(project, occurrence):
            found.local = occurrence
        else:
            return occurrence
    return None


def _is_reexport(occurrence: Occurrence) -> bool:
    document = occurrence.document
    is_entry = "__all__" in occurrence.before or (
        occurrence.before.strip() in ("'", '"') and occurrence.after[1:].strip() == ","
    )
    return document.name == "__init__.py" and is_entry and "__all__" in document.text


def _reads_variable(occurrence: Occurrence) -> bool:
    """`$NAME` in a script is a use in its own right, unless the line only passes the variable on."""
    reads = occurrence.before.endswith(("$", "${", "$(", "env.")) and not occurrence.is_written
    return reads and not identifiers.contains(occurrence.before, occurrence.text)
