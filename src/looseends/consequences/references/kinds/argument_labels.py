"""Named arguments in Swift, Kotlin, C# and PHP, such as `path:` in `Store(path: file)`.

The callee says whose parameter is meant, so even an ordinary word that lives on elsewhere is safe.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role, role_of
from looseends.consequences.project import Project
from looseends.consequences.references.kind import Definition, Kind, Reference
from looseends.consequences.subjects import resolution
from looseends.consequences.subjects.shared_namespace import is_recent
from looseends.model.scan import Subject, SubjectKind
from looseends.text import identifiers

_SUFFIXES = (".swift", ".kt", ".cs", ".php")
_LABEL = re.compile(r"[(,]\s*+([A-Za-z]\w*+)(?::(?!:)| ?=(?![=>]))")


class ArgumentLabels(Kind):
    """A definition is named `callee(label)`."""

    subject_kind, noun = SubjectKind.PARAMETER, "parameter"
    is_in_code = True

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._scope = cache(self._files_declaring)
        self._was_lost = cache(self._was_lost_recently)

    def defines(self, path: str) -> bool:
        return path.endswith(_SUFFIXES) and role_of(path) is Role.SOURCE

    def definitions(self, document: Document) -> Iterator[Definition]:
        for name, kind, owner, line, _ in self.project.outlines.parsed(document).declarations:
            # Swift makes an initialiser from a structure's properties.
            if owner and (kind is SubjectKind.PARAMETER or document.suffix == "swift"):
                yield Definition(f"{owner}({name})", line)

    def references(self, document: Document) -> Iterator[Reference]:
        is_readable = document.is_prose or document.path.endswith(_SUFFIXES)
        for label in _LABEL.finditer(document.text) if is_readable else ():
            occurrence = Occurrence(document, *label.span(1))
            if self._was_lost(label[1]) and occurrence.region in (Region.CODE, Region.SAMPLE):
                callee = resolution.callee_of(occurrence)
                if callee and (scope := self._scope(callee)):
                    doubt = self._doubt(callee, document)
                    yield Reference(f"{callee}({label[1]})", occurrence, scope, doubt=doubt)

    def may_define(self, document: Document, reference: Reference | None = None) -> bool:
        return reference is None or all(word in document.text for word in identifiers.words(reference.name))

    def search_terms(self, lost: Definition) -> Sequence[str]:
        return identifiers.words(lost.name)[:1]

    def subject(self, lost: Definition) -> Subject:
        return Subject(lost.name.partition("(")[2].rstrip(")"), self.subject_kind)

    def statement(self, lost: Definition, replacement: str | None) -> str:
        thing = f"the parameter `{self.subject(lost).name}` of `{lost.name.partition('(')[0]}`"
        return f"replaced {thing} with `{replacement}`" if replacement else f"removed {thing}"

    def _was_lost_recently(self, label: str) -> bool:
        return any(map(is_recent, self.project.history.losses.get(label, ())[:1]))

    def _files_declaring(self, callee: str) -> tuple[str, ...]:
        """Return the files that declare or extend the callee. If it has gone, that is the finding."""
        sources = (one for one in self.project.tree.holding(callee) if self.defines(one.path))
        outlines = {one.path: self.project.outlines.parsed(one) for one in sources}
        if not any(callee in outline.by_name for outline in outlines.values()):
            return ()
        return tuple(
            path
            for path, outline in outlines.items()
            if any(callee in (one.name, one.scope) for one in outline.declarations)
        )

    def _doubt(self, callee: str, document: Document) -> str | None:
        is_own = callee in self.project.outlines.parsed(document).by_name and document.role is not Role.SOURCE
        is_theirs = is_own or resolution.is_imported_from_outside(self.project, document, callee)
        is_plain = callee.islower() and not identifiers.is_distinctive(callee)
        return f"this may be another `{callee}`" if is_theirs or is_plain else None


KINDS = (ArgumentLabels,)
