"""Codex, after developers.openai.com/codex: AGENTS.md, skills, subagents and hooks."""

import posixpath
import tomllib
from typing import Any

import yaml

from looseends.audit.hosts import host
from looseends.audit.hosts.host import Entries, Entry, Host, Skipped
from looseends.audit.model import ArtifactKind, LoadTrigger
from looseends.audit.tree import Tree, folders_of, join

_CONFIG = ".codex/config.toml"
_MOST_BYTES = 32 * 1024


def _read(tree: Tree) -> Entries:
    config = _toml(tree, _CONFIG)
    yield from _instructions(tree, config)
    for found in host.skills(tree, ".agents/skills", ".codex/skills"):
        is_explicit = isinstance(found, Entry) and _is_explicit(tree, posixpath.dirname(found.path))
        yield Entry(found.path, ArtifactKind.SKILL, LoadTrigger.COMMAND) if is_explicit else found
    for agent in tree.under(".codex/agents", ".toml"):
        description = str(_toml(tree, agent.path).get("description", ""))
        yield host.described(agent, ArtifactKind.AGENT, agent.rest, description)
    yield from host.commands(tree, ".codex/prompts")
    yield from host.hooks(tree, ".codex/hooks.json")
    if commands := "\n".join(host.strings_in(config.get("hooks"))):
        yield Entry(_CONFIG, None, LoadTrigger.HOOK, text=commands)
    if (path := join(".codex", str(config.get("model_instructions_file")))) in tree.files:
        yield Entry(path, ArtifactKind.INSTRUCTIONS, LoadTrigger.ALWAYS)
    if said := "\n".join(host.strings_in(config.get("developer_instructions"))):
        yield Entry(_CONFIG, None, LoadTrigger.ALWAYS, text=said)


def _instructions(tree: Tree, config: dict[str, Any]) -> Entries:
    """Yield one file for each folder. The files from the root down share one byte limit."""
    fallbacks = host.strings_in(config.get("project_doc_fallback_filenames"))
    names = ["AGENTS.override.md", "AGENTS.md", *fallbacks]
    limit = given if type(given := config.get("project_doc_max_bytes")) is int else _MOST_BYTES
    chosen: dict[str, str] = {}
    for path in (path for name in dict.fromkeys(names) for path in tree.named(name)):
        if tree.text(path).strip() and (first := chosen.setdefault(posixpath.dirname(path), path)) != path:
            yield Skipped(path, f"Codex reads {first} instead", is_by_choice=True)
    for folder, path in chosen.items():
        above = sum(len(tree.text(chosen[up]).encode()) for up in folders_of(path)[1:] if up in chosen)
        left = max(0, limit - above)
        yield Entry(
            path, ArtifactKind.INSTRUCTIONS, host.everywhere_in(folder), byte_budget=left, limit=limit
        )


def _is_explicit(tree: Tree, skill: str) -> bool:
    """Whether the skill's policy says that only the user may call it."""
    try:
        policy = yaml.safe_load(tree.text(join(skill, "agents/openai.yaml")))["policy"]
        return policy["allow_implicit_invocation"] is False
    except (yaml.YAMLError, RecursionError, TypeError, KeyError):
        return False


def _toml(tree: Tree, path: str) -> dict[str, Any]:
    try:
        return tomllib.loads(tree.text(path))
    except (tomllib.TOMLDecodeError, RecursionError):
        tree.warnings.add(f"{path} is not TOML, so its settings were not followed")
        return {}


HOST = Host("codex", (".codex", ".agents"), ("AGENTS.md", "AGENTS.override.md"), _read)
