"""Kiro, after kiro.dev/docs: steering, specs, skills and hooks."""

from looseends.audit.hosts import host
from looseends.audit.hosts.host import Entries, Entry, Host
from looseends.audit.model import ArtifactKind, LoadTrigger
from looseends.audit.tree import Tree, stem_of


def _read(tree: Tree) -> Entries:
    yield from host.instructions(tree, "AGENTS.md", nested=False)
    for found in tree.under(".kiro/steering"):
        page = tree.page(found.path)
        match page.word("inclusion"):
            case "manual":
                yield host.manual(found)
            case "auto":
                yield host.described(found, ArtifactKind.RULE, stem_of(found.path), page.text("description"))
            case "filematch":
                yield host.rule(found, page.globs("fileMatchPattern"))
            case _:
                yield host.rule(found)
    yield from host.skills(tree, ".kiro/skills")
    yield from host.agents(tree, ".kiro/agents")
    yield from host.commands(tree, ".kiro/specs", ".kiro/prompts")
    for found in tree.under(".kiro/hooks", (".hook", ".json")):
        yield Entry(found.path, None, LoadTrigger.HOOK)


HOST = Host("kiro", (".kiro",), (), _read)
