"""Finds the environment variables that set a lost field."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.roles import Role
from looseends.consequences.project import Project
from looseends.consequences.references.kinds.settings_keys.losses import Loss
from looseends.consequences.references.kinds.settings_keys.readers import tables_in
from looseends.consequences.references.kinds.settings_keys.schema import Schema
from looseends.consequences.references.kinds.settings_keys.search import Found
from looseends.consequences.references.kinds.settings_keys.tables import Field, Table
from looseends.consequences.references.kinds.settings_keys.variables import (
    loader_prefixes,
    normal,
    variables_of,
)
from looseends.consequences.subjects.common_names import is_shared_variable
from looseends.text.identifiers import is_distinctive, parts

_VARIABLE = re.compile(r"(?<![\w.-])[A-Z][A-Z\d_]++(?![a-z])")
_BESIDE = 4  # lines


class VariableSearch:
    def __init__(self, project: Project, today: Schema) -> None:
        self._project, self._today = project, today
        self._variables_of = cache(self._variables)
        self._holding = cache(self._holders)
        self._spelled_in = cache(_spelled)
        self._setting = cache(self._variables_setting)
        self._leftovers = cache(self._places_if_dead)

    def holders(self, loss: Loss) -> set[Document]:
        return {document for pair in self._setting(loss) for document in self._holding(*pair)}

    def places(self, loss: Loss, document: Document) -> Iterator[Found]:
        for variable, key in self._setting(loss):
            places = self._leftovers(loss, variable, key) if document in self._holding(variable, key) else []
            for place in (one for one in places if one.document is document and _is_a_variable(one)):
                if variable != normal(key):
                    yield place, None
                else:
                    yield from self._unprefixed(place, places, set(self._before(loss)))

    def _before(self, loss: Loss) -> dict[str, tuple[Field, ...]]:
        roots = dict.fromkeys(route.root for route in loss.routes)
        return dict(pair for root in roots for pair in self._variables_of(loss.schema, root))

    def _variables_setting(self, loss: Loss) -> list[tuple[str, str]]:
        """Return each variable that set the field or something in it, with the key in which it ends."""
        chains = self._before(loss).items()
        return [(name, chain[-1].key) for name, chain in chains if any(one is loss.field for one in chain)]

    def _holders(self, variable: str, key: str) -> list[Document]:
        tree, word = self._project.tree, max(parts(key), key=len, default="").upper()
        holders = {one for spelling in self._spellings.get(variable, ()) for one in tree.holding(spelling)}
        return sorted((one for one in holders if word in one.text), key=lambda one: one.path)

    def _places_if_dead(self, loss: Loss, variable: str, key: str) -> list[Occurrence]:
        holders = self._holding(variable, key)
        places = [place for one in holders for place in self._spelled_in(one).get(variable, ())]
        return places if places and not self._is_alive(loss, variable, places) else []

    def _is_alive(self, loss: Loss, variable: str, places: list[Occurrence]) -> bool:
        if any(one.role is Role.SOURCE and not one.document.is_setup and _is_read(one) for one in places):
            return True
        files = filter(None, map(self._project.tree.documents.get, loss.files))
        tables = [one for file in files for one in tables_in(file) or ()]
        words = parts(places[0].text)  # the key is some ending of the name
        tables += (one for at in range(len(words)) for one in self._today.having("_".join(words[at:])))
        roots = dict.fromkeys(route.root for table in tables for route in self._today.routes(table))
        return any(variable == name for root in roots for name, _ in self._variables_of(self._today, root))

    def _unprefixed(self, place: Occurrence, places: list[Occurrence], ours: set[str]) -> Iterator[Found]:
        """Any program may read `PORT` or `POSTGRES_DB`, so it takes more to call one ours."""
        document = place.document
        nearby = "\n".join(document.lines[max(0, place.index - _BESIDE) : place.index + _BESIDE + 1])
        has_company = any(normal(name) in ours for name in _VARIABLE.findall(nearby) if name != place.text)
        is_env_file = "env" in parts(document.name)
        clues = has_company + is_distinctive(place.text) + (is_env_file or document.is_prose)
        is_read = any(
            one.is_live_setup and one.follows(r"\$\{?$") and one.text not in one.before for one in places
        )
        if is_read or is_shared_variable(place.text, self._project):
            yield from [(place, "a script or another service still reads this variable")] * (clues > 1)
        elif clues:
            yield place, None if clues > 1 else "the variable has no prefix, and may be another program's"

    def _variables(self, schema: Schema, root: Table) -> list[tuple[str, tuple[Field, ...]]]:
        return list(variables_of(schema, root, self._prefixes))

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        """The tree's words in capitals, by their normal form."""
        index: dict[str, list[str]] = {}
        for word in filter(str.isupper, self._project.tree.words):
            index.setdefault(normal(word), []).append(word)
        return index

    @cached_property
    def _prefixes(self) -> list[str]:
        return loader_prefixes(self._project.tree)


def _spelled(document: Document) -> dict[str, list[Occurrence]]:
    index: dict[str, list[Occurrence]] = {}
    for found in _VARIABLE.finditer(document.text):
        index.setdefault(normal(found[0]), []).append(Occurrence(document, *found.span()))
    return index


def _is_read(place: Occurrence) -> bool:
    return not place.is_written and (place.is_between("\"'", "\"'") or place.follows(r"\benv\.$"))


def _is_a_variable(place: Occurrence) -> bool:
    """In code, a name in capitals is a constant. In prose, a single word in capitals may be anything."""
    if place.is_running_text:
        return bool(place.code_span) or "_" in place.text
    return place.document.is_setup or place.is_written or place.is_between("\"'", "\"'=")
