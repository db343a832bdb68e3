"""Full names in Java, Kotlin, C# and PHP, such as `io.acme.store.Cache` and `Acme\\Store\\Cache`.

Imports, config and docs spell the package out, so they break when a type moves and keeps its name.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.roles import Role, role_of
from looseends.consequences.project import Project
from looseends.consequences.references.kind import Definition, Kind, Reference
from looseends.consequences.subjects.shared_namespace import is_recent, may_have_become_a_dependency
from looseends.model.scan import Subject, SubjectKind

_SUFFIXES = (".java", ".kt", ".cs", ".php")
_PACKAGE = re.compile(r"(?m)^(?:<\?php |\ufeff)?[ \t]*(?:package|namespace) ([\w.\\]+)")
_FULL_NAME = re.compile(r"(?<![\w./-])[A-Za-z]\w*+(?:(?:\.|\\{1,2})[A-Za-z]\w*+)++(?![/-]\w)")
_SEGMENT = re.compile(r"\w+")


class PackagedNames(Kind):
    subject_kind, noun = SubjectKind.SYMBOL, "name"
    is_in_code = True

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._scope = cache(self._files_for)
        self._doubt = cache(self._doubt_about)

    def defines(self, path: str) -> bool:
        return path.endswith(_SUFFIXES) and role_of(path) in (Role.SOURCE, Role.TEST)

    def definitions(self, document: Document) -> Iterator[Definition]:
        packages = [(document.index_at(one.start(1)), one[1]) for one in _PACKAGE.finditer(document.text)]
        for name, kind, owner, line, _ in self.project.outlines.parsed(document).declarations:
            above = [package for start, package in packages if start <= line]
            if above and kind is SubjectKind.SYMBOL and not owner:
                yield Definition(".".join([*_SEGMENT.findall(above[-1]), name]), line)

    def references(self, document: Document) -> Iterator[Reference]:
        is_generated_reference = document.suffix == "html"
        for full in () if is_generated_reference else _FULL_NAME.finditer(document.text):
            segments = list(_SEGMENT.finditer(document.text, *full.span()))
            for at, last in enumerate(segments[1:], 1):
                # `package a.b.option` is no use of a function `a.b.option`.
                is_package = at + 1 < len(segments) and last[0].islower()
                if not is_package and (scope := self._scope(last[0])):
                    name = ".".join(segment[0] for segment in segments[: at + 1])
                    occurrence = Occurrence(document, full.start(), last.end())
                    if not _names_a_package(occurrence):
                        yield Reference(name, occurrence, scope, doubt=self._doubt(last[0]))

    def may_define(self, document: Document, reference: Reference | None = None) -> bool:
        return reference is None or _bare(reference.name) in document.text

    def search_terms(self, lost: Definition) -> Sequence[str]:
        return [_bare(lost.name)]

    def subject(self, lost: Definition) -> Subject:
        return Subject(_bare(lost.name), self.subject_kind)

    def statement(self, lost: Definition, replacement: str | None) -> str:
        name = _as_written(lost)
        return f"replaced `{name}` with `{replacement}`" if replacement else f"removed `{name}`"

    def replacement(self, lost: Definition, successor: Definition) -> str:
        return _as_written(successor)

    def _files_for(self, name: str) -> tuple[str, ...]:
        """Return the files that had or have the name, or none if no change can have taken it away."""
        losers = (event.edit.old_path or "" for event in self.project.history.losses.get(name, ()))
        former = {*filter(self.defines, losers), *self._departed.get(name, ())}
        holders = (
            one.path for one in self.project.tree.holding(name) if former and self._declares(one, name)
        )
        return tuple(sorted({*former, *holders})) if former else ()

    def _declares(self, document: Document, name: str) -> bool:
        if not self.defines(document.path):
            return False
        named = self.project.outlines.named(document.path, document.blob, name, [SubjectKind.SYMBOL])
        return any(not declaration.scope for declaration in named)

    def _doubt_about(self, name: str) -> str | None:
        holders, history = self.project.tree.holding(name), self.project.history
        if any("class_alias" in one.text for one in holders if one.suffix == "php"):
            return "an alias may keep the old name"
        if any(self._declares(one, name) for one in holders):
            return None
        last = next(iter(history.losses.get(name, ())), None)
        is_gone = last is not None and is_recent(last) and not may_have_become_a_dependency(last)
        return None if is_gone else "a dependency or a generator may supply it now"

    @cached_property
    def _departed(self) -> dict[str, list[str]]:
        """The files that were moved or deleted, by the type that each is named after."""
        found = defaultdict(list)
        for path in filter(self.defines, self.project.history.departures):
            found[path.rpartition("/")[2].partition(".")[0]].append(path)
        return dict(found)


KINDS = (PackagedNames,)


def _names_a_package(occurrence: Occurrence) -> bool:
    """Whether this is a package, which may have the name that a type had, or lies within such a one."""
    is_statement = occurrence.follows(r"\b(?:package|namespace|using) $")
    return is_statement or occurrence.precedes(r"\\+[\w{]|\.\*")


def _bare(name: str) -> str:
    return name.rpartition(".")[2]


def _as_written(definition: Definition) -> str:
    return definition.name.replace(".", "\\") if definition.path.endswith(".php") else definition.name
