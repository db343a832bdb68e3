"""Our entry among the MCP servers in an agent host's settings."""

import json
import tomllib
from typing import Any

from looseends.installer import launchers
from looseends.installer.json_text import BOM
from looseends.installer.settings_file import JsonSettings, TomlSettings

_SCRIPT = f"command -v looseends >/dev/null && exec looseends mcp; exec {launchers.CLI} mcp"
SERVER = {"command": "sh", "args": ["-c", _SCRIPT]}
_TABLE = "[mcp_servers.looseends]\n" + "".join(f"{key} = {json.dumps(one)}\n" for key, one in SERVER.items())


def server_in(settings: JsonSettings | TomlSettings) -> object:
    """Return the server that has our name, whoever wrote its entry."""
    if isinstance(settings, JsonSettings):
        return settings.expect(("mcpServers",), dict).get("looseends")
    servers = _parsed(settings, "it is not TOML").get("mcp_servers", {})
    if not isinstance(servers, dict):
        raise settings.error("mcp_servers is not a table")
    return servers.get("looseends")


def add_server(settings: JsonSettings | TomlSettings) -> None:
    if server_in(settings) is not None:
        return
    if isinstance(settings, JsonSettings):
        settings.add(("mcpServers",), SERVER, "looseends")
    else:
        settings.append(_TABLE)
        _parsed(settings, "its inline mcp_servers table cannot be added to")


def remove_server(settings: JsonSettings | TomlSettings) -> None:
    if server_in(settings) != SERVER:
        return
    if isinstance(settings, JsonSettings):
        settings.remove(("mcpServers", "looseends"))
    else:
        settings.remove(_TABLE)


def _parsed(settings: TomlSettings, problem: str) -> dict[str, Any]:
    try:
        return tomllib.loads((settings.text or "").removeprefix(BOM))
    except tomllib.TOMLDecodeError as error:
        raise settings.error(f"{problem} ({error})") from None
