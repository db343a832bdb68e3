"""What the audit's checks share: the artifacts, each host's entries, and the routes from them."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from itertools import chain

from looseends.audit import globs
from looseends.audit.builds import Step, steps_in
from looseends.audit.graph import Graph
from looseends.audit.hosts import HOSTS
from looseends.audit.hosts.host import Entry, Skipped
from looseends.audit.model import ArtifactKind, LoadTrigger
from looseends.audit.routes import Route, routes_from
from looseends.audit.tree import MARKDOWN, Tree

BUILD = ""
"""The key in `Survey.routes` for the routes from build steps."""
OUR_HOOK = "looseends-hook"
# Instructions in these belong to another project, or are only shown. The match stops at a host's folder.
_VENDORED = re.compile(
    r"(?:[^./][^/]*/)*?(?:vendor|third[-_]party|testdata|_*fixtures?_*|examples?|samples?|_?templates?)/"
    r"|(?:.*/)?(?:node_modules|site-packages|\.claude/worktrees)/"
)
_ARCHIVED = re.compile(r"(?i)(?:^|/)[._]?(?:archived?|archives|backups?|completed|deprecated|disabled|old)/")


class Survey:
    def __init__(self, tree: Tree, named: Mapping[str, ArtifactKind], git_hooks: Mapping[str, str]) -> None:
        self.tree = tree
        self.hosts = [host for host in HOSTS if host.is_used_in(tree)]
        self.steps: list[Step] = steps_in(tree, git_hooks)
        self.entries: dict[str, list[Entry]] = {host.name: [] for host in self.hosts}
        self.skipped: dict[str, str] = {}
        self.switched_off: set[str] = set()
        for host in self.hosts:
            for found in host.read(tree):
                if isinstance(found, Skipped):
                    self.skipped.setdefault(tree.files[found.path], found.why)
                    if found.is_by_choice:
                        self.switched_off.add(tree.files[found.path])
                else:
                    self.entries[host.name].append(found)
        self.artifacts = self._own_artifacts() | dict(named)
        """The kind of each, by its real path."""
        self.graph = Graph(tree, self.artifacts)

    @cached_property
    def routes(self) -> dict[str, dict[str, Route]]:
        """By host, then by real path."""
        firing = {name: list(filter(self.fires, entries)) for name, entries in self.entries.items()}
        firing[BUILD] = list(self._build_entries())
        return {
            name: routes_from(entries, self.tree, self.graph, self.artifacts)
            for name, entries in firing.items()
        }

    def routes_to(self, path: str) -> dict[str, Route]:
        """Return each host's route to the file, the best first."""
        found = {name: routes[path] for name, routes in self.routes.items() if path in routes}
        return dict(sorted(found.items(), key=lambda item: item[1].rank))

    def all_routes(self) -> Iterator[Route]:
        return (route for routes in self.routes.values() for route in routes.values())

    @cached_property
    def covered(self) -> dict[str, str]:
        """For each artifact that a pattern in a reached page covers, that page."""
        pages = sorted({route.chain[-1] for route in self.all_routes() if route.chain[-1].endswith(MARKDOWN)})
        return {path: page for page in pages for path in self.graph.covered_by(page)}

    @cached_property
    def scoped(self) -> set[str]:
        """The files that load only when a glob matches."""
        return {self.tree.files[entry.path] for entry in self.all_entries() if entry.globs}

    def fires(self, entry: Entry) -> bool:
        wanted = [glob for glob in entry.globs if not glob.startswith("!")]
        return not wanted or any(globs.can_fire(self.tree, glob, entry.base) for glob in wanted)

    @cached_property
    def our_hooks(self) -> dict[str, str]:
        """For each host, the settings file that installs our hooks."""
        return {
            name: entry.path
            for name, entries in self.entries.items()
            for entry in entries
            if entry.terminator is LoadTrigger.HOOK
            and OUR_HOOK in (entry.text or "")
            and not is_vendored(entry.path)
        }

    def all_entries(self) -> Iterator[Entry]:
        entries = chain.from_iterable(self.entries.values())
        return (entry for entry in entries if not is_vendored(entry.path))

    def _own_artifacts(self) -> dict[str, ArtifactKind]:
        tree = self.tree
        folders = [folder for host in self.hosts for folder in host.folders]
        inside = [found.path for folder in folders for found in tree.under(folder, MARKDOWN)]
        paths: Collection[str] = [path for path in (*inside, *self.skipped) if not is_vendored(path)]
        kinds = {tree.files[path]: ArtifactKind.NOTE for path in paths}
        return kinds | {tree.files[one.path]: one.kind for one in reversed([*self.all_entries()]) if one.kind}

    def _build_entries(self) -> Iterator[Entry]:
        texts: dict[str, list[str]] = {}
        for step in self.steps:
            texts.setdefault(step.chain[-1], []).append(step.text)
        for path, parts in texts.items():
            if path in self.tree.files:
                yield Entry(path, None, LoadTrigger.BUILD, text="\n".join(parts))


def is_archived(path: str) -> bool:
    return _ARCHIVED.search(path) is not None


def is_vendored(path: str) -> bool:
    return _VENDORED.match(path) is not None
