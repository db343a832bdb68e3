"""The keys of settings types, against settings files, environment variables and docs.

`readers` turns each language's types into tables, and `losses` finds the fields that left them. Only if there
are any are the searches imported, which ask which table each written key belongs to.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from looseends.consequences.files.document import Document
from looseends.consequences.references.kind import Definition, Definitions, Kind, Reference, UnreadableError
from looseends.consequences.references.kinds.settings_keys import readers
from looseends.consequences.references.kinds.settings_keys.losses import Loss, losses_in
from looseends.consequences.references.kinds.settings_keys.schema import Schema
from looseends.consequences.references.kinds.settings_keys.tables import Field, Style, Table
from looseends.model.scan import Subject, SubjectKind

if TYPE_CHECKING:
    from looseends.consequences.references.kinds.settings_keys.search import KeySearch
    from looseends.consequences.references.kinds.settings_keys.variable_search import VariableSearch


class SettingsKeys(Kind):
    subject_kind, noun = SubjectKind.CONFIG_KEY, "setting"

    def defines(self, path: str) -> bool:
        return path in self._files

    def definitions(self, document: Document) -> Iterator[Definition]:
        if (tables := readers.tables_in(document)) is None:
            raise UnreadableError
        for table in tables:
            yield from (Definition(field.key, field.line, table.name) for field in table.fields if field.key)

    def references(self, document: Document) -> Iterator[Reference]:
        for loss in self._losses_by_holder.get(document, ()):
            for place, doubt in (one for search in self._searches for one in search.places(loss, document)):
                yield Reference(loss.field.key, place, loss.files, loss.table.name, doubt)

    def resolve(self, reference: Reference, definitions: Definitions) -> Definition | None:
        named = definitions.by_name.get(reference.name, ())
        return next((one for one in named if one.detail == reference.detail), None)

    def search_terms(self, lost: Definition) -> Sequence[str]:
        return [""] if self._losses_by_holder else []

    def subject(self, lost: Definition) -> Subject:
        for loss in self._losses:
            if (loss.field.key, loss.table.name) == (lost.name, lost.detail) and lost.path in loss.files:
                return Subject(_full_name(loss.schema, loss.table, loss.field), self.subject_kind)
        return Subject(lost.name, self.subject_kind)

    def replacement(self, lost: Definition, successor: Definition) -> str:
        for table in readers.tables_in(self.project.tree.documents[successor.path]) or ():
            for field in table.fields if table.name == successor.detail else ():
                if field.key == successor.name:
                    return _full_name(self._today, table, field)
        return successor.name

    @cached_property
    def _today(self) -> Schema:
        return Schema(self.project.tree, {})

    @cached_property
    def _losses(self) -> list[Loss]:
        return [loss for loss in losses_in(self.project) if loss.is_of_settings]

    @cached_property
    def _files(self) -> set[str]:
        """Only the files that lost a setting matter, and the finder need read no others."""
        return {path for loss in self._losses for path in loss.files}

    @cached_property
    def _searches(self) -> tuple["KeySearch", "VariableSearch"]:
        from looseends.consequences.references.kinds.settings_keys.search import KeySearch
        from looseends.consequences.references.kinds.settings_keys.variable_search import VariableSearch

        return KeySearch(self.project, self._today), VariableSearch(self.project, self._today)

    @cached_property
    def _losses_by_holder(self) -> dict[Document, list[Loss]]:
        """The losses that each file may name, so that a rescan judges only the files that it asks for."""
        found = defaultdict(list)
        for loss in self._losses:
            for document in {one for search in self._searches for one in search.holders(loss)}:
                found[document].append(loss)
        return found


KINDS = (SettingsKeys,)


def _full_name(schema: Schema, table: Table, field: Field) -> str:
    if field.style == Style.PREFIX:
        return field.key.partition("*")[0] + "*"
    steps = schema.routes(table)[0].steps if field.is_key else ()
    return ".".join(step.key for step in (*steps, field))
