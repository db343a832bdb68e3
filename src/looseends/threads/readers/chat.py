"""Chat logs, meeting notes and plain dialogue: a label starts a message, and other lines continue it."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from looseends.threads.readers import layouts
from looseends.threads.readers.layouts import Layout, label
from looseends.threads.readers.turn_buffer import TurnBuffer, role_of

NAME = "chat"

_BOTS = re.compile(r"(?i)zakim|rrsagent|trackbot|chanserv|meetbot|ghurlbot|gb|system|[-<>=!*]+")
_NOISE = re.compile(rf" ?(?:-!-|-->|<--|\*\*\* |===|---|{layouts.STAMP}\s|#{{1,6}} )")
_CORRECTION = re.compile(r"[si]([/|]).+\1")
_RELAYED = re.compile(r"<(?P<speaker>[\w.-]{2,40})> |\[(?P<bridged>[\w.-]{2,40})@\w+\] ")
_SCRIBED = re.compile(r"(?im)\b(?:zakim|rrsagent|scribenick|scribe[:+])|^(?:\.\.\.|…) ")
_SCRIBE = re.compile(r"(?i)scribe(?:nick)?[:+] *(\w*)")
_GOES_ON = re.compile(r"^\s*(?:\.\.\.|…) ?")
_TAG = re.compile(r"</?(?:span|br|a|font|b|p|div|li)\b[^<>]*>")


def recognises(head: str) -> bool:
    return layouts.layout_of("\n".join(map(_plain, head.split("\n", 600)[:600]))) is not None


def read(lines: Iterable[str], buffer: TurnBuffer) -> None:
    lines = map(_plain, lines)
    first = list(islice(lines, 600))
    head = "\n".join(first)
    messages = _messages(chain(first, lines), layouts.layout_of(head) or layouts.COLON)
    for message in _as_spoken(messages) if _SCRIBED.search(head) else messages:
        text = "\n".join(message.lines).strip()
        speaker = message.speaker
        if relayed := _RELAYED.match(text):  # by a bridge from another network
            speaker, text = relayed["speaker"] or relayed["bridged"], text[relayed.end() :]
        if _BOTS.fullmatch(speaker):
            buffer.pass_over()
        elif not _CORRECTION.match(text):
            buffer.say(role_of(speaker), text, speaker=speaker, timestamp=message.time)


@dataclass
class _Message:
    speaker: str
    time: str
    lines: list[str]


def _plain(line: str) -> str:
    """Strip the tags and entities of a log that was published as a web page."""
    return html.unescape(_TAG.sub("", line)) if "&lt;" in line or line.startswith("<span") else line


def _messages(lines: Iterable[str], layout: Layout) -> Iterator[_Message]:
    message = None
    in_code = False
    for line in lines:
        found = None if in_code and layout is layouts.COLON else label(layout, line)
        if found := found or (None if in_code else _other_label(layout, line)):
            if message:
                yield message
            time = found.groupdict().get("time") or ""
            message = _Message(found["speaker"].strip(), time, [line[found.end() :].strip()])
            in_code = line.count("```") == 1
        elif message and (in_code or not _NOISE.match(line)):
            message.lines.append(line)
            in_code ^= line.count("```") == 1
    if message:
        yield message


def _other_label(layout: Layout, line: str) -> re.Match[str] | None:
    """Match the second style of speaker label that some files have, as W3C minutes do."""
    if layout is layouts.COLON:
        return label(layouts.IRC, line) or label(layouts.BRACKETS, line)
    found = label(layouts.COLON, line) if layout in (layouts.BRACKETS, layouts.IRC) else None
    return found if found and not found["speaker"][0].isupper() and not line.startswith(" ") else None


def _as_spoken(messages: Iterable[_Message]) -> Iterator[_Message]:
    """Attribute a scribe's `name: words`, and its `...` continuations, to the named speaker."""
    scribes: set[str] = set()
    speaker_of: dict[str, str] = {}
    for message in messages:
        writer, line = message.speaker, message.lines[0]
        if named := _SCRIBE.match(line):
            scribes.add((named[1] or writer).lower())
        is_scribe = not scribes or writer.lower() in scribes
        if is_scribe and (found := label(layouts.COLON, line)):
            speaker_of[writer] = message.speaker = found["speaker"]
            message.lines[0] = line[found.end() :]
        elif _GOES_ON.match(line):
            message.speaker = speaker_of.get(writer, writer)
        message.lines = [_GOES_ON.sub("\n", line) for line in message.lines]
        yield message
