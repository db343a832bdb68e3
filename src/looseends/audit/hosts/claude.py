"""Claude Code, after code.claude.com/docs: memory, skills, sub-agents, output styles, plugins and hooks."""

import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase

from looseends.audit.hosts import host
from looseends.audit.hosts.host import Entries, Entry, Host, Skipped
from looseends.audit.model import ArtifactKind, LoadTrigger
from looseends.audit.tree import FileMatch, Tree, folders_of, join, stem_of

_IMPORT_HOPS = 4
_LONGEST_DESCRIPTION = 1536
_MEMORY = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_SETTINGS = (".claude/settings.json", ".claude/settings.local.json")


def _read(tree: Tree) -> Entries:
    layers = shared, local = [host.settings_in(tree, path) for path in _SETTINGS]
    excludes = list(host.strings_in([layer.get("claudeMdExcludes") for layer in layers]))
    for entry in _memory(tree):
        if any(fnmatchcase(f"/{entry.path}", pattern) for pattern in excludes):
            yield Skipped(entry.path, "`claudeMdExcludes` leaves it out", is_by_choice=True)
        else:
            yield entry
    yield from _skills(tree)
    for found in tree.under(".claude/commands"):
        yield _offered(tree, found, ArtifactKind.COMMAND, stem_of(found.path))
    yield from _agents(tree)
    yield from _output_styles(tree, str((shared | local).get("outputStyle", "")).lower())
    yield from _plugins(tree)
    yield from host.hooks(tree, *_SETTINGS)
    for found in tree.under(".claude/workflows", ".js"):
        yield Entry(found.path, None, LoadTrigger.COMMAND)
    for path in tree.ending(".claude/loop.md"):
        yield Entry(path, ArtifactKind.COMMAND, LoadTrigger.COMMAND)


def _memory(tree: Tree) -> Iterator[Entry]:
    for name in _MEMORY:
        yield from host.instructions(tree, name, _IMPORT_HOPS)
    for entry in host.instructions(tree, "AGENTS.md", _IMPORT_HOPS):
        if not any(join(folder, name) in tree.files for folder in folders_of(entry.path) for name in _MEMORY):
            yield entry
    for found in tree.under(".claude/rules"):
        yield host.rule(found, tree.page(found.path).globs("paths"), _IMPORT_HOPS)


def _skills(tree: Tree) -> Entries:
    for found in tree.under(".claude/skills"):
        name, _, file = found.rest.partition("/")
        if file == "SKILL.md":
            yield _offered(tree, found, ArtifactKind.SKILL, name)
        elif file.endswith("/SKILL.md"):
            yield Skipped(found.path, "Claude Code looks for skills only one folder deep")
        else:
            yield from host.misplaced_skill(found)


def _offered(tree: Tree, found: FileMatch, kind: ArtifactKind, name: str) -> Entry:
    """Return the entry for a skill or a command. The model can invoke either."""
    page = tree.page(found.path)
    if page.is_true("disable-model-invocation"):
        return Entry(found.path, kind, LoadTrigger.COMMAND)
    if kind is ArtifactKind.SKILL and (globs := page.globs("paths")):
        return Entry(found.path, kind, LoadTrigger.PATH, found.base, globs)
    description = page.text("description") or page.body.strip().partition("\n\n")[0]
    listed = f"{description} {page.text('when_to_use')}".strip()[:_LONGEST_DESCRIPTION]
    return host.described(found, kind, name, listed)


def _agents(tree: Tree) -> Entries:
    for found in tree.under(".claude/agents"):
        page = tree.page(found.path)
        name, description = page.text("name"), page.text("description")
        if not (name and description):
            yield Skipped(found.path, "a subagent needs a `name` and a `description` in its front matter")
            continue
        yield host.described(found, ArtifactKind.AGENT, name, description)
        folder = {"project": "agent-memory", "local": "agent-memory-local"}.get(page.word("memory"))
        if folder and (memory := join(found.base, f".claude/{folder}/{name}/MEMORY.md")) in tree.files:
            yield Entry(memory, ArtifactKind.NOTE, LoadTrigger.DESCRIPTION)


def _output_styles(tree: Tree, chosen: str) -> Entries:
    for found in tree.under(".claude/output-styles"):
        is_active = chosen == (tree.page(found.path).word("name") or stem_of(found.path).lower())
        yield host.rule(found) if is_active else Entry(found.path, ArtifactKind.COMMAND, LoadTrigger.COMMAND)


def _plugins(tree: Tree) -> Entries:
    """Yield the plugins inside `.claude`. Whether others are enabled depends on each user."""
    parts = {"skills": ArtifactKind.SKILL, "commands": ArtifactKind.COMMAND, "agents": ArtifactKind.AGENT}
    for manifest in tree.ending(".claude-plugin/plugin.json"):
        plugin = posixpath.dirname(posixpath.dirname(manifest))
        for found in tree.under(".claude"):
            part, _, rest = found.path.removeprefix(f"{plugin}/").partition("/")
            if part in parts and (part != "skills" or rest.endswith("/SKILL.md")):
                yield Entry(found.path, parts[part], LoadTrigger.DESCRIPTION)


HOST = Host("claude", (".claude",), ("CLAUDE.md", "CLAUDE.local.md"), _read, strips_comments=True)
