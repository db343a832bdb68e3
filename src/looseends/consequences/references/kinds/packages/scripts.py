"""Package scripts, make targets, just recipes, Taskfile tasks and nox sessions, each in its own file."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from looseends.consequences.declarations import manifests
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.structure import entries_of
from looseends.consequences.references.kind import Definition, Reference, UnreadableError
from looseends.consequences.references.kinds.packages import script_calls
from looseends.consequences.references.kinds.packages.commands import names_in
from looseends.consequences.references.kinds.packages.folders import joined, working_folder
from looseends.consequences.references.kinds.packages.package_kind import (
    PackageKind,
    Scope,
    doubt_about,
    line_of,
)
from looseends.consequences.references.kinds.packages.script_calls import Call
from looseends.model.scan import Subject, SubjectKind
from looseends.text import identifiers

_PROGRAMS = {"tsc": "typescript", "changeset": "changesets"}  # not named after their packages


class Scripts(PackageKind):
    subject_kind, noun = SubjectKind.SCRIPT, "script"
    runner: str

    def definitions(self, document: Document) -> Iterator[Definition]:
        manifest = manifests.read(document)
        if not manifest.readable:
            raise UnreadableError
        yield from (
            Definition(name, self.line_of(document, name)) for name in dict.fromkeys(manifest.scripts)
        )

    def references(self, document: Document) -> Iterator[Reference]:
        for call in script_calls.BY_RUNNER[self.runner](document):
            name = call.name.text
            if self.is_provided(call):
                continue
            # A page may leave the folder unsaid. That is of no account when no package has the script.
            holders = self._holders.get(name, [])
            scope = self.scope_of(call) if holders else None
            if scope is None or set(scope).isdisjoint(holders):
                yield Reference(name, call.name, scope, doubt=_doubt(call, holders))
        for need in self.prerequisites(document) if self.defines(document.path) else ():
            if not self.is_provided(Call(need)):
                yield Reference(need.text, need, self.package_at(document.folder))

    def subject(self, lost: Definition) -> Subject:
        return Subject(lost.name, self.subject_kind, self.runner)

    def search_terms(self, lost: Definition) -> Sequence[str]:
        return [lost.name]

    def line_of(self, document: Document, name: str) -> int:
        rule = re.search(rf"(?m)^(?:[ \t]*|@|def ){re.escape(name)}(?![\w-])(?:.*:|\()", document.text)
        return document.index_at(rule.start()) if rule else line_of(document, name, '"scripts"')

    def scope_of(self, call: Call) -> Scope:
        return self.package_at(working_folder(self.project.tree, call.name, *call.folders))

    def is_provided(self, call: Call) -> bool:
        """Whether the call works without a script of its name."""
        return False

    def prerequisites(self, document: Document) -> Iterator[Occurrence]:
        """Yield the names by which a file's scripts need each other."""
        return iter(())

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path, manifest in self.current.items():
            for name in manifest.scripts:
                index.setdefault(name, []).append(path)
        return index


class NpmScripts(Scripts):
    runner, manifest_names = "npm", r"package\.json"

    def references(self, document: Document) -> Iterator[Reference]:
        yield from super().references(document)
        for entry in (entries_of(document) or ()) if document.name in ("turbo.json", "turbo.jsonc") else ():
            is_task = len(entry.keys) == 2 and entry.keys[0] in ("tasks", "pipeline")
            if is_task or (entry.value and entry.path[-1] == "dependsOn"):
                place = entry.key_in(document) if is_task else entry.value_in(document)
                package, _, name = place.text.lstrip("^").rpartition("#")
                yield Reference(name, place, self.package_named(package))

    def scope_of(self, call: Call) -> Scope:
        if not call.package:
            return super().scope_of(call)
        name = call.package.strip("{}")
        scoped = [scope for own, scope in self.packages.items() if own.endswith(f"/{name}")]
        path = joined(name, "package.json")
        return self.package_named(name) or ((path,) if path in self.current else next(iter(scoped), None))

    def is_provided(self, call: Call) -> bool:
        name = call.name.text
        if name == "start" and "server.js" in self.project.tree.files:
            return True
        program = _PROGRAMS.get(name, name)
        required = (one for manifest in self.current.values() for one in manifest.dependencies)
        return call.may_be_a_program and any(program in one.lstrip("@").split("/") for one in required)


