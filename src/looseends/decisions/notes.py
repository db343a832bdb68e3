"""Parses a note into claims, which stay proposed until they get a verdict."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from looseends.decisions.assignments import assignment_in
from looseends.text.cues import Cues
from looseends.text.dates import InvalidDateError, date_in, is_only_a_date
from looseends.text.decoding import normalized
from looseends.text.environments import environment_in
from looseends.text.front_matter import front_matter_length
from looseends.text.markup import layout_of, prose_lines
from looseends.text.sentences import sentences_in

_CUES = Cues("notes")
_FIELD = r"""(?i)[\s*_>-]{{0,8}}(?:{})[*_]{{0,2}} ?[:=][*_\s"']*(.*)"""
_DATE_LINE = re.compile(_FIELD.format(_CUES.source("date_key")))
_SCOPE_LINE = re.compile(_FIELD.format(_CUES.source("scope_key")))
_NO_SPEAKER = re.compile(rf"(?i)\W{{0,4}}{_CUES.source('environment_label')}\**[:\]]")
_NO_DATE = re.compile(rf"(?i)\W*{_CUES.source('no_date')}?\W*$|[{{<]")
_LIKE_A_DATE = re.compile(r"\b(?:19|20)\d\d-\d\d-\d\d\b")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\] )?")
_HEADING = re.compile(r"(#{1,6}|={1,6}) ")
_RULE = re.compile(r"[=-]{3,}\s*$")
_LABEL = re.compile(r"(?:\S+ ){0,3}\S+:\**|\*\*[^*]{1,60}\*\*|\w+")
_HEADER_LINES = 12
_LONGEST_CLAIM = 500
# A line with only a date, and one such as "Staging:", are headings below the six that have markup.
_DAY_LEVEL, _LABEL_LEVEL = 7, 8


@dataclass(frozen=True)
class Claim:
    text: str
    line: int
    date: date | None
    scope: str | None = None
    """The environment that a heading above it names."""


@dataclass(frozen=True)
class _Section:
    level: int
    day: date | None
    scope: str | None


def is_marked_as_a_note(text: str) -> bool:
    lines = normalized(text[:5000]).lstrip().split("\n")
    header = lines[:_HEADER_LINES]
    marks = (_DATE_LINE.match(line) or _stated_scope(line) or _NO_SPEAKER.match(line) for line in header)
    return front_matter_length(lines) > 0 or any(marks)


def claims_in(text: str, file_name: str) -> list[Claim]:
    """Return a note's claims. A date or an environment applies to the end of its section."""
    lines = normalized(text).split("\n")
    start = front_matter_length(lines)
    paragraphs = list(_paragraphs(lines, start))
    own_date = _own_date(lines[:start], paragraphs)
    sections = [_Section(0, own_date, next(filter(None, map(_stated_scope, lines[:start])), None))]
    title = next((number for number, paragraph in paragraphs if _HEADING.match(paragraph)), None)
    claims = []
    for number, paragraph in paragraphs:
        section = sections[-1]
        if dated := _DATE_LINE.match(paragraph):
            day = _stated_date(dated[1], is_a_header=number <= start + _HEADER_LINES)
            sections[-1] = replace(section, day=day or section.day)
        elif scope := _stated_scope(paragraph):
            sections[-1] = replace(section, scope=scope)
        elif level := _level_of(paragraph):
            sections = [outer for outer in sections if outer.level < level]
            day = None if own_date and number == title else _heading_date(paragraph)
            outer = sections[-1]
            sections.append(_Section(level, day or outer.day, environment_in(paragraph) or outer.scope))
        else:
            for sentence in filter(_states_a_choice, sentences_in(paragraph)):
                claims.append(Claim(sentence, number, section.day or date_in(file_name), section.scope))
    return claims


def _own_date(front_matter: list[str], paragraphs: list[tuple[int, str]]) -> date | None:
    """Return the whole note's date: from its front matter, or else its only Date line, if near the top."""
    stated = [found[1] for found in map(_DATE_LINE.match, front_matter) if found]
    below = [(number, found[1]) for number, line in paragraphs if (found := _DATE_LINE.match(line))]
    if len(below) == 1 and below[0][0] <= len(front_matter) + _HEADER_LINES:
        stated.append(below[0][1])
    return next(filter(None, (_stated_date(value, is_a_header=True) for value in stated)), None)


def _stated_date(value: str, is_a_header: bool) -> date | None:
    """Parse a Date field. Below the header, words such as "date: when it was sent" are no error."""
    day = date_in(value)
    if day is None and not _NO_DATE.match(value) and (is_a_header or value[0].isdigit()):
        raise InvalidDateError(value.strip("*_\"' \r"))
    return day


def _heading_date(heading: str) -> date | None:
    day = date_in(heading)
    if day is None and (impossible := _LIKE_A_DATE.search(heading)):
        raise InvalidDateError(impossible[0])
    return day


def _stated_scope(line: str) -> str | None:
    found = _SCOPE_LINE.match(line)
    return environment_in(found[1]) if found and len(found[1].split()) <= 3 else None


def _level_of(paragraph: str) -> int | None:
    if heading := _HEADING.match(paragraph):
        return len(heading[1])
    if is_only_a_date(paragraph):
        return _DAY_LEVEL
    return _LABEL_LEVEL if _LABEL.fullmatch(paragraph) and not _states_a_choice(paragraph) else None


def _paragraphs(lines: list[str], start: int) -> Iterator[tuple[int, str]]:
    """Yield each paragraph, item, heading and field with its number, and no code or quotation."""
    parts: list[str] = []
    first = 0
    lines = prose_lines(lines, layout_of(lines, "md"))
    for number, (line, below) in enumerate(pairwise([*lines[start:], ""]), start + 1):
        is_quoted = line.lstrip().startswith((">", "|"))
        is_skipped = is_quoted or _RULE.match(line) or not line.strip()
        line = line if is_skipped else _with_its_underline(line, below)
        is_a_field = _DATE_LINE.match(line) or _stated_scope(line)
        stands_alone = is_a_field or _HEADING.match(line) or is_only_a_date(line)
        item = _ITEM.match(line)
        if parts and (is_skipped or stands_alone or item or not _goes_on(parts[-1], line)):
            yield first, " ".join(parts)
            parts = []
        if stands_alone:
            yield number, line.strip()
        elif not is_skipped:
            first = first if parts else number
            parts.append(line[item.end() if item else 0 :].strip())
    if parts:
        yield first, " ".join(parts)


def _with_its_underline(line: str, below: str) -> str:
    """Turn an underlined line into a `#` heading. Hyphens under a sentence, item or field are only a rule."""
    if not _RULE.match(below) or _HEADING.match(line) or _DATE_LINE.match(line):
        return line
    if below[0] == "=":
        return f"# {line}"
    return line if _ITEM.match(line) or _states_a_choice(line.strip()) else f"## {line}"


def _goes_on(above: str, line: str) -> bool:
    return not above.endswith((".", "!", "?", ":")) and not line.lstrip()[0].isupper()


def _states_a_choice(sentence: str) -> bool:
    is_one_word = " " not in sentence and "=" not in sentence
    if is_one_word or len(sentence) > _LONGEST_CLAIM or sentence.endswith(("?", ":")):
        return False
    plain = sentence.replace("*", "").replace("’", "'")
    return bool(_CUES.found("choosing", plain) or assignment_in(sentence))
