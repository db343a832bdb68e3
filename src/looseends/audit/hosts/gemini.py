"""Gemini CLI, after its docs/ folder, and the style guide of Gemini Code Assist's reviews."""

from looseends.audit.hosts import host
from looseends.audit.hosts.host import Entries, Entry, Host, Skipped
from looseends.audit.model import ArtifactKind, LoadTrigger
from looseends.audit.tree import Tree

_IMPORT_HOPS = 5
_SETTINGS = ".gemini/settings.json"


def _read(tree: Tree) -> Entries:
    settings = host.settings_in(tree, _SETTINGS)
    context = settings.get("context")
    given = context.get("fileName") if isinstance(context, dict) else settings.get("contextFileName")
    names = [name.removeprefix("./") for name in host.strings_in(given)] or ["GEMINI.md"]
    for name in names:
        yield from host.instructions(tree, name, _IMPORT_HOPS)
    if "GEMINI.md" not in names:
        for path in tree.named("GEMINI.md"):
            yield Skipped(path, f"{_SETTINGS} names other context files", is_by_choice=True)
    yield from host.skills(tree, ".gemini/skills", ".agents/skills")
    yield from host.agents(tree, ".gemini/agents")
    yield from host.commands(tree, ".gemini/commands", suffix=".toml")
    for found in tree.under(".gemini/commands"):
        yield Skipped(found.path, "a Gemini command must be TOML")
    yield from host.hooks(tree, _SETTINGS)
    for path in tree.ending(".gemini/system.md"):  # under GEMINI_SYSTEM_MD
        yield Entry(path, ArtifactKind.INSTRUCTIONS, LoadTrigger.COMMAND)
    for path in tree.ending(".gemini/styleguide.md"):
        yield Entry(path, ArtifactKind.RULE, LoadTrigger.BUILD)


HOST = Host("gemini", (".gemini",), ("GEMINI.md",), _read)
