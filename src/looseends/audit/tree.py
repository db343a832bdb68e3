"""The project's files as a host sees them: through symbolic links, but never out of the project."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from looseends.audit.page import Page
from looseends.text.globs import Globs

MARKDOWN = (".md", ".mdc", ".markdown", ".mdx")
_MOST_LINKS = 16  # in one path; more is a loop


class FileMatch(NamedTuple):
    path: str
    base: str
    """The folder that it applies to, or "" for the whole project."""
    rest: str
    """Its path inside the folder that was asked for."""


class Tree:
    def __init__(
        self,
        files: Collection[str],
        read: Callable[[str], str | None],
        links: Mapping[str, str],
        is_present: Callable[[str], bool],
    ) -> None:
        """`is_present` tells whether a path that is not in `files` exists on disk."""
        self.links = links
        self.warnings: set[str] = set()
        self._read, self._is_present = cache(read), is_present
        self.page: Callable[[str], Page] = cache(lambda path: Page(self.text(path)))
        self._ignored_in = cache(lambda folder: Globs(self.text(join(folder, ".gitignore")).splitlines()))
        self._plain = {path for path in files if path not in links}
        self.files = {path: path for path in sorted(self._plain)} | dict(self._through_links())
        """The real path of each file, under every name that it has."""

    def text(self, path: str) -> str:
        if path not in self.files:
            return ""
        text = self._read(self.files[path])
        if text is None and path.endswith(MARKDOWN):
            self.warnings.add(f"{path} was not read, as it is too large or not text")
        return text or ""

    def real(self, path: str) -> str | None:
        """Return the path with its links resolved, or None if they lead out of the project or go round."""
        for _ in range(_MOST_LINKS):
            link = next((up for up in reversed([path, *folders_of(path)]) if up in self.links), None)
            if link is None:
                return None if is_outside(path) else path
            path = join(posixpath.dirname(link), self.links[link] + path[len(link) :])
        return None

    def names_of(self, real: str) -> list[str]:
        return [real, *self._aliases.get(real, ())]

    def named(self, name: str) -> list[str]:
        return self._by_name.get(name, [])

    def ending(self, tail: str) -> list[str]:
        """Return the real paths of the files whose last parts are these."""
        paths = self.named(posixpath.basename(tail))
        return sorted({self.files[path] for path in paths if f"/{path}".endswith(f"/{tail}")})

    def under(self, folder: str, suffix: str | tuple[str, ...] = ".md") -> Iterator[FileMatch]:
        """Yield the files in a hidden folder of this name, wherever there is one."""
        for path in self._hidden:
            base, found, rest = f"/{path}".partition(f"/{folder}/")
            if found and path.endswith(suffix):
                yield FileMatch(path, base[1:], rest)

    def has(self, path: str) -> bool:
        return path in self.files or path in self.folders

    def may_have(self, path: str) -> bool:
        """Whether it exists, or could without our knowing: ignored, in a submodule, or behind a link."""
        real = self.real(path)
        if real is None or self.has(real) or self._is_present(real):
            return True
        return any(
            folder in self._plain or self._ignores(folder, real[len(folder) :].lstrip("/"))
            for folder in folders_of(real)
        )

    @cached_property
    def folders(self) -> set[str]:
        parents = {posixpath.dirname(path) for path in self.files}
        return parents.union(*map(folders_of, parents))

    def _ignores(self, folder: str, path: str) -> bool:
        return self._ignored_in(folder).match(path) or self._ignored_in(folder).match(f"{path}/")

    @cached_property
    def _hidden(self) -> list[str]:
        return [path for path in self.files if "/." in f"/{path}"]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self.files:
            paths[posixpath.basename(path)].append(path)
        return paths

    @cached_property
    def _aliases(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for path, real in self.files.items():
            if path != real:
                names[real].append(path)
        return names

    def _through_links(self) -> Iterator[tuple[str, str]]:
        for link in sorted(self.links):
            yield from self._behind(link, link, may_descend=2)

    def _behind(self, name: str, link: str, may_descend: int) -> Iterator[tuple[str, str]]:
        target = self.real(link)
        if target in self._plain:
            yield name, target
        elif target and may_descend and target not in folders_of(link):
            inside = f"{target}/"
            for path in sorted(path for path in self._plain if path.startswith(inside)):
                yield name + path[len(target) :], path
            for inner in sorted(path for path in self.links if path.startswith(inside)):
                yield from self._behind(name + inner[len(target) :], inner, may_descend - 1)


def join(folder: str, path: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined


def folders_of(path: str) -> list[str]:
    """Return the folders above a path, nearest first. The root is the empty one."""
    parts = path.split("/")
    return ["/".join(parts[:length]) for length in reversed(range(len(parts)))]


def is_outside(path: str) -> bool:
    return f"{path}/".startswith(("../", "/")) and path != ""


def stem_of(path: str) -> str:
    name = posixpath.basename(path)
    return name.partition(".")[0] or name
