"""The private logs that hooks write: deliveries and their outcomes, errors, and when each trigger fired.

None of them holds remembered text. docs/hooks.md gives the format.
"""

import json
import os
import time
from collections.abc import Iterator, Mapping, Sequence

DELIVERIES = "deliveries"
ERRORS = "errors"
_FIRED = "fired"


def append(private: str, log: str, rows: Sequence[Mapping[str, object]]) -> None:
    """Add rows to today's file in one write, so that hooks that run at once do not mix theirs."""
    if not rows:
        return
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    os.makedirs(os.path.join(private, log), mode=0o700, exist_ok=True)
    with open(os.path.join(private, log, f"{now[:10]}.jsonl"), "ab", buffering=0) as stream:
        stream.write("".join(f"{json.dumps({'time': now, **row})}\n" for row in rows).encode())


def rows_in(private: str, log: str, last_days: int | None = None) -> Iterator[dict[str, object]]:
    """Yield the rows, oldest first, without any that are damaged."""
    folder = os.path.join(private, log)
    names = sorted(name for name in _listing(folder) if name.endswith(".jsonl"))
    for name in names[-last_days:] if last_days else names:
        with open(os.path.join(folder, name), "rb") as stream:
            for line in stream:
                try:
                    row = json.loads(line)
                except ValueError:
                    continue
                if isinstance(row, dict) and isinstance(row.get("time"), str):
                    yield row


def note_firing(private: str, host: str, event: str) -> None:
    os.makedirs(os.path.join(private, _FIRED), mode=0o700, exist_ok=True)
    with open(os.path.join(private, _FIRED, f"{host}.{event}"), "ab") as stream:
        os.utime(stream.name)


def last_firings(private: str, host: str) -> dict[str, float]:
    """Return when each of the host's events last fired, in seconds since 1970."""
    folder = os.path.join(private, _FIRED)
    names = (name for name in _listing(folder) if name.startswith(f"{host}."))
    return {name.partition(".")[2]: os.path.getmtime(os.path.join(folder, name)) for name in names}


def _listing(folder: str) -> list[str]:
    return os.listdir(folder) if os.path.isdir(folder) else []
