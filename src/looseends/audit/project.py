"""Runs the audit on a workspace: lists its files, hooks, decisions and lessons."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from looseends.audit.analysis import audit_of
from looseends.audit.hosts import HOSTS
from looseends.audit.model import Audit
from looseends.audit.tree import MARKDOWN, Tree
from looseends.errors import LooseEndsError
from looseends.git import snapshot
from looseends.git.process import GitError, decode_path
from looseends.git.repository import Repository
from looseends.services.decisions.registry import registry_of
from looseends.services.files import files_of
from looseends.services.lessons.library import lessons_in
from looseends.services.workspace import Workspace
from looseends.text.decoding import UNREADABLE, EncodingError, decode

_NOTES = (*MARKDOWN, ".txt", ".rst", ".adoc")
_COMMITS_SEARCHED = 5000
_NOT_WALKED = {".git", ".looseends", "node_modules", "worktrees", ".venv", "venv", "__pycache__"}


def audit(workspace: Workspace, notes: Sequence[str] = (), records: Sequence[str] = ()) -> Audit:
    """Audit the project. `notes` and `records` name further files or folders, from its root."""
    repository = workspace.repository
    places = [_inside(workspace.root, "--notes", place) for place in notes]
    is_bare = repository is not None and not repository.has_working_tree
    garbled: set[str] = set()
    if repository and is_bare:
        tree = _committed_tree(repository, garbled)
    else:
        tree = _working_tree(workspace, places, garbled)
    named = [path for place in places for path in _notes_in(tree, place)]
    decisions = registry_of(workspace, records=records).records.decisions
    folders = [Path(os.path.normpath(workspace.root / place)) for place in records]
    paths = (one.path for one in decisions if one.path and one.path in tree.files)
    named += (path for path in paths if any(map((workspace.root / path).is_relative_to, folders)))
    found = audit_of(
        tree,
        named,
        decisions,
        lessons_in(workspace.log),
        _git_hooks(repository) if repository and not is_bare else {},
        lambda: _deleted_paths(repository) if repository else (),
    )
    links = tuple(link for link in found.broken_links if "\ufffd" not in link.target)
    warnings = (*found.warnings, *(str(EncodingError(path)) for path in sorted(garbled)))
    return replace(found, broken_links=links, warnings=warnings)


def _deleted_paths(repository: Repository) -> set[str]:
    try:
        commits = repository.git("rev-list", f"--max-count={_COMMITS_SEARCHED}", "HEAD", "--")
        options = ("--stdin", "-r", "-z", "--no-commit-id", "--no-renames", "--name-only", "--diff-filter=D")
        return set(decode_path(repository.git("diff-tree", *options, stdin=commits)).split("\0")[:-1])
    except GitError:  # there is no commit yet, or the clone lacks old trees
        return set()


def _inside(root: Path, option: str, place: str) -> str:
    path = Path(os.path.normpath(root / place))
    if not path.is_relative_to(root):
        raise LooseEndsError(f"{option} {place} is outside the project; name a path inside it")
    return path.relative_to(root).as_posix()


def _notes_in(tree: Tree, place: str) -> list[str]:
    folder = "" if place == "." else f"{place}/"
    found = [one for one in tree.files if one == place or (one.startswith(folder) and one.endswith(_NOTES))]
    if not found:
        raise LooseEndsError(f"--notes {place} names no notes in this project; check the path")
    return found


def _working_tree(workspace: Workspace, places: Sequence[str], garbled: set[str]) -> Tree:
    """Return the files in the checkout, including ignored ones that hosts read, such as CLAUDE.local.md."""
    root, files = workspace.root, files_of(workspace)
    own = [name for host in HOSTS for name in (*host.folders, *host.files)]
    starts = [*own, *places] if workspace.repository else ["."]
    walked = (path for place in starts for path in _walk(root, place))
    listed = {path.rstrip("/") for path in (*files.paths, *walked)}
    paths = [path for path in listed if os.path.lexists(root / path)]
    links = {path: _target(root, path) for path in paths if (root / path).is_symlink()}

    def read(path: str) -> str | None:
        return _text(files.read(path), path, garbled)

    return Tree(paths, read, links, lambda path: os.path.lexists(root / path))


def _walk(root: Path, place: str) -> list[str]:
    start = root / place
    if not start.is_dir() or start.resolve() != start:
        return [place] if start.parent.resolve() == start.parent else []
    paths: list[Path] = []
    for folder, subfolders, names in os.walk(start):
        paths += (Path(folder, name) for name in names)
        paths += filter(Path.is_symlink, (Path(folder, name) for name in subfolders))
        subfolders[:] = [name for name in subfolders if name not in _NOT_WALKED]
    return [decode_path(os.fsencode(path.relative_to(root).as_posix())) for path in paths]


def _target(root: Path, link: str) -> str:
    target = (root / link).readlink()
    if target.is_relative_to(root):
        return Path(os.path.relpath(target, (root / link).parent)).as_posix()
    return target.as_posix()


def _committed_tree(repository: Repository, garbled: set[str]) -> Tree:
    head = snapshot.of_commit(repository, repository.commit("HEAD"))
    links = {path: decode_path(repository.blobs.read(f"HEAD:{path}") or b"") for path in head.links}
    return Tree(head.paths, lambda path: _text(head.read(path), path, garbled), links, lambda _: False)


def _git_hooks(repository: Repository) -> dict[str, str]:
    hooks = {}
    for file in sorted((repository.common_dir / "hooks").glob("*")):
        if not file.suffix and file.is_file() and os.access(file, os.X_OK):
            with suppress(OSError), file.open("rb") as stream:
                hooks[f".git/hooks/{file.name}"] = decode(stream.read(2**20)) or ""
    return hooks


def _text(data: bytes | None, path: str, garbled: set[str]) -> str | None:
    """Decode as hosts do, with replacement characters, and add a file that is not UTF-8 to `garbled`."""
    text = None if data is None else decode(data)
    if text and UNREADABLE in text:
        garbled.add(path)
    return text and text.replace(UNREADABLE, "\ufffd")
