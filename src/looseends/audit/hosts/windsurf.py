"""Windsurf, now Devin Desktop, after docs.devin.ai: rules, workflows, skills and hooks."""

from looseends.audit.hosts import host
from looseends.audit.hosts.host import Entries, Host
from looseends.audit.model import ArtifactKind
from looseends.audit.tree import Tree, stem_of


def _read(tree: Tree) -> Entries:
    yield from host.instructions(tree, "AGENTS.md")
    yield from host.instructions(tree, ".windsurfrules")
    for folder in HOST.folders:
        yield from triggered_rules(tree, f"{folder}/rules")
        yield from host.commands(tree, f"{folder}/workflows")
        yield from host.skills(tree, f"{folder}/skills")
        yield from host.hooks(tree, f"{folder}/hooks.json")


def triggered_rules(tree: Tree, folder: str) -> Entries:
    for found in tree.under(folder):
        page = tree.page(found.path)
        trigger = page.word("trigger")
        if trigger == "always_on":
            yield host.rule(found)
        elif trigger == "glob" and (globs := page.globs("globs") or page.globs("glob")):
            yield host.rule(found, globs)
        elif trigger == "model_decision":
            yield host.described(found, ArtifactKind.RULE, stem_of(found.path), page.text("description"))
        else:
            yield host.manual(found)


HOST = Host("windsurf", (".windsurf", ".devin"), (".windsurfrules",), _read)
