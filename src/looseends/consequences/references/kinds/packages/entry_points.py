"""The programs that a package installs, and the command lines that run them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from looseends.consequences.declarations import manifests
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.history import Event
from looseends.consequences.references.kind import Definition, Reference, UnreadableError
from looseends.consequences.references.kinds.packages.commands import words_before
from looseends.consequences.references.kinds.packages.package_kind import PackageKind, line_of
from looseends.model.scan import Subject, SubjectKind
from looseends.text.identifiers import folded

_INSTALLED_AT = r"(?:\bs?bin|\bScripts|target/(?:[\w-]+/)?(?:release|debug))/$"
_LAUNCHED = (
    r"(?:\b(?:(?:uv|poetry|pdm|pipenv|hatch|pipx) run|(?:npm|pnpm|yarn) exec|npx|bunx|which)(?: --?[\w-]*)* "
    r"|--bin[ =]|--entrypoint[ =]|\bExec\w+=-?|^command ?= ?"
    r"""|\b(?:ENTRYPOINT|CMD|command|entrypoint|entry|run)["']?:? *\[? *["']?"""
    r"""|\b(?:run|call|check_call|check_output|Popen|spawn|spawnSync|execa|cargo_bin!?)\(\[?["'])$"""
)
_PROCESS_TYPE = r"^[\w-]+: *$"  # in a Procfile
_ARGUMENTS = r" +(?:--?[a-zA-Z]|[\w./<\[$\"'\\])"
_ONLY_RUNS = ("sh", "bash", "mk")


class EntryPoints(PackageKind):
    subject_kind, noun = SubjectKind.ENTRY_POINT, "command"
    manifest_names = r"pyproject\.toml|setup\.(?:cfg|py)|package\.json|Cargo\.toml"

    def defines(self, path: str) -> bool:
        return manifests.is_own(path) and super().defines(path)

    def definitions(self, document: Document) -> Iterator[Definition]:
        manifest = manifests.read(document)
        if not manifest.readable:
            raise UnreadableError
        heading = "scripts" if document.suffix in ("py", "cfg") or "pyproject" in document.name else "bin"
        yield from (Definition(name, line_of(document, name, heading)) for name in manifest.programs)

    def references(self, document: Document) -> Iterator[Reference]:
        for name in self._retired:
            for occurrence in document.find(name):
                if occurrence.precedes(r"[-/:=(@\[]|\.\w| =") or occurrence.follows(r"[-.@]$"):
                    continue
                if _is_launched(occurrence) or _starts_a_command(occurrence):
                    yield Reference(name, occurrence, doubt=self._doubt(occurrence))
                elif occurrence.code_span == name and folded(name) not in self.project.identity.names:
                    is_plain = name.isalnum()
                    yield Reference(
                        name, occurrence, doubt="it may not mean the command" if is_plain else None
                    )

    def search_terms(self, lost: Definition) -> Sequence[str]:
        return [lost.name]

    def subject(self, lost: Definition) -> Subject:
        return Subject(lost.name, self.subject_kind)

    @cached_property
    def _retired(self) -> list[str]:
        """Any word may start a command, so only the names that an edit took out are looked for."""
        cache = self.project.tree.cache
        lost = {
            name
            for event in self.events
            if event.edit.lost
            for name in cache.recall(f"programs {event.edit.old_blob}", partial(self._programs_before, event))
        }
        lost -= {name for manifest in self.current.values() for name in manifest.programs}
        return sorted(name for name in lost if not self._is_provided(name))

    def _programs_before(self, event: Event) -> list[str]:
        before = self.project.before(event)
        if before is None:
            return []
        key = {"package.json": '"bin"', "Cargo.toml": "bin"}.get(before.name, "scripts")
        return manifests.read(before).programs if key in before.text else []

    def _is_provided(self, name: str) -> bool:
        """Whether a dependency, a script or Cargo's layout gives a program of this name."""
        tree = self.project.tree
        files = (path for file in (name, f"{name}.rs") for path in tree.by_name.get(file, ()))
        if any(re.search(r"(?:^|/)(?:bin|scripts)/[^/]+$", path) for path in files):
            return True
        crates = (tree.documents[path] for path in self.package_named(name) or () if path in tree.documents)
        has_default = any(
            one.name == "Cargo.toml"
            and tree.exists(f"{one.folder}/src/main.rs".lstrip("/"))
            and "src/main.rs" not in one.text
            for one in crates
        )
        return has_default or folded(name) in self.project.identity.dependencies

    def _doubt(self, occurrence: Occurrence) -> str | None:
        if occurrence.region is Region.SAMPLE and occurrence.follows(r'": ?"$'):
            return "it is in the reader's own settings, where another package may provide it"
        is_output = occurrence.region is Region.SAMPLE and occurrence.precedes(r" v?\d+\.\d|(?: [a-z]+){4}")
        return "it may be output, and not a command" if is_output else None


KINDS = (EntryPoints,)


def _is_launched(occurrence: Occurrence) -> bool:
    is_process = occurrence.document.name.startswith("Procfile") and occurrence.follows(_PROCESS_TYPE)
    is_running = not occurrence.is_running_text or occurrence.code_span is not None
    return is_process or (is_running and (occurrence.follows(_INSTALLED_AT) or occurrence.follows(_LAUNCHED)))


def _starts_a_command(occurrence: Occurrence) -> bool:
    document = occurrence.document
    is_shown = occurrence.code_span is not None or occurrence.region is Region.SAMPLE
    is_script = document.suffix in _ONLY_RUNS or occurrence.before.startswith("\t")
    if not (is_shown or occurrence.is_live_setup) or words_before(occurrence):
        return False
    if occurrence.precedes(_ARGUMENTS):
        is_sentence = occurrence.region is Region.STRING and not occurrence.after.startswith(" -")
        return not is_sentence or occurrence.follows(r"""(?:run|command|start)\w*["']?: ?["']$""")
    is_prompted = occurrence.follows(r"^\s*\$ $") or (is_script and occurrence.is_live_setup)
    return is_prompted and not occurrence.after.strip() and not occurrence.before.endswith(("=", '"'))
