"""Matches rules' globs. Hosts differ in details, so a match in any host's dialect counts."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from looseends.audit.tree import Tree, join
from looseends.text.globs import Globs

_BRACES = re.compile(r"\{([^{}]*)\}")
_EXTENDED = re.compile(r"[@+?*!]\([^()]*\)")
_WILD = re.compile(r"[^/]*[*?{\[].*")
_MOST_EXPANSIONS = 200
_MOST_STARS = 6  # beyond which a match could take minutes


def can_fire(tree: Tree, glob: str, base: str = "") -> bool:
    if glob.startswith("!"):  # it only narrows the others
        return True
    patterns = patterns_of(glob)
    return len(patterns) == _MOST_EXPANSIONS or any(
        _is_too_complex(pattern)
        or any(matches(tree.files, pattern, folder))
        or _may_appear(tree, pattern, folder)
        for pattern in patterns
        for folder in {base, ""}
    )


def patterns_of(glob: str) -> list[str]:
    """Return the glob with its braces expanded."""
    return list(islice(_expanded(_EXTENDED.sub("*", glob[:500])), _MOST_EXPANSIONS))


def matching(paths: Collection[str], glob: str, base: str = "") -> Iterator[str]:
    for pattern in patterns_of(glob):
        for folder in {base, ""}:
            yield from matches(paths, pattern, folder)


def place_of(glob: str) -> str:
    """Return the file or folder that comes before any wildcard."""
    return _WILD.sub("", glob).removeprefix("./").strip("/")


def names_a_missing_place(tree: Tree, glob: str, base: str) -> bool:
    """Whether the fixed part is a nested path that is missing, as in `src/api/**` but not `src/**/*.jsx`."""
    place = _WILD.sub("", glob).lstrip("/")
    return "/" in place and not any(tree.has(join(folder, place)) for folder in (base, ""))


def matches(paths: Iterable[str], pattern: str, folder: str = "") -> Iterator[str]:
    if _is_too_complex(pattern):
        return
    pattern = pattern.removeprefix("./")
    literal_brackets = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", pattern)  # as in app/[id]/page.tsx
    globs = Globs({pattern, literal_brackets, re.sub(r"\*\*(?=[^/*])", "**/*", pattern)})
    piece = max(re.split(r"\[[^\]]*\]|[*?/\\]", pattern), key=len)
    prefix = f"{folder}/" if folder else ""
    for path in paths:
        if piece in path and path.startswith(prefix) and globs.match(path[len(prefix) :]):
            yield path


def _is_too_complex(pattern: str) -> bool:
    return len(re.findall(r"\*+", pattern)) > _MOST_STARS


def _may_appear(tree: Tree, pattern: str, folder: str) -> bool:
    """Whether a matching file could exist unlisted, for instance because git ignores it."""
    example = join(folder, re.sub(r"\*+", "x", pattern.replace("**/", "")).lstrip("/"))
    return tree.may_have(example)


def _expanded(glob: str) -> Iterator[str]:
    if group := _BRACES.search(glob):
        for choice in group[1].split(","):
            yield from _expanded(glob[: group.start()] + choice.strip() + glob[group.end() :])
    else:
        yield glob
