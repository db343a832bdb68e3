"""Cursor, after cursor.com/docs: rules, skills, subagents, commands, Bugbot and hooks."""

from looseends.audit.hosts import host
from looseends.audit.hosts.host import Entries, Entry, Host, Skipped
from looseends.audit.model import ArtifactKind, LoadTrigger
from looseends.audit.tree import FileMatch, Tree, stem_of


def _read(tree: Tree) -> Entries:
    yield from host.instructions(tree, "AGENTS.md")
    yield from host.instructions(tree, ".cursorrules")
    yield from host.instructions(tree, "CLAUDE.md", nested=False)
    for found in tree.under(".cursor/rules", (".md", ".mdc")):
        if found.path.endswith((".mdc", "/RULE.md")):
            yield _rule(tree, found)
        else:
            yield Skipped(found.path, "Cursor reads only rules that end in .mdc")
    yield from host.skills(tree, ".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills")
    yield from host.agents(tree, ".cursor/agents")
    yield from host.commands(tree, ".cursor/commands", ".cursor/plans")
    yield from host.hooks(tree, ".cursor/hooks.json")
    for path in tree.ending(".cursor/BUGBOT.md"):
        yield Entry(path, ArtifactKind.RULE, LoadTrigger.BUILD)


def _rule(tree: Tree, found: FileMatch) -> Entry:
    page = tree.page(found.path)
    if page.is_true("alwaysApply"):
        return host.rule(found)
    if globs := page.globs("globs"):
        return Entry(found.path, ArtifactKind.RULE, LoadTrigger.PATH, found.base, globs)
    if description := page.text("description"):
        return host.described(found, ArtifactKind.RULE, stem_of(found.path), description)
    return host.manual(found)


HOST = Host("cursor", (".cursor",), (".cursorrules",), _read)
