"""Named arguments, as in `connect(timeout=5)`. The callee says which parameter is meant."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import cache, cached_property

from looseends.consequences.declarations.languages import BY_SUFFIX
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region, suffix_of
from looseends.consequences.files.roles import Role, role_of
from looseends.consequences.project import Project
from looseends.consequences.references.kind import Definition, Definitions, Kind, Reference
from looseends.consequences.references.kinds.code.declaring_lines import may_declare
from looseends.consequences.subjects import resolution
from looseends.consequences.subjects.shared_namespace import is_recent
from looseends.model.scan import Subject, SubjectKind
from looseends.text.identifiers import is_distinctive

_ARGUMENT = re.compile(r"[(,]\s*+([A-Za-z_]\w*+) ?(?:=(?![=>])|:(?!:))")
_TAKES_ANY = re.compile(r"[(,]\s*\*\*\w|\b(?:opts|options) ?= ?\{\}")
_SIGNATURE_LINES = 40


class Arguments(Kind):
    subject_kind, noun = SubjectKind.PARAMETER, "parameter"
    is_in_code = True

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._files_of = cache(self.files_declaring)

    def defines(self, path: str) -> bool:
        language = BY_SUFFIX.get(suffix_of(path))
        return language is not None and language.names_arguments and role_of(path) is Role.SOURCE

    def definitions(self, document: Document) -> Iterator[Definition]:
        """A type without a constructor of its own takes its fields, and whatever its parent takes."""
        outline = self.project.outlines.parsed(document)
        parameters = [one for one in outline.declarations if one.kind is SubjectKind.PARAMETER]
        yield from (Definition(f"{one.scope}({one.name})", one.first) for one in parameters)
        with_parameters = {one.scope for one in parameters}
        for name, kind, owner, first, last in outline.declarations:
            head = "\n".join(document.lines[first : min(last + 1, first + _SIGNATURE_LINES)])
            if kind is SubjectKind.SYMBOL and _TAKES_ANY.search(head.partition("):")[0].partition(") ->")[0]):
                callee = owner if name in BY_SUFFIX[document.suffix].constructors else name
                yield Definition(f"{callee}(*)", first, is_wildcard=True)
            if kind is SubjectKind.SYMBOL and owner and owner not in with_parameters:
                yield Definition(f"{owner}({name})", first, detail="field")
        yield from (
            Definition(f"{heir}(*)", 0, is_wildcard=True)
            for heir in outline.heirs
            if heir not in with_parameters
        )

    def references(self, document: Document) -> Iterator[Reference]:
        is_for_readers = document.is_prose or document.role is Role.EXAMPLE
        lost = self.project.history.losses if is_for_readers else self._lately_lost
        for found in (one for one in _ARGUMENT.finditer(document.text) if one[1] in lost):
            occurrence = Occurrence(document, *found.span(1))
            is_code = occurrence.region is not Region.STRING
            callee = resolution.callee_of(occurrence) if is_code else None
            if callee and self._may_have_lost(callee, found[1]) and (files := self._files_of(callee)):
                yield from self._call(occurrence, callee, files)

    def resolve(self, reference: Reference, definitions: Definitions) -> Definition | None:
        return definitions.named(reference.name) or definitions.named(f"{_callee(reference.name)}(*)")

    def may_define(self, document: Document, reference: Reference | None = None) -> bool:
        return reference is None or _parameter(reference.name) in document.text

    def may_be_defined_on(self, lines: str, reference: Reference) -> bool:
        return may_declare(lines, _parameter(reference.name))

    def search_terms(self, lost: Definition) -> Sequence[str]:
        return [_callee(lost.name)]

    def subject(self, lost: Definition) -> Subject:
        return Subject(_parameter(lost.name), SubjectKind.SYMBOL if lost.detail else self.subject_kind)

    def statement(self, lost: Definition, replacement: str | None) -> str:
        thing = f"the parameter `{_parameter(lost.name)}` of `{_callee(lost.name)}`"
        return f"replaced {thing} with `{replacement}`" if replacement else f"removed {thing}"

    @cached_property
    def _lately_lost(self) -> Container[str]:
        """Code that went on passing a missing argument for long would have failed."""
        recent = (
            event
            for event in self.project.history.events
            if is_recent(event) or self.project.is_fresh(event.change)
        )
        return {term for event in recent for term in event.edit.lost}

    def _may_have_lost(self, callee: str, parameter: str) -> bool:
        holders = (one.path for one in self.project.tree.holding(callee))
        return not self.skims or bool(self.losers_of(parameter, holders))

    def _call(self, occurrence: Occurrence, callee: str, files: tuple[str, ...]) -> Iterator[Reference]:
        project, document = self.project, occurrence.document
        start = document.text.rfind(callee, 0, occurrence.start)
        qualifier = resolution.qualifier_of(Occurrence(document, start, start + len(callee)))
        root = qualifier[0] if qualifier else callee
        if project.identity.is_foreign(root) or resolution.is_imported_from_outside(project, document, root):
            return
        if document.path not in files and callee in project.outlines.parsed(document).by_name:
            return  # a test's own function
        imported = resolution.import_of(project, document, callee)
        module = re.split(r"\W", imported.module)[-1] if imported else "".join(qualifier[-1:])
        files = tuple(path for path in files if f"/{path}".endswith(f"/{module}.py")) or files
        is_imported = resolution.import_of(project, document, root) or project.identity.is_named_among([root])
        is_ours = is_imported or is_distinctive(callee) or (callee[0].isupper() and not qualifier)
        doubt = None if is_ours else f"`{callee}` may be another object's method"
        yield Reference(f"{callee}({occurrence.text})", occurrence, files, doubt=doubt)


KINDS = (Arguments,)


def _callee(name: str) -> str:
    return name.partition("(")[0]


def _parameter(name: str) -> str:
    return name.partition("(")[2].removesuffix(")")
