"""Codex's hooks."""

from looseends.delivery.hook_events import HookEvent
from looseends.delivery.hosts.protocol import Host, Json

_FILE_LINES = ("*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: ")


class Codex(Host):
    name = "codex"
    settings_file = ".codex/hooks.json"
    triggers = {
        "SessionStart": None,
        "UserPromptSubmit": None,
        "PreToolUse": "Bash|apply_patch",
        "Stop": None,
        "SessionEnd": None,
    }

    def read_tool(self, event: HookEvent, given: Json) -> None:
        """Also read edits from a patch, which may be inside a shell command."""
        super().read_tool(event, given)
        before, is_a_patch, rest = event.command.partition("*** Begin Patch")
        if is_a_patch:
            lines = rest.partition("\n*** End Patch")[0].splitlines()
            event.command = before
            event.paths = [line.partition(": ")[2] for line in lines if line.startswith(_FILE_LINES)]
            event.written = "\n".join(line[1:] for line in lines if line.startswith("+"))
            event.replaced = "\n".join(line[1:] for line in lines if line.startswith("-"))


HOST = Codex()
