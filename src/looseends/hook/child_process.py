"""Runs work in a forked child. A stop spends most of its time on imports, which threads cannot overlap."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def alongside(task: Callable[[], None], on_error: Callable[[BaseException], None]) -> Iterator[None]:
    """Run the task in a child while the block runs. Where there can be no child, run it first."""

    def attempt() -> None:
        try:
            task()
        except Exception as error:
            on_error(error)

    child = _fork()
    if child == 0:
        try:
            attempt()
        finally:
            os._exit(0)
    if child is None:
        attempt()
    try:
        yield
    finally:
        if child:
            os.waitpid(child, 0)


def _fork() -> int | None:
    if sys.platform != "linux":  # on macOS, the system's SQLite does not survive a fork
        return None
    import signal

    seconds_left = signal.alarm(0)
    try:
        return os.fork()
    except OSError:
        return None
    finally:
        signal.alarm(seconds_left)  # in the child too, which would otherwise have no deadline
