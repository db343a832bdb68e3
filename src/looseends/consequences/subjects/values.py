"""Values that changed under a named key: defaults.

A number can match by chance, so a mention needs the key, the old value, and a word which
says that it is stating the default.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from looseends.consequences.cues import cues
from looseends.consequences.declarations.values import Assignment, assignments
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role
from looseends.consequences.history import Event
from looseends.consequences.project import Project
from looseends.consequences.removal import Mention, Removal
from looseends.model.scan import Subject, SubjectKind
from looseends.text import identifiers

_SECTION_LINES = 12


class _Revaluation(NamedTuple):
    event: Event
    before: Document
    old: Assignment
    now: str


def find(project: Project) -> Iterator[Removal]:
    events: dict[str, list[Event]] = {}
    for event in project.history.events:
        for key in event.edit.revalued:
            events.setdefault(key, []).append(event)
    for key in sorted(events):
        if key.startswith("--") or identifiers.is_distinctive(key):
            yield from _defaults(project, key, events[key])


def _revaluations(project: Project, key: str, events: list[Event], now: str) -> Iterator[_Revaluation]:
    """Yield the last change away from each former value."""
    seen = {now}
    for event in events:
        before = project.before(event)
        held = _assigned(before, key) if before else []
        if before and len({found.value for found in held}) == 1 and held[0].value not in seen:
            seen.add(held[0].value)
            yield _Revaluation(event, before, held[0], now)


def _removal(
    change: _Revaluation, name: str, replacement: str, statement: str, mentions: list[Mention]
) -> Removal:
    declaration = change.before.evidence(change.before.index_at(change.old.offset))
    subject = Subject(name, SubjectKind.VALUE, change.old.key)
    return Removal(subject, change.event, statement, mentions, declaration, replacement)


def _assigned(document: Document, key: str) -> list[Assignment]:
    path = document.path
    rows = document.recall(f"values {path!a}", lambda: list(assignments(path, document.code)))
    return [Assignment(*row) for row in rows if row[0] == key]


def _values_now(documents: list[Document], key: str) -> set[str]:
    return {found.value for document in documents for found in _assigned(document, key)}


def _stands_alone(occurrence: Occurrence) -> bool:
    """Whether the number is whole: `3.1` is not in `3.10`, `2.3.1` or `3.1.4`."""
    return not (occurrence.follows(r"[\d][.,]$|-$") or occurrence.precedes(r"[.,](?!0\b)\d|-\w"))


def _defaults(project: Project, key: str, events: list[Event]) -> Iterator[Removal]:
    words = " ".join(identifiers.parts(key))
    spellings = (key, key.removeprefix("DEFAULT_").lower(), key.removeprefix("default_"), words)
    names = (name for name in dict.fromkeys(spellings) if identifiers.is_distinctive(name) or name == key)
    occurrences = (found for name in names for found in project.occurrences(name))
    named = [found for found in occurrences if _may_state_a_value(found) and found.is_written]
    if not named:
        return
    values = _values_now([d for d in project.tree.holding(key) if d.role is Role.SOURCE], key)
    if len(values) != 1:
        return  # gone, or the key means several things
    for change in _revaluations(project, key, events, values.pop()):
        old, now = change.old.value, change.now
        if old.lower() == now.lower():
            continue
        if mentions := [Mention(found) for name in named for found in _default_stated(name, old, now)]:
            statement = f"changed `{key}` from {old} to {now}"
            yield _removal(change, f"{key} = {old}", f"{key} = {now}", statement, mentions)


def _may_state_a_value(name: Occurrence) -> bool:
    return name.document.is_prose or name.before.lstrip().startswith(("#", "//", "*"))


def _default_stated(name: Occurrence, old: str, now: str) -> Iterator[Occurrence]:
    """Yield the old value where the passage or short section about the key gives it as the default."""
    document = name.document
    lines = document.passage_at(name.index)
    if name.is_heading:
        lines = document.section_at(name.index)[:_SECTION_LINES]
    start, end = document.starts[lines.start], document.starts[lines.stop] - 1
    text = document.text[start:end]
    if identifiers.contains(text, now):
        return
    for offset in identifiers.occurrences(text, old):
        occurrence = Occurrence(document, start + offset, start + offset + len(old))
        between = document.text[name.end : occurrence.start]
        others = any(map(identifiers.is_distinctive, re.findall(r"`([^`\n]+)`", between.lstrip("`"))))
        if not _stands_alone(occurrence) or others or occurrence.start < name.end:
            continue
        said = cues.pattern("default").search(text[max(0, offset - 30) : offset + len(old) + 12])
        equated = re.fullmatch(r"[`*]* (?:is|is set to|\() ?[`*\"]*", between)
        if said or (equated and name.region is not Region.SAMPLE) or _in_default_column(occurrence):
            yield occurrence


def _in_default_column(occurrence: Occurrence) -> bool:
    lines, index = occurrence.document.lines, occurrence.index
    while index and lines[index - 1].lstrip().startswith("|"):
        index -= 1
    header, column = lines[index].split("|"), occurrence.before.count("|")
    return index < occurrence.index and column < len(header) and cues.found("default", header[column])
