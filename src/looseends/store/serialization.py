"""Serializes and parses events. An event's id is the hash of its content, which reveals damage."""

import hashlib
import json
from typing import Any

from looseends.model.events import Event
from looseends.text.decoding import decode

FORMAT = 1
LARGEST_EVENT = 2**20
_REQUIRED = ("id", "type", "item", "recorded")


class UnreadableError(ValueError):
    """The message says what is wrong with the event."""


class NewerFormatError(UnreadableError):
    pass


def finalize(event: Event, recorded: str, by: str) -> Event:
    """Return the event stamped, redacted and with its id. Every event enters the store through here."""
    from looseends.store.redaction import redacted  # slow to import, and most hooks only read

    body = redacted({"format": FORMAT, "recorded": recorded, "by": by, **event.body})
    return Event({"id": _id_of(body), **body}, event.is_private)


def as_bytes(event: Event, indent: int | None = None) -> bytes:
    # A lone surrogate has no UTF-8, and this spells it as JSON does.
    text = json.dumps(event.body, ensure_ascii=False, indent=indent)
    return f"{text}\n".encode(errors="backslashreplace")


def parse(data: bytes | None) -> Event:
    if data is None or len(data) > LARGEST_EVENT:
        raise UnreadableError("cannot be read, or is too large")
    try:
        body = json.loads(decode(data) or "")
        version = body["format"]
        is_whole = version == FORMAT and all(isinstance(body[key], str) for key in _REQUIRED)
    except (ValueError, RecursionError, KeyError, TypeError):
        raise UnreadableError("is damaged") from None
    if type(version) is int and version > FORMAT:
        raise NewerFormatError(f"has format {version}, which is newer than this looseends")
    if not is_whole or body["id"] != _id_of(body) or not (body["item"].isascii() and body["type"].isascii()):
        raise UnreadableError("is damaged, or was edited")
    return Event(body)


def _id_of(body: dict[str, Any]) -> str:
    content = {key: value for key, value in body.items() if key != "id"}
    canonical = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()[:32]
