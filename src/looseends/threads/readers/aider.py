"""aider's .aider.chat.history.md."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from looseends.model.turns import Role
from looseends.threads.readers.turn_buffer import TurnBuffer

NAME = "aider"

_SESSION = "# aider chat started at "
_CHAT_COMMAND = re.compile(r"/(?:code|ask|architect)\b\s*")
_ACTION = re.compile(r"> (Applied edit|Commit|Added|Running|Add file|Create new file)\b(.*)")


def recognises(head: str) -> bool:
    return re.search(rf"(?m)^{_SESSION}", head[:2000]) is not None


def read(lines: Iterable[str], buffer: TurnBuffer) -> None:
    started = ""
    last_prompt = None
    for voice, run in groupby(_voiced(lines), key=lambda pair: pair[0]):
        texts = [text for _, text in run]
        if voice == "session":
            started = texts[-1]
        elif voice == "user":
            prompt = _CHAT_COMMAND.sub("", "\n".join(texts), count=1)
            if prompt != last_prompt:  # `/code X` is logged with and without the command
                buffer.say(Role.USER, prompt, timestamp=started)
            last_prompt = prompt
        elif voice == "tool":
            for action in filter(None, map(_ACTION.match, texts)):
                buffer.call(action[1], action[2], ok=not action[2].rstrip().endswith(": n"))
        elif any(texts):
            buffer.say(Role.AGENT, "\n".join(texts), timestamp=started)
            last_prompt = None


def _voiced(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield each line with its author. aider ends its own with two spaces, unlike the model's Markdown."""
    voice = "model"
    marks_its_lines = in_edit = False
    for line in lines:
        is_marked = line.endswith("  ")
        if line.startswith(_SESSION):
            voice, in_edit = "session", False
            yield voice, line.removeprefix(_SESSION).strip()
        elif line.startswith(("#### ", "> ")) and (is_marked or not marks_its_lines):
            marks_its_lines |= is_marked
            voice, in_edit = "user" if line[0] == "#" else "tool", False
            yield voice, line.removeprefix("#### ").rstrip()
        elif voice == "tool" and line.strip():
            yield voice, line  # a long error loses its prefix
        elif line.startswith(("<<<<<<< ", ">>>>>>> ")):
            in_edit = line[0] == "<"
        elif not in_edit:
            voice = "model"
            yield voice, line.rstrip()
