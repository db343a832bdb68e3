"""SpecStory's Markdown."""

import re
from collections.abc import Iterable, Iterator

from looseends.model.turns import Role
from looseends.threads.readers.blocks import user_speech_in
from looseends.threads.readers.turn_buffer import TurnBuffer

NAME = "specstory"

_HEADER = re.compile(r"(?m)^_\*\*(User|Assistant|Agent|)\b([^*\n]*)\*\*_[ \t]*$|^_\*\*\*\*_[ \t]*$")
_TIME = re.compile(r"\d{4}-\d\d-\d\d[ T_][\d:-]+Z?")
# Tagged steps end with their closing tag. The older, bare ones run to the next header.
_STEP = re.compile(r"(?m)^(?:<tool-use\b|<details>|Tool use: \*\*|Read file: )")
_TOOL_NAME = re.compile(r'data-tool-name="([^"]*)"|Tool use: \*\*([^*]*)|<summary>(\w+)')
_FAILED = re.compile(r"(?m)<tool_use_error>|^Error:|^Exit code [1-9]|The user doesn't want to")
_MARKUP = re.compile(r"<[^<>\n]*>|Tool use: \*\*[^*]*\*\*")
_RESULT = re.compile(r"(?m)^(?:User has answered your|The user doesn't want to)")
_TODO = re.compile(r"(?m)^- \[([ x⚡])\] \W*(.+)")
_REASONING = re.compile(r"(?s)<think>.*?(?:</think>|\Z)")


def recognises(head: str) -> bool:
    has_marks = "SpecStory" in head[:2000] or head.count("\n_**") > 1 or head.startswith("_**")
    return has_marks and _HEADER.search(head) is not None


def read(lines: Iterable[str], buffer: TurnBuffer) -> None:
    follows_a_command = False
    for header, body in _sections(lines):
        if "sidechain" in header[0]:
            continue
        when = found[0] if (found := _TIME.search(header[0])) else ""
        if header[1] is None:  # Cursor once gave each edit a header without a name
            buffer.call("edit", "", ok=True)
        elif header[1] == "User":
            if not follows_a_command:  # the client writes the command's own prompt out as the next turn
                buffer.say(Role.USER, body, timestamp=when)
            follows_a_command = body.lstrip().startswith("<command-message>")
        else:
            follows_a_command = False
            _read_reply(_REASONING.sub("", body), when, buffer)


def _sections(lines: Iterable[str]) -> Iterator[tuple[re.Match[str], str]]:
    header = None
    body: list[str] = []
    for line in lines:
        if line.startswith("_**") and (found := _HEADER.match(line)):
            if header:
                yield header, "\n".join(body)
            header, body = found, []
        elif line != "---":
            body.append(line)
    if header:
        yield header, "\n".join(body)


def _read_reply(body: str, when: str, buffer: TurnBuffer) -> None:
    at = 0
    while step := _STEP.search(body, at):
        buffer.say(Role.AGENT, body[at : step.start()], timestamp=when)
        closing = {"<tool-use": "</tool-use>", "<details>": "</details>", "Read file: ": "\n"}.get(step[0])
        end = body.find(closing, step.end()) if closing else -1
        at = end + len(closing or "") if end >= 0 else len(body)
        _read_step(body[step.start() : at], buffer)
    buffer.say(Role.AGENT, body[at:], timestamp=when)


def _read_step(step: str, buffer: TurnBuffer) -> None:
    named = _TOOL_NAME.search(step, 0, 300)
    tool = named[named.lastindex or 0] if named else "tool"
    detail = " ".join(_MARKUP.sub(" ", step[:800]).partition("\n```")[0].partition("\nResult:")[0].split())
    todos = [{"content": text, "status": "done" if mark == "x" else ""} for mark, text in _TODO.findall(step)]
    arguments = {"todos": todos} if "todo" in tool.lower() else detail
    buffer.call(tool, arguments, ok=_FAILED.search(step, 0, 3000) is None)
    if result := _RESULT.search(step):
        buffer.say(Role.USER, user_speech_in(step[result.start() :].partition("\n```")[0]))
