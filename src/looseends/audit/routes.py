"""Follows each entry's imports and links, to find the most reliable route to every file."""

import heapq
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count

from looseends.audit.graph import SCRIPTS, SHELL, Edge, Graph
from looseends.audit.hosts import HOSTS
from looseends.audit.hosts.host import Entry
from looseends.audit.model import LoadTrigger, ReferenceKind
from looseends.audit.tree import MARKDOWN, Tree, stem_of

HISTORIES = ("changelog", "changes", "history")  # they name files that nobody is asked to read
_HOSTS_FOLDERS = ("skills", "commands", *(folder for host in HOSTS for folder in host.folders))
_INVENTORY = re.compile(r"(?:manifest|lock|settings)[^/]*\.json$")
_TERMINATORS, _FOOTINGS = list(LoadTrigger), list(ReferenceKind)


@dataclass(frozen=True)
class Route:
    entry: Entry
    chain: tuple[str, ...]
    footing: ReferenceKind = ReferenceKind.LOADED
    hops: int = 0

    @property
    def is_in_context(self) -> bool:
        """Whether the text arrives without the agent choosing to open it."""
        return self.footing in (ReferenceKind.LOADED, ReferenceKind.IMPORT)

    @property
    def expands_imports(self) -> bool:
        return self.is_in_context and self.hops < self.entry.import_hops

    @property
    def rank(self) -> tuple[bool, bool, int, int, int]:
        terminator = self.entry.terminator
        order = (_TERMINATORS.index(terminator), _FOOTINGS.index(self.footing), len(self.chain))
        return (terminator is LoadTrigger.MANUAL, not self.is_in_context, *order)

    def along(self, edge: Edge) -> "Route":
        is_only_text = edge.footing is ReferenceKind.IMPORT and not self.expands_imports
        footing = max(
            self.footing, ReferenceKind.MENTION if is_only_text else edge.footing, key=_FOOTINGS.index
        )
        return replace(self, chain=(*self.chain, edge.target), footing=footing, hops=self.hops + 1)


def routes_from(
    entries: Iterable[Entry], tree: Tree, graph: Graph, artifacts: Collection[str]
) -> dict[str, Route]:
    """Return the best route to each file, by its real path."""
    tiebreak = count()
    starts = (Route(entry, tuple(dict.fromkeys((entry.path, tree.files[entry.path])))) for entry in entries)
    queue = sorted((route.rank, next(tiebreak), route) for route in starts)
    best: dict[str, Route] = {}
    while queue:
        *_, route = heapq.heappop(queue)
        # One file of settings may be several entries.
        if best.setdefault(route.chain[-1], route) is route or route.hops == 0:
            for step in _steps(route, tree, graph, artifacts):
                if step.chain[-1] not in best:
                    heapq.heappush(queue, (step.rank, next(tiebreak), step))
    return best


def first_unread_line(entry: Entry, tree: Tree) -> int | None:
    if entry.byte_budget is None:
        return None
    data = tree.text(entry.path).encode()
    return data.count(b"\n", 0, entry.byte_budget) + 1 if len(data.rstrip()) > entry.byte_budget else None


def _steps(route: Route, tree: Tree, graph: Graph, artifacts: Collection[str]) -> Iterator[Route]:
    source, entry = route.chain[-1], route.entry
    is_start = route.hops == 0
    if is_start and entry.text is not None:
        edges = graph.edges_in(source, entry.text)
    elif is_start or source in artifacts or source.endswith((*MARKDOWN, *SCRIPTS)) or _is_host_file(source):
        edges = graph.edges(source)
    else:
        edges = []
    end = first_unread_line(entry, tree) if is_start else None
    for edge in edges:
        step = route.along(edge)
        is_read = end is None or edge.line < end
        if is_read and (step.is_in_context or edge.target in artifacts or _is_followed(route, edge.target)):
            yield step


def _is_followed(route: Route, target: str) -> bool:
    """Whether to follow a reference: to pages and shell scripts, or to code that a hook or CI runs."""
    source = route.chain[-1]
    if stem_of(target).lower() in HISTORIES:
        return False
    if source.endswith((*MARKDOWN, "rules")):
        return target.endswith((*MARKDOWN, *SHELL)) or _is_host_file(target)
    is_automatic = route.entry.terminator in (LoadTrigger.HOOK, LoadTrigger.BUILD)
    if target.endswith(MARKDOWN):
        return route.entry.terminator is not LoadTrigger.BUILD
    return (is_automatic and target.endswith(SCRIPTS)) or _is_host_file(target)


def _is_host_file(path: str) -> bool:
    """Whether it is a script or data kept for agents, other than a manifest that lists every file."""
    return any(f"/{folder}/" in f"/{path}" for folder in _HOSTS_FOLDERS) and not _INVENTORY.search(path)
