"""How the tables of a project hold one another. Files are parsed only when a question leads to them."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from looseends.consequences.files.tree import Tree, folders_of
from looseends.consequences.references.kinds.settings_keys.readers import may_declare, tables_in
from looseends.consequences.references.kinds.settings_keys.tables import Field, Style, Table
from looseends.text.identifiers import folded, parts, spellings

_DEEPEST = 6
_MOST_ROUTES = 20
ANY = Field("*", 0)
"""The step into a map, whose keys the user chooses."""


class Route(NamedTuple):
    """The sections that lead from a table that no other holds."""

    root: Table
    steps: tuple[Field, ...] = ()


class Schema:
    def __init__(self, tree: Tree, former: Mapping[str, list[Table]]) -> None:
        """`former` has the tables of the files that are to be seen as they were before a change."""
        self._tree, self._former = tree, former
        self.fields = cache(self._fields)
        self.routes = cache(self._routes)
        self.having = cache(self._having)
        self._keys = cache(self._spellings)
        self._near = cache(self._tables_near)
        self._named = cache(self._resolve)

    def section(self, table: Table, field: Field) -> Table | None:
        return next(filter(None, (self._named(name, table.path) for name in field.holds)), None)

    def accepts(self, table: Table, spelling: str) -> bool:
        exact, loose = self._keys(table)
        return spelling in exact or bool(loose and folded(spelling) in loose)

    def _spellings(self, table: Table) -> tuple[set[str], set[str]]:
        keys = [field for field, _ in self.fields(table) if field.is_key]
        return {one.key for one in keys}, {folded(one.key) for one in keys if one.style == Style.LOOSE}

    def _fields(self, table: Table) -> list[tuple[Field, Table]]:
        """Return the table's own and inherited fields, each with the table that declares it."""
        family = [table]
        for member in family:
            inherited = (field for field in member.fields if field.style == Style.INHERITED)
            parents = (self._named(name, member.path) for field in inherited for name in field.holds)
            family += [parent for parent in dict.fromkeys(parents) if parent and parent not in family]
        return [(field, one) for one in family for field in one.fields if field.style != Style.INHERITED]

    def _routes(self, table: Table) -> list[Route]:
        found: list[Route] = []
        pending = [Route(table)]
        for inner, steps in pending:
            holders = [(outer, field) for outer, field in self._holders(inner) if outer is not inner]
            if _has_prefix(inner) or not any(_encloses(outer, field, inner) for outer, field in holders):
                found.append(Route(inner, steps))
            for outer, field in holders if len(steps) < _DEEPEST else ():
                own = () if field.style == Style.INHERITED else (field, ANY) if field.is_map else (field,)
                if len(pending) < _MOST_ROUTES * _DEEPEST and Route(outer, own + steps) not in pending:
                    pending.append(Route(outer, own + steps))
        found.sort(key=lambda route: not route.root.is_loaded)
        return ([route for route in found if route.root.is_settings] or found or [Route(table)])[
            :_MOST_ROUTES
        ]

    def _having(self, key: str) -> list[Table]:
        """Return the tables that have the key in any spelling."""
        names = sorted({key, *spellings(parts(key))} - {""})
        near = dict.fromkeys(table for name in names for table in self._near(name))
        loose = Field(key, 0, Style.LOOSE)
        return [table for table in near if any(loose.accepts(one.key) for one, _ in self.fields(table))]

    def _holders(self, table: Table) -> Iterator[tuple[Table, Field]]:
        word = table.name.partition(".")[0]
        for outer in dict.fromkeys([*self._in(table.path), *self._near(word)]):
            for field in outer.fields:
                names = (name for name in field.holds if name.endswith(table.name))
                if any(self._named(name, outer.path) is table for name in names):
                    yield outer, field

    def _resolve(self, name: str, path: str) -> Table | None:
        """Return the table that a name means in a file: its own, that of the module named, or the nearest."""
        if own := next((table for table in self._in(path) if table.name == name), None):
            return own
        module, _, bare = name.replace("::", ".").rpartition(".")
        is_a_type = bare[:1].isupper() or len(parts(bare)) > 1
        if not is_a_type or module[:1].isupper() or path.endswith(".json"):
            return None
        tables = [table for table in self._near(bare) if table.name == bare]
        if module:
            tables = [table for table in tables if module in table.path.rpartition(".")[0].split("/")]
        elif path.endswith(".go"):
            tables = [table for table in tables if table.path.rpartition("/")[0] == path.rpartition("/")[0]]
        above = set(folders_of(path))
        return max(tables, key=lambda table: len(above.intersection(folders_of(table.path))), default=None)

    def _tables_near(self, word: str) -> list[Table]:
        paths = [one.path for one in self._tree.holding(word) if may_declare(one)]
        return [table for path in dict.fromkeys([*self._former, *paths]) for table in self._in(path)]

    def _in(self, path: str) -> list[Table]:
        if path in self._former:
            return self._former[path]
        document = self._tree.documents.get(path)
        return (tables_in(document) if document else None) or []


def _encloses(outer: Table, field: Field, inner: Table) -> bool:
    """Whether `inner` is a part of `outer` in a file. A server that merely keeps its settings is not one."""
    if field.style == Style.INHERITED:
        return outer.is_settings
    return outer.is_loaded or not inner.is_settings or (outer.is_settings and not inner.is_loaded)


def _has_prefix(table: Table) -> bool:
    return any(field.style == Style.PREFIX for field in table.fields)