class ComposerScripts(Scripts):
    runner, manifest_names = "composer", r"composer\.json"

    def prerequisites(self, document: Document) -> Iterator[Occurrence]:
        for found in re.finditer(r'"@([\w:-]+)[" ]', document.text):
            yield Occurrence(document, *found.span(1))


class MakeTargets(Scripts):
    runner, manifest_names = "make", r"(?:GNUm|[mM])akefile|.+\.mk"

    def package_at(self, folder: str | None) -> Scope:
        """A makefile also has the targets of those that it includes."""
        scope = super().package_at(folder)
        own = [self.project.tree.documents[path] for path in scope or () if path in self.current]
        is_whole = any(one.suffix != "mk" for one in own)
        return (
            scope if is_whole and not any(re.search(r"(?m)^[-s]?include ", one.text) for one in own) else None
        )

    def is_provided(self, call: Call) -> bool:
        """A target may also come from a pattern rule or a variable, or be a file."""
        name = call.name.text
        paths = self.current.keys() & (self.scope_of(call) or self.current)
        is_made = any(_matches(rule, name) for path in paths for rule in self.current[path].scripts)
        return is_made or joined(call.name.document.folder, name) in self.project.tree.files

    def prerequisites(self, document: Document) -> Iterator[Occurrence]:
        for rule in re.finditer(
            r"(?m)^[\w.%$][^:=#\n]*+::?(?![:=])((?:[^=;#\n\\]|\\\n)*+)(?!=)", document.text
        ):
            names = names_in(Occurrence(document, *rule.span(1)))
            yield from (one for one in names if not one.follows(r"[$({%]$") and not one.precedes(r"[$%]"))


class JustRecipes(Scripts):
    runner, manifest_names = "just", r"\.?[jJ]ustfile|.+\.just"

    def package_at(self, folder: str | None) -> Scope:
        return None if any(path.endswith(".just") for path in self.current) else super().package_at(folder)

    def prerequisites(self, document: Document) -> Iterator[Occurrence]:
        for rule in re.finditer(r"(?m)^(?:alias [\w-]+ *:=|@?[\w-]++[^:\n]*+:(?!=))([^#\n]*)", document.text):
            names = names_in(Occurrence(document, *rule.span(1)))
            yield from (one for one in names if not one.follows(r"\([\w-]+ [^)]*$"))  # an argument


class Tasks(Scripts):
    runner, manifest_names = "task", r"[tT]askfile(?:\.dist)?\.ya?ml"

    def prerequisites(self, document: Document) -> Iterator[Occurrence]:
        entries = (one for one in entries_of(document) or () if one.value and len(one.path) > 2)
        return (one.value_in(document) for one in entries if one.path[-1] in ("deps", "task"))


class NoxSessions(Scripts):
    runner, manifest_names = "nox", r"noxfile\.py"


KINDS = (NpmScripts, ComposerScripts, MakeTargets, JustRecipes, Tasks, NoxSessions)


def _matches(rule: str, name: str) -> bool:
    fixed = re.split(r"%|\$[({]\w+[)}]", rule)
    is_pattern = len(fixed) == 2 and (any(fixed) or rule == "%")
    return is_pattern and name.startswith(fixed[0]) and name.endswith(fixed[1])


def _doubt(call: Call, holders: Sequence[str]) -> str | None:
    occurrence, document = call.name, call.name.document
    name = re.escape(occurrence.text)
    if document.is_prose and re.search(rf'(?m)"{name}"\s*:|^{name}:', document.text):
        return "the page defines a script of this name, for the reader's project"
    if holders and not (call.folders or call.package):
        if "dockerfile" in document.name.lower() or "compose" in document.name:
            return f"in an image, it may run the script of {holders[0]}"
        section = document.words_of(document.section_at(occurrence.index)) if document.is_prose else ""
        for path in holders:
            folder = path.rpartition("/")[0].rpartition("/")[2] or "root"
            if identifiers.contains(section.lower(), folder.lower()):
                return f"it may mean the script of {path}"
    return doubt_about(occurrence)
