"""Passages that name a retired thing in order to tell of its retirement."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from looseends.consequences.cues import cues
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.keeps.rule import KeepRule
from looseends.consequences.rules import Rules
from looseends.model.reasons import Reason
from looseends.model.scan import Suppression
from looseends.text import identifiers, markup

_NEAR = 2  # lines
_FAR = 15
_LONGEST_LIST = 40
_VERSION_NOTE = re.compile(
    r"\s*(?:#:? *)?(?:\.\. |:::+ *\{?|```\{|!!! )(?:version-?(?:added|changed|removed)|deprecated)"
)
_RELEASE_HEADING = re.compile(
    r"(?i)\W*(?:(?:version|release) v?\d+\.\d|v\d+\.\d|\d+\.\d+\.\d+\W*(?:$|\d{4})|\d{4}-\d\d-\d\d)"
)
_STRUCK = re.compile(r"\s*- \[[xX]\]|.*~~.+~~")
_ARROW = re.compile(r"[`'\"*)\s]{0,6}(?:→|-+>|⇒)")
_DISABLED_CODE = re.compile(
    r"\s*(?://\s.*[;{}]|//\s+(?:import .*[\"']|[\w., ]+ :?= .+|\w+\s.*`\w+:\".*`|\w+\??: [\w.<>]+,)"
    r"|// +(?:\S+ ){0,3}\w+::\S+\(.*\)"
    r"|#\s+(?:[\w.]+\(.*\)|[\w.]+ = .+|(?:def|class|if|elif|for|while|with) .*[(.].*:))\s*"
)
_IDENTIFIERS = re.compile(r"``.+?``|`[^`]+`|https?://\S+|\S+[/_-]\w\S*|--\S+")
_ITEM = re.compile(r"[\s#/*]*?(?:[-*+] |\d+\. |\|)")


def tells_history(
    occurrence: Occurrence, replacement: str | None, keeps: Sequence[KeepRule], by_section: bool = False
) -> Iterator[Suppression]:
    """With `by_section`, only a whole section about the past counts, and not the wording nearby."""
    # A keep's own lines are left out, or their wording would still suppress after the keep expires.
    kept = {index for rule in keeps if rule.path == occurrence.path for index in rule.stated_on}
    near = [index for index in _neighbourhood(occurrence) if index not in kept]
    passage = Passage(occurrence, replacement, near)
    if not by_section:
        yield from _WORDING.against(passage, occurrence)
    yield from _SECTIONS.against(passage, occurrence)


@dataclass(frozen=True)
class Passage:
    occurrence: Occurrence
    replacement: str | None
    near: list[int]
    """The lines whose wording bears on the mention."""


_WORDING: Rules[Passage] = Rules()
_SECTIONS: Rules[Passage] = Rules()


@_WORDING.doubt(Reason.HISTORY, "the words around it may tell of the past")
def removal_word_nearby(passage: Passage) -> Occurrence | None:
    """Within two lines of "removed" or "no longer", a name is described as gone, not recommended."""
    occurrence, document = passage.occurrence, passage.occurrence.document
    for index in passage.near:
        lines = range(index, index + 1 + (index + 1 in passage.near))  # a cue may wrap
        is_own_line = lines == range(occurrence.index, occurrence.index + 1)
        text = occurrence.line if is_own_line else document.words_of(lines)
        if cues.found("history", _plain(text, occurrence)):
            return document.occurrence_on(index)
    return None


@_WORDING.doubt(Reason.HISTORY, "it is labelled as the old way, or as done")
def labelled_as_the_old_way(passage: Passage) -> Occurrence | None:
    """A sample under "Before", a ticked task and struck text all describe the past."""
    document = passage.occurrence.document
    for index in passage.near:
        line = document.lines[index][:300]
        if _STRUCK.match(line) or cues.pattern("old_way").fullmatch(line.strip(" \t#/<!->*:")):
            return document.occurrence_on(index)
    return None


@_WORDING.doubt(Reason.HISTORY, "it is named as a contrast")
def contrasted(passage: Passage) -> bool:
    """After "instead of", before an arrow, or beside its replacement, the old name is only a contrast."""
    occurrence, replacement = passage.occurrence, passage.replacement
    if not occurrence.is_written:
        return False
    rest = occurrence.before + occurrence.after
    is_paired = replacement and occurrence.region is Region.PROSE and identifiers.contains(rest, replacement)
    points_on = _ARROW.match(occurrence.after) and not occurrence.after.startswith(("->", "()", " ->"))
    return bool(is_paired or points_on or _contrast().search(occurrence.before[-60:]))


@_WORDING.doubt(Reason.HISTORY, "it is in code that was commented out")
def commented_out(passage: Passage) -> bool:
    """Code that was switched off is a record of what used to run."""
    occurrence, document = passage.occurrence, passage.occurrence.document
    comment = document.span_at(occurrence.start)
    if comment is None or comment.region is not Region.COMMENT or document.is_setup:
        return False
    line = occurrence.line
    is_bare_block = document.text.startswith("/*\n", comment.start) and not line.lstrip().startswith("*")
    return bool(_DISABLED_CODE.fullmatch(line)) or (is_bare_block and line.endswith(tuple(";{}(,")))


@_SECTIONS.doubt(Reason.HISTORY, "it is in a note on a past release")
def in_a_version_note(passage: Passage) -> Occurrence | None:
    """A note such as `versionchanged` describes a past release, unless it links to what was added."""
    occurrence, document = passage.occurrence, passage.occurrence.document
    above = range(occurrence.index, max(-1, occurrence.index - _FAR), -1) if occurrence.is_written else ()
    note = next((index for index in above if _VERSION_NOTE.match(document.lines[index])), None)
    if note is None or ("added" in document.lines[note] and occurrence.follows(r":\w+:`[\w.~]*$")):
        return None
    is_indented = occurrence.index in markup.indented_block(document.lines, note)
    is_inside = is_indented or note in document.passage_at(occurrence.index)
    return document.occurrence_on(note) if is_inside else None


@_SECTIONS.doubt(Reason.HISTORY, "its heading is about the past")
def under_a_historical_heading(passage: Passage) -> Occurrence | None:
    """All that stands under "Upgrading", or under a release's number, is about that time."""
    occurrence = passage.occurrence
    for heading in occurrence.document.headings_over(occurrence.index):
        title = heading.title
        if cues.found("history_heading", _plain(title, occurrence)) or _RELEASE_HEADING.match(title):
            return occurrence.document.occurrence_on(heading.line)
    return None


