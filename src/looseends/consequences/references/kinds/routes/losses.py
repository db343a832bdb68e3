"""Which edits of a long history took out a piece of a path. No file is read to tell."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from looseends.consequences.history import Event
from looseends.consequences.references.kinds.routes.parts import ROUTING_FOLDER, joined
from looseends.consequences.references.kinds.routes.patterns import literals, segments_of
from looseends.consequences.references.old_changes import RECENT
from looseends.text.identifiers import words

# In these files a piece of a path may be a bare word, as in `resources :orders` or `@Get("export")`.
_ROUTE_TABLE = re.compile(r"\b(?:urls|routes|routers?)[./]|[cC]ontroller|Resource\.")


class LostPaths:
    def __init__(self, events: Iterable[Event]) -> None:
        self._by_segment: dict[str, list[tuple[set[str], Event]]] = defaultdict(list)
        """The fixed segments of each piece, under each of them."""
        for event in events:
            for piece in filter(None, _pieces(event)):
                for segment in piece:
                    self._by_segment[segment].append((piece, event))

    def suspects(self, path: str) -> Iterator[Event]:
        """A request spells all of a piece, or else a part: that after a base URL, or under a proxy's rule."""
        asked = literals(segments_of(path))
        for segment in asked:
            for piece, event in self._by_segment.get(segment, ()):
                if piece <= asked or asked <= piece:
                    yield event


def _pieces(event: Event) -> Iterator[set[str]]:
    edit, file = event.edit, event.edit.old_path or ""
    for path in edit.lost_paths:
        piece = literals(segments_of(joined(path)))
        # A path whose words all stayed was only spelled anew, as when a regex becomes a pattern.
        if any(term in edit.lost for segment in piece for term in (segment, *words(segment))):
            yield piece
    if event.change.age <= RECENT or _ROUTE_TABLE.search(file):
        yield from ({term} for term in edit.lost)
        yield from ({term.removesuffix("Controller").lower()} for term in edit.lost if "Controller" in term)
    if file != edit.new_path and ROUTING_FOLDER.search(file):
        yield from ({name} for name in re.split(r"[/.]", file))
