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
from looseends.consequences.rules import Doubt, Rules, distinct
from looseends.consequences.subjects import resolution
from looseends.consequences.subjects.code_usage import (
    CodeUsage,
    code_occurrences,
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
_DECLARED_ELSEWHERE = Doubt(
    "declared_elsewhere", Reason.RETURNED, "something else of that name is declared", is_serious=True
)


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

    def suppressions(self) -> tuple[Suppression, ...]:
        declaration = self.removed.document.occurrence_on(self.removed.declaration.first)
        alive = self.code.alive
        if alive and alive[0].doubt is None:
            return alive if self._is_back() else (_DECLARED_ELSEWHERE.at(alive[0].evidence),)
        return distinct(chain(alive, _RULES.against(self, declaration)))

    def _is_back(self) -> bool:
        """Whether it is declared again as what it was. A name with no owner may be in another file now."""
        sources = (one for one in self.project.tree.holding(self.name) if one.role is Role.SOURCE)
        outlines = (self.project.outlines.parsed(one) for one in sources)
        declared = {
            (one.kind, one.scope) for outline in outlines for one in outline.by_name.get(self.name, ())
        }
        return self.kind is not SubjectKind.SYMBOL or any(
            (self.kind, one) in declared for one in ("", self.owner)
        )


_RULES: Rules[LostName] = Rules()


@_RULES.doubt(Reason.NAMESAKE, "code still uses the name, and may get it from elsewhere")
def used_by_working_code(lost: LostName) -> Occurrence | None:
    """A variable of that name, or a use that does not resolve to the declaration, has another meaning."""
    stray = next((occurrence for occurrence in lost.code.uses if not lost.is_bound(occurrence)), None)
    return stray or (None if lost.kind is SubjectKind.SYMBOL and lost.owner else lost.code.local)


@_RULES.doubt(Reason.NAMESAKE, "a dependency now provides it")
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


@_RULES.doubt(Reason.NAMESAKE, "a new dependency may supply it")
def left_to_a_new_dependency(lost: LostName) -> bool:
    """When a type goes as a package arrives, its members have usually moved there."""
    outlines, change = lost.project.outlines, lost.removed.event.change
    if lost.kind is not SubjectKind.SYMBOL or not lost.owner or lost.is_declared_after(lost.owner, lost.kind):
        return False

    def required(path: str | None, blob: str | None) -> set[str]:
        return {found.name for found in outlines.conventional(path, blob, SubjectKind.DEPENDENCY)}

    edits = (edit for edit in change.edits if manifests.is_own(edit.new_path or ""))
    return any(required(e.new_path, e.new_blob) - required(e.old_path, e.old_blob) for e in edits)


@_RULES.doubt(Reason.NAMESAKE, "a parent class or the language provides it too")
def inherited_or_built_in(lost: LostName) -> bool:
    """Without its override or its polyfill, the name belongs to the parent or the language again."""
    old, declaration = lost.removed.document, lost.removed.declaration
    body = old.lines[declaration.first : declaration.last + 1]
    language = language_of(old)
    is_polyfill = language is not None and lost.name in language.builtins
    extends_its_namesake = re.search(rf"class .*\.{re.escape(lost.name)}\b", body[0]) is not None
    calls_its_parent = any("super" in line and f".{lost.name}(" in line for line in body)
    return is_polyfill or extends_its_namesake or calls_its_parent


@_RULES.doubt(Reason.NAMESAKE, "a framework may call a method of that name in any class")
def called_by_a_framework(lost: LostName) -> bool:
    """A method that no code here calls, in a class with a parent from outside, is the parent's hook."""
    project, old = lost.project, lost.removed.document
    parents = (
        project.outlines.parsed(old).heirs.get(lost.owner, ()) if lost.kind is SubjectKind.SYMBOL else ()
    )
    if not parents or len(lost.events) > 1 or len(list(code_occurrences(old, lost.name))) > 1:
        return False
    calls = (one for one in source_occurrences(project, lost.name, Role.TEST) if one.before.endswith("."))
    holders = ((parent, one) for parent in parents for one in project.tree.holding(parent))
    return not any(calls) and not any(name in project.outlines.parsed(one).by_name for name, one in holders)


@_RULES.doubt(Reason.NAMESAKE, "its class has a new parent, which may provide it")
def left_to_a_new_parent(lost: LostName) -> bool:
    """Members go when their class starts to inherit them."""
    old, new = lost.removed.document, lost.project.after(lost.removed.event)
    if new is None or not lost.owner:
        return False
    had, has = (set(lost.project.outlines.parsed(one).heirs.get(lost.owner, ())) for one in (old, new))
    return bool(has - had)


@_RULES.doubt(Reason.NAMESAKE, "outside data may still have the field")
def shape_of_outside_data(lost: LostName) -> bool:
    """An interface may describe outside data, which keeps its fields when the interface is deleted."""
    is_field = lost.owner and f"{lost.name}(" not in lost.removed.document.code
    is_shape = is_field and re.search(rf"\binterface {re.escape(lost.owner)}\b", lost.removed.document.code)
    return bool(is_shape) and not lost.is_declared_after(lost.owner, SubjectKind.SYMBOL)


@_RULES.doubt(Reason.RETURNED, "it was only deprecated, and still works")
def only_deprecated(lost: LostName) -> bool:
    """A declaration that gained a warning, where it stood and with nothing in its place, was not removed."""
    stayed = bool(lost.code.shims) and lost.is_declared_after(lost.name, lost.kind)
    return stayed and replacement_for(lost.project, lost.removed) is None


@_RULES.doubt(Reason.RETURNED, "a test or an example now declares it")
def moved_out_of_the_product(lost: LostName) -> Occurrence | None:
    """A helper that the tests or examples now declare is still there for them."""
    for document in lost.project.tree.holding(lost.name) if lost.kind is SubjectKind.SYMBOL else ():
        if document.role in (Role.TEST, Role.EXAMPLE):
            named = lost.project.outlines.named(document.path, document.blob, lost.name, [SubjectKind.SYMBOL])
            if any(not declaration.scope for declaration in named):
                return document.find(lost.name)[0]
    return None


@_RULES.doubt(Reason.RETURNED, "a test or an example still reads the variable")
def read_by_tests_or_examples(lost: LostName) -> Occurrence | None:
    """A variable may steer the test suite or an example. A test that also sets it only restores it."""
    holders = lost.project.tree.holding(lost.name) if lost.kind is SubjectKind.ENV else ()
    documents = (document for document in holders if document.role in (Role.TEST, Role.EXAMPLE))
    files = (list(code_occurrences(document, lost.name)) for document in documents)
    return next(
        (uses[0] for uses in files if uses and all(one.follows(_READS_VARIABLE) for one in uses)), None
    )


@_RULES.doubt(Reason.NAMESAKE, "tests still use the name, perhaps for something else")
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


@_RULES.doubt(Reason.DERIVED_NAME, "a library may build the name from a field")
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


def _is_prefix(project: Project, prefix: str) -> bool:
    spellings = (prefix.upper(), f"{prefix.upper()}_", f"{prefix}_")
    occurrences = (found for spelling in spellings for found in source_occurrences(project, spelling))
    return any(found.is_between("\"'`", "\"'`{%$") for found in occurrences)


def _binds_fields(occurrence: Occurrence) -> bool:
    return any(sign in occurrence.document.text for sign in _BINDERS.split())
