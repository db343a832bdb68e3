"""Groups of files that all lead to each other: the strongly connected components, by Kosaraju's method."""

from collections.abc import Iterator, Mapping

Edges = Mapping[str, set[str]]


def cycles_in(edges: Edges) -> list[tuple[str, ...]]:
    backwards: dict[str, set[str]] = {node: set() for node in edges}
    for node, targets in edges.items():
        for target in targets:
            backwards[target].add(node)
    seen: set[str] = set()
    finished = [node for start in edges for node in _depth_first(start, edges, seen)]
    seen.clear()
    groups = (tuple(sorted(_depth_first(start, backwards, seen))) for start in reversed(finished))
    return sorted(group for group in groups if len(group) > 1)


def _depth_first(start: str, edges: Edges, seen: set[str]) -> Iterator[str]:
    """Yield each unseen node once all that it leads to are done."""
    stack = [] if start in seen else [(start, iter(edges[start]))]
    seen.add(start)
    while stack:
        target = next((node for node in stack[-1][1] if node not in seen), None)
        if target is None:
            yield stack.pop()[0]
        else:
            seen.add(target)
            stack.append((target, iter(edges[target])))
