"""Event sources: folders and git trees that hold shared events, one in each file."""

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from looseends.model.events import Event
from looseends.store.atomic import write_atomically
from looseends.store.serialization import LARGEST_EVENT, as_bytes

EVENTS = ".looseends/events"


class EventSource(Protocol):
    @property
    def name(self) -> str:
        """What to call it in a message, and in the index."""

    @property
    def stamp(self) -> str | None:
        """A value that changes when a file is added or removed, or None if there is no reliable one."""

    def files(self) -> Mapping[str, str]:
        """Return a stamp for each file's name."""

    def read(self, name: str, stamp: str) -> bytes | None: ...


@dataclass(frozen=True)
class Folder:
    """One of the working tree's 256 folders of events. They keep any one listing short."""

    path: Path
    stamp: str | None

    @property
    def name(self) -> str:
        return f"{EVENTS}/{self.path.name}"

    def files(self) -> Mapping[str, str]:
        stamps = {}
        with suppress(OSError), os.scandir(self.path) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    if entry.name.endswith(".json") and entry.is_file(follow_symlinks=False):
                        status = entry.stat()
                        stamps[entry.name] = f"{status.st_size} {_changed(status)}"
        return stamps

    def read(self, name: str, stamp: str) -> bytes | None:
        try:
            with (self.path / name).open("rb") as stream:
                return stream.read(LARGEST_EVENT + 1)
        except OSError:
            return None


def folders_under(root: Path) -> list[Folder]:
    """Return the event folders. Links are not followed, as they may come from anybody's commit."""
    folders = []
    if not has_link(root, EVENTS):
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(root / EVENTS) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(Folder(Path(entry.path), _settled(_changed(entry.stat()))))
    return folders


def has_link(root: Path, path: str) -> bool:
    return (root / path).resolve() != root / path


def path_of(event: Event) -> str:
    return f"{EVENTS}/{event.id[:2]}/{event.id}.json"


@contextmanager
def adding_files(root: Path, events: Sequence[Event]) -> Iterator[None]:
    """Write a file for each event, and remove them if that or the `with` block fails."""
    written = []
    try:
        for event in events:
            file = root / path_of(event)
            if has_link(root, path_of(event)):
                raise PermissionError(0, f"{EVENTS} leads through a link")
            file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(file, as_bytes(event, indent=2), durable=False)  # the journal is durable
            written.append(file)
        yield
    except BaseException:
        for file in written:
            with suppress(OSError):
                file.unlink()
        raise


def purge(root: Path, should_erase: Callable[[bytes], bool]) -> None:
    for folder in folders_under(root):
        for name, stamp in folder.files().items():
            if should_erase(folder.read(name, stamp) or b""):
                (folder.path / name).unlink()


def _changed(status: os.stat_result) -> int:
    """Return the time of the last change. On Windows, ctime is the creation time."""
    return status.st_mtime_ns if os.name == "nt" else status.st_ctime_ns


def _settled(changed_ns: int) -> str | None:
    """Return the time as a stamp, or None if it is so recent that another change could share it."""
    tick = 2 * 10**9 if changed_ns % 10**9 == 0 else 5 * 10**7
    return str(changed_ns) if time.time_ns() - changed_ns > tick else None
