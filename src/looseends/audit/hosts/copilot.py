"""GitHub Copilot, after docs.github.com/copilot and VS Code's pages on customization."""

from looseends.audit.hosts import host
from looseends.audit.hosts.host import Entries, Entry, Host, Skipped
from looseends.audit.model import ArtifactKind, LoadTrigger
from looseends.audit.tree import FileMatch, Tree, join, stem_of

_IMPORT_HOPS = 5  # it documents nesting, but no limit
_SETTINGS = ".vscode/settings.json"
_FOLDERS = ("instructions", "prompts", "agents", "chatmodes", "skills")


def _read(tree: Tree) -> Entries:
    for name in (".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"):
        yield from host.instructions(tree, name, _IMPORT_HOPS)
    yield from host.instructions(tree, "GEMINI.md")
    for path in tree.named("copilot-instructions.md"):
        yield Skipped(path, "Copilot reads this name only directly inside .github")
    settings = host.settings_in(tree, _SETTINGS)
    added = _added(tree, settings.get("chat.instructionsFilesLocations"))
    for found in [*tree.under(".github/instructions"), *added]:
        yield from _rule(tree, found)
    for found in tree.under(".github/prompts"):
        if found.path.endswith(".prompt.md"):
            yield Entry(found.path, ArtifactKind.COMMAND, LoadTrigger.COMMAND)
        else:
            yield Skipped(found.path, "Copilot offers only prompts that end in .prompt.md")
    yield from host.agents(tree, ".github/agents")
    yield from host.commands(tree, ".github/chatmodes")
    yield from host.skills(tree, ".github/skills", ".agents/skills", ".claude/skills")
    yield from host.hooks(tree, *(found.path for found in tree.under(".github/hooks", ".json")))
    chat = [value for key, value in settings.items() if key.startswith("github.copilot")]
    if named := "\n".join(host.strings_in(chat)):  # for commit messages, reviews and the like
        yield Entry(_SETTINGS, None, LoadTrigger.COMMAND, text=named)


def _added(tree: Tree, locations: object) -> list[FileMatch]:
    wanted = [name for name, is_on in locations.items() if is_on] if isinstance(locations, dict) else []
    folders = tuple(f"{join('', name)}/" for name in wanted)
    inside = (path for path in tree.files if path.startswith(folders))
    return [FileMatch(path, "", path) for path in inside if path.endswith(".instructions.md")]


def _rule(tree: Tree, found: FileMatch) -> Entries:
    if not found.path.endswith(".instructions.md"):
        yield Skipped(found.path, "Copilot reads only instructions that end in .instructions.md")
        return
    page = tree.page(found.path)
    globs, description = page.globs("applyTo"), page.text("description")
    if globs:
        yield host.rule(found, globs)
    if description:
        yield host.described(found, ArtifactKind.RULE, stem_of(found.path), description)
    if not (globs or description):
        yield host.manual(found)


HOST = Host("copilot", tuple(f".github/{name}" for name in _FOLDERS), ("copilot-instructions.md",), _read)
