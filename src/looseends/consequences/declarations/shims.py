"""Recognising shims: declarations and warnings that exist only for old callers."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache

from looseends.consequences.cues import cues
from looseends.consequences.declarations import Declaration
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region, Syntax
from looseends.model.scan import SubjectKind
from looseends.text import identifiers

_ATTRIBUTE = re.compile(r"\s*(?:@|#\[|\[[\[A-Z]|__attribute__|template ?<|\w*DEPRECATED\w*(?:\(.*\))?\s*$)")
# Marks that are not a word of their own: a macro of C, and Swift's way to point to a new name.
_MARK = re.compile(r"_DEPRECATED\w*+(?: \w|\(|\s*;?$)|@available\(.*\brenamed:")
_LINT_PRAGMA = re.compile(r"allow\(|expect\(|Suppress|ignore|nolint|disable")
_RECOMMENDS = re.compile(r"\b(?:use|to|by|with|called|of)\W{1,6}(?:\w+\.)*$", re.IGNORECASE)
# Between a name and a warning about it: its call, closing quotes, and a few plain words.
_LINK = r"(?:\([^()]{0,40}\)|=\S{0,12})?\W{0,6}(?:(?!use\b|instead\b)[A-Za-z]++\W{1,40}+){0,5}"
_SHORT_BODY = 8  # lines; a longer function that mentions deprecation is usually speaking of a part of itself
_LEAD_IN = 25
_LONGEST_ATTRIBUTE = 8  # lines
_WARNING_REACH = 3


def is_marked_as_shim(document: Document, declaration: Declaration) -> bool:
    name, kind, _, first, last = declaration
    if document.syntax is Syntax.RUBY and re.search(rf"deprecate\w* :{re.escape(name)}\b", document.code):
        return True
    if not _hinted(document, first - _LEAD_IN, last):
        return False
    if kind is SubjectKind.PARAMETER:
        return _warns_about("\n".join(document.lines[first : last + 1]), name)
    for index in _hinted(document, _lead_in(document, first), last if last - first < _SHORT_BODY else first):
        line = document.lines[index].replace(name, "")
        if (cues.found("deprecation", line) or _MARK.search(line)) and not _LINT_PRAGMA.search(line):
            return not _is_about_a_parameter(document.lines[first], line)
    return _warns_about("\n".join(document.lines[first + 1 : min(last, first + 30) + 1]), name)


def is_warning(occurrence: Occurrence) -> bool:
    """Whether the occurrence is part of a deprecation warning about the name."""
    document = occurrence.document
    first = max(0, occurrence.index - _WARNING_REACH)
    last = min(occurrence.index + _WARNING_REACH, len(document.lines) - 1)
    if not _hinted(document, first, last):
        return False
    start = max(document.starts[first], occurrence.start - 1000)
    end = min(document.starts[last + 1], occurrence.end + 1000)
    ends = _warnings_about(document.code[start:end], occurrence.text)
    return any(document.region_at(start + offset - 1) is Region.STRING for offset in ends)


def _lead_in(document: Document, index: int) -> int:
    """Return the first line of the comments and attributes above a declaration."""
    while index:
        start = index - 1 if document.is_comment_line(index - 1) else _attribute_ending(document, index - 1)
        if start is None:
            break
        index = start
    return index


def _attribute_ending(document: Document, last: int) -> int | None:
    """Return the first line of the attribute that ends on this one."""
    unopened = 0
    for index in range(last, max(-1, last - _LONGEST_ATTRIBUTE), -1):
        line = document.lines[index]
        unopened += line.count(")") - line.count("(")
        if unopened <= 0:
            return index if _ATTRIBUTE.match(line) else None
    return None


@lru_cache(maxsize=4096)
def _hinting_lines(document: Document) -> list[int]:
    """Return the lines that may speak of deprecation, so that all others can be passed over."""
    return sorted({document.index_at(offset) for offset in cues.offsets("shim_hints", document.text)})


def _hinted(document: Document, first: int, last: int) -> list[int]:
    lines = _hinting_lines(document)
    return lines[bisect_left(lines, first) : bisect_left(lines, last + 1)]


def _warns_about(text: str, name: str) -> bool:
    return any(_warnings_about(text, name))


def _warnings_about(text: str, name: str) -> Iterator[int]:
    """Yield the end of each phrase that calls this name, and not a neighbouring one, deprecated."""
    for start in identifiers.occurrences(text, name):
        warning = _warning().match(text, start + len(name))
        if warning and not _RECOMMENDS.search(text[max(0, start - 40) : start]):
            yield warning.end()


@cache
def _warning() -> re.Pattern[str]:
    return re.compile(_LINK + cues.source("warning"), re.IGNORECASE)


def _is_about_a_parameter(signature: str, line: str) -> bool:
    parameters = identifiers.words(signature.partition("(")[2])
    return "param" in line or any(_warns_about(line, parameter) for parameter in parameters)
