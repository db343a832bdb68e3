"""What each commit changed, read in one streamed pass."""

import codecs
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from looseends.git import process
from looseends.git.process import GitError, decode_path
from looseends.git.repository import Commit, Repository

_DIFF = ("diff-tree", "--stdin", "--always", "--root", "-r", "--raw", "--no-abbrev")
_WITH_LINES = ("-M40%", "-l1000", "-p", "-U0", "--full-index", "--no-ext-diff", "--no-textconv", "--no-color")
_LARGEST_PAIR = 4 * 2**20
_SUBMODULE = b"160000"
_PLUS, _MINUS = b"+-"


@dataclass(slots=True)
class FilePatch:
    """An added file has no old side, and a deleted file no new one."""

    old_path: str | None
    new_path: str | None
    old_blob: str | None
    new_blob: str | None
    removed: list[bytes] = field(default_factory=list)
    added: list[bytes] = field(default_factory=list)
    context: list[bytes] = field(default_factory=list)
    """The head of each hunk, which names the function around it."""
    hidden: bool = False
    """Git called it binary, which an attribute such as `-diff` can make it do."""

    def compare(self, old: bytes | None, new: bytes | None) -> None:
        """Fill in the lines without git. Their order does not matter to any reader."""
        before, after = (
            Counter((data or b"").replace(b"\r\n", b"\n").splitlines(True)) for data in (old, new)
        )
        self.removed, self.added = list((before - after).elements()), list((after - before).elements())


@dataclass(frozen=True, slots=True)
class CommitPatch:
    commit: Commit
    files: list[FilePatch]
    complete: bool = True
    """False when the clone lacks objects, so that only paths could be compared."""


def read_patches(
    repository: Repository, commits: Sequence[Commit], wants_lines: Callable[[str], bool], attributes: Path
) -> Iterator[CommitPatch]:
    """Compare each commit with its first parent. A commit whose trees are absent is left out."""
    absent = repository.find_absent(id_ for commit in commits for id_ in (commit.id, *commit.parents[:1]))
    if absent:
        readable = []
        for patch in _paths_only(repository, commits):
            if any(file.old_blob in absent or file.new_blob in absent for file in patch.files):
                yield CommitPatch(patch.commit, _pair_moves(patch.files), complete=False)
            else:
                readable.append(patch.commit)
        commits = readable
    command = ("-c", f"core.attributesFile={attributes}", *_DIFF, *_WITH_LINES)
    for patch in _diff(repository, commits, command, wants_lines):
        for file in patch.files:
            if file.hidden:
                blobs = (file.old_blob, file.new_blob)
                old, new = ((blob and repository.blobs.read(blob)) or b"" for blob in blobs)
                if b"\0" not in old[:8000] and len(old) + len(new) < _LARGEST_PAIR:
                    file.compare(old, new)
        yield patch


def _paths_only(repository: Repository, commits: Sequence[Commit]) -> Iterator[CommitPatch]:
    try:
        yield from _diff(repository, commits, (*_DIFF, "--no-renames"), lambda _: False)
    except GitError:
        return  # a treeless clone: nothing older can be compared


def _diff(
    repository: Repository, commits: Sequence[Commit], command: Sequence[str], wants: Callable[[str], bool]
) -> Iterator[CommitPatch]:
    if not commits:
        return
    pairs = "".join(" ".join((commit.id, *commit.parents[:1])) + "\n" for commit in commits)
    by_header = {f"{commit.id}\n".encode(): commit for commit in commits}
    last = None
    with process.stream(repository.root, *command, stdin=pairs.encode()) as output:
        for patch in _parse(output, by_header, wants):
            if last is not None:
                yield last
            last = patch
    if last is not None:  # held back until git's exit status shows that it is whole
        yield last


def _parse(
    lines: Iterable[bytes], commits: dict[bytes, Commit], wants_lines: Callable[[str], bool]
) -> Iterator[CommitPatch]:
    reader: _CommitReader | None = None
    file: FilePatch | None = None
    for line in lines:
        first = line[0]
        if first in (_PLUS, _MINUS):  # nearly every line, so it is handled in place
            if file is not None:
                (file.added if first == _PLUS else file.removed).append(line[1:])
        elif line in commits:
            yield from [reader.patch] if reader else ()
            reader = _CommitReader(commits[line], wants_lines)
        elif reader is not None:
            file = reader.read_header(line)
    yield from [reader.patch] if reader else ()


class _CommitReader:
    def __init__(self, commit: Commit, wants_lines: Callable[[str], bool]) -> None:
        self.patch = CommitPatch(commit, [])
        self._wants_lines = wants_lines
        # Blob ids join a patch to its raw line, which spares parsing the ambiguous paths in its header.
        self._wanted: dict[bytes, list[FilePatch]] = {}
        self._file: FilePatch | None = None

    def read_header(self, line: bytes) -> FilePatch | None:
        """Return the file that the added and removed lines after this one belong to, if it is wanted."""
        if line.startswith((b"@", b"\\")) and self._file is not None:
            self._file.context.append(line)
            return self._file
        if line.startswith(b":"):
            self.patch.files.append(changed := _raw_entry(line))
            if changed.old_path and self._wants_lines(changed.old_path):
                self._wanted.setdefault(b"..".join(line.split(b" ", 4)[2:4]), []).append(changed)
        elif line.startswith((b"diff ", b"index ")):
            candidates = self._wanted.get(line.split()[1])
            self._file = candidates.pop(0) if candidates else None
        elif line.startswith(b"Binary ") and self._file is not None:
            self._file.hidden = True
        return None


def _raw_entry(line: bytes) -> FilePatch:
    head, *names = line[1:-1].split(b"\t")
    old_mode, new_mode, old_blob, new_blob, status = head.split()
    had, has = status != b"A", status != b"D"
    return FilePatch(
        old_path=_unquote(names[0]) if had else None,
        new_path=_unquote(names[-1]) if has else None,
        old_blob=old_blob.decode() if had and old_mode != _SUBMODULE else None,
        new_blob=new_blob.decode() if has and new_mode != _SUBMODULE else None,
    )


def _unquote(name: bytes) -> str:
    if name.startswith(b'"'):
        name = codecs.decode(name[1:-1], "unicode_escape").encode("latin-1")
    return decode_path(name)


def _pair_moves(files: list[FilePatch]) -> list[FilePatch]:
    """Join a deletion and an addition of the same blob into a rename."""
    arrivals = {file.new_blob: file for file in files if file.old_path is None and file.new_blob}
    paired = []
    for file in files:
        if file.new_path is None and (arrival := arrivals.pop(file.old_blob or "", None)):
            arrival.old_path, arrival.old_blob = file.old_path, file.old_blob
        else:
            paired.append(file)
    return paired
