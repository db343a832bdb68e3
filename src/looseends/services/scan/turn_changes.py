"""Scans an agent's turn, without the user's earlier edits or the changes that a checkout brought."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from looseends.delivery.freshness import head_stamp
from looseends.git import snapshot
from looseends.git.layout import Layout
from looseends.git.repository import Commit, Repository
from looseends.git.snapshot import Snapshot
from looseends.model.saved_scan import SavedFinding
from looseends.model.scan import Standpoint
from looseends.store.event_sources import EVENTS
from looseends.store.turn_snapshots import UNKNOWN, TurnSnapshots

_OWN_WORK = (b"commit: ", b"commit (amend)", b"commit (initial)")


class Watched(NamedTuple):
    """The names and record paths whose change makes a turn worth checking against decisions."""

    names: list[str]
    """For each retired name or decided setting, a piece that any spelling of it has."""
    records: list[str]


def scan_turn(repository: Repository, layout: Layout, session: str, watched: Watched) -> list[SavedFinding]:
    turns = TurnSnapshots(layout.root)
    beginning = turns.beginning(session)
    if beginning is None:
        return []
    names, moves = beginning
    if isinstance(moves, str) and moves != head_stamp(layout):
        return []  # HEAD has moved, and there is no reflog to say why
    blobs = {path: name for path, name in names.items() if name != UNKNOWN and not turns.copy_named(name)}
    before = Snapshot(repository, blobs)
    now = snapshot.of_working_tree(before, without=EVENTS)
    turns.note_untracked(sorted(now.untracked)[:1000])
    for path in names.keys() - blobs.keys():
        copy = Path(turns.copy_named(names[path]) or "")
        if copy.is_file():
            snapshot.add_file(before, path, copy.read_bytes(), like=now)
        else:
            _excuse(path, before, now)
    for old, new in _foreign_moves(Path(layout.reflog), moves) if isinstance(moves, int) else ():
        _follow_move(repository.files_in(old), repository.files_in(new), before, now)
    before.contents = now.contents = before.contents | now.contents
    before.links, before.submodules, before.unread = now.links, now.submodules, now.unread
    changed = {path for path, _ in before.blobs.items() ^ now.blobs.items()}
    if not changed:
        return []
    by_decisions = _may_bear_on(watched, changed, before, now)
    return _scanned(repository, before, now, by_decisions) if by_decisions or _takes_away(before, now) else []


def _takes_away(before: Snapshot, now: Snapshot) -> bool:
    """Whether the turn may have retired anything. If not, the scanner need not be loaded."""
    from looseends.consequences.declarations.manifests import is_manifest
    from looseends.consequences.prefilter import prefilter

    return any(
        edit.lost or edit.revalued or edit.old_path != edit.new_path or is_manifest(edit.old_path)
        for edit in map(prefilter, snapshot.compare(before, now))
        if edit.old_path
    )


def _may_bear_on(watched: Watched, changed: set[str], before: Snapshot, now: Snapshot) -> bool:
    """Whether the turn touches a watched name or record. Reading every decision is slow."""
    versions = [[set((files.read(path) or b"").splitlines()) for files in (before, now)] for path in changed]
    text = b"\n".join(line for old, new in versions for line in old ^ new).decode(errors="ignore")
    text = " ".join([text.replace("\0", ""), *changed]).casefold()
    is_named = any(piece in text for piece in watched.names)
    return is_named or any(path.startswith(tuple(watched.records)) for path in changed)


def _scanned(
    repository: Repository, before: Snapshot, now: Snapshot, by_decisions: bool
) -> list[SavedFinding]:
    from looseends.services.scan.last_scan import saved_finding
    from looseends.services.scan.scanner import view_of

    today = date.today()
    tip = Commit(repository.head() or "HEAD", (), today, "")
    with view_of(tip, Standpoint(tip.id, today, working_tree=True), before, now) as view:
        return [saved_finding(finding, now) for finding in view.caused_since_head(by_decisions)]


def _foreign_moves(reflog: Path, offset: int) -> Iterator[tuple[str, str]]:
    """Yield the commits from and to which HEAD went, by anything but a commit."""
    if reflog.is_file():
        with reflog.open("rb") as stream:
            stream.seek(offset)
            for line in stream:
                head, _, message = line.partition(b"\t")
                old, new, *_ = [*head.decode(errors="replace").split(), "", ""]
                if old != new and (old + new).isalnum() and not message.startswith(_OWN_WORK):
                    yield old, new


def _follow_move(old: dict[str, str], new: dict[str, str], before: Snapshot, now: Snapshot) -> None:
    """Apply a move of HEAD to `before`. A file that was also edited is left out of the comparison."""
    for path in {path for path, _ in old.items() ^ new.items()}:
        if before.blobs.get(path) != old.get(path):
            _excuse(path, before, now)
        elif path in new:
            before.blobs[path] = new[path]
        else:
            del before.blobs[path]


def _excuse(path: str, before: Snapshot, now: Snapshot) -> None:
    """Make `before` agree with `now` on a path, so that its change is not counted as the turn's."""
    before.blobs.pop(path, None)
    if path in now.blobs:
        before.blobs[path] = now.blobs[path]
