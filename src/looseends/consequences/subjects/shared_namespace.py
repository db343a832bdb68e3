"""Tracing a use in a language whose files see each other's names without importing each one.

No import leads from the use to the declaration, so the proof is by elimination: the name is distinctive,
the project declared it until just now, and nothing else is in sight that could supply it.
"""

import re
from dataclasses import dataclass

from looseends.consequences.declarations import Declaration
from looseends.consequences.declarations.languages.language import Language
from looseends.consequences.declarations.outline import language_of
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Syntax
from looseends.consequences.files.roles import Role, is_build_file
from looseends.consequences.history import Event
from looseends.consequences.project import Project
from looseends.model.scan import SubjectKind
from looseends.text import identifiers

_ACCESS = re.compile(r"(\$?\w++(?:(?:::|\\)\w++)*+)?(\.|->|::\$?|\\)$")
_PATH_SEPARATOR = re.compile(r"::|\\")
_VALUE_ACCESS = (".", "->")
_SELF = ("self", "Self", "static", "this", "$this")
_OVERRIDE = re.compile(r"\b[oO]verride\b")
_COMMAND_START = re.compile(r"(?:^|[;&|({`!]|\b(?:if|elif|then|else|do|while|until|run|trap|time))\s*$")
_RECENT = 10  # commits; a build does not stay broken, so an older caller has found the name elsewhere
_UNMISTAKABLE = 3  # words in a name that no other class is likely to have as well


def is_own_namespace(project: Project, namespace: str) -> bool:
    """Whether the project's source declares the package or namespace, or had a folder for it."""
    package = re.sub(r"(?:\.[A-Z]\w*)+$", "", namespace) if namespace[:1].islower() else namespace
    if project.identity.is_foreign(package):
        return False
    for statement in (f"namespace {package}", f"package {package}"):
        declares = re.compile(rf"{re.escape(statement)}(?![\w.\\])").search
        if any(declares(one.code) for one in project.tree.holding(statement) if one.role is not Role.FOREIGN):
            return True
    folder = "/".join(re.split(r"[.\\]", package)[1:])
    departed = (path.rpartition("/")[0] for path in project.history.departures)
    return bool(folder) and any(path.endswith(f"/{folder}") for path in departed)


def is_recent(removal: Event) -> bool:
    return removal.change.age <= _RECENT


def may_have_become_a_dependency(removal: Event) -> bool:
    """Whether a file was deleted by a change that also edited the build."""
    edits = removal.change.edits
    return removal.edit.new_path is None and any(is_build_file(edit.new_path or "") for edit in edits)


def is_bound(project: Project, occurrence: Occurrence, owners: frozenset[str], old: Document) -> bool:
    """Whether the code refers to a symbol that `old` declared, and that no source file declares now."""
    name, language, old_language = occurrence.text, language_of(occurrence.document), language_of(old)
    if not (language and old_language and language.namespace == old_language.namespace):
        return False
    event = next((one for one in project.history.losses.get(name, ()) if one.edit.old_blob == old.blob), None)
    if event is None or not is_recent(event) or name in old_language.builtins:
        return False
    if _names_a_namespace(occurrence, language):
        return False
    declarations = project.outlines.parsed(old).by_name.get(name, ())
    symbols = (one for one in declarations if one.kind is SubjectKind.SYMBOL)
    uses = (_Use(project, occurrence, language, event, old, symbol, owners) for symbol in symbols)
    return any(use.fits_the_declaration() and not use.may_be_supplied_elsewhere() for use in uses)


def _names_a_namespace(occurrence: Occurrence, language: Language) -> bool:
    """Whether this is a module or a namespace, which often has the name that a type had."""
    keywords = "import" if language.namespace == "swift" else "package|namespace|using"
    is_statement = occurrence.follows(rf"\b(?:{keywords}) [\w.\\]*$") and not occurrence.precedes(" ?[=(]")
    return is_statement or occurrence.after.startswith("\\")


