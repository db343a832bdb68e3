"""Runs a scheduled job with its signals and exit status passed through, and locks out overlapping runs."""

import hashlib
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import FrameType

from looseends.errors import LooseEndsError
from looseends.store.files import try_to_lock
from looseends.store.locations import prepare_private

_FROM_THE_KEYBOARD = ("SIGINT", "SIGQUIT")
_PASSED_ON = (*_FROM_THE_KEYBOARD, "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGALRM")
_PR_SET_PDEATHSIG = 1


class NotRunError(Exception):
    """The job was not started. The message says why, and `status` is the exit status for that."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


@contextmanager
def thread_lock(private: str, thread: str | None) -> Iterator[None]:
    """Hold a thread's lock. The job inherits it, so it lasts while any process of a killed run is alive."""
    name = hashlib.sha256(os.fsencode(thread or "")).hexdigest()[:16]
    with ExitStack() as stack:
        try:
            prepare_private(private)
            stream = stack.enter_context(open(os.path.join(private, f"job-{name}.lock"), "ab"))
            is_ours = _take(stream.fileno())
        except OSError as error:
            remedy = "check its permissions, or leave out --lock"
            raise LooseEndsError(f"cannot keep a lock in {private}: {error.strerror}; {remedy}") from None
        if not is_ours:
            raise NotRunError("an earlier run still holds the lock, so this one did nothing", 75)
        stack.callback(_release, stream.fileno())
        yield


def run(command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> int:
    """Run the command and return its exit status, as a shell reports it."""
    job: subprocess.Popen[bytes] | None = None
    early: list[int] = []

    def pass_on(number: int, _: FrameType | None) -> None:
        if job is None:
            early.append(number)
        elif not _has_reached_the_job(number):
            job.send_signal(number)

    with _handling_signals(pass_on):
        job = _start(command, folder, environment)
        for number in early:
            job.send_signal(number)
        status = job.wait()
    return 128 - status if status < 0 else status


def _start(command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            command, cwd=folder, env=environment, close_fds=False, preexec_fn=_kill_with_parent()
        )
    except FileNotFoundError:
        raise NotRunError(f"{command[0]}: no such command; check its name and the PATH", 127) from None
    except OSError as error:
        raise NotRunError(f"{command[0]}: {error.strerror}; check that it can be executed", 126) from None


def _kill_with_parent() -> Callable[[], object] | None:
    """Return a `preexec_fn` that has Linux kill the job when we die, as SIGKILL cannot be forwarded."""
    if sys.platform == "linux":
        with suppress(ImportError):
            import ctypes

            prctl = ctypes.CDLL(None).prctl
            return lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    return None


@contextmanager
def _handling_signals(handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    """Install the handler. Ignored signals, as under nohup, stay ignored, for the job to inherit."""
    numbers = (getattr(signal, name) for name in _PASSED_ON if hasattr(signal, name))
    heeded = [number for number in numbers if signal.getsignal(number) is not signal.SIG_IGN]
    before = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


def _has_reached_the_job(number: int) -> bool:
    """Whether the terminal sent the job this signal too. Many programs abort on a second Ctrl-C."""
    if signal.Signals(number).name not in _FROM_THE_KEYBOARD:
        return False
    if sys.platform == "win32":
        return True
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False


def _take(descriptor: int) -> bool:
    is_taken = try_to_lock(descriptor)
    if is_taken and sys.platform != "win32":
        os.set_inheritable(descriptor, True)
    return is_taken


def _release(descriptor: int) -> None:
    """Unlock the file. Closing is not enough, as a daemon that the job left has the descriptor too."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_UN)
