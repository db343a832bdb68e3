"""Claude Code's session files."""

from collections.abc import Iterable

from looseends.model.turns import Role
from looseends.threads.readers.blocks import read_calls, read_results, text_of
from looseends.threads.readers.rows import Row
from looseends.threads.readers.turn_buffer import TurnBuffer

NAME = "claude-code"
_INTERNAL = ("isMeta", "isCompactSummary", "isSidechain")


def recognises(row: Row) -> bool:
    return row.get("type") in ("user", "assistant") and isinstance(row.get("message"), dict)


def read(rows: Iterable[Row], buffer: TurnBuffer) -> None:
    seen: set[int] = set()  # hashes, as a long session has many rows
    for row in rows:
        kind = row.get("type")
        if kind not in ("user", "assistant", "attachment") or any(map(row.get, _INTERNAL)):
            continue
        if isinstance(uuid := row.get("uuid"), str):
            if hash(uuid) in seen:
                continue
            seen.add(hash(uuid))
        if kind == "attachment":
            _read_attachment(row, buffer)
        elif isinstance(message := row.get("message"), dict):
            (_read_user if kind == "user" else _read_assistant)(row, message, buffer)


def _read_user(row: Row, message: Row, buffer: TurnBuffer) -> None:
    read_results(message.get("content"), buffer)
    if text := text_of(message.get("content")):
        # A second prompt with the same parent is a rewind: the first, and all that it led to, was abandoned.
        parent = row.get("parentUuid") if isinstance(row.get("parentUuid"), str) else None
        buffer.rewind(parent)
        buffer.say(Role.USER, text, key=parent, timestamp=row.get("timestamp"))


def _read_assistant(row: Row, message: Row, buffer: TurnBuffer) -> None:
    if message.get("model") != "<synthetic>" and (text := text_of(message.get("content"))):
        is_interim = message.get("stop_reason") == "tool_use"
        buffer.say(Role.AGENT, text, is_interim=is_interim, timestamp=row.get("timestamp"))
    read_calls(message.get("content"), buffer)


def _read_attachment(row: Row, buffer: TurnBuffer) -> None:
    match row.get("attachment"):
        case {"type": "queued_command", "prompt": prompt}:
            buffer.say(Role.USER, text_of(prompt), timestamp=row.get("timestamp"))
