"""Lists of messages: the simple kind with a speaker and a text, OpenAI's and Anthropic's."""

from collections.abc import Iterable

from looseends.model.turns import UNKNOWN_SPEAKER
from looseends.threads.readers.blocks import read_calls, read_results, text_of
from looseends.threads.readers.calls import looks_successful
from looseends.threads.readers.rows import Row
from looseends.threads.readers.turn_buffer import TurnBuffer, role_of

NAME = "messages"

_NOT_SPEAKERS = ("system", "developer", "tool", "function")


def recognises(row: Row) -> bool:
    has_speaker = "role" in row or "speaker" in row
    has_text = "content" in row or "text" in row
    has_content = has_text or "tool_calls" in row or "parts" in row
    return (has_speaker and has_content) or (has_text and "type" not in row)


def read(rows: Iterable[Row], buffer: TurnBuffer) -> None:
    for row in rows:
        if recognises(row):
            _read_message(row, buffer)
        elif "type" in row:
            read_tool_item(row, buffer)
        else:
            buffer.skip()


def read_tool_item(item: Row, buffer: TurnBuffer) -> None:
    """Record a call or its output, in the shape of OpenAI's Responses API."""
    kind = item.get("type")
    if kind in ("function_call", "custom_tool_call", "local_shell_call"):
        arguments = item.get("arguments") or item.get("input") or item.get("action")
        buffer.call(item.get("name", "shell"), arguments, item.get("call_id"))
    elif kind in ("function_call_output", "custom_tool_call_output"):
        buffer.result(item.get("call_id"), looks_successful(text_of(item.get("output"))))


def _read_message(row: Row, buffer: TurnBuffer) -> None:
    speaker = str(row.get("role") or row.get("speaker") or UNKNOWN_SPEAKER)
    content = row.get("content") or row.get("text") or row.get("parts")
    text = text_of(content)
    if speaker.lower() in _NOT_SPEAKERS:
        buffer.result(row.get("tool_call_id"), looks_successful(text))
        if text.strip():
            buffer.pass_over()
        return
    read_results(content, buffer)
    buffer.say(role_of(speaker), text, speaker=speaker, timestamp=row.get("timestamp"))
    read_calls(content, buffer)
    calls = row.get("tool_calls")
    for call in calls if isinstance(calls, list) else ():
        match call:
            case {"function": {"name": name} as function}:
                buffer.call(name, function.get("arguments"), call.get("id"))
