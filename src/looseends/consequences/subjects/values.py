"""Values that changed under a named key: minimum versions.

A number can match by chance, so a mention needs the key, the old value, and a word which
says that it is stating the minimum.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from looseends.consequences.cues import cues
from looseends.consequences.declarations import manifests
from looseends.consequences.declarations.values import RUNTIMES, Assignment, Runtime, assignments
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.history import Event
from looseends.consequences.project import Project
from looseends.consequences.removal import Mention, Removal, mention_if
from looseends.consequences.subjects import audience
from looseends.model.reasons import Reason
from looseends.model.scan import Subject, SubjectKind

_RUNTIMES = {runtime.name: runtime for runtime in RUNTIMES}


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
        if key in _RUNTIMES:
            yield from _minimums(project, _RUNTIMES[key], events[key])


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


def _minimums(project: Project, runtime: Runtime, events: list[Event]) -> Iterator[Removal]:
    own = [project.tree.documents[path] for path in project.identity.manifests if manifests.is_own(path)]
    minimums = _values_now(own, runtime.name)
    if not minimums:
        return
    now = min(minimums, key=_numbers)
    events = [event for event in events if manifests.is_own(event.edit.old_path or "")]
    for change in _revaluations(project, runtime.name, events, now):
        old = change.old.value
        if _numbers(old) < _numbers(now):
            named = re.compile(rf"(?i)\b(?:{runtime.spoken})\b[^.\d]{{0,24}}$")
            numbers = project.occurrences(old) + project.occurrences(f"v{old}")
            versions = [one for one in numbers if named.search(one.before) and _stands_alone(one)]
            mentions = [mention_if(_states_minimum(project, one), one, Reason.LOOK_ALIKE) for one in versions]
            statement = f"raised the minimum {runtime.name} version from {old} to {now}"
            yield _removal(change, f"{runtime.name} {old}", f"{runtime.name} {now}", statement, mentions)


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d+", version))


def _states_minimum(project: Project, occurrence: Occurrence) -> bool:
    """Whether the line gives the project's own minimum version, and not that of one feature."""
    if occurrence.is_live_setup:
        return occurrence.follows(r"(?i)msrv|min\w*.version")
    if occurrence.region is not Region.PROSE or cues.found("readers_own", occurrence.before):
        return False
    is_open_ended = occurrence.precedes(r"(?:\.0|\.x)?`?\+") or ">=" in occurrence.before[-5:]
    if not (is_open_ended or cues.found("minimum", occurrence.before[-40:] + occurrence.after[:20])):
        return False
    page = occurrence.document.name.lower()
    is_front = page.startswith(("readme", "index", "install", "getting", "quick", "setup"))
    is_requirement = any(cues.found("dependency_heading", title) for title in occurrence.headings)
    return is_front or is_requirement or audience.is_for_contributors(occurrence)
