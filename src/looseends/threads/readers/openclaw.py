"""OpenClaw's sessions. The gateway wraps what a user wrote in notes on where it came from."""

import re
from collections.abc import Iterable

from looseends.model.turns import Role
from looseends.threads.readers.blocks import read_calls, text_of
from looseends.threads.readers.rows import Row
from looseends.threads.readers.turn_buffer import TurnBuffer

NAME = "openclaw"

_WRAPPING = re.compile(
    r"""(?mx)
    ^[A-Z][\w ]{0,40}\(untrusted[^\n)]{0,40}\):\n```json\n[^`]*+```
    | ^\[(?:\w+\ [^\]\n]{0,80}\ )?\d{4}-\d\d-\d\d[^\]\n]{0,40}\]\ ?
    | ^\[[A-Z][a-z]{2}\ \d{4}-[^\]\n]{0,40}\]\ ?
    | \[(?:message_id|media\ attached)[^\]\n]{0,500}\]
    | ^(?:System(?:\ \(untrusted\))?:\ |To\ send\ an\ image\ back,).*
    | ^<file\ name=[^<]*+(?:</file>)?
    """
)
_REPLY_TAG = re.compile(r"\[\[ ?reply_to[^\]]{0,80}\]\]|</?final>")


def recognises(row: Row) -> bool:
    return row.get("type") == "message" and isinstance(row.get("message"), dict)


def read(rows: Iterable[Row], buffer: TurnBuffer) -> None:
    for row in filter(recognises, rows):
        when = row.get("timestamp")
        match row["message"]:
            case {"role": "user", "content": content}:
                buffer.say(Role.USER, _WRAPPING.sub("", text_of(content)), timestamp=when)
            case {"role": "assistant", "content": content} as message if (
                message.get("model") != "delivery-mirror"
            ):
                buffer.say(Role.AGENT, _REPLY_TAG.sub("", text_of(content)), timestamp=when)
                read_calls(content, buffer)
            case {"role": "toolResult", "toolCallId": key} as message:
                details = found if isinstance(found := message.get("details"), dict) else {}
                failed = details.get("exitCode") or details.get("status") == "error"
                buffer.result(key, not (failed or message.get("isError")))
