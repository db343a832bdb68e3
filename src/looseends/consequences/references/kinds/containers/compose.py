"""Compose's services: in its own files, on command lines, in a dev container, and as host names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.roles import Role
from looseends.consequences.references.key_paths import Entries
from looseends.consequences.references.kind import Definition, Definitions, Kind, Reference
from looseends.consequences.references.kinds.containers.commands import compose_command_on
from looseends.consequences.references.kinds.containers.compose_files import (
    HOST,
    ComposeFiles,
    is_compose_file,
    names_in,
)
from looseends.consequences.references.kinds.containers.host_names import is_host
from looseends.model.scan import Subject, SubjectKind

_USES = ("services.*.links|volumes_from|extends", "services.*.network_mode|ipc|pid")
_COMPOSES_TERMS = r"(?i)compose|\bservice|container"


class Services(Kind):
    subject_kind, noun = SubjectKind.SERVICE, "service"

    def defines(self, path: str) -> bool:
        return is_compose_file(path)

    def definitions(self, document: Document) -> Iterator[Definition]:
        return names_in(Entries.strictly(document))

    def references(self, document: Document) -> Iterator[Reference]:
        if is_compose_file(document.path):
            yield from self._in_compose_file(Entries(document))
        elif document.name.endswith("devcontainer.json"):
            file = Entries(document)
            files = self._files.named((name.text for name in file.names("dockerComposeFile")), document)
            for name in file.names("service|runServices"):
                yield Reference(name.text, name, self._files.with_includes(files))
        names = [name for service in self._losers for name in document.find(service)]
        may_run_compose = bool(names) and "compose" in document.text.lower()
        yield from filter(None, (self._in_text(name, may_run_compose) for name in names))

    def resolve(self, reference: Reference, definitions: Definitions) -> Definition | None:
        found = definitions.by_name.get(reference.name, ())
        return next((one for one in found if one.detail in ("", reference.detail)), None)

    def may_define(self, document: Document, reference: Reference | None = None) -> bool:
        return reference is None or reference.name in document.text

    def subject(self, lost: Definition) -> Subject:
        return Subject(lost.name, self.subject_kind, lost.path.rpartition("/")[0])

    def statement(self, lost: Definition, replacement: str | None) -> str:
        statement = super().statement(lost, replacement)
        return statement.replace(self.noun, "host name", 1) if lost.detail == HOST else statement

    def _in_compose_file(self, file: Entries) -> Iterator[Reference]:
        document = file.document
        names = file.names("**.depends_on") + [entry.key_in(document) for entry in file.keys("services.*")]
        for entry in file.values(*_USES):
            value = str(entry.value)
            if entry.path[-1] in ("links", "volumes_from", "extends") or value.startswith("service:"):
                names.append(entry.value_in(document, value.removeprefix("service:").partition(":")[0]))
        for entry in file.values("services.*.extends.service"):
            name, source = entry.value_in(document), file.text_at(*entry.keys[:-1], "file")
            yield Reference(name.text, name, tuple(self._files.named([source or document.name], document)))
        for name in names:
            if name.text in self._losers:
                yield Reference(name.text, name, self._scope(name))

    def _in_text(self, name: Occurrence, may_run_compose: bool) -> Reference | None:
        document = name.document
        if may_run_compose and (command := compose_command_on(name)):
            files = self._files.named(command.files, document)
            if len(files) == len(command.files) > 0:
                return Reference(name.text, name, self._files.with_includes(files), doubt=_shown_here(name))
            is_unclear = command.is_wrapped or command.files or self.project.tree.holding("COMPOSE_FILE")
            scope = self._scope(name, widely=bool(is_unclear))
            return Reference(name.text, name, scope, doubt=_shown_here(name) or self._none_left(scope))
        if is_host(name):
            scope = self._scope(name, widely=not is_compose_file(document.path))
            doubt = _shown_here(name) or self._none_left(scope) or self._another_host(name)
            return Reference(name.text, name, scope, HOST, doubt)
        if document.is_prose and name.code_span == name.text and re.search(_COMPOSES_TERMS, name.passage):
            scope = self._scope(name, widely=True)
            is_called_one = may_run_compose and (
                name.precedes(r"`+ service\b") or name.follows(r"service `+$")
            )
            doubt = None if is_called_one else "it has the service's name, but may mean something else"
            return Reference(
                name.text, name, scope, HOST, doubt or _shown_here(name) or self._none_left(scope)
            )
        return None

    def _scope(self, name: Occurrence, widely: bool = False) -> tuple[str, ...]:
        """Return the narrowest set of files that lost the name: the default ones, their folder, or all."""
        files, document = self._files, name.document
        own = [document.path] if is_compose_file(document.path) else []
        near = files.near(document)
        choices: list[Sequence[str]] = [[*own, *near]]
        if not widely:
            choices.insert(0, [*own, *files.defaults(near)])
        if not own and not document.folder.startswith(("example", "sample")):
            choices.append([path for path in files.all if not re.search(r"example|sample|test", path)] + near)
        scopes = [files.with_includes(choice) for choice in choices]
        return next((scope for scope in scopes if not self._losers[name.text].isdisjoint(scope)), ())

    def _none_left(self, scope: Sequence[str]) -> str | None:
        is_left = not self.project.tree.files.isdisjoint(scope)
        return None if is_left else "the whole Compose file is gone, so this may mean the reader's own"

    def _another_host(self, name: Occurrence) -> str | None:
        if name.role is Role.TEST:
            return "a test may use any host name"
        if "." in name.text:
            return "a name with a dot may resolve outside Compose"
        spelled = re.escape(name.text)
        for document in self.project.tree.holding(name.text):
            is_upstream = f"upstream {name.text} " in document.text and not name.after.startswith(":")
            is_service = "kind: Service" in document.text and re.search(rf"name: {spelled}\s", document.text)
            if is_upstream or is_service:
                return f"`{document.path}` defines a host of that name too"
        return "Kubernetes has its own host names" if "apiVersion:" in name.document.text else None

    @cached_property
    def _files(self) -> ComposeFiles:
        return ComposeFiles(self.project)

    @cached_property
    def _losers(self) -> dict[str, set[str]]:
        """For each name, the files that lost it. One that moved to another file is not lost."""
        losers, version = defaultdict(set), self.project.tree.version
        for change in self.project.history.changes:
            lost: list[tuple[str, str, str]] = []
            gained: set[tuple[str, str]] = set()
            for edit in change.edits:
                if is_compose_file(edit.old_path or "") or is_compose_file(edit.new_path or ""):
                    old = _names(version(edit.old_path, edit.old_blob))
                    new = _names(version(edit.new_path, edit.new_blob))
                    paths = filter(None, (edit.old_path, edit.new_path))
                    lost += [(path, *one) for path in paths for one in old - new]
                    gained |= new - old
            for path, name, detail in lost:
                if (name, detail) not in gained:
                    losers[name].add(path)
        return dict(sorted(losers.items()))


KINDS = (Services,)


def _names(document: Document | None) -> set[tuple[str, str]]:
    return {(one.name, one.detail) for one in names_in(Entries(document))} if document else set()


def _shown_here(name: Occurrence) -> str | None:
    """A tutorial may show a Compose file of its own, and a CI job starts services of its own."""
    text, spelled = name.document.text, re.escape(name.text)
    may_show = name.document.is_prose or (name.role is Role.CI and is_host(name))
    if may_show and "services:" in text and re.search(rf"(?m)^ +(?:{spelled}:|alias: {spelled}) *$", text):
        return "this file defines a service of that name itself"
    return None
