"""Whether the project's code still uses a name, or only shims and broken callers remain."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from looseends.consequences.declarations import Declaration
from looseends.consequences.declarations.outline import language_of
from looseends.consequences.declarations.shims import is_marked_as_shim, is_warning
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role
from looseends.consequences.keeps.rule import KeepRule
from looseends.consequences.project import Project
from looseends.consequences.rules import Doubt, distinct
from looseends.consequences.subjects import resolution
from looseends.consequences.subjects.messages import is_in_a_message
from looseends.model.reasons import Reason
from looseends.model.scan import SubjectKind, Suppression
from looseends.text import identifiers

_FACADE = re.compile(r"facade|compat|legacy|shim|deprecated")
STILL_CALLED = Doubt(
    "still_called", Reason.NAMESAKE, "code still uses the name, perhaps for something else", is_serious=True
)
ANOTHER_SENSE = Doubt(
    "has_another_sense", Reason.NAMESAKE, "the code has the name in another sense", is_serious=True
)
_IN_GENERATED_CODE = Doubt(
    "in_generated_code", Reason.NAMESAKE, "generated code still has the name", is_serious=True
)
_READ_BY_A_SCRIPT = Doubt(
    "read_by_a_script", Reason.RETURNED, "a script still reads the variable", is_serious=True
)
_MOST_SIGNS = 50
_DEFINES = r"\s*(?::?=[^=]|\??:[^:])"
_VARIABLE = re.compile(r"[A-Z][A-Z0-9_]+")


@dataclass
class CodeUsage:
    alive: tuple[Suppression, ...] = ()
    shims: list[Occurrence] = field(default_factory=list)
    has_shim_declaration: bool = False
    local: Occurrence | None = None
    """A local variable of that name. With one, only `thing.name` counts as a mention."""
    uses: list[Occurrence] = field(default_factory=list)
    """Possible callers of the removed declaration. One that resolves elsewhere keeps the name alive."""
    messages: list[Occurrence] = field(default_factory=list)
    """Help texts and errors that name it."""
    strays: list[Occurrence] = field(default_factory=list)
    """Uses that cannot be traced to any declaration."""


def usage_of(project: Project, name: str, counts: Callable[[str], bool] = bool) -> CodeUsage:
    """Classify the name's uses in the files that count. Most names are in use, so quick checks come first."""
    holders = [one for one in project.tree.holding(name) if not one.historical and counts(one.path)]
    sources = [document for document in holders if document.role is Role.SOURCE]
    for document in sources:
        for declaration in project.outlines.parsed(document).by_name.get(name, ()):
            if not (identifiers.is_distinctive(name) and is_shim(project, document, declaration)):
                return CodeUsage((Suppression(Reason.RETURNED, document.evidence(declaration.first)),))
    found = CodeUsage()
    is_followed = project.thorough and identifiers.is_distinctive(name)
    found.alive = distinct(
        islice(_signs_of_life(project, name, holders, found), _MOST_SIGNS if is_followed else 1)
    )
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


def _sort_uses(project: Project, document: Document, name: str, found: CodeUsage) -> Iterator[Occurrence]:
    """File each occurrence as a shim, a message or a possible caller, and yield those that are none."""
    is_shim_file = name in project.outlines.parsed(document).by_name
    found.has_shim_declaration |= is_shim_file
    for occurrence in code_occurrences(document, name):
        if is_shim_file or _is_reexport(occurrence):
            found.shims.append(occurrence)
        elif resolution.may_be_bound(project, occurrence):
            (found.shims if is_warning(occurrence) else found.uses).append(occurrence)
        elif not identifiers.is_distinctive(name):
            yield occurrence
        elif any(map(is_warning, code_occurrences(document, name))):
            found.shims.append(occurrence)
            is_shim_file = True
        elif "_" in name and resolution.is_local(project, occurrence):
            found.local = occurrence
        elif is_in_a_message(occurrence):
            found.messages.append(occurrence)
        else:
            yield occurrence


def may_be_a_caller(project: Project, use: Occurrence) -> bool:
    """Whether it is a call or a member, of something that is not known to be a dependency's."""
    is_access = use.follows(r"(?:\.|::|->)$") or use.after.startswith("(")
    if not is_access or use.region is not Region.CODE or use.precedes(_DEFINES) or use.text.startswith("__"):
        return False
    if use.text.isupper() or use.follows(r"#$"):  # a variable of the environment, or a private member
        return False
    root = next(iter(resolution.qualifier_of(use)), use.text)
    language = language_of(use.document)
    is_built_in = language is not None and root in language.builtins
    return not (is_built_in or resolution.is_imported_from_outside(project, use.document, root))


def _is_reexport(occurrence: Occurrence) -> bool:
    document = occurrence.document
    is_alone = occurrence.before.strip() in ("'", '"') and occurrence.after[1:].strip() == ","
    is_entry = is_alone or "__all__" in occurrence.before
    return document.name == "__init__.py" and is_entry and "__all__" in document.text


def _reads_variable(occurrence: Occurrence) -> bool:
    """Whether a script reads the variable, as `$NAME` does, and does not only pass it on."""
    reads = occurrence.before.endswith(("$", "${", "$(", "env.")) and not occurrence.is_written
    return reads and not identifiers.contains(occurrence.before, occurrence.text)


def _signs_of_life(
    project: Project, name: str, holders: Sequence[Document], found: CodeUsage
) -> Iterator[Suppression]:
    """Yield each use that may get the name from elsewhere, and file the other uses in `found`."""
    for document in (one for one in holders if one.role is Role.SOURCE):
        is_code = not (document.is_setup and _VARIABLE.fullmatch(name))
        for stray in _sort_uses(project, document, name, found) if is_code else ():
            found.strays.append(stray)
            is_access = project.thorough and may_be_a_caller(project, stray)
            yield (STILL_CALLED if is_access else ANOTHER_SENSE).at(stray.evidence)
    for document in holders:
        is_generated = document.role is Role.FOREIGN and not document.is_bundled
        if is_generated and (occurrence := next(code_occurrences(document, name, document.text), None)):
            yield _IN_GENERATED_CODE.at(occurrence.evidence)
        if document.is_setup and (occurrence := next(filter(_reads_variable, document.find(name)), None)):
            yield _READ_BY_A_SCRIPT.at(occurrence.evidence)
