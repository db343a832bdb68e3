"""Claude Code's hooks."""

from looseends.delivery.hosts.protocol import Host


class ClaudeCode(Host):
    name = "claude"
    settings_file = ".claude/settings.json"
    triggers = {
        "SessionStart": None,
        "UserPromptSubmit": None,
        "PreToolUse": "Read|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell",
        "Stop": None,
        "SessionEnd": None,
    }


HOST = ClaudeCode()
