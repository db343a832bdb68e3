"""All that a version of a file declares and imports, cached by blob id."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from looseends.consequences.declarations import Declaration, manifests, parser
from looseends.consequences.declarations.conventions import declared_by_convention, declared_near
from looseends.consequences.declarations.languages import BY_SUFFIX
from looseends.consequences.declarations.languages.language import Language
from looseends.consequences.declarations.parser import Import
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region, Syntax
from looseends.consequences.files.roles import Role
from looseends.consequences.files.tree import Tree
from looseends.model.scan import SubjectKind
from looseends.store.cache import Cache

_SCRIPT_SUFFIXES = {Syntax.PYTHON: "py", Syntax.JAVASCRIPT: "js", Syntax.RUBY: "rb", Syntax.PHP: "php"}
_SHELL_SHEBANG = re.compile(r"#!.{0,80}\b(?:(?:ba|da|k|z)?sh|bats)\b")
_KINDS = {kind.value: kind for kind in SubjectKind}
# The others can be derived: the field `dry_run` may declare the flag `--dry-run`.
_SPELLED_OUT = {SubjectKind.SYMBOL, SubjectKind.PARAMETER, SubjectKind.ENV, SubjectKind.CONFIG_KEY}
_DECLARES_ON_A_RECEIVER = re.compile(r"\b(?:def|fun|va[lr]) [^=]*$")  # `def self.name`, `fun String.name`
_ONLY_A_USE = re.compile(r"(?:[=+|]|\s\?|\b(?:return|if|in|not|and|or|new|await|raise|import)) $|[\[@!]$")


def language_of(document: Document) -> Language | None:
    if document.is_prose or document.role is Role.FOREIGN:
        return None
    if not document.suffix and _SHELL_SHEBANG.match(document.text):
        return BY_SUFFIX["sh"]
    return BY_SUFFIX.get(document.suffix or _SCRIPT_SUFFIXES.get(document.syntax, ""))


@dataclass(frozen=True)
class Outline:
    declarations: list[Declaration]
    imports: list[Import]
    heirs: dict[str, list[str]]
    has_wildcard: bool

    @cached_property
    def by_name(self) -> dict[str, list[Declaration]]:
        index = defaultdict(list)
        for declaration in self.declarations:
            index[declaration.name].append(declaration)
        return dict(index)

    @cached_property
    def imported(self) -> dict[str, Import]:
        """Each import, under its own name and its alias."""
        return {name: found for found in self.imports for name in (found.original, found.local)}


_EMPTY = Outline([], [], {}, False)


class Outlines:
    def __init__(self, tree: Tree, cache: Cache) -> None:
        self._tree = tree
        self._cache = cache
        self._parsed: dict[tuple[str, str], Outline] = {}
        self._remembered: dict[str, list[Declaration]] = {}

    def parsed(self, document: Document) -> Outline:
        """Return the symbols, parameters and imports; none for a language without a grammar."""
        key = (document.suffix, document.blob)
        if key not in self._parsed:
            self._parsed[key] = self._parse(document)
        return self._parsed[key]

    def conventional(self, path: str | None, blob: str | None, kind: SubjectKind) -> list[Declaration]:
        """Return the declarations that a manifest or a library call makes."""
        if manifests.is_manifest(path or ""):
            declared = self._remember("manifest", path, blob, manifests.declared)
            return [found for found in declared if found.kind is kind]
        return self._remember(kind, path, blob, lambda document: declared_by_convention(document, kind))

    def named(
        self, path: str | None, blob: str | None, name: str, kinds: Sequence[SubjectKind]
    ) -> list[Declaration]:
        """Return the declarations of one name. This parses the file only if it has to."""
        if _SPELLED_OUT.isdisjoint(kinds):
            return [one for kind in kinds for one in self.conventional(path, blob, kind) if one.name == name]

        def read(document: Document) -> list[Declaration]:
            found = declared_near(document, name, kinds)
            if any(map(_may_declare, document.find(name))):
                found += [one for one in self.parsed(document).by_name.get(name, ()) if one.kind in kinds]
            return found

        return self._remember(" ".join([name, *kinds]), path, blob, read)

    def _parse(self, document: Document) -> Outline:
        language = language_of(document)
        if language is None:
            return _EMPTY
        stored = document.recall(language.name, lambda: parser.parse(document.text, language))
        declarations, imports, heirs, has_wildcard = stored
        return Outline(_revive(declarations), [Import(*row) for row in imports], heirs, has_wildcard)

    def _remember(
        self,
        question: str,
        path: str | None,
        blob: str | None,
        read: Callable[[Document], Iterable[Declaration]],
    ) -> list[Declaration]:
        key = ascii((question, path, blob))
        if key not in self._remembered:
            if (stored := self._cache.get(key)) is None:
                document = self._tree.version(path, blob)
                stored = list(read(document)) if document and document.role is not Role.FOREIGN else []
                if document is not None:  # a partial clone may get the blob later
                    self._cache.put(key, stored)
            self._remembered[key] = _revive(stored)
        return self._remembered[key]


def _may_declare(occurrence: Occurrence) -> bool:
    is_member_access = occurrence.before.endswith(".") and not occurrence.precedes(r" ?[=:]")
    if occurrence.before.endswith(("$", "${")):  # a shell script reads its environment within strings too
        return not occurrence.is_written
    if is_member_access and not _DECLARES_ON_A_RECEIVER.search(occurrence.before):
        return False
    if _ONLY_A_USE.search(occurrence.before[-10:]):
        return False
    return occurrence.region is Region.CODE or occurrence.before.endswith(("define('", 'define("'))


def _revive(rows: list[Declaration]) -> list[Declaration]:
    """Rebuild declarations from the lists and strings that the JSON cache returns."""
    return [Declaration(name, _KINDS[kind], scope, first, last) for name, kind, scope, first, last in rows]
