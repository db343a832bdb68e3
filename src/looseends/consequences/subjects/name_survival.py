"""Signs that a name outlived the project's own declaration of it, and so was never retired."""

import re
from dataclasses import dataclass
from itertools import chain

from looseends.consequences.declarations import manifests
from looseends.consequences.declarations.outline import language_of
from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role
from looseends.consequences.history import Event
from looseends.consequences.project import Project
from looseends.consequences.rules import Rules, first_of
from looseends.consequences.subjects import resolution
from looseends.consequences.subjects.code_usage import (
    STILL_USED,
    CodeUsage,
    code_occurrences,
    may_be_a_caller,
    source_occurrences,
)
from looseends.consequences.subjects.removed_declarations import RemovedDeclaration, replacement_for
from looseends.consequences.suppression.removal_tests import tests_removal
from looseends.model.reasons import Reason
from looseends.model.scan import SubjectKind, Suppression
from looseends.text import identifiers

# Signs of a library that binds fields to variables or keys.
_BINDERS = (
    "BaseSettings viper envconfig serde ConfigurationProperties auto_envvar .upper() toUpperCase ToUpper"
)
_READS_VARIABLE = r"(?i)(?:\b(?:get|lookup)\w*|env::var\w*)\([\"']$"
_CLASS_ROLES = ("Tool", "Command", "Action", "Task", "Rule", "Plugin")


@dataclass(frozen=True)
class LostName:
    project: Project
    removed: RemovedDeclaration
    events: list[Event]
    """Every edit that lost the name."""
    code: CodeUsage

    @property
    def name(self) -> str:
        return self.removed.declaration.name

    @property
    def kind(self) -> SubjectKind:
        return self.removed.declaration.kind

    @property
    def owner(self) -> str:
        return self.removed.declaration.scope

    @property
    def is_fresh(self) -> bool:
        return self.project.is_fresh(self.removed.event.change)

    def is_bound(self, occurrence: Occurrence) -> bool:
        return resolution.is_bound(self.project, occurrence, self.removed.owners, self.removed.document)

    def is_declared_after(self, name: str, kind: SubjectKind) -> bool:
        """Whether the file still declared this name after the change."""
        edit = self.removed.event.edit
        return bool(self.project.outlines.named(edit.new_path, edit.new_blob, name, [kind]))

    def suppression(self) -> Suppression | None:
        declaration = self.removed.document.occurrence_on(self.removed.declaration.first)
        return first_of(chain([self.code.alive], _RULES.suppressions(self, declaration)))


_RULES: Rules[LostName] = Rules()


@_RULES.withhold(Reason.NAMESAKE, doubt=STILL_USED)
def used_by_working_code(lost: LostName) -> Occurrence | None:
    """A use that does not resolve to the removed declaration gets the name from somewhere else."""
    return next((occurrence for occurrence in lost.code.uses if not lost.is_bound(occurrence)), None)


@_RULES.withhold(Reason.NAMESAKE)
def used_as_something_else(lost: LostName) -> Occurrence | None:
    """A variable of that name, or a dependency's member, shows that the name has another meaning."""
    strays = (use for use in lost.code.uses if not lost.is_bound(use))
    other = next((use for use in strays if not may_be_a_caller(lost.project, use)), None)
    return other or (None if lost.kind is SubjectKind.SYMBOL and lost.owner else lost.code.local)


@_RULES.withhold(Reason.NAMESAKE)
def now_imported(lost: LostName) -> Occurrence | None:
    """The project dropped its own copy of the name, or of its class, for a dependency's."""
    project, removed = lost.project, lost.removed
    later = (project.before(event) for event in lost.events if event.change.age < removed.event.change.age)
    for document in filter(None, (removed.document, project.after(removed.event), *later)):
        for name in filter(None, (lost.name, lost.owner)):
            first = next(code_occurrences(document, name, document.text), None)
            found = resolution.import_of(project, document, name) if first else None
            if found and found.local == name and resolution.is_imported_from_outside(project, document, name):
                return first
    return None


@_RULES.withhold(Reason.NAMESAKE, doubt="a new dependency may supply it")
def left_to_a_new_dependency(lost: LostName) -> bool:
    """When a type goes as a package arrives, its members have usually moved there."""
    outlines, change = lost.project.outlines, lost.removed.event.change
    if lost.kind is not SubjectKind.SYMBOL or not lost.owner or lost.is_declared_after(lost.owner, lost.kind):
        return False

    def required(path: str | None, blob: str | None) -> set[str]:
        return {found.name for found in outlines.conventional(path, blob, SubjectKind.DEPENDENCY)}

    edits = (edit for edit in change.edits if manifests.is_own(edit.new_path or ""))
    return any(required(e.new_path, e.new_blob) - required(e.old_path, e.old_blob) for e in edits)


@_RULES.withhold(Reason.NAMESAKE)
def inherited_or_built_in(lost: LostName) -> bool:
    """Without its override or its polyfill, the name belongs to the parent or the language again."""
    old, declaration = lost.removed.document, lost.removed.declaration
    body = old.lines[declaration.first : declaration.last + 1]
    language = language_of(old)
    is_polyfill = language is not None and lost.name in language.builtins
    extends_its_namesake = re.search(rf"class .*\.{re.escape(lost.name)}\b", body[0]) is not None
    calls_its_parent = any("super" in line and f".{lost.name}(" in line for line in body)
    return is_polyfill or extends_its_namesake or calls_its_parent


