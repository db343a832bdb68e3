"""What a tool call was about, and whether it worked."""

import json
import re

from looseends.model.turns import Call

_DETAIL_LIMIT = 300
_DETAIL_KEYS = "description title file_path path skill cmd command pattern query url".split()
_FINISHED = ("completed", "done", "cancelled", "canceled")
_PATCHED_FILE = re.compile(r"\*\*\* (?:Add|Update|Delete) File: ([^\n\\]+)")
_FAILURE = re.compile(
    r"(?i)\A\W{0,3}(?:error|fatal|failed|traceback|aborted|denied|rejected|\w+ (?:\w+ )?failed)\b"
    r'(?!": ?(?:null|false))|exit(?:ed with)?[ _](?:code|status)\W{0,4}[1-9]|<tool_use_error>'
    r'|"(?:ok|success)": ?false|"status": ?"error"'
)


def call_of(tool: str, arguments: object, ok: bool | None) -> Call:
    if isinstance(arguments, str):
        arguments = _parsed(arguments)
    if isinstance(arguments, dict):
        details = [arguments[key] for key in _DETAIL_KEYS if key in arguments] or arguments.values()
        detail = " ".join([str(value)[:_DETAIL_LIMIT] for value in details])
        todo = _unfinished(arguments) if "todos" in arguments or "plan" in arguments else None
        command = arguments.get("command") or arguments.get("cmd") or ""
        return Call(tool, detail[:_DETAIL_LIMIT], ok, todo, str(command)[:_DETAIL_LIMIT])
    text = str(arguments or "")
    return Call(tool, (" ".join(_PATCHED_FILE.findall(text)) or text)[:_DETAIL_LIMIT], ok)


def looks_successful(output: object) -> bool:
    """Judge a result by how it begins, for formats that have no mark of failure."""
    text = output if isinstance(output, str) else json.dumps(output, default=str)
    return _FAILURE.search(text[:300]) is None


def _parsed(arguments: str) -> object:
    try:
        return json.loads(arguments) if arguments.startswith("{") else arguments
    except (ValueError, RecursionError):
        return arguments


def _unfinished(arguments: dict[str, object]) -> tuple[str, ...] | None:
    items = arguments.get("todos", arguments.get("plan"))
    if not isinstance(items, list):
        return None
    waiting = (item for item in items if isinstance(item, dict) and item.get("status") not in _FINISHED)
    texts = (item.get("content") or item.get("step") or item.get("description") for item in waiting)
    return tuple(text for text in texts if isinstance(text, str))
