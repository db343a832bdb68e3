"""How far a migration has come: the callers before the removal, against those that remain."""

import re
from datetime import timedelta

from looseends.consequences.files.document import Document
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role, role_of
from looseends.consequences.history import Change
from looseends.consequences.project import Project
from looseends.consequences.removal import Removal
from looseends.consequences.subjects import code_usage
from looseends.model.scan import Place, Progress, Setting, SubjectKind

_IMPORT = re.compile(r"\s*(?:from|import|export|(?:pub )?use)\b|.*\brequire\(|\s*\w+,?\s*$")
_RUN_UP = timedelta(days=30)


def progress_of(project: Project, removal: Removal, places: tuple[Place, ...]) -> Progress | None:
    """Count the migrated callers in the project's source. Import lines do not count."""
    if removal.change is None or removal.subject.kind not in (SubjectKind.SYMBOL, SubjectKind.PARAMETER):
        return None
    name = removal.subject.name
    listed = {(place.path, place.line - 1) for place in places if place.setting is Setting.CODE}
    now = (document for document in project.tree.holding(name) if listed and document.role is Role.SOURCE)
    remaining = {(document.path, index) for document in now for index in _callers(project, document, name)}
    if listed.isdisjoint(remaining):
        return None
    before = _sources_before(project, removal, removal.change)
    total = sum(len(_callers(project, document, name)) for document in before)
    return Progress(total - len(remaining), total) if total > len(remaining) else None


def _sources_before(project: Project, removal: Removal, cause: Change) -> list[Document]:
    blobs = {document.path: document.blob for document in project.tree.holding(removal.subject.name)}
    # Callers are often moved in the weeks before the declaration goes.
    losses = (event.change for event in project.history.losses.get(removal.subject.name, ()))
    start = max((change.age for change in losses if cause.date - change.date <= _RUN_UP), default=cause.age)
    for change in project.history.changes[: start + 1]:
        for edit in change.edits:
            if blobs.pop(edit.new_path or "", None) or removal.subject.name in edit.lost:
                blobs |= {edit.old_path: edit.old_blob} if edit.old_path and edit.old_blob else {}
    sources = ((path, blob) for path, blob in blobs.items() if role_of(path) is Role.SOURCE)
    return [document for path, blob in sources if (document := project.tree.version(path, blob))]


def _callers(project: Project, document: Document, name: str) -> set[int]:
    declared = {found.first for found in project.outlines.parsed(document).by_name.get(name, ())}
    in_code = (one for one in code_usage.code_occurrences(document, name) if one.region is Region.CODE)
    return {one.index for one in in_code if not _IMPORT.match(one.line)} - declared