@_RULES.withhold(Reason.NAMESAKE, doubt="only its type definition went")
def only_described(lost: LostName) -> bool:
    """A type definition often describes a dependency, so the code itself must lose the member too."""
    paths = (event.edit.old_path or "" for event in lost.events)
    return bool(lost.owner) and all(path.endswith((".d.ts", ".pyi")) for path in paths)


@_RULES.withhold(Reason.NAMESAKE, doubt="outside data may still have the field")
def shape_of_outside_data(lost: LostName) -> bool:
    """An interface may describe outside data, which keeps its fields when the interface is deleted."""
    is_field = lost.owner and f"{lost.name}(" not in lost.removed.document.code
    is_shape = is_field and re.search(rf"\binterface {re.escape(lost.owner)}\b", lost.removed.document.code)
    return bool(is_shape) and not lost.is_declared_after(lost.owner, SubjectKind.SYMBOL)


@_RULES.withhold(Reason.NAMESAKE)
def another_programs_key(lost: LostName) -> bool:
    """Code that also writes a key is editing a file whose format is somebody else's."""
    assignment = rf"\[[\"']{re.escape(lost.name)}[\"']\] = "
    return lost.kind is SubjectKind.CONFIG_KEY and bool(re.search(assignment, lost.removed.document.code))


@_RULES.withhold(Reason.RETURNED)
def only_deprecated(lost: LostName) -> bool:
    """A declaration that gained a warning, where it stood and with nothing in its place, was not removed."""
    stayed = bool(lost.code.shims) and lost.is_declared_after(lost.name, lost.kind)
    return stayed and replacement_for(lost.project, lost.removed) is None


@_RULES.withhold(Reason.RETURNED)
def moved_out_of_the_product(lost: LostName) -> Occurrence | None:
    """A helper that the tests or examples now declare is still there for them."""
    for document in lost.project.tree.holding(lost.name) if lost.kind is SubjectKind.SYMBOL else ():
        if document.role in (Role.TEST, Role.EXAMPLE):
            named = lost.project.outlines.named(document.path, document.blob, lost.name, [SubjectKind.SYMBOL])
            if any(not declaration.scope for declaration in named):
                return document.find(lost.name)[0]
    return None


@_RULES.withhold(Reason.RETURNED, doubt="a test or an example still reads the variable")
def read_by_tests_or_examples(lost: LostName) -> Occurrence | None:
    """A variable may steer the test suite or an example. A test that also sets it only restores it."""
    holders = lost.project.tree.holding(lost.name) if lost.kind is SubjectKind.ENV else ()
    documents = (document for document in holders if document.role in (Role.TEST, Role.EXAMPLE))
    files = (list(code_occurrences(document, lost.name)) for document in documents)
    return next(
        (uses[0] for uses in files if uses and all(one.follows(_READS_VARIABLE) for one in uses)), None
    )


@_RULES.withhold(Reason.NAMESAKE, doubt="tests still use the name, perhaps for something else")
def used_by_passing_tests(lost: LostName) -> Occurrence | None:
    """A member or an option that passing tests still use must still exist somewhere."""
    is_untested = lost.is_fresh and identifiers.is_distinctive(lost.name)
    if is_untested or lost.code.shims or lost.name.isupper():  # an unused setting fails no test
        return None
    for document in lost.project.tree.holding(lost.name):
        for occurrence in code_occurrences(document, lost.name) if document.role is Role.TEST else ():
            is_member = occurrence.before.endswith((".", "::")) or occurrence.after.startswith(": ")
            is_use = is_member or resolution.is_imported_from_outside(lost.project, document, lost.name)
            is_running = is_use and occurrence.region is Region.CODE
            if is_running and not lost.is_bound(occurrence) and not tests_removal(occurrence):
                return occurrence
    return None


@_RULES.withhold(Reason.DERIVED_NAME)
def built_from_a_field(lost: LostName) -> Occurrence | None:
    """Libraries build `APP_CLIENT_ID` from a prefix and a `client_id` field, with no trace of the whole."""
    name, parts = lost.name, identifiers.parts(lost.name)
    if lost.kind not in (SubjectKind.ENV, SubjectKind.CONFIG_KEY) or len(parts) < 2:
        return None
    for cut in range(len(parts) if name.isupper() or "." in name else 1):
        if cut and "." not in name and not _is_prefix(lost.project, "_".join(parts[:cut])):
            continue
        for spelling in sorted(identifiers.spellings(parts[cut:]) - {name}):
            occurrence = next(source_occurrences(lost.project, spelling), None)
            if occurrence and (cut or occurrence.region is Region.STRING or _binds_fields(occurrence)):
                return occurrence
    return None


@_RULES.withhold(Reason.DERIVED_NAME)
def named_after_a_class(lost: LostName) -> Occurrence | None:
    """Frameworks offer the class `ReadFileTool` to their users as `read_file`."""
    if lost.kind is not SubjectKind.SYMBOL or not lost.name.islower() or lost.name.startswith("_"):
        return None
    stem = "".join(part.title() for part in identifiers.parts(lost.name))
    classes = (found for role in _CLASS_ROLES for found in source_occurrences(lost.project, stem + role))
    return next(classes, None)


def _is_prefix(project: Project, prefix: str) -> bool:
    spellings = (prefix.upper(), f"{prefix.upper()}_", f"{prefix}_")
    occurrences = (found for spelling in spellings for found in source_occurrences(project, spelling))
    return any(found.is_between("\"'`", "\"'`{%$") for found in occurrences)


def _binds_fields(occurrence: Occurrence) -> bool:
    return any(sign in occurrence.document.text for sign in _BINDERS.split())
