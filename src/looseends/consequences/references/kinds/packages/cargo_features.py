"""A crate's features, and the commands, manifests, conditions and sentences that name them."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.structure import entries_of
from looseends.consequences.references.kind import Definition, Reference, UnreadableError
from looseends.consequences.references.kinds.packages.commands import (
    Command,
    arguments_of,
    commands_in,
    names_in,
)
from looseends.consequences.references.kinds.packages.folders import working_folder
from looseends.consequences.references.kinds.packages.package_kind import PackageKind, Scope, called, line_of
from looseends.model.scan import SubjectKind

_PROGRAMS = ("cargo", "cross", "maturin", "wasm-pack", "trunk")
_CONDITION = re.compile(r'\bfeature\s*=\s*"([\w.+-]+)"')
_FEATURE_LIST = re.compile(r"(?<![\w-])features\s*=\s*\[([^\[\]]{1,1000})\]")
# The dependency that a list belongs to: the inline table that is still open, or else the last heading.
_DEPENDENCY = re.compile(r"([\w-]+)\s*=\s*\{[^{}]*$|dependencies\.([\w-]+)\](?:[^\[]|= ?\[)*$")
_RENAMED = re.compile(r'package\s*=\s*"([\w-]+)"')
_REACH = 300


class Features(PackageKind):
    subject_kind, noun = SubjectKind.FEATURE, "feature"
    manifest_names = r"Cargo\.toml"
    marks = ("eature", " -F")

    def definitions(self, document: Document) -> list[Definition]:
        try:
            data = tomllib.loads(document.text)
            features = data.get("features", {})
            # An optional dependency is a feature too, unless a feature enables it as `dep:name`.
            hidden = {
                item.removeprefix("dep:") for items in features.values() for item in items if ":" in item
            }
            implicit = [name for name in _optional(data) if name not in hidden and name not in features]
        except (ValueError, AttributeError, TypeError, RecursionError) as error:
            raise UnreadableError from error
        return [
            *(Definition(name, line_of(document, name, "[features]")) for name in features),
            *(Definition(name, line_of(document, name, "dependencies")) for name in implicit),
        ]

    def references(self, document: Document) -> Iterator[Reference]:
        here = self._crate_at(document.folder)
        for command in _commands(document):
            for name in command.names("--features", "-F"):
                yield from self._qualified(name, self._crate_of(command))
        yield from self._of_dependencies(document)
        if document.name == "Cargo.toml" and self.defines(document.path):
            for entry in entries_of(document) or ():
                is_own = entry.path[0] == "features" or entry.path[-1] == "required-features"
                if entry.value and (is_own or entry.path[-3:] == ("docs", "rs", "features")):
                    yield from self._qualified(entry.value_in(document), here)
        for found in _CONDITION.finditer(document.text) if document.suffix == "rs" and here else ():
            if document.region_at(found.start()) is Region.CODE:
                yield Reference(found[1], Occurrence(document, *found.span(1)), here)
        for name, doubt in (
            called(document, "feature") if document.is_prose or document.suffix == "rs" else ()
        ):
            # A page may speak of any crate of the workspace.
            is_shared = len(self.packages) > 1 and self._is_defined_anywhere(name.text)
            shared = "another crate here has a feature of this name" if is_shared else None
            is_named = any(word in self.packages for word in re.findall(r"[\w-]+", name.line))
            yield Reference(name.text, name, here, doubt=doubt or (shared if is_named or not here else None))

    def _qualified(self, name: Occurrence, scope: Scope) -> Iterator[Reference]:
        """`crate/feature` is a feature of that crate, if it is one of ours."""
        crate, _, feature = name.text.rpartition("/")
        scope = self.package_named(crate.rstrip("?")) if crate else scope
        if (scope or not crate) and ":" not in feature:
            yield Reference(feature, Occurrence(name.document, name.end - len(feature), name.end), scope)

    def _of_dependencies(self, document: Document) -> Iterator[Reference]:
        for found in _FEATURE_LIST.finditer(document.text):
            owner = _DEPENDENCY.search(document.text, max(0, found.start() - _REACH), found.start())
            renamed = owner and _RENAMED.search(owner[0] + Occurrence(document, *found.span()).after)
            scope = owner and self.package_named(renamed[1] if renamed else owner[1] or owner[2])
            # Without a path, a manifest requires the published crate, which keeps its features.
            table = owner[0] + Occurrence(document, *found.span()).after if owner else ""
            is_published = document.name == "Cargo.toml" and not re.search(r"\b(?:path|workspace)\b", table)
            for name in names_in(Occurrence(document, *found.span(1))) if scope and not is_published else ():
                if name.is_between("\"'", "\"'"):
                    yield Reference(name.text, name, scope or None)

    def _crate_of(self, command: Command) -> Scope:
        words = command.operands(("--features", "-F", "--path", "--git", "--version", "--branch", "--tag"))
        is_fetched = len(words) > 1 and words[0].text in ("add", "install", "binstall")
        if named := (words[1:2] if is_fetched else command.values("-p", "--package")):
            crates = (self.package_named(one.text.partition("@")[0]) for one in named)
            is_unknown = any("$" in one.text for one in named)
            return None if is_unknown else tuple(path for crate in crates for path in crate or ())
        if command.has("--workspace", "--all"):
            return None
        paths = (
            one.text.removesuffix("Cargo.toml") or "." for one in command.values("--manifest-path", "--path")
        )
        return self._crate_at(working_folder(self.project.tree, command.program, *paths))

    def _crate_at(self, folder: str | None) -> Scope:
        """The root of a workspace may be no crate, and then stands for them all."""
        scope = self.package_at(folder)
        return scope if scope and any(self.current[scope[0]].packages) else None

    def _is_defined_anywhere(self, name: str) -> bool:
        texts = (self.project.tree.documents[path].text for path in self.current)
        return any(f"\n{name} = [" in text for text in texts)


KINDS = (Features,)


def _optional(data: dict[str, Any]) -> Iterator[str]:
    for table in (data, *data.get("target", {}).values()):
        for name, details in (
            *table.get("dependencies", {}).items(),
            *table.get("build-dependencies", {}).items(),
        ):
            if isinstance(details, dict) and details.get("optional"):
                yield name


def _commands(document: Document) -> Iterator[Command]:
    """CI also keeps cargo's arguments apart from the command, in a matrix or an action's input."""
    yield from commands_in(document, *_PROGRAMS)
    for option in document.find("--features") if document.is_setup else ():
        if option.follows(r"""(?:[:=]|^\s*-) *["']?(?:--[\w-]+ )*$"""):
            yield Command(option, [option, *arguments_of(option)])
