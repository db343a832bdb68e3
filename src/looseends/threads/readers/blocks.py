"""Content blocks, as the model APIs define them and most clients store them."""

import re
from collections.abc import Iterator
from typing import Any

from looseends.model.turns import Role
from looseends.threads.readers.turn_buffer import TurnBuffer

_SPEECH = (None, "text", "Text", "input_text", "output_text")
_ANSWERS = ("User has answered your question", "Your questions have been answered")
_ANSWER = re.compile(r'"="([^"]*)"')
_FAILURES = ("Error", "error:", "fatal:", "<tool_use_error>")
_REFUSAL = "The user doesn't want to"


def text_of(content: object) -> str:
    if isinstance(content, str):
        return content
    return "\n\n".join(_texts(content)) if isinstance(content, list) else ""


def read_calls(content: object, buffer: TurnBuffer) -> None:
    for block in content if isinstance(content, list) else ():
        if isinstance(block, dict) and block.get("type") in ("tool_use", "toolCall"):
            buffer.call(block.get("name"), block.get("input", block.get("arguments")), block.get("id"))


def read_results(content: object, buffer: TurnBuffer) -> None:
    for block in content if isinstance(content, list) else ():
        if isinstance(block, dict) and block.get("type") == "tool_result":
            output = text_of(block.get("content"))
            failed = block.get("is_error")
            buffer.result(block.get("tool_use_id"), not (failed or output.startswith(_FAILURES)))
            if speech := user_speech_in(output):
                buffer.say(Role.USER, speech)


def user_speech_in(output: str) -> str:
    """Return the user's words in a tool's result: an answer to a question, or the reason for a refusal."""
    if output.startswith(_ANSWERS):
        return "\n\n".join(_ANSWER.findall(output))
    return output.partition("the user said:")[2] if output.startswith(_REFUSAL) else ""


def _texts(blocks: list[Any]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, str):
            yield block
        elif isinstance(block, dict) and block.get("type") in _SPEECH:
            text = block.get("text")
            if isinstance(text, str) and not block.get("thought"):
                yield text
