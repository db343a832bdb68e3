"""What installing has to know of each agent host, beyond the triggers that the hook answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field

PATIENCE = 30  # seconds that a host is asked to wait for a hook


@dataclass(frozen=True)
class HostConfig:
    title: str
    servers_file: str
    trust_step: str
    ticks_a_second: int = 1
    """The unit of a timeout."""
    longest_waits: Mapping[str, int] = field(default_factory=dict)
    """For the events at which it will not wait as long as asked."""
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
        longest_waits={"SessionEnd": 3},
        reads_the_main_worktree=True,
    ),
    "gemini": HostConfig(
        "Gemini CLI",
        ".gemini/settings.json",
        "start `gemini` in the project's root, and trust the folder if it asks",
        ticks_a_second=1000,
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
