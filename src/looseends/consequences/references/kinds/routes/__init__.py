"""HTTP routes, against the clients, probes, proxies and docs that ask for them.

This is loaded after every edit of code, so the readers are imported only when a file calls for them.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from looseends.consequences.files.document import Document
from looseends.consequences.files.lexer import suffix_of
from looseends.consequences.files.roles import Role, role_of
from looseends.consequences.history import Event
from looseends.consequences.references.kind import Definition, Definitions, Kind, Reference
from looseends.consequences.references.kinds.routes.parts import ROUTING_FOLDER, Part, Sort
from looseends.model.scan import Subject, SubjectKind
from looseends.text.identifiers import words

if TYPE_CHECKING:
    from looseends.consequences.references.kinds.routes.losses import LostPaths

_SUFFIXES = frozenset("py js jsx mjs cjs ts tsx mts svelte go rs java kt rb php cs".split())
_SIGNS = (
    *(f"{quote}/" for quote in "\"'`"),
    *"Route route urlpatterns Controller Mapping( HandleFunc( blueprint Blueprint( Prefix(".split(),
)


class Routes(Kind):
    subject_kind, noun = SubjectKind.ROUTE, "route"
    marks = ("/",)
    is_in_code = True

    def defines(self, path: str) -> bool:
        return suffix_of(path) in _SUFFIXES and role_of(path) is Role.SOURCE

    def may_define(self, document: Document, reference: Reference | None = None) -> bool:
        has_signs = any(sign in document.text for sign in _SIGNS)
        return document.role is Role.SOURCE and (has_signs or bool(ROUTING_FOLDER.search(document.path)))

    def definitions(self, document: Document) -> Iterable[Definition]:
        from looseends.consequences.references.kinds.routes.sources import parts_of

        return [part.to_definition() for part in parts_of(document, self.project)]

    def references(self, document: Document) -> Iterable[Reference]:
        from looseends.consequences.references.kinds.routes.mentions import references_in

        return references_in(document, self.project, self._lost)

    def confirmed(self, reference: Reference) -> Reference | None:
        from looseends.consequences.references.kinds.routes.mentions import if_ours

        return if_ours(reference, self.project)

    def suspects(self, reference: Reference) -> Iterable[Event]:
        return self._lost.suspects(reference.name) if self._lost else super().suspects(reference)

    def resolve(self, reference: Reference, definitions: Definitions) -> Definition | None:
        from looseends.consequences.references.kinds.routes.table import table_of

        method, reach = reference.detail.split(" ")
        return table_of(tuple(definitions.all)).lookup(reference.name, method, reach)

    def search_terms(self, lost: Definition) -> Sequence[str]:
        """A request spells the words before the first parameter. A part without any may affect every path."""
        part = Part.of(lost)
        if part.sort is not Sort.ROUTE and not part.path.strip("/") and not self._has_gained_a_path(lost):
            return []
        fixed = re.split(r"[{:<(*«\[]", lost.name, maxsplit=1)[0]
        first, *rest = words(fixed) or [""]  # a proxy's rule spells only the first
        return [first, *rest[-1:]]

    def subject(self, lost: Definition) -> Subject:
        return Subject(lost.name, self.subject_kind)

    def statement(self, lost: Definition, replacement: str | None) -> str:
        methods = Part.of(lost).methods
        route = f"the route `{methods} {lost.name}`" if methods.isalpha() else f"the route `{lost.name}`"
        return f"replaced {route} with `{replacement}`" if replacement else f"removed {route}"

    def replacement(self, lost: Definition, successor: Definition) -> str | None:
        """The lost route is a whole path, and its successor is written relative to the same router."""
        old, new = Part.of(lost), Part.of(successor)
        is_alike = (old.sort, old.owner, old.methods) == (new.sort, new.owner, new.methods)
        if not is_alike or lost.path != successor.path or "«" in old.target + new.path:
            return None
        path = f"{lost.name.removesuffix(old.target).rstrip('/')}/{new.path.strip('/')}"
        return None if path == lost.name else path

    @cached_property
    def _lost(self) -> "LostPaths | None":
        """None if every edit is to be read."""
        if not self.skims:
            return None
        from looseends.consequences.references.kinds.routes.losses import LostPaths

        return LostPaths(self.events)

    def _has_gained_a_path(self, lost: Definition) -> bool:
        document = self.project.tree.documents.get(lost.path)
        parts, old = map(Part.of, self.definitions(document) if document else ()), Part.of(lost)
        twins = (new for new in parts if (new.owner, new.target) == (old.owner, old.target))
        return any(new.path.strip("/") for new in twins if new.sort is not Sort.ROUTE)


KINDS = (Routes,)
