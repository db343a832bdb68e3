"""The routes of a project with their whole paths, and which of them serves a request."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from looseends.consequences.references.kind import Definition
from looseends.consequences.references.kinds.routes.mounts import Mounts
from looseends.consequences.references.kinds.routes.parts import Part, Sort, joined
from looseends.consequences.references.kinds.routes.patterns import (
    GAP,
    REST,
    USUAL_PREFIX,
    Segments,
    fits,
    literals,
    readable,
    segments_of,
)


class Reach(StrEnum):
    """How much of a route's path a reference spells."""

    WHOLE = "whole"
    END = "end"
    """It follows a base URL, which may hold a prefix."""
    START = "start"
    """It stands for all that is under it, as in a proxy's rule."""


class _Route(NamedTuple):
    segments: Segments
    path: str
    file: str
    part: Part

    def serves(self, request: Segments, method: str, reach: str) -> bool:
        methods = self.part.methods
        if method and methods and method not in methods:
            return False
        if reach == Reach.START:
            return fits(request, tuple(one for one in self.segments if one != GAP), is_prefix=True)
        if reach == Reach.WHOLE:
            return fits(request, self.segments)
        # The request takes up the path at the same word, or at a parameter if it starts with one.
        first = literals(request[:1])
        starts = [at for at, one in enumerate(self.segments) if literals((one,)) == first]
        is_open = self.segments[0] == GAP and literals(self.segments[1:2])
        return any(fits(request, self.segments[at:]) for at in ([0, *starts] if is_open else starts))

    def is_fallback(self, stems: set[Segments]) -> bool:
        """Whether it is a middleware, or the "not found" of an API, for the routes that share its stem."""
        stem, sort = self.segments[:-1], self.part.sort
        if self.segments[-1:] != (REST,) or stem not in stems or sort is Sort.RESOURCE:
            return False
        return sort is not Sort.ROUTE or all(map(USUAL_PREFIX.fullmatch, literals(stem)))

    def to_definition(self) -> Definition:
        """Its target is the path that its own file gives it."""
        name = readable(self.path).removeprefix(f"/{GAP}")
        part = self.part._replace(path=name, target=readable(self.part.path))
        return part.to_definition()._replace(path=self.file)


class Table:
    def __init__(self, definitions: Sequence[Definition]) -> None:
        routes = list(_routes([(one.path, Part.of(one)) for one in definitions]))
        stems = {one.segments[:end] for one in routes if REST not in one.segments for end in range(1, 5)}
        # A route with no fixed segment, such as the catch-all of a single-page app, is in no list.
        self._by_segment: dict[str, list[_Route]] = defaultdict(list)
        for route in routes:
            for segment in () if route.is_fallback(stems) else literals(route.segments):
                self._by_segment[segment].append(route)

    def lookup(self, path: str, method: str, reach: str) -> Definition | None:
        request = segments_of(path)
        words = literals(request)
        candidates = (route for word in sorted(words) for route in self._by_segment.get(word, ()))
        serving = (route for route in candidates if route.serves(request, method, reach))
        best = max(serving, key=lambda route: len(words.intersection(route.segments)), default=None)
        if best and reach == Reach.START:
            return Part(Sort.PREFIX, joined(path), best.part.line, "").to_definition()
        return best.to_definition() if best else None


@lru_cache(maxsize=64)
def table_of(definitions: tuple[Definition, ...]) -> Table:
    return Table(definitions)


def _routes(parts: Sequence[tuple[str, Part]]) -> Iterator[_Route]:
    mounts = Mounts(parts)
    own = [(file, part) for file, part in parts if part.sort in (Sort.ROUTE, Sort.RESOURCE)]
    for file, part in own + mounts.opaque:
        for path in mounts.paths(file, part):
            segments = segments_of(path if part.sort is Sort.ROUTE else joined(path, REST))
            yield _Route(segments, path, file, part)
            if path.endswith(("?", "?}", "]]")):  # the last parameter is optional
                yield _Route(segments[:-1], path, file, part)
