"""Ends the hook before the host's own timeout."""

import sys
from collections.abc import Callable


def set_to(seconds: int, give_up: Callable[[], None]) -> None:
    """A signal is best, as it gets through even while a regular expression runs."""
    if sys.platform == "win32":
        import threading

        for earlier in threading.enumerate():
            if isinstance(earlier, threading.Timer):
                earlier.cancel()
        threading.Timer(seconds, give_up).start()
    else:
        import signal

        signal.signal(signal.SIGALRM, lambda *_: give_up())
        signal.alarm(seconds)
