"""Running a command that the user named, and leaving nothing of it behind."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from looseends.errors import LooseEndsError
from looseends.text.display import excerpt

_MOST_OUTPUT = 2**24
_GLANCE = 0.25  # seconds between looks at the clock and the output


class BrokenRunError(Exception):
    """The run says nothing about the reader. The message says why."""


class Finished(NamedTuple):
    status: int
    output: str
    errors: str

    def broke(self, who: str) -> BrokenRunError:
        last_words = excerpt(self.errors.strip().rpartition("\n")[2], limit=120)
        return BrokenRunError(f"{who} exited with {self.status}{': ' * bool(last_words)}{last_words}")


def command_of(option: str, line: str, folder: Path) -> list[str]:
    """Split it as a shell would. The program is found from here, as it will run somewhere else."""
    try:
        program, *arguments = shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line) or [""]
    except ValueError as error:
        raise LooseEndsError(f"{option}: {str(error).lower()}; check its quotes") from None
    if {"|", "||", "&&", ";", "<", ">"}.intersection(arguments):
        raise LooseEndsError(f"{option} is not run by a shell; write it as sh -c '...'")
    found = shutil.which(folder / program if "/" in program or os.sep in program else program)
    if found is None:
        raise LooseEndsError(f"{option}: there is no program {program!r}; check its name, and the PATH")
    return [str(Path(found).absolute()), *arguments]


def run(
    who: str, command: Sequence[str], given: str, folder: Path, env: Mapping[str, str], timeout: float
) -> Finished:
    """Files stand in for pipes, so that a child that outlives the command cannot hold one open."""
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        source.write(given.encode(errors="replace"))
        source.seek(0)
        try:
            process = subprocess.Popen(
                command, stdin=source, stdout=out, stderr=err, cwd=folder, env=env, start_new_session=True
            )
        except OSError as error:
            raise BrokenRunError(f"{who} could not be started: {error.strerror}") from None
        try:
            _wait(who, process, (out, err), timeout)
        finally:
            _end(process)
        return Finished(process.returncode, _text(out), _text(err))


@contextmanager
def interruptible() -> Iterator[None]:
    """Treat a kill or a closed terminal as Ctrl-C, so that the run in hand is cleared away."""
    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    taken = [number for number in numbers if signal.getsignal(number) is signal.SIG_DFL]  # not under nohup
    for number in taken:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def _wait(who: str, process: subprocess.Popen[bytes], outputs: Sequence[IO[bytes]], timeout: float) -> None:
    deadline = time.monotonic() + timeout
    while process.returncode is None:
        if time.monotonic() > deadline:
            raise BrokenRunError(f"{who} was ended after {timeout:g} s")
        with suppress(subprocess.TimeoutExpired):
            process.wait(_GLANCE)
        if sum(os.fstat(output.fileno()).st_size for output in outputs) > _MOST_OUTPUT:
            raise BrokenRunError(f"{who} wrote over {_MOST_OUTPUT >> 20} MiB")


def _end(process: subprocess.Popen[bytes]) -> None:
    """Agents start their tools in process groups of their own, so the group alone is not enough."""
    is_running = process.poll() is None
    if sys.platform == "win32":
        if is_running:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        family = _family_of(process.pid) if is_running else []
        for target in (-process.pid, *family, *(-member for member in family)):
            with suppress(ProcessLookupError, PermissionError):
                os.kill(target, signal.SIGKILL)
    process.wait()


def _family_of(leader: int) -> list[int]:
    parents, family = dict(_parents()), [leader]
    for member in family:  # which grows as it is read
        family += [child for child, parent in parents.items() if parent == member and child not in family]
    return family


def _parents() -> Iterator[tuple[int, int]]:
    """Yield the id of each process, and its parent's."""
    if sys.platform == "linux":
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError, IndexError):
                yield int(folder.name), int((folder / "stat").read_bytes().rpartition(b")")[2].split()[1])
    else:
        with suppress(OSError):
            words = subprocess.run(
                ["ps", "-A", "-o", "pid=", "-o", "ppid="], capture_output=True
            ).stdout.split()
            yield from zip(map(int, words[::2]), map(int, words[1::2]), strict=False)


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(_MOST_OUTPUT).decode(errors="replace")
