"""Cline, after docs.cline.bot: rules, workflows and skills."""

from looseends.audit.hosts import host
from looseends.audit.hosts.host import Entries, Host
from looseends.audit.tree import Tree


def _read(tree: Tree) -> Entries:
    yield from host.instructions(tree, "AGENTS.md")
    yield from host.instructions(tree, ".clinerules")
    for found in tree.under(".clinerules", (".md", ".txt")):
        if not found.rest.startswith(("workflows/", "skills/", "hooks/")):
            yield host.rule(found, tree.page(found.path).globs("paths"))
    yield from host.commands(tree, ".clinerules/workflows")
    yield from host.skills(tree, ".cline/skills", ".clinerules/skills", ".claude/skills")


HOST = Host("cline", (".clinerules", ".cline/skills"), (".clinerules",), _read)
