"""Telling a transcript from a note, and when it began, without reading it through."""

from pathlib import Path

from looseends.errors import LooseEndsError
from looseends.model.turns import Role
from looseends.threads import readers
from looseends.threads.readers import layouts
from looseends.threads.readers.rows import start_of_json
from looseends.threads.readers.turn_buffer import TurnBuffer
from looseends.threads.source import Source


class _BegunError(Exception):
    """It carries the time of the first speech."""


class _FirstWords(TurnBuffer):
    def say(self, role: Role, text: str, *, timestamp: object = "", **_: object) -> None:
        super().say(role, text)
        if self.has_speech:
            raise _BegunError(timestamp if isinstance(timestamp, str) else "")


def is_from_a_client(head: str) -> bool:
    return start_of_json(head) is not None or any(reader.recognises(head) for reader in readers.TEXT_READERS)


def is_a_chat(head: str) -> bool:
    """A note may have a "Risk: …" or two. In a chat, most lines have a speaker, or speakers come back."""
    layout = layouts.layout_of(head)
    if layout is None or layout not in (layouts.COLON, layouts.EMPHASIS, layouts.NAME_IN_BOLD):
        return layout is not None
    lines = [line for line in head.split("\n", 600)[:600] if line.strip()]
    speakers = [found["speaker"] for line in lines if (found := layouts.label(layout, line))]
    return 2 * len(speakers) > len(lines) or len(speakers) > 1.5 * len(set(speakers))


def beginning_of(file: Path) -> str:
    """Return the first message's timestamp, which may be empty. Raise if the file is no transcript."""
    with file.open("rb") as stream:
        try:
            readers.read_source(Source(stream, str(file)), _FirstWords(lambda _: None))
        except _BegunError as begun:
            return str(begun)
    raise LooseEndsError(f"nobody says anything in {file}; give a transcript with at least one message")
