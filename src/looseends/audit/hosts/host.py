"""What a host does with a project's files, and the conventions that several hosts share."""

import json
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from looseends.audit.model import ArtifactKind, LoadTrigger
from looseends.audit.tree import FileMatch, Tree

_JSON_EXTRAS = re.compile(r'("(?:[^"\\\n]|\\.)*+")|//[^\n]*|/\*.*?\*/|,(?=\s*[}\]])', re.DOTALL)


@dataclass(frozen=True)
class Entry:
    """A file that a host loads directly, with no reference to it."""

    path: str
    kind: ArtifactKind | None
    """None for a settings file."""
    terminator: LoadTrigger
    base: str = ""
    globs: Mapping[str, int] = field(default_factory=dict)
    """The line of each glob. The entry loads only if one of them matches a file."""
    listing: str = ""
    """What the host shows the model of it in every session."""
    import_hops: int = 0
    byte_budget: int | None = None
    """How many of its bytes the host reads."""
    limit: int = 0
    """The host's byte limit, of which `byte_budget` is the remainder."""
    text: str | None = None
    """For a settings file, the part to search for references."""


@dataclass(frozen=True)
class Skipped:
    """A file that looks meant for a host, but that the host does not load."""

    path: str
    why: str
    is_by_choice: bool = False
    """Whether the project's settings exclude it."""


Entries = Iterator[Entry | Skipped]


@dataclass(frozen=True)
class Host:
    name: str
    folders: tuple[str, ...]
    """Each Markdown file in these is an artifact."""
    files: tuple[str, ...]
    """These files, or any in `folders`, show that the project uses this host."""
    read: Callable[[Tree], Iterable[Entry | Skipped]]
    strips_comments: bool = False

    def is_used_in(self, tree: Tree) -> bool:
        return any(map(tree.ending, self.files)) or any(any(tree.under(one, "")) for one in self.folders)


def instructions(tree: Tree, name: str, import_hops: int = 0, nested: bool = True) -> Iterator[Entry]:
    """Yield the files of this name. The root's always loads, and a nested one on work in its folder."""
    for path in tree.named(posixpath.basename(name)):
        base = path.removesuffix(name)
        if path == name or (nested and base.endswith("/")):
            yield Entry(path, ArtifactKind.INSTRUCTIONS, everywhere_in(base), import_hops=import_hops)


def everywhere_in(base: str) -> LoadTrigger:
    return LoadTrigger.PATH if base else LoadTrigger.ALWAYS


def rule(found: FileMatch, globs: Mapping[str, int] | None = None, import_hops: int = 0) -> Entry:
    """Return a rule's entry. It always loads if it has no globs, or one that matches every file."""
    if not globs or globs.keys() & {"**", "**/*", "*"}:
        return Entry(found.path, ArtifactKind.RULE, everywhere_in(found.base), import_hops=import_hops)
    return Entry(found.path, ArtifactKind.RULE, LoadTrigger.PATH, found.base, globs, import_hops=import_hops)


def manual(found: FileMatch) -> Entry:
    return Entry(found.path, ArtifactKind.RULE, LoadTrigger.MANUAL)


def described(found: FileMatch, kind: ArtifactKind, name: str, description: str) -> Entry:
    listing = "" if found.base else f"{name}: {description}"
    return Entry(found.path, kind, LoadTrigger.DESCRIPTION, listing=listing)


def commands(tree: Tree, *folders: str, suffix: str = ".md") -> Iterator[Entry]:
    for folder in folders:
        for found in tree.under(folder, suffix):
            yield Entry(found.path, ArtifactKind.COMMAND, LoadTrigger.COMMAND)


def skills(tree: Tree, *folders: str) -> Entries:
    """Yield the skills in the Agent Skills layout: a folder with a SKILL.md that has a description."""
    for folder in folders:
        for found in tree.under(folder):
            page, name = tree.page(found.path), posixpath.basename(posixpath.dirname(found.path))
            if not found.rest.endswith("/SKILL.md"):
                yield from misplaced_skill(found)
            elif page.is_true("disable-model-invocation"):
                yield Entry(found.path, ArtifactKind.SKILL, LoadTrigger.COMMAND)
            elif description := page.text("description"):
                yield described(found, ArtifactKind.SKILL, name, description)
            else:
                yield Skipped(found.path, "a skill needs a `description` in its front matter")


def misplaced_skill(found: FileMatch) -> Iterator[Skipped]:
    if "/" not in found.rest:
        yield Skipped(found.path, "a skill must be a folder with a SKILL.md")
    elif found.rest.lower().endswith("/skill.md"):
        yield Skipped(found.path, "where case matters, a skill's file must be spelled SKILL.md")


def agents(tree: Tree, *folders: str) -> Iterator[Entry]:
    for folder in folders:
        for found in tree.under(folder):
            if description := tree.page(found.path).text("description"):
                yield described(found, ArtifactKind.AGENT, found.rest, description)
            else:
                yield Entry(found.path, ArtifactKind.AGENT, LoadTrigger.COMMAND)


def hooks(tree: Tree, *files: str) -> Iterator[Entry]:
    for path in (path for file in files for path in tree.ending(file)):
        settings = settings_in(tree, path)
        switch = settings.get("hooksConfig")
        is_off = isinstance(switch, dict) and switch.get("enabled") is False
        lines = list(strings_in(settings.get("hooks")))
        if lines and not (is_off or settings.get("disableAllHooks")):
            yield Entry(path, None, LoadTrigger.HOOK, text="\n".join(lines))


def settings_in(tree: Tree, path: str, quietly: bool = False) -> dict[str, Any]:
    """Read JSON, with the comments and trailing commas that editors allow."""
    text = _JSON_EXTRAS.sub(lambda found: found[1] or "", tree.text(path))
    try:
        settings = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError):
        settings = None
    if isinstance(settings, dict):
        return settings
    if not quietly:
        tree.warnings.add(f"{path} is not a JSON object, so its settings were not followed")
    return {}


def strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)
