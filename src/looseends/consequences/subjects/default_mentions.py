"""Where a text gives a value as a key's default.

A number can match by chance, so a sure mention needs the key, the old value, and a word which says that it
is the default. Without that word it is in doubt.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from looseends.consequences.cues import cues
from looseends.consequences.declarations.literals import pattern_of
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role
from looseends.text import identifiers
from looseends.text.markup import indented_block

_ENTRY_LINES = 12
_UNSAID = "the old value stands by the key, but nothing says that it is the default"
_EXAMPLES = frozenset("example examples sample samples template dist default defaults".split())


class Claim(NamedTuple):
    occurrence: Occurrence
    doubt: str | None = None


def claims_beside(name: Occurrence, old: str, now: str) -> Iterator[Claim]:
    """Yield the old value where the text about a key gives it."""
    document, lines = name.document, _lines_about(name)
    start, end = document.starts[lines.start], document.starts[lines.stop] - 1
    values = [one for one in _values(document, start, end, old) if _is_of(name, one)]
    newer = [one for one in _values(document, start, end, now) if _is_of(name, one)] if values else []
    corrected = {at for one in newer if _is_called_default(one) for at in document.passage_at(one.index)}
    for value in (one for one in values if one.index not in corrected):
        between = document.text[name.end : value.start] if value.start > name.start else "\n"
        is_equated = re.fullmatch(r"[`*]* (?:is|is set to|\() ?[`*\"]*", between) and _opens_a_sentence(name)
        is_set = re.fullmatch(r"[`*\"']*\s?[=:| ]\s*[`*\"']*", between)
        if (
            (_is_called_default(value) and not _is_itself_the_default(name))
            or (is_equated and not newer and identifiers.is_distinctive(name.text))
            or (is_set and _is_under_a_default_note(name, lines))
        ):
            yield Claim(value)
        elif not newer and _is_shown_as_typical(name, bool(is_set)):
            yield Claim(value, _UNSAID)


def claims_at(document: Document, statement: range, old: str, now: str) -> Iterator[Claim]:
    """Yield the old value where the help string or the comment of the declaration itself gives it."""
    first, last = document.index_at(statement.start), document.index_at(statement.stop)
    opens_its_line = len(document.lines[first][: statement.start - document.starts[first]].strip()) < 3
    start = document.starts[_comments_above(document, first)] if opens_its_line else statement.start
    while document.lines[last + 1 :][:1] and document.lines[last + 1].lstrip().startswith('"""'):
        last += 1  # the docstring of a field
    end = document.starts[last + 1] - 1
    old_ones, new_ones = (
        [one for one in _values(document, start, end, value) if _is_in_a_sentence(one)]
        for value in (old, now)
    )
    if not any(map(_is_called_default, new_ones)):
        yield from (Claim(one) for one in old_ones if _is_called_default(one))


def _lines_about(name: Occurrence) -> range:
    """Return the passage, the short section or the entry of a list of options that is about the key."""
    document, index = name.document, name.index
    if name.is_heading:
        return document.section_at(index)[:_ENTRY_LINES]
    below = indented_block(document.lines, index)[:_ENTRY_LINES]
    if name.region is Region.PROSE:
        passage = document.passage_at(index)
        is_term = name.follows(r"^\W*(?:\w+:: )?(?:-\w, )?-*$") and not name.follows(r"^\s*\|")
        return range(passage.start, max(passage.stop, below.stop) if is_term else passage.stop)
    is_setting = name.precedes(r"[\"']?\s*[=:]") and name.role is not Role.SOURCE
    if name.region is Region.COMMENT and not is_setting and not name.follows(r"^\W*(?:param )?$"):
        return document.passage_at(index)
    continued = (at for at in below if re.match(r"\s*(?:-|\w+\s*[=:](?<!efault:))", document.lines[at]))
    return range(_comments_above(document, index) if is_setting else index, next(continued, below.stop))


def _comments_above(document: Document, index: int) -> int:
    """Return where the comment above a line starts. A setting that is commented out is no part of it."""
    limit = max(0, index - _ENTRY_LINES)
    while index > limit and re.match(r"\s*(?:#|;|//|/?\*)", line := document.lines[index - 1]):
        if re.match(r"\W*[\w.-]+\s*[=:] ?\S*$", line) and not cues.found("default", line):
            break
        index -= 1
    return index


