"""Members of a value whose type is not written out, as in `pool.close()`. They are never sure."""

import re
from collections.abc import Iterator
from functools import cached_property

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.references.kind import Reference
from looseends.consequences.references.kinds.code.qualified_names import QualifiedNames
from looseends.consequences.subjects import resolution
from looseends.model.scan import SubjectKind
from looseends.text.identifiers import contains, folded, parts

_RECEIVER = re.compile(r"(\w*)(?:\([^()]*\))?[?!]?(?:\.|->)$")


class Members(QualifiedNames):
    """The receiver is named after the type that lost the member, or the file is about that type."""

    def defines(self, path: str) -> bool:
        return self.project.checks_a_change and super().defines(path)

    def references(self, document: Document) -> Iterator[Reference]:
        for owner, name in self._lost:
            is_about_it = folded(owner) in folded(document.stem)
            for occurrence in document.find(name):
                receiver = _RECEIVER.search(occurrence.before[-80:])
                if receiver and self._may_be_one(occurrence, receiver[1], owner, is_about_it):
                    doubt = f"this value may not be a `{owner}`"
                    yield Reference(f"{owner}.{name}", occurrence, self._files_of_type(owner), doubt=doubt)

    def confirmed(self, reference: Reference) -> Reference:
        """The type is not written out, so an import of its name says nothing."""
        return reference

    def _may_be_one(self, occurrence: Occurrence, receiver: str, owner: str, is_about_it: bool) -> bool:
        document = occurrence.document
        if occurrence.region is Region.STRING or receiver[:1].isupper() or not self._files_of_type(owner):
            return False
        if resolution.is_imported_from_outside(self.project, document, receiver):
            return False
        is_named_after_it = parts(receiver)[-1:] == parts(owner)[-1:]
        is_made = contains(document.code, owner) and re.search(
            rf"\b{receiver}\b[^\n=]{{0,40}}=.*\b{owner}\b", document.code
        )
        is_tested = is_about_it and document.path not in self._files_of_type(owner)
        return bool(is_named_after_it or is_tested or (receiver and is_made))

    @cached_property
    def _lost(self) -> list[tuple[str, str]]:
        """Each member that the change took from a type, after that type's name."""

        def members(document: Document | None) -> set[tuple[str, str]]:
            declared = self.project.outlines.parsed(document).declarations if document else ()
            return {(one.scope, one.name) for one in declared if one.scope and one.kind is SubjectKind.SYMBOL}

        events = (
            one
            for one in self.project.history.events
            if one.edit.lost and self.defines(one.edit.old_path or "")
        )
        found = set()
        for event in events:
            before, after = members(self.project.before(event)), members(self.project.after(event))
            # A type with no members left has become an alias or a shell, and they live elsewhere.
            owners = {owner for owner, _ in after}
            found |= {lost for lost in before - after if lost[0] in owners}
        return sorted(found)


KINDS = (Members,)