@_SECTIONS.doubt(Reason.HISTORY, "the page calls itself a record, or out of date")
def under_a_banner(passage: Passage) -> Occurrence | None:
    """A page that opens by calling itself outdated, or by giving its status, is a record."""
    document = passage.occurrence.document
    top = enumerate(document.lines[:_FAR] if document.is_prose else ())
    banners = (index for index, line in top if cues.found("history_banner", line[:300]))
    return next(map(document.occurrence_on, banners), None)


@cache
def _contrast() -> re.Pattern[str]:
    return re.compile(cues.source("contrast") + r" [`\"']*[\w.]*$", re.IGNORECASE)


def _plain(text: str, occurrence: Occurrence) -> str:
    """Return the words alone: `legacy_import` and `--no-old` say nothing about the past."""
    return _IDENTIFIERS.sub("it", text[:2000].partition("looseends:")[0].replace(occurrence.text, "it"))


def _neighbourhood(occurrence: Occurrence) -> Iterator[int]:
    document, index = occurrence.document, occurrence.index
    sample = document.span_at(occurrence.start) if occurrence.region is Region.SAMPLE else None
    if not occurrence.is_written:
        yield from _comments_by(document, index)
    elif sample:
        first, last = document.index_at(sample.start), document.index_at(sample.end - 1)
        yield from range(max(first, index - 2 * _NEAR), min(last, index + _NEAR) + 1)
        yield from _first_words(document, range(first - 1, -1, -1))
    else:
        passage = document.passage_at(index)
        yield from range(max(passage.start, index - _NEAR), min(passage.stop, index + _NEAR + 1))
        if occurrence.is_heading:
            yield from _first_words(document, range(index + 1, document.section_at(index).stop))
        else:
            yield from _introduction(document.lines, passage.start)


def _comments_by(document: Document, index: int) -> Iterator[int]:
    yield index
    for above in range(index - 1, max(-1, index - 2 * _NEAR), -1):
        if not document.lines[above].strip():
            return
        if document.is_comment_line(above):
            yield above


def _first_words(document: Document, indexes: range) -> Iterator[int]:
    lines = ((index, document.lines[index]) for index in indexes[: 4 * _NEAR])
    return islice((index for index, line in lines if re.search(r"\w", line) and ".. code" not in line), _NEAR)


def _introduction(lines: list[str], item: int) -> Iterator[int]:
    """Yield the line that introduces a list or table, as in "These were removed:"."""
    if not _ITEM.match(lines[item]):
        return
    for index in range(item - 1, max(-1, item - _LONGEST_LIST), -1):
        line = lines[index]
        is_outer = not _ITEM.match(line) or markup.indentation(line) < markup.indentation(lines[item])
        if is_outer and line.rstrip().endswith(":"):
            yield index
            return
        if re.match(r"\|[-:| ]+$", line) and index:
            yield index - 1
        elif line.strip() and not _ITEM.match(line) and not line.startswith(" "):
            return