def _values(document: Document, start: int, end: int, value: str) -> list[Occurrence]:
    found = re.compile(pattern_of(value)).finditer(document.text, start, end)
    return [Occurrence(document, *match.span()) for match in found]


def _is_of(name: Occurrence, value: Occurrence) -> bool:
    """Whether no other key comes between the two."""
    if value.start < name.end:
        return value.index < name.index and name.region is not Region.PROSE
    between = name.document.text[name.end : value.start]
    between = between.partition("`")[2].lstrip("`") if name.code_span else between
    others = re.findall(r"`([^`\n]+)`", between) + re.findall(r"(?<![\w-])--[\w-]+", between)
    own = identifiers.folded(name.text)
    is_row = name.follows(r"^\s*\|[^|]*$")  # the other cells may name anything
    return is_row or not any(
        identifiers.is_distinctive(one) and own not in identifiers.folded(one) for one in others
    )


def _is_called_default(value: Occurrence) -> bool:
    text = value.document.text
    before = re.split(r"[.;!?] |\n\s*\n\s*(?=\w)", text[max(0, value.start - 60) : value.start])[-1]
    said = [found.end() for found in cues.pattern("default").finditer(before)]
    gap = before[said[-1] :] if said else ""
    if said and len(gap) <= 40 and not re.search(r"(?i)(?<!\w)(?:\d|true|false)|\|.*\||\).*\n", gap):
        return True
    after = re.match(r"[^.,;:|\d\n]{0,24}(?![\w:])", value.after)
    is_labelled = (
        after and cues.found("default", after[0]) and not re.search(r"\w\W* ?[:=]", value.after[:26])
    )
    return bool(is_labelled) or _in_default_column(value)


def _is_itself_the_default(name: Occurrence) -> bool:
    """In "the default is `high` (20 tokens)", the name is a choice and the number is not called a default."""
    return name.precedes(r"`? \(\d") and cues.found("default", name.before[-20:])


def _in_default_column(occurrence: Occurrence) -> bool:
    lines, index = occurrence.document.lines, occurrence.index
    while index and "|" in lines[index - 1]:
        index -= 1
    header, column = lines[index].split("|"), occurrence.before.replace("\\|", "").count("|")
    return index < occurrence.index and column < len(header) and cues.found("default", header[column])


def _is_under_a_default_note(name: Occurrence, lines: range) -> bool:
    """Whether the sample is introduced as the defaults, or the setting's own comment calls it one."""
    document = name.document
    is_an_argument = name.follows(r"\([^)]*$")  # a call passes what is not the default
    if name.region is Region.PROSE or is_an_argument or len(name.after.partition("#")[0].split()) > 2:
        return False
    if name.region is Region.SAMPLE and (span := document.span_at(name.start)):
        opening = document.index_at(span.start)
        lines = range(max(0, opening - 2), opening)
    else:
        lines = lines[: name.index - lines.start][-1:]
    note = document.words_of(range(lines.start, min(lines.stop, name.index)))
    return cues.found("default", note) and not re.search(r"(?i)\d|true|false", note)


def _is_shown_as_typical(name: Occurrence, is_set: bool) -> bool:
    """A live settings file chooses its values, but docs and examples tend to repeat the default."""
    is_example = not _EXAMPLES.isdisjoint(identifiers.parts(name.path))
    is_shown = name.is_written or (is_example and name.document.is_setup)
    return is_shown and (is_set or (name.region is Region.PROSE and identifiers.is_distinctive(name.text)))


def _opens_a_sentence(name: Occurrence) -> bool:
    """`A is 20` states a value, and `When A is 20` does not."""
    return name.is_running_text and name.follows(r"(?:^|[.:] )\W*$")


def _is_in_a_sentence(value: Occurrence) -> bool:
    span = value.document.span_at(value.start)
    is_tag = value.follows(r'\w:"$')
    return span is not None and " " in value.document.text[span.start : span.end] and not is_tag
