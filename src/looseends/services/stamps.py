"""A cheap fingerprint of a workspace, for invalidating caches."""

from datetime import date
from pathlib import Path
from typing import NamedTuple

from looseends.services.files import files_of
from looseends.services.workspace import Workspace
from looseends.store.event_sources import EVENTS


class Stamp(NamedTuple):
    day: date
    log: str
    refs: int
    files: int


def stamp_of(workspace: Workspace, earlier: Stamp | None = None) -> Stamp:
    """Return a stamp, comparable only within this process. `earlier` saves reading the whole log."""
    repository = workspace.repository
    refs = (repository.head(), repository.git("for-each-ref")) if repository else None
    paths = (path for path in files_of(workspace).paths if not path.startswith(EVENTS))
    cursor = workspace.log.changes_since(earlier.log if earlier else "").cursor
    files = tuple((path, _status(workspace.root / path)) for path in paths)
    return Stamp(date.today(), cursor, hash(refs), hash(files))


def _status(file: Path) -> tuple[int, int, int] | None:
    try:
        status = file.lstat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
