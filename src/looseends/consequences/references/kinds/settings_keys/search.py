"""Finds the places that set or name a lost field, and says which of them are in doubt."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.roles import Role
from looseends.consequences.files.tree import folders_of
from looseends.consequences.project import Project
from looseends.consequences.references.kinds.settings_keys.described import bare_keys_at, key_at
from looseends.consequences.references.kinds.settings_keys.fit import Fit, Position, fit
from looseends.consequences.references.kinds.settings_keys.losses import Loss
from looseends.consequences.references.kinds.settings_keys.schema import Schema
from looseends.consequences.references.kinds.settings_keys.tables import Style, Table, is_settings_path
from looseends.consequences.references.kinds.settings_keys.written import Key, keys_in
from looseends.text.identifiers import is_distinctive, parts, spellings

Found = tuple[Occurrence, str | None]
"""A place, and the doubt about it."""

_UNPLACED = "too little around it shows that this is the same table"


class KeySearch:
    def __init__(self, project: Project, today: Schema) -> None:
        self._project, self._today = project, today
        self._keys_in = cache(self._written)

    def places(self, loss: Loss) -> Iterator[Found]:
        key = loss.field.key
        names = {key, key.lower(), *spellings(parts(key))} if loss.field.style == Style.LOOSE else {key}
        # In capitals it is a variable, which has a search of its own.
        for name in sorted(name for name in names if name and (name == key or not name.isupper())):
            for occurrence in self._project.occurrences(name):
                if not occurrence.precedes(r"-\w") and not occurrence.follows(r"\w-$"):
                    for place, doubt in self._judged(loss, occurrence):
                        yield place, doubt or self._still_read(loss)

    def _judged(self, loss: Loss, occurrence: Occurrence) -> Iterator[Found]:
        document = occurrence.document
        if not (document.is_prose or document.is_setup or occurrence.is_written):
            return
        written = self._keys_in(document).get(occurrence.start)
        is_bare = not written and not key_at(occurrence)
        readings = written or list(filter(None, [key_at(occurrence)])) or list(bare_keys_at(occurrence))
        fits = [(fit(loss.schema, loss.table, loss.field, key, is_bare), key) for key in readings]
        if not fits:
            return
        # A heading says more than the lack of one, which suits any key at the top.
        best, key = max(fits, key=lambda pair: (_rank(pair[0], pair[1], is_bare), -len(pair[1].path)))
        if written:
            is_sure = _is_set(best, key)
        elif is_bare:
            is_sure = _is_described(best, key) or (best.position and self._has_left_the_code(key.path[-1]))
        else:
            is_sure = best.position >= Position.PARENT and (len(key.path) > 1 or best.known)
        is_likely = best.position >= Position.PARENT and (len(key.path) > 1 or best.known)
        is_possible = is_likely or (written and best.position and is_distinctive(occurrence.text))
        if (is_sure or is_possible) and not self._is_explained(
            loss, _rank(best, key, is_bare), readings, is_bare
        ):
            yield occurrence, None if is_sure else _UNPLACED

    def _is_explained(self, loss: Loss, rank: tuple[int, int], readings: list[Key], is_bare: bool) -> bool:
        """Whether a table that has the key today fits as well. This also covers a type that only moved."""
        name, package = readings[0].path[-1], self._package_of(readings[0].occurrence.path)

        def is_near(table: Table) -> bool:
            return self._package_of(table.path) == package

        for table in self._today.having(name):
            # A schema file that still has the key is one more leftover.
            is_derived = table.path.endswith(".json") and not loss.table.path.endswith(".json")
            fields = [field for field, _ in self._today.fields(table) if field.accepts(name)]
            for key in readings if fields and not is_derived else ():
                rival = _rank(fit(self._today, table, fields[0], key, is_bare), key, is_bare)
                is_successor = table.name == loss.table.name and (loss.is_whole or table.path in loss.files)
                if is_successor or (*rival, is_near(table)) >= (*rank, is_near(loss.table)):
                    return True
        return False

    def _still_read(self, loss: Loss) -> str | None:
        key = loss.field.key
        if any(table.is_settings for table in self._today.having(key)):
            return None
        is_everywhere = is_distinctive(key) or loss.is_whole
        for one in self._sources(key):
            if (is_everywhere or one.path in loss.files) and re.search(
                rf"[\"'.]{re.escape(key)}[\"']", one.code
            ):
                return f"{one.path} still spells this key, and may read it by hand"
        return "its whole type went, so the file may be read in another way" if loss.is_whole else None

    def _has_left_the_code(self, name: str) -> bool:
        holders = (one for spelling in spellings(parts(name)) for one in self._sources(spelling))
        return is_distinctive(name) and next(holders, None) is None

    def _sources(self, name: str) -> Iterator[Document]:
        return (
            one for one in self._project.tree.holding(name) if one.role is Role.SOURCE and name in one.code
        )

    def _written(self, document: Document) -> dict[int, list[Key]]:
        index: dict[int, list[Key]] = {}
        for key in keys_in(document, self._project.identity.names):
            index.setdefault(key.occurrence.start, []).append(key)
        return index

    def _package_of(self, path: str) -> str:
        return next((folder for folder in folders_of(path) if folder in self._packages), "")

    @cached_property
    def _packages(self) -> set[str]:
        return {path.rpartition("/")[0] for path in self._project.identity.manifests}


def _rank(found: Fit, key: Key, is_bare: bool) -> tuple[int, int]:
    if is_bare and found.position:
        is_placed = len(key.path) > 1 and found.position >= Position.PARENT
        return Position.PARENT if is_placed else Position.UNKNOWN, found.known
    return found.position, found.known


def _is_set(found: Fit, key: Key) -> bool:
    """Whether a key in a settings file or a sample is surely the table's."""
    is_distinct = is_distinctive(key.path[-1])
    if found.position is Position.ELSEWHERE or found.unknown > 2 * found.known + 1:
        return False
    if found.position is Position.UNKNOWN:
        return found.known + is_distinct >= 2 + len(key.path[:-1][:1]) and found.known > found.unknown
    is_in_settings = key.is_ours or is_settings_path(key.occurrence.path)
    clues = found.known + is_distinct + is_in_settings + (len(key.path) > 1) + key.is_ours
    return clues - 2 * (found.is_among_strangers and not is_distinct) - (
        found.unknown > found.known
    ) >= 2 or (len(key.path) > 1 and not found.is_among_strangers and not found.unknown)


def _is_described(found: Fit, key: Key) -> bool:
    """Whether a bare name in prose is surely the table's."""
    is_placed = len(key.path) > 1 and found.position >= Position.PARENT
    return bool(found.position) and 2 * is_placed + found.known + is_distinctive(key.path[-1]) >= 2
