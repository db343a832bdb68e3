"""What has been delivered in each conversation. Each mark is an empty file, so no lock is needed."""

import os
import time

from looseends.store.locations import file_name_for


class Session:
    def __init__(self, private: str, name: str) -> None:
        self.id = _digest(name)
        self._folder = os.path.join(private, "sessions", self.id)

    def marks(self) -> set[str]:
        try:
            return set(os.listdir(self._folder))
        except FileNotFoundError:
            return set()

    def mark(self, label: str) -> bool:
        """Set a mark, and return whether it is new. Of two concurrent hooks, only one gets True."""
        os.makedirs(self._folder, mode=0o700, exist_ok=True)
        try:
            os.close(os.open(os.path.join(self._folder, label), os.O_CREAT | os.O_EXCL, 0o600))
        except FileExistsError:
            return False
        return True

    def unmark(self, label: str) -> bool:
        """Remove a mark, and return whether it was set."""
        return _remove(os.path.join(self._folder, label))


class PendingTranscripts:
    """Transcripts that could not be read to their end when their conversation stopped."""

    def __init__(self, private: str) -> None:
        self.folder = os.path.join(private, "owed")

    def transcripts(self) -> list[str]:
        found = []
        for name in os.listdir(self.folder) if os.path.isdir(self.folder) else ():
            try:
                with open(os.path.join(self.folder, name), "rb") as stream:
                    found.append(os.fsdecode(stream.read()))
            except FileNotFoundError:  # another hook has just read it
                continue
        return found

    def add(self, transcript: str) -> None:
        os.makedirs(self.folder, mode=0o700, exist_ok=True)
        with open(os.path.join(self.folder, _digest(transcript)), "wb") as stream:
            stream.write(os.fsencode(transcript))

    def discard(self, transcript: str) -> None:
        _remove(os.path.join(self.folder, _digest(transcript)))


def sweep(folder: str, seconds: float) -> None:
    """Delete whatever in the folder has not changed for that long."""
    from contextlib import suppress

    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.stat(follow_symlinks=False).st_mtime > time.time() - seconds:
                continue
            if entry.is_dir(follow_symlinks=False):
                sweep(entry.path, 0)
                os.rmdir(entry.path)
            else:
                os.unlink(entry.path)


def _digest(name: str) -> str:
    return file_name_for(name.encode(errors="replace"))


def _remove(file: str) -> bool:
    try:
        os.unlink(file)
    except FileNotFoundError:
        return False
    return True
