"""Gemini CLI, after its docs/ folder, and the style guide of Gemini Code Assist's reviews."""

from looseends.audit.hosts import host
from looseends.audit.hosts.host import Entry, Host, Refusal, SavedScan
from looseends.audit.model import ArtifactKind, Terminator
from looseends.audit.tree import Tree

_IMPORT_HOPS = 5
_SETTINGS = ".gemini/settings.json"


def _read(tree: Tree) -> SavedScan:
    settings = host.settings_in(tree, _SETTINGS)
    context = settings.get("context")
    given = context.get("fileName") if isinstance(context, dict) else settings.get("contextFileName")
    names = [name.removeprefix("./") for name in host.strings_in(given)] or ["GEMINI.md"]
    for name in names:
        yield from host.instructions(tree, name, _IMPORT_HOPS)
    if "GEMINI.md" not in names:
        yield from (
            Refusal(path, f"{_SETTINGS} names other context files", is_chosen=True)
            for path in tree.named("GEMINI.md")
        )
    yield from host.skills(tree, ".gemini/skills", ".agents/skills")
    yield from host.agents(tree, ".gemini/agents")
    yield from host.commands(tree, ".gemini/commands", suffix=".toml")
    yield from (
        Refusal(found.path, "a Gemini command must be TOML") for found in tree.under(".gemini/commands")
    )
    yield from host.hooks(tree, _SETTINGS)
    for path in tree.ending(".gemini/system.md"):  # under GEMINI_SYSTEM_MD
        yield Entry(path, ArtifactKind.INSTRUCTIONS, Terminator.COMMAND)
    for path in tree.ending(".gemini/styleguide.md"):
        yield Entry(path, ArtifactKind.RULE, Terminator.BUILD)


HOST = Host("gemini", (".gemini",), ("GEMINI.md",), _read)
