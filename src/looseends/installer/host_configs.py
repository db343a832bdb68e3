"""What the installer needs to know about each agent host."""

from collections.abc import Mapping
from dataclasses import dataclass, field

HOOK_TIMEOUT = 30  # seconds


@dataclass(frozen=True)
class HostConfig:
    title: str
    servers_file: str
    trust_step: str
    units_per_second: int = 1
    """The host's unit for timeouts."""
    max_timeouts: Mapping[str, int] = field(default_factory=dict)
    """The events for which the host caps the timeout, in seconds."""
    groups_handlers: bool = True
    allows_comments: bool = False
    preamble: Mapping[str, object] = field(default_factory=dict)
    """What a new settings file starts with."""
    off_switch: tuple[tuple[str, ...], bool] | None = None
    """The setting, and its value, that turns all hooks off."""
    local_file: str | None = None
    """One person's settings, which override the project's."""
    reads_the_main_worktree: bool = False
    """In a linked worktree, it takes the hooks from the main one's file."""


HOST_CONFIGS = {
    "claude": HostConfig(
        "Claude Code",
        ".mcp.json",
        "start `claude` in the project's root, and trust the folder if it asks",
        off_switch=(("disableAllHooks",), True),
        local_file=".claude/settings.local.json",
    ),
    "codex": HostConfig(
        "Codex",
        ".codex/config.toml",
        "start `codex` here, trust the project, and approve the hooks in /hooks, or it skips them silently",
        max_timeouts={"SessionEnd": 3},
        reads_the_main_worktree=True,
    ),
    "gemini": HostConfig(
        "Gemini CLI",
        ".gemini/settings.json",
        "start `gemini` in the project's root, and trust the folder if it asks",
        units_per_second=1000,
        allows_comments=True,
        off_switch=(("hooksConfig", "enabled"), False),
    ),
    "cursor": HostConfig(
        "Cursor",
        ".cursor/mcp.json",
        "open the project in Cursor, and trust the workspace",
        groups_handlers=False,
        preamble={"version": 1},
    ),
}
