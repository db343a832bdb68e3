"""The graph of references between files: imports, links and mentions."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from looseends.audit import globs
from looseends.audit.model import ReferenceKind
from looseends.audit.references import Reference, mentions_in, references_in
from looseends.audit.tree import MARKDOWN, Tree, folders_of, join, stem_of

_INDEX_PAGES = ("README.md", "readme.md", "index.md", "INDEX.md", "_index.md", "SKILL.md")
SHELL = (".sh", ".bash")
SCRIPTS = (*SHELL, ".py", ".js", ".mjs", ".cjs", ".ts", ".ps1", ".rb")
_PROSE = (*MARKDOWN, "rules", ".txt", ".rst", ".adoc")
_COMMON_NAME = re.compile(r"(?i)(?:readme|index|skill|agents|claude|gemini|changelog)\.md")
_CODE_COMMENT = re.compile(r"^[ \t]*(?:#|//|/?\*).*", re.MULTILINE)
_VARIABLE = re.compile(r"\$?\{[^{}]*\}|<[^<>]*>|\$\w+")
_URL_PATH = re.compile(r"(?:/(?:blob|tree)/[^/]+/|^(?:file:)?//(?=/))(.+)")
# A prefix that stands for the project's root: an absolute path, a variable or `..`.
_UNKNOWN_START = re.compile(r"(?:[A-Z_]*|~|[A-Za-z]:|\.\.|[${<][^/]*)/")
_RECORD_NUMBER = re.compile(r"(?i)(?:^|/)(?:adr[-_]?|(?:adrs?|decisions)/)(\d{1,5})(?!\d|-\d\d-)")
_DEEPEST_ROOT = 12


@dataclass(frozen=True)
class Edge:
    target: str
    footing: ReferenceKind
    line: int = 1


class Graph:
    def __init__(self, tree: Tree, artifacts: Collection[str]) -> None:
        self._tree, self._artifacts = tree, artifacts
        self.references = cache(lambda path: references_in(tree.page(path)))
        self.edges = cache(self._edges)
        self.edges_in = cache(self._edges_in)
        self.folder_pointers: dict[str, set[str]] = defaultdict(set)
        """For each folder, the files read so far that name it."""
        self._beside: dict[str, list[str]] = defaultdict(list)
        self._by_number: dict[int, list[str]] = defaultdict(list)
        for path in artifacts:
            self._beside[posixpath.dirname(path)].append(path)
            if number := _RECORD_NUMBER.search(path):
                self._by_number[int(number[1])].append(path)

    def _edges_in(self, source: str, text: str) -> list[Edge]:
        """Return the edges of a command or a script, including every file that its patterns match."""
        mentions = mentions_in(text)
        patterns = (pattern for pattern in _patterns_in(mentions) if pattern.endswith(MARKDOWN))
        matched = (Edge(path, ReferenceKind.MENTION) for one in patterns for path in self._matched(one))
        return [*self._resolved(source, mentions), *matched]

    def covered_by(self, source: str) -> set[str]:
        """Return the files that a page hints at with `notes/*.md` or `plans/<name>.md`."""
        patterns = set(_patterns_in(self.references(source)))
        narrow = (pattern for pattern in patterns if pattern.endswith(MARKDOWN) and "**" not in pattern)
        return {path for pattern in narrow for path in self._matched(pattern)}

    def targets(self, source: str) -> set[str]:
        return {edge.target for edge in self.edges(source)}

    def bases_of(self, source: str) -> list[str]:
        """Return the folders that a path in this file may be relative to: its own, and each above it."""
        return list(dict.fromkeys(up for name in self._tree.names_of(source) for up in folders_of(name)))

    def _edges(self, source: str) -> list[Edge]:
        if not source.endswith(_PROSE):
            return self._edges_in(source, _CODE_COMMENT.sub("", self._tree.text(source)))
        references = self.references(source)
        edges = [*self._resolved(source, references), *self._by_name(source)]
        if skill := self.skill_of(source):  # in a skill, `references/<language>.md` is specific enough
            for pattern in _patterns_in(references):
                edges += (Edge(path, ReferenceKind.MENTION) for path in self._matched(pattern, f"{skill}/"))
        return edges

    def _resolved(self, source: str, references: Sequence[Reference]) -> Iterator[Edge]:
        bases = self.bases_of(source)
        linked = {path_in(one.target) for one in references if one.footing is ReferenceKind.LINK}
        for reference in references:
            path, footing = path_in(reference.target), reference.footing
            if footing is ReferenceKind.IMPORT:
                if target := imported(self._tree, source, path):
                    yield Edge(target, footing, reference.line)
                    continue
                footing = ReferenceKind.MENTION
            if "//" in path:
                path = url[1] if (url := _URL_PATH.search(path)) else ""
            if not path.strip("./"):
                continue
            targets = self._at(source, path, bases)
            if targets is None and (path not in linked or _UNKNOWN_START.match(path)):  # or it is broken
                targets, footing = self._by_tail(source, path), ReferenceKind.MENTION
            yield from (Edge(target, footing, reference.line) for target in targets or ())

    def _at(self, source: str, path: str, bases: list[str]) -> list[str] | None:
        """Return the file, or a folder's index pages, or None if the path does not exist."""
        tree = self._tree
        if _COMMON_NAME.fullmatch(path):  # many files have this name, so only a near one counts
            places = (join(base, path) for base in (bases[0], self.skill_of(source) or "", ""))
            return [tree.files[place] for place in places if place in tree.files][:1]
        for place in (join(base, path.lstrip("/")) for base in bases):
            if file := tree.files.get(place) or tree.files.get(f"{place}.md"):
                return [file]
            if place in tree.folders:
                self.folder_pointers[tree.real(place) or place].add(source)
                pages = (f"{place}/{name}" for name in _INDEX_PAGES)
                return [tree.files[page] for page in pages if page in tree.files]
        return None

    def _by_tail(self, source: str, path: str) -> list[str]:
        """Find `$ROOT/hooks/start.sh`, or a bare name, when only one file can be meant."""
        start = _UNKNOWN_START.match(path)
        parts = [part for part in path[start.end() if start else 0 :].split("/") if part.strip(".")]
        for skipped in range(min(len(parts) - 1, _DEEPEST_ROOT) if start else 0):
            if file := self._tree.files.get("/".join(parts[skipped:])):
                return [file]
        found = self._tree.ending("/".join(parts))
        for folder in folders_of(source) if len(found) > 1 else ():
            if near := [file for file in found if file.startswith(f"{folder}/")]:
                return near if len(near) == 1 or folder == self.skill_of(source) else []
        return found if len(found) == 1 else []

    def _matched(self, pattern: str, within: str = "") -> Iterator[str]:
        near = (path for path in self._artifacts if path.startswith(within))
        return globs.matches(near, f"**/{pattern}")

    def _by_name(self, source: str) -> Iterator[Edge]:
        """Yield the files named as "ADR-12", or by their stem in a text that names their folder."""
        text = self._tree.text(source)
        for number in set(re.findall(r"(?i)\bADR[-_ #]{0,2}(\d{1,5})\b", text)):
            yield from (Edge(path, ReferenceKind.MENTION) for path in self._by_number.get(int(number), ()))
        words = set(re.findall(r"[\w-]+", text))
        skill = self.skill_of(source)
        for folder, paths in self._beside.items():
            is_in_skill = skill and f"{folder}/".startswith(f"{skill}/")
            if is_in_skill or source in self.folder_pointers.get(folder, ()):
                yield from (Edge(path, ReferenceKind.MENTION) for path in paths if _is_named(path, words))

    def skill_of(self, path: str) -> str | None:
        return next((up for up in folders_of(path) if f"{up}/SKILL.md" in self._tree.files), None)


def path_in(target: str) -> str:
    """Drop Cursor's scheme, an anchor, a query and a line number."""
    path = re.split(r"[#?]", target.removeprefix("mdc:"), maxsplit=1)[0]
    return re.sub(r":L?\d[\d:,-]*$", "", path).replace("\\", "/").strip()


def imported(tree: Tree, source: str, path: str) -> str | None:
    """Return the imported file. An import is relative only to its own file's folder."""
    places = (join(posixpath.dirname(name), path) for name in tree.names_of(source))
    return next((tree.files[place] for place in places if place in tree.files), None)


def _patterns_in(references: Iterable[Reference]) -> Iterator[str]:
    """Yield the paths that name a folder, and then a wildcard or a variable."""
    for reference in references:
        pattern = re.sub(r"^(?:[A-Z_~]*/)?(?:[*.]+/)*", "", _VARIABLE.sub("*", reference.target))
        if "*" in pattern and re.search(r"\w/", pattern):
            yield pattern


def _is_named(path: str, words: set[str]) -> bool:
    """Whether the words include the file's stem. One plain word could be chance, so it does not count."""
    stem = stem_of(path)
    return stem in words and not stem.isalpha()
