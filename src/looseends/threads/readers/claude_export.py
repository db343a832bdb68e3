"""The text that Claude Code's /export writes: the screen as it was drawn, with wrapped lines."""

import re
from collections.abc import Iterable, Iterator

from looseends.model.turns import Role
from looseends.threads.readers.turn_buffer import TurnBuffer

NAME = "claude-export"

_PROMPTS, _BULLETS = ("> ", "❯ ", "❯\xa0"), ("⏺ ", "● ")
_DECORATION = ("✻", "✽", "✶", "✳", "∴", "※", "╭", "│", "╰", "─", "═", "╌", "```", " ▐", "▝")
_CALL = re.compile(
    r"([\w:.-]+(?: [A-Z]\w+)?|[\w:. -]+ \(MCP\))\(|(?:[\w:. -]+ \(MCP\)|Update Todos|Updated plan)\s*$"
)
_STEP = re.compile(r"\(ctrl\+\w to expand\)|User (?:approved|rejected|answered|declined)|Entered plan mode")
_FAILED = re.compile(r"⎿\s*(?:Error|Interrupted|User rejected|Tool use rejected)")
_TODO = re.compile(r"([☐☒◻◼✔]) (.+)")
_ANSWER = re.compile(r"→ (.+)")
_NEW_LINE = re.compile(r"\s*(?:[-*•·]\s|\d+[.)]\s|[│┌└├]|$)")
_WIDE = re.compile("[\u1100-\U0001faff]")
_NARROWEST_SCREEN = 56


def recognises(head: str) -> bool:
    has_bullets = re.search(r"(?m)^[⏺●] ", head) is not None
    has_prompts = re.search(r"(?m)^[>❯]\s", head) is not None
    has_banner = re.search(r"Claude Code v\d|Welcome to Claude Code", head[:1000]) is not None
    return has_bullets + has_prompts + has_banner >= 2


def read(lines: Iterable[str], buffer: TurnBuffer) -> None:
    for block in _blocks(lines):
        results_at = next((i for i, line in enumerate(block) if line.lstrip().startswith("⎿")), len(block))
        said, results = block[:results_at], "\n".join(block[results_at:])
        first = block[0][2:]
        if block[0].startswith(_PROMPTS):
            buffer.say(Role.USER, _unwrapped(said))
        elif (call := _CALL.match(first)) or _STEP.search(first):
            _read_step((call and call[1]) or first, _unwrapped(said), results, buffer)
        else:
            # Newer versions fold a run of steps into one line below the prose.
            buffer.say(Role.AGENT, _unwrapped([line for line in said if not _STEP.search(line)]))
            if results or any(map(_STEP.search, said)):
                _read_step("tool", "", results, buffer)


def _blocks(lines: Iterable[str]) -> Iterator[list[str]]:
    block: list[str] = []
    for line in lines:
        if line.startswith(_PROMPTS + _BULLETS + _DECORATION):
            if block:
                yield block
            block = [] if line.startswith(_DECORATION) else [line]
        elif block:
            block.append(line)
    if block:
        yield block


def _read_step(tool: str, detail: str, results: str, buffer: TurnBuffer) -> None:
    if tool.startswith("Update Todos"):
        items = _TODO.findall(results)
        todos = [{"content": text.strip(), "status": "done" if mark in "☒✔" else ""} for mark, text in items]
        buffer.call("TodoWrite", {"todos": todos}, ok=True)
    elif tool.startswith("User answered"):
        buffer.say(Role.USER, "\n\n".join(_ANSWER.findall(results)))
    else:
        refused = tool.startswith(("User rejected", "User declined"))
        buffer.call(tool, detail, ok=not (refused or _FAILED.search(results)))


def _unwrapped(lines: list[str]) -> str:
    """Join each line to the one above if its first word would not have fitted there."""
    lines = [line[2:] if i == 0 or line.startswith("  ") else line for i, line in enumerate(lines)]
    widths = [len(line.rstrip()) + len(_WIDE.findall(line)) for line in lines]
    screen = max([_NARROWEST_SCREEN, *widths])
    parts = []
    for line, width_above in zip(lines, [0, *widths], strict=False):
        word = line.strip().partition(" ")[0]
        is_too_wide = width_above + len(word) + len(_WIDE.findall(word)) + 4 > screen
        was_wrapped = is_too_wide and not _NEW_LINE.match(line)
        parts.append(" " + line.strip() if was_wrapped and width_above else "\n" + line.rstrip())
    return "".join(parts)
