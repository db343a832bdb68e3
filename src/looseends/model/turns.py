"""Turns and tool calls: the common form of every transcript."""

from enum import Enum, auto
from typing import NamedTuple

UNKNOWN_SPEAKER = "?"


class Role(Enum):
    USER = auto()
    """Whoever prompts an agent."""
    AGENT = auto()
    PERSON = auto()
    """Someone with a name of their own, as in a chat."""


class Call(NamedTuple):
    tool: str
    detail: str
    """The command, path or title that says what the call was about."""
    ok: bool | None
    """None if the transcript holds no result."""
    todo: tuple[str, ...] | None = None
    """The unfinished items, if the call wrote a todo list."""
    command: str = ""
    """The command line alone, if it ran one."""


class Turn(NamedTuple):
    """One message, and the tool calls that followed it."""

    number: int
    speaker: str
    role: Role
    text: str
    calls: tuple[Call, ...] = ()
    is_interim: bool = False
    """The host marked it as said in the middle of the work."""
    timestamp: str = ""
