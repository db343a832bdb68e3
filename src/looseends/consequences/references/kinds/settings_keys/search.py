"""Finds the places that set or name a lost field, and says which of them are in doubt."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.roles import Role
from looseends.consequences.project import Project
from looseends.consequences.references.kinds.settings_keys.described import attribute_at, bare_keys_at, key_at
from looseends.consequences.references.kinds.settings_keys.fit import Fit, Form, Position, fit
from looseends.consequences.references.kinds.settings_keys.losses import Loss
from looseends.consequences.references.kinds.settings_keys.schema import Schema
from looseends.consequences.references.kinds.settings_keys.tables import Field, Style, Table
from looseends.consequences.references.kinds.settings_keys.written import Key, keys_in
from looseends.text.identifiers import is_distinctive, parts, spellings

Found = tuple[Occurrence, str | None]
"""A place, and the doubt about it."""

_UNPLACED = "too little around it shows that this is the same table"


class KeySearch:
    def __init__(self, project: Project, today: Schema) -> None:
        self._project, self._today = project, today
        self._keys_in = cache(self._written)

    def holders(self, loss: Loss) -> set[Document]:
        return {document for name in _names(loss.field) for document in self._project.tree.holding(name)}

    def places(self, loss: Loss, document: Document) -> Iterator[Found]:
        for occurrence in (one for name in _names(loss.field) for one in document.find(name)):
            if not occurrence.precedes(r"-\w") and not occurrence.follows(r"\w-$"):
                for place, doubt in self._judged(loss, occurrence):
                    yield place, doubt or self._still_read(loss)

    def _judged(self, loss: Loss, occurrence: Occurrence) -> Iterator[Found]:
        form, readings = self._readings(occurrence)
        fits = [fit(loss.schema, loss.table, loss.field, key, form) for key in readings]
        best = max(fits, key=lambda one: one.rank, default=None)
        if best is None or best.position is Position.ELSEWHERE:
            return
        name = occurrence.text
        is_sure = best.is_sure or (
            form is Form.BARE and self._has_left_the_code(name, spellings(parts(name)))
        )
        if form is Form.ATTRIBUTE:  # the attribute may have outlived its key
            is_sure = best.position is Position.WHOLE and self._has_left_the_code(name, [name])
        if (is_sure or best.is_possible) and not self._is_explained(loss, best, readings):
            yield occurrence, None if is_sure else _UNPLACED

    def _readings(self, occurrence: Occurrence) -> tuple[Form, list[Key]]:
        """Return the keys that a word may be."""
        document = occurrence.document
        if not (document.is_prose or document.is_setup or occurrence.is_written):
            return Form.ATTRIBUTE, list(filter(None, [attribute_at(occurrence)]))
        if written := self._keys_in(document).get(occurrence.start):
            return Form.SET, written
        if dotted := key_at(occurrence):
            return Form.DOTTED, [dotted]
        return Form.BARE, list(bare_keys_at(occurrence))

    def _is_explained(self, loss: Loss, lost: Fit, readings: list[Key]) -> bool:
        """Whether a table that has the key today fits as well. This also covers a type that only moved."""
        name, package = readings[0].path[-1], self._project.packages.of(readings[0].occurrence.path)

        def is_near(table: Table) -> bool:
            return self._project.packages.of(table.path) == package

        for table in self._today.having(name):
            # A schema file that still has the key is one more leftover.
            is_derived = table.path.endswith(".json") and not loss.table.path.endswith(".json")
            fields = [field for field, _ in self._today.fields(table) if field.accepts(name)]
            for key in readings if fields and not is_derived else ():
                rival = fit(self._today, table, fields[0], key, lost.form)
                is_successor = table.name == loss.table.name and (loss.is_whole or table.path in loss.files)
                has_more_company = lost.form is Form.BARE and rival.position and rival.known > lost.known
                if (
                    is_successor
                    or has_more_company
                    or (is_near(table) and self._is_at_the_same_path(loss, table))
                ):
                    return True
                if (*rival.rank, is_near(table)) >= (*lost.rank, is_near(loss.table)):
                    return True
        return False

    def _is_at_the_same_path(self, loss: Loss, table: Table) -> bool:
        """A key that moved to a type which is flattened into its old one is written as before."""
        before, now = (
            {tuple(step.key for step in one.steps) for one in routes}
            for routes in (loss.routes, self._today.routes(table))
        )
        return is_distinctive(loss.field.key) and not before.isdisjoint(now)

    def _still_read(self, loss: Loss) -> str | None:
        key = loss.field.key
        if loss.is_whole:
            return "its whole type went, so the key may be read in another way"
        if any(one.name == loss.table.name and one.path not in loss.files for one in self._today.having(key)):
            return f"another `{loss.table.name}` has this key"
        if any(table.is_settings for table in self._today.having(key)):
            return None
        is_everywhere = is_distinctive(key)
        for one in self._sources(key):
            if (is_everywhere or one.path in loss.files) and re.search(
                rf"[\"'.]{re.escape(key)}[\"']", one.code
            ):
                return f"{one.path} still spells this key, and may read it by hand"
        return None

    def _has_left_the_code(self, name: str, names: Iterable[str]) -> bool:
        return is_distinctive(name) and not any(one for spelling in names for one in self._sources(spelling))

    def _sources(self, name: str) -> Iterator[Document]:
        return (
            one for one in self._project.tree.holding(name) if one.role is Role.SOURCE and name in one.code
        )

    def _written(self, document: Document) -> dict[int, list[Key]]:
        index: dict[int, list[Key]] = {}
        for key in keys_in(document, self._project.identity.names):
            index.setdefault(key.occurrence.start, []).append(key)
        return index


def _names(field: Field) -> Sequence[str]:
    return _spellings(field.key, field.style == Style.LOOSE) if field.is_key else ()


@cache
def _spellings(key: str, is_loose: bool) -> list[str]:
    """In capitals it is a variable, which has a search of its own."""
    names = {key, key.lower(), *spellings(parts(key))} if is_loose else {key}
    return sorted(name for name in names if name and (name == key or not name.isupper()))
