"""Antigravity, after antigravity.google/docs. Its rules have Windsurf's form."""

from looseends.audit.hosts import host
from looseends.audit.hosts.host import Entries, Entry, Host
from looseends.audit.hosts.windsurf import triggered_rules
from looseends.audit.model import LoadTrigger
from looseends.audit.tree import Tree


def _read(tree: Tree) -> Entries:
    yield from host.instructions(tree, "AGENTS.md")
    yield from host.instructions(tree, "GEMINI.md")
    for folder in (".agents", ".agent"):
        yield from triggered_rules(tree, f"{folder}/rules")
        yield from host.commands(tree, f"{folder}/workflows")
        yield from host.skills(tree, f"{folder}/skills")
    yield from host.agents(tree, ".agents/agents")
    for path in tree.ending(".agents/hooks.json"):
        yield Entry(path, None, LoadTrigger.HOOK)


HOST = Host("antigravity", (".agent", ".agents/rules", ".agents/workflows", ".agents/agents"), (), _read)
