"""Whether the project's code still uses a name, or only shims and broken callers remain."""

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
    """A local variable of that name. With one, only `thing.name` counts as a mention."""
    uses: list[Occurrence] = field(default_factory=list)
    """Possible callers of the removed declaration. One that resolves elsewhere keeps the name alive."""

    @property
    def alive_at(self) -> Suppression | None:
        return self.alive and Suppression(self.alive[0], self.alive[1].evidence)


def usage_of(project: Project, name: str) -> CodeUsage:
    """Classify the name's uses in code. Most names are still in use, so the quickest checks come first."""
    holders = [document for document in project.tree.holding(name) if not document.historical]
    sources = [document for document in holders if document.role is Role.SOURCE]
    for document in sources:
        for declaration in project.outlines.parsed(document).by_name.get(name, ()):
            if not (identifiers.is_distinctive(name) and is_shim(project, document, declaration)):
                return CodeUsage((Reason.RETURNED, document.occurrence_on(declaration.first)))
    found = CodeUsage()
    for document in sources:
        is_code = not (document.is_setup and _VARIABLE.fullmatch(name))
        if is_code and (namesake := _sort_uses(project, document, name, found)):
            return CodeUsage((Reason.NAMESAKE, namesake))
    for document in holders:
        is_foreign = document.role is Role.FOREIGN
        if is_foreign and (occurrence := next(code_occurrences(document, name, document.text), None)):
            return CodeUsage((Reason.NAMESAKE, occurrence))
        if document.is_setup and (occurrence := next(filter(_reads_variable, document.find(name)), None)):
            return CodeUsage((Reason.RETURNED, occurrence))
    return found


def is_shim(project: Project, document: Document, declaration: Declaration) -> bool:
    """Whether the declaration is marked deprecated, or is kept by a marker or a contract."""
    if is_marked_as_shim(document, declaration):
        return True
    name = declaration.name
    rules = (rule for rule in project.keeps if rule.makes_shims and declaration.kind is SubjectKind.SYMBOL)
    meant = (rule for rule in rules if rule.names(name) or (not rule.only and _is_meant(rule, document)))
    return any(rule.covers(name, document.occurrence_on(declaration.first), True, False) for rule in meant)


def _is_meant(rule: KeepRule, document: Document) -> bool:
    """Whether a keep that names no declaration applies: a marker in this file, or a contract on a facade."""
    return rule.path == document.path if rule.is_marker else _FACADE.search(document.path) is not None


def code_occurrences(document: Document, name: str, text: str | None = None) -> Iterator[Occurrence]:
    """Yield the occurrences outside comments."""
    starts = identifiers.occurrences(text or document.code, name)
    return (Occurrence(document, start, start + len(name)) for start in starts)


def source_occurrences(project: Project, name: str, *roles: Role) -> Iterator[Occurrence]:
    """Yield the occurrences in the project's running code, and in files with any further roles given."""
    for document in project.tree.holding(name):
        if (document.role is Role.SOURCE or document.role in roles) and not document.historical:
            yield from code_occurrences(document, name)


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
    is_alone = occurrence.before.strip() in ("'", '"') and occurrence.after[1:].strip() == ","
    is_entry = is_alone or "__all__" in occurrence.before
    return document.name == "__init__.py" and is_entry and "__all__" in document.text


def _reads_variable(occurrence: Occurrence) -> bool:
    """Whether a script reads the variable, as `$NAME` does, and does not only pass it on."""
    reads = occurrence.before.endswith(("$", "${", "$(", "env.")) and not occurrence.is_written
    return reads and not identifiers.contains(occurrence.before, occurrence.text)
