"""Codex's rollouts. They hold each message twice: as an event, and amid injected text for the model."""

from collections.abc import Iterable

from looseends.model.turns import Role
from looseends.threads.readers.blocks import text_of
from looseends.threads.readers.messages import read_tool_item
from looseends.threads.readers.rows import Row
from looseends.threads.readers.turn_buffer import TurnBuffer

NAME = "codex"

_SPEECH_EVENTS = dict.fromkeys(("user_message", "UserMessage"), Role.USER)
_SPEECH_EVENTS |= dict.fromkeys(("agent_message", "AgentMessage"), Role.AGENT)
_SPEECH_ITEMS = {"user": Role.USER, "assistant": Role.AGENT}
_TOOL_EVENTS = ("exec_command_end", "patch_apply_end", "CommandExecution", "FileChange", "McpToolCall")


def recognises(row: Row) -> bool:
    return row.get("type") in ("session_meta", "event_msg", "response_item") and "payload" in row


def read(rows: Iterable[Row], buffer: TurnBuffer) -> None:
    has_speech_events = False
    for row in rows:
        match row.get("type"), row.get("payload"):
            case "event_msg", {"type": "item_completed", "item": dict(event)} | dict(event):
                role = _SPEECH_EVENTS.get(str(event.get("type")))
                if role is None:
                    _read_other_event(event, buffer)
                    continue
                if not has_speech_events:
                    has_speech_events = True
                    buffer.rewind_prompts(1000)  # what was read so far came from the other stream
                _say(role, event, row, buffer)
            case "response_item", {"type": "message", "role": str(speaker)}:
                if speaker in _SPEECH_ITEMS and not has_speech_events:
                    _say(_SPEECH_ITEMS[speaker], row["payload"], row, buffer)
            case "response_item", dict(item):
                read_tool_item(item, buffer)


def _say(role: Role, message: Row, row: Row, buffer: TurnBuffer) -> None:
    text = text_of(message.get("message") or message.get("content"))
    buffer.say(role, text, is_interim=message.get("phase") == "commentary", timestamp=row.get("timestamp"))


def _read_other_event(event: Row, buffer: TurnBuffer) -> None:
    kind = event.get("type")
    if kind == "thread_rolled_back" and isinstance(event.get("num_turns"), int):
        buffer.rewind_prompts(event["num_turns"])
    elif kind in _TOOL_EVENTS:
        ok = not event.get("exit_code") and event.get("status") not in ("failed", "declined")
        key = event.get("call_id") or event.get("id")
        if not buffer.result(key, ok):
            changes = event.get("changes")
            if isinstance(changes, dict):
                buffer.call("apply_patch", " ".join(changes), key, ok)
            else:
                arguments = event.get("command") or event.get("arguments")
                buffer.call(event.get("tool", "shell"), arguments, key, ok)
