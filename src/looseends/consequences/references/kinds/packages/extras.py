"""A Python package's extras and dependency groups, and the requirements and installers that ask for them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.structure import entries_of
from looseends.consequences.references.kind import Definition, Definitions, Reference, UnreadableError
from looseends.consequences.references.kinds.packages.commands import Command, commands_in, names_in
from looseends.consequences.references.kinds.packages.folders import working_folder
from looseends.consequences.references.kinds.packages.package_kind import (
    PackageKind,
    Scope,
    called,
    cues,
    doubt_about,
    normalized,
)
from looseends.consequences.references.kinds.packages.python_metadata import EXTRA, GROUP, extras_and_groups
from looseends.consequences.subjects import audience
from looseends.model.scan import Subject, SubjectKind

_EITHER = "either"
_OPTIONS = {
    "uv": {EXTRA: "--extra --no-extra --optional", GROUP: "--group --only-group --no-group"},
    "poetry": {EXTRA: "-E --extras", GROUP: "--with --without --only --group -G"},
    "pdm": {_EITHER: "-G -dG --group --with --without"},
    "pip": {GROUP: "--group"},
    "pip3": {GROUP: "--group"},
    "pip-compile": {EXTRA: "--extra"},
    "flit": {EXTRA: "--extras"},
}
# As tox, Read the Docs, Hatch, uv and PEP 735 name them.
_KEYS = {
    EXTRA: ("extras", "extra_requirements", "features", "extra"),
    GROUP: ("dependency_groups", "dependency-groups", "include-group", "include-groups", "default-groups"),
}
_SETTINGS = ("pyproject.toml", "hatch.toml", "tox.toml", "uv.toml", ".readthedocs.yml", ".readthedocs.yaml")
_BRACKETS = re.compile(r"\\?\[([\w, .-]{1,200})\\?\]")
_REQUIRED = re.compile(r"""(?:^|[\s"'`=(])([\w./-]+)["']?$""")
_SHOWN = re.compile(r"optional-dependencies\]|extras_require|\[dependency-groups\]")
_INI_SETTING = re.compile(r"(?m)^(extras|dependency_groups)[ \t]*=(.*(?:\n[ \t]+.*)*)")


class _OptionalDependencies(PackageKind):
    manifest_names = r"pyproject\.toml|setup\.(?:cfg|py)"

    def definitions(self, document: Document) -> list[Definition]:
        return [one for one in extras_and_groups(document) if one.detail == self.noun]

    def references(self, document: Document) -> Iterator[Reference]:
        here = self.package_at(document.folder)
        yield from (
            Reference(name.text, name, here) for name, sort in _settings(document) if sort == self.noun
        )
        for name, doubt in called(document, self.noun.split()[-1]) if document.is_prose else ():
            yield Reference(name.text, name, here if len(self.packages) < 2 else None, doubt=doubt)
        for command in commands_in(document, *_OPTIONS):
            if not command.has("add", "tool"):  # these make the group, or name another package's extra
                yield from self._options(command)

    def resolve(self, reference: Reference, definitions: Definitions) -> Definition | None:
        return next(
            (one for one in definitions.all if normalized(one.name) == normalized(reference.name)), None
        )

    def search_terms(self, lost: Definition) -> Sequence[str]:
        return [lost.name, normalized(lost.name), normalized(lost.name).replace("-", "_")]

    def subject(self, lost: Definition) -> Subject:
        return Subject(lost.name, self.subject_kind, lost.path.rpartition("/")[0])

    def _options(self, command: Command) -> Iterator[Reference]:
        options = _OPTIONS[command.program.text]
        own, either = (command.names(*options.get(sort, "").split()) for sort in (self.noun, _EITHER))
        for name in (*own, *either):
            moves = (one.text for one in command.values("--directory", "--project", "-C", "-P"))
            scope = self.package_at(working_folder(self.project.tree, command.program, *moves))
            for package in command.values("--package"):
                scope = self.package_named(package.text)
            if name in own or name.text not in self._extras_and_groups(scope):
                yield Reference(name.text, name, scope, doubt=_doubt_about_folder(name))

    def _extras_and_groups(self, scope: Scope) -> Iterator[str]:
        for path in self.current.keys() & (scope or self.current):
            with suppress(UnreadableError):
                yield from (one.name for one in extras_and_groups(self.project.tree.documents[path]))


class Groups(_OptionalDependencies):
    subject_kind, noun = SubjectKind.GROUP, GROUP


class Extras(_OptionalDependencies):
    subject_kind, noun = SubjectKind.EXTRA, EXTRA

    def references(self, document: Document) -> Iterator[Reference]:
        yield from super().references(document)
        yield from self._requirements(document)

    def _requirements(self, document: Document) -> Iterator[Reference]:
        """Read `name[a,b]` and `./folder[a,b]`."""
        for brackets in _BRACKETS.finditer(document.text):
            start = brackets.start()
            required = _REQUIRED.search(document.text[max(0, start - 80) : start].rpartition("\n")[2])
            if required is None:
                continue
            listed, target = Occurrence(document, *brackets.span(1)), required[1]
            is_code = not (document.is_prose or document.is_setup) and listed.region is Region.CODE
            if is_code or listed.precedes(r"\][(\[]"):  # an index, or a link
                continue
            scope = self.package_named(target)
            is_named = scope is not None
            is_installed = listed.follows(r"install|\badd\b|\bsync\b|-e\b|--with|--from|--editable")
            if (
                not scope
                and (target.startswith(".") or "/" in target)
                and (is_installed or document.is_setup)
            ):
                folder = working_folder(self.project.tree, listed, target)
                scope = self.package_at(folder) or (tuple(self.current) if target == "." else None)
            for name in names_in(listed) if scope else ():
                yield Reference(
                    name.text, name, scope, doubt=doubt_about(name) if is_named else _doubt_about_folder(name)
                )


KINDS = (Extras, Groups)


def _doubt_about_folder(name: Occurrence) -> str | None:
    """A command that names no package installs the one in the reader's folder."""
    document = name.document
    is_theirs = cues.found("readers_package", " ".join([document.path, *name.headings]))
    if (
        document.is_prose
        and not audience.is_for_contributors(name)
        and (is_theirs or _SHOWN.search(document.text))
    ):
        return "the page may be about the reader's own package"
    return doubt_about(name)


def _settings(document: Document) -> Iterator[tuple[Occurrence, str]]:
    if document.name in ("tox.ini", "setup.cfg", "pyproject.toml"):
        for found in _INI_SETTING.finditer(document.code):
            for name in names_in(Occurrence(document, *found.span(2))):
                is_factor = name.precedes(r"[\w,!{}-]*:")
                if not is_factor and not found[2].lstrip().startswith(("[", "{")):
                    yield name, EXTRA if found[1] == "extras" else GROUP
    if document.name in _SETTINGS or document.name.startswith("readthedocs."):
        for entry in entries_of(document) or ():
            # The extras of a dependency, a group that is itself called `extras`, and a crate's features.
            is_foreign = any(key.endswith(("dependencies", "maturin")) for key in entry.path[:-1])
            is_foreign = is_foreign or entry.path[:-1] == ("dependency-groups",)
            for sort, keys in _KEYS.items():
                if entry.value and entry.path[-1] in keys and not is_foreign:
                    yield entry.value_in(document), sort
