"""The keys that a file sets: in settings files, in their commented-out lines, and in the samples of docs."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from looseends.consequences.files import structure
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.roles import Role
from looseends.text.identifiers import folded

_FORMAT = re.compile(
    r"\.(?:ya?ml|toml|json[c5]?|ini|cfg|conf|properties)(?:\.\w+)?$|rc$|\.config\.[cm]?[jt]s$"
)
_SECTION = re.compile(r"\s*+\[\[?([\w.:\"' -]+)\]\]?\s*(?:[#;].*)?$")
_SETTING = re.compile(r"(\s*+(?:- +)?)[\"']?([A-Za-z_$][\w.\[\]-]*+)[\"']?\s*+(?:=(?!=)|:(?=[\s\"'\[{\d]|$))")
_COMMENT_MARK = re.compile(r"^(\s*+)(?:#++|;|//) ?")
_OTHER_TOOLS = re.compile(
    r"""(?x) compose | ^(?:package|composer|[jt]sconfig|pyproject|cargo|setup|mkdocs|chart|openapi|swagger
    |renovate|dependabot|codecov|netlify|vercel|fly|action|pnpm|biome|deno|turbo|book|kustomization|skaffold
    |prometheus)\b | ^\.(?!env|config) | (?<!^app)\.config\.[cm]?[jt]s$"""
)
_OTHER_FORMATS = (("apiVersion", "kind"), ("jobs", "on"), ("jobs", "runs-on"), ("services", "image"),
    ("services", "build"), ("openapi", "paths"), ("swagger", "paths"), ("steps", "uses"))  # fmt: skip

_Path = tuple[str, ...]
_Set = tuple[_Path, Occurrence]


class Key(NamedTuple):
    path: _Path
    occurrence: Occurrence
    siblings: Collection[str] = ()
    children: Collection[str] = ()
    top: Collection[str] = ()
    """The keys at the top of the same file or sample."""
    is_ours: bool = False
    """The file, or the table that the path starts in, has the project's name."""


def keys_in(document: Document, names: Collection[str]) -> Iterator[Key]:
    """`names` are the project's own, folded."""
    if document.is_prose:
        for sample in document.layout.samples:
            yield from _related(list(_by_line(document, sample)), names)
    elif document.role is Role.CONFIG and _FORMAT.search(document.name):
        is_ours = any(folded(piece.removesuffix("rc")) in names for piece in document.name.split("."))
        is_theirs = _OTHER_TOOLS.search(document.name.lower()) or document.path.startswith(".github/")
        yield from _related(list(_in_file(document)), names, is_ours, bool(is_theirs) and not is_ours)


def _in_file(document: Document) -> Iterator[_Set]:
    by_line = _by_line(document, range(len(document.lines)))
    entries = structure.entries_of(document) if document.suffix in structure.SUFFIXES else None
    if entries is None:
        yield from by_line if document.suffix not in structure.SUFFIXES else ()
        return
    for entry in (entry for entry in entries if not entry.keys[-1].startswith("#")):
        path = entry.path
        if "schema" in document.name:
            path = tuple(key for key in path if key not in ("properties", "items", "$defs", "definitions"))
        if path and path[-1] == entry.keys[-1]:
            yield from _dotted(_split(path[:-1]), entry.key_in(document))
    # The parser sees neither comments nor a file that is embedded in a value, as in a ConfigMap.
    for path, place in by_line:
        if document.is_comment_line(place.index) or _after_file_name(path):
            yield path, place


def _by_line(document: Document, lines: range) -> Iterator[_Set]:
    """Read by indentation, for what no parser takes: fragments, comments, ini and properties files."""
    section: _Path = ()
    above: list[tuple[int, _Path]] = []
    for index in lines:
        whole = document.lines[index][:500] if index < len(document.lines) else ""
        line = _COMMENT_MARK.sub(r"\1", whole)
        start = document.starts[min(index, len(document.lines))] + len(whole) - len(line)
        if found := _SECTION.match(line):
            own = list(_dotted((), Occurrence(document, start + found.start(1), start + found.end(1))))
            section, above = own[-1][0] if own else (), []
            yield from own
        elif found := _SETTING.match(line):
            above = [(depth, path) for depth, path in above if depth < len(found[1])]
            name = Occurrence(document, start + found.start(2), start + found.end(2))
            own = list(_dotted(above[-1][1] if above else section, name))
            above += [(len(found[1]), path) for path, _ in own[-1:]]
            yield from own


def _dotted(path: _Path, name: Occurrence) -> Iterator[_Set]:
    for segment in re.finditer(r"[A-Za-z_$][\w-]*", name.text):
        path = (*path, segment[0])
        yield path, Occurrence(name.document, name.start + segment.start(), name.start + segment.end())


def _split(path: Iterable[str]) -> _Path:
    return tuple(segment for key in path for segment in key.split("."))


def _related(
    found: Sequence[_Set], names: Collection[str], is_ours: bool = False, is_theirs: bool = False
) -> Iterator[Key]:
    under: dict[_Path, set[str]] = defaultdict(set)
    for path, _ in found:
        under[path[:-1]].add(path[-1])
    everywhere = {path[-1] for path, _ in found}
    is_theirs |= any(top in under[()] and other in everywhere for top, other in _OTHER_FORMATS)
    for path, place in found:
        named = _after_own_name(path, names)
        start = named or _after_file_name(path)
        if start or not (is_theirs or path[0] == "tool"):
            siblings = under[path[:-1]] - {path[-1]}
            yield Key(path[start:], place, siblings, under[path], under[path[:start]], is_ours or bool(named))
        if named and not is_theirs:  # the project's name may also be the first key of its schema
            yield Key(path, place, under[path[:-1]] - {path[-1]}, under[path], under[()], is_ours=True)


def _after_own_name(path: _Path, names: Collection[str]) -> int:
    """Return where our keys start under `[tool.ours]`, `[package.metadata.ours]` or `"ours": {`."""
    for at, key in enumerate(path[:-1]):
        if folded(key) in names:
            return at + 1
        if key not in ("tool", "package", "workspace", "metadata", "extra"):
            break
    return 0


def _after_file_name(path: _Path) -> int:
    is_embedded = path[0] == "data" and len(path) > 3 and _FORMAT.fullmatch(f".{path[2]}")
    return 3 if is_embedded else 0
