"""Splits a message into sentences, leaving out its code, tables and quotations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from looseends.model.turns import Role, Turn
from looseends.text.sentences import MASK, masked, sentence_spans
from looseends.threads.cue_text import LINE_CUES, CueText

_LONGEST_SENTENCE = 1000
_OPENING_LINES, _CLOSING_LINES = 2, 2
_PASTED_DOCUMENT = 1500  # characters
_FENCE = re.compile(r"\s*\\?(`{3,}|~{3,})[^`]*$")
_NOT_PROSE = re.compile(
    r"\s*+(?:[>|│┌└├+$]\D|//|/\*|<[a-z/!]|[-=*_─]{3,}+\s*$|\d++ ++[-+] )"
    r"|(?: {4}|\t)\s*+(?![-*•] |\d++[.)] ).{1,200}[=({;]"
)
_HEADING = re.compile(r"\s*(?:#{1,6} +(.*)|\*\*([^*]{1,80})\*\*:?\s*$)")
_ITEM = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)])\s+(?:\[ \] )?")
_FILLED = re.compile(f"{MASK}+")


@dataclass(slots=True)
class Sentence:
    spoken: str
    cues: CueText
    """Lower-case, without emphasis, and with code and quotations blanked."""
    is_item: bool = False
    ends_its_line: bool = True
    lines_below: int = 0
    """How many lines of prose the message has after this one, not counting the items of a list."""
    items: str = ""
    """The list that this sentence leads into."""
    may_open: bool = True

    @property
    def is_near_the_end(self) -> bool:
        """Whether it is in the closing lines, where an agent asks and promises. Earlier lines explain."""
        return self.lines_below < _CLOSING_LINES

    @property
    def in_full(self) -> str:
        return f"{self.spoken} {self.items}" if self.items else self.spoken


@dataclass(slots=True)
class Line:
    text: str
    is_item: bool = False
    is_heading: bool = False
    lines_below: int = 0
    items: str = ""


def sentences_in(turn: Turn, with_reports: bool = False) -> Iterator[Sentence]:
    """Yield the sentences that may open a loop, and if asked, those that may report on one.

    Most of what passes between a user and an agent does neither, so lines without a hint are skipped.
    """
    lines = lines_of(turn.text)
    if turn.role is Role.USER and len(turn.text) > _PASTED_DOCUMENT:
        lines = _around_the_document(lines)
    for position, line in enumerate(lines):
        if line.is_heading and not line.items:
            continue
        hints = _hints_for(turn.role, line)
        is_hinted = hints is None or CueText(line.text.lower()).hints_at(hints)
        may_report = with_reports and (turn.role is not Role.AGENT or position < _OPENING_LINES)
        for sentence in sentences_of(line) if is_hinted or may_report else ():
            sentence.may_open = is_hinted and (
                hints is None or sentence.spoken == line.text or sentence.cues.hints_at(hints)
            )
            if sentence.may_open or may_report:
                yield sentence


def _hints_for(role: Role, line: Line) -> str | None:
    if role is Role.AGENT:
        is_closing = line.lines_below < _CLOSING_LINES
        return "hints_at_the_end" if is_closing else "hints_in_passing"
    return "hints_in_a_prompt" if role is Role.USER else None


def lines_of(message: str) -> list[Line]:
    """Return the lines of prose, joined where they were wrapped."""
    lines: list[Line] = []
    may_continue = False
    for text in _outside_code(message):
        if text is None:
            lines.append(Line(""))
            may_continue = False
        elif not text.strip() or text.endswith(("{", "}", ");")) or _NOT_PROSE.match(text):
            may_continue = False
        elif heading := _HEADING.match(text):
            lines.append(Line((heading[1] or heading[2] or "").rstrip(": ") + ":", is_heading=True))
            may_continue = False
        elif item := _ITEM.match(text):
            lines.append(Line(text[item.end() :].strip(), is_item=True))
            may_continue = True
        elif may_continue and _continues(lines[-1].text, text.strip()):
            lines[-1].text += " " + text.strip()
        else:
            lines.append(Line(text.strip()))
            may_continue = True
    _link(lines)
    return lines


def sentences_of(line: Line) -> Iterator[Sentence]:
    text, blanked = line.text, masked(line.text)
    for start, end in sentence_spans(blanked, is_chat=True):
        is_last, stop = end == len(text), min(end, start + _LONGEST_SENTENCE)
        spoken, cues = text[start:stop].strip(), cue_text_of(blanked[start:stop])
        items = line.items if is_last else ""
        yield Sentence(spoken, cues, line.is_item, is_last, line.lines_below, items)


def cue_text_of(text: str) -> CueText:
    plain = text.lower().replace("’", "'").replace("*", "")
    if MASK in plain:
        plain = _FILLED.sub("_", plain)
    return CueText(" ".join(plain.split()))


def _around_the_document(lines: list[Line]) -> list[Line]:
    """Return the user's own lines around a pasted plan, log or chat."""
    own = lines[: next((i for i, line in enumerate(lines) if line.is_heading), len(lines))]
    return own if len(own) <= 6 else [own[0], own[-1]]


def _outside_code(message: str) -> Iterator[str | None]:
    """Yield each line, and None for each block of code."""
    fence = ""
    for text in message.split("\n"):
        mark = _FENCE.match(text) if "```" in text or "~~~" in text else None
        if mark and not fence:
            fence = mark[1]
            yield None
        elif mark and mark[1].startswith(fence):
            fence = ""
        elif not fence:
            yield text


def _continues(above: str, text: str) -> bool:
    is_open = len(above) < _LONGEST_SENTENCE and LINE_CUES.found("unfinished_line", above[-1:])
    return is_open and (text[0].islower() or not (above[-1].isascii() or text[0].isascii()))


def _link(lines: list[Line]) -> None:
    """Give each line its distance from the end, and each lead-in its list."""
    below = 0
    items: list[str] = []
    for line in reversed(lines):
        line.lines_below = below
        if line.is_item:
            items.append(line.text)
            continue
        if items and line.text.rstrip("*").endswith(":"):
            line.items = "; ".join(reversed(items[-12:]))[:_LONGEST_SENTENCE]
        items = []
        below += 1 if line.text else 2  # code weighs more than a line
