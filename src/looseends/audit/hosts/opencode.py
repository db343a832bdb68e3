"""OpenCode, after opencode.ai/docs: rules, agents, commands and skills."""

from looseends.audit import globs
from looseends.audit.hosts import host
from looseends.audit.hosts.host import Entries, Entry, Host
from looseends.audit.model import ArtifactKind, LoadTrigger
from looseends.audit.tree import Tree

_SETTINGS = ("opencode.json", "opencode.jsonc")


def _read(tree: Tree) -> Entries:
    yield from host.instructions(tree, "AGENTS.md" if "AGENTS.md" in tree.files else "CLAUDE.md")
    for file in (folder + name for folder in ("", ".opencode/") for name in _SETTINGS):
        settings = host.settings_in(tree, file)
        for pattern in host.strings_in(settings.get("instructions")):
            for path in globs.matches(tree.files, f"/{pattern.removeprefix('./')}"):
                yield Entry(path, ArtifactKind.INSTRUCTIONS, LoadTrigger.ALWAYS)
        if prompts := "\n".join(host.strings_in([settings.get("agent"), settings.get("command")])):
            yield Entry(file, None, LoadTrigger.COMMAND, text=prompts)
    yield from host.agents(tree, ".opencode/agents", ".opencode/agent")
    yield from host.commands(tree, ".opencode/commands", ".opencode/command")
    yield from host.skills(tree, ".opencode/skills", ".opencode/skill", ".claude/skills", ".agents/skills")


HOST = Host("opencode", (".opencode",), _SETTINGS, _read)
