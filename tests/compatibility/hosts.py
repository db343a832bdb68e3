"""Playing an agent host: running the very entries that `install` wrote into its settings."""

import json
import subprocess
import tomllib
from contextlib import contextmanager
from itertools import count

from compatibility.project import environment

HOOK_FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
}
SERVER_FILES = {
    "claude": ".mcp.json",
    "codex": ".codex/config.toml",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/mcp.json",
}


def hook_commands(project, host):
    hooks = json.loads((project.root / HOOK_FILES[host]).read_bytes())["hooks"]
    return {event: group.get("hooks", [group])[0]["command"] for event, (group,) in hooks.items()}


def fire(project, host, event, fields, on_the_path):
    session = fields.get("session_id", host)
    payload = {"hook_event_name": event, "transcript_path": str(project.folder / f"chats/{session}.jsonl")}
    if host == "cursor":
        payload |= {"conversation_id": session, "workspace_roots": [str(project.root)], "cursor_version": "3"}
    else:
        payload |= {"session_id": session, "cwd": str(project.root)}
    command = hook_commands(project, host)[event]
    return project.shell(command, json.dumps(payload | fields), on_the_path=on_the_path)


def server_command(project, host):
    file = project.root / SERVER_FILES[host]
    settings = (tomllib if file.suffix == ".toml" else json).loads(file.read_text("utf-8"))
    entry = settings.get("mcpServers", settings.get("mcp_servers"))["looseends"]
    return (entry["command"], *entry["args"])


@contextmanager
def mcp_server(command, on_the_path):
    """Yield a function that sends a request. It uses no SDK, as a host's protocol does not move with ours."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, encoding="utf-8", env=environment(on_the_path)) as server:
        numbers = count(1)

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        def request(method, params):
            send(id=(number := next(numbers)), method=method, params=params)
            reply = next(one for one in map(json.loads, server.stdout) if one.get("id") == number)
            return reply.get("result", reply)

        try:
            client = {"name": "host", "version": "1"}
            request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
            send(method="notifications/initialized")
            yield request
        finally:
            server.terminate()