@dataclass(frozen=True)
class _Use:
    project: Project
    occurrence: Occurrence
    language: Language
    removal: Event
    old: Document
    symbol: Declaration
    owners: frozenset[str]
    """Every type that lost the name in that change."""

    def fits_the_declaration(self) -> bool:
        """Whether this is how one would reach the symbol."""
        access = _ACCESS.search(self.occurrence.before[-120:])
        if access and access[1] and self._is_owner(_PATH_SEPARATOR.split(access[1])[-1]):
            return True
        if not identifiers.is_distinctive(self.symbol.name):
            return False
        if found := self.project.outlines.parsed(self.occurrence.document).imported.get(self.symbol.name):
            return found.module.removesuffix(f".{self.symbol.scope}") in self.old.code
        return self._fits_after(access[1] or "", access[2]) if access else self._fits_bare()

    def may_be_supplied_elsewhere(self) -> bool:
        if may_have_become_a_dependency(self.removal):
            return True
        after = self.project.after(self.removal)
        if after is not None and self.project.outlines.parsed(after).has_wildcard:
            return True
        return self._may_be_inherited() or self._is_declared_anywhere() or self._wrapped_a_namesake()

    def _is_owner(self, receiver: str) -> bool:
        is_inside = receiver in _SELF and self.occurrence.path == self.old.path
        return bool(self.symbol.scope) and (receiver == self.symbol.scope or is_inside)

    def _fits_after(self, receiver: str, separator: str) -> bool:
        segments = _PATH_SEPARATOR.split(receiver)
        if separator in _VALUE_ACCESS and not segments[-1][:1].isupper():
            is_extension = f".{self.symbol.name}" in self.old.lines[self.symbol.first]
            return self._is_near_its_owner() if self.symbol.scope else is_extension
        if self.symbol.scope:
            return receiver in _SELF and self._is_near_its_owner()
        if not receiver:  # the global namespace, as in `::name`
            return self._fits_bare()
        was_in_the_namespace = all(identifiers.contains(self.old.code, segment) for segment in segments)
        return was_in_the_namespace and not self.project.identity.is_foreign(segments[0])

    def _fits_bare(self) -> bool:
        occurrence, name = self.occurrence, self.symbol.name
        if occurrence.document.syntax is Syntax.SHELL:
            return bool(_COMMAND_START.search(occurrence.before)) and not occurrence.precedes(r"[=./)-]")
        is_variable_or_label = occurrence.follows(r"(?:\$|@|(?<!:):)$") and not name[0].isupper()
        if is_variable_or_label or occurrence.follows(r"#\s*(?:if|elif|undef|include)"):
            return False
        is_used = name[0].isupper() or occurrence.precedes(r"[(<]|::| \{")
        if not (is_used or self.language.calls_without_brackets) or self._is_assigned():
            return False
        return not self.symbol.scope or self._names_its_owner()

    def _is_assigned(self) -> bool:
        """Whether the file has a variable of that name."""
        others = self.occurrence.document.find(self.symbol.name)
        return any(one.precedes(r" *(?:=[^=>]|\|)") and not _ACCESS.search(one.before[-2:]) for one in others)

    def _is_near_its_owner(self) -> bool:
        return len(identifiers.parts(self.symbol.name)) >= _UNMISTAKABLE or self._names_its_owner()

    def _names_its_owner(self) -> bool:
        """Whether the file names an owner, or is named after one, as a test is."""
        document = self.occurrence.document
        stem = identifiers.folded(document.stem)
        return any(
            identifiers.folded(owner) in stem or identifiers.contains(document.code, owner)
            for owner in self.owners
        )

    def _may_be_inherited(self) -> bool:
        first = self.symbol.first
        above = self.old.lines[first - 1].strip() if first else ""
        if _OVERRIDE.search(self.old.lines[first]) or above == "@Override":
            return True
        if self.language.marks_overrides or not self.symbol.scope:
            return False
        heirs = self.project.outlines.parsed(self.project.after(self.removal) or self.old).heirs
        return _has_outsider(self.project, set(heirs.get(self.symbol.scope, ())))

    def _is_declared_anywhere(self) -> bool:
        """Whether a test's helper or an example has the name."""
        name, outlines = self.symbol.name, self.project.outlines
        holders = self.project.tree.holding(name)
        return any(outlines.named(one.path, one.blob, name, [SubjectKind.SYMBOL]) for one in holders)

    def _wrapped_a_namesake(self) -> bool:
        """Whether the old body only passed the call on, or stood in where the platform lacked the name."""
        name, _, _, first, last = self.symbol
        body = "\n".join(self.old.lines[first : last + 1]).partition(name)[2]
        passes_on = re.search(rf"(?<!self)(?<!this)(?:\.|->|::){re.escape(name)}\b", body)
        guard = re.search(rf"(?:ifndef |_exists\(.|defined\??\(.?){re.escape(name)}\b", self.old.code)
        return bool(guard or (passes_on and len(self.owners) < 2))  # with two, one called the other


def _has_outsider(project: Project, types: set[str]) -> bool:
    """Whether one of the types, or of their ancestors, is not the project's or makes up its members."""
    seen, pending = set(types), list(types)
    while pending:
        name = pending.pop()
        sources = (one for one in project.tree.holding(name) if one.role is Role.SOURCE)
        outlines = [outline for outline in map(project.outlines.parsed, sources) if name in outline.by_name]
        if not outlines or any(outline.has_wildcard for outline in outlines):
            return True
        parents = {parent for outline in outlines for parent in outline.heirs.get(name, ())} - seen
        seen |= parents
        pending += parents
    return False
