"""Syncing with a PostgreSQL server: which server, which project, and for how long."""

import json
import math
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from looseends.errors import LooseEndsError
from looseends.git.process import GitError
from looseends.git.repository import Repository
from looseends.services.workspace import DEFAULT_BRANCHES, Workspace
from looseends.store.atomic import write_atomically
from looseends.store.cache import cache_folder
from looseends.sync.replica import Replica

_NAME_IT = "give the project a name with --project or LOOSEENDS_SYNC_PROJECT, the same on every host"
_ADDRESS = re.compile(r"://|\w\s*=")  # a name is stored and printed, and an address may hold a password


@dataclass(frozen=True)
class Timeouts:
    """In seconds."""

    per_query: float
    total: float


PERSON = Timeouts(per_query=30, total=math.inf)
JOB = Timeouts(per_query=5, total=30)


@dataclass(frozen=True)
class Synced:
    server: str
    project: str
    role: str
    sent: int
    received: int
    erased: list[str]
    skipped: list[str]
    """A warning for each of the server's events that could not be read."""
    is_empty: bool
    """The server has nothing under the project's name, which may have been mistyped."""


def sync(
    workspace: Workspace,
    url: str | None = None,
    project: str | None = None,
    private: bool = False,
    on_page: Callable[[str, int, int], None] | None = None,
) -> Synced:
    """Sync, and remember the server and the project for next time."""
    url = _server(workspace) if url is None else url
    if url is None:
        raise LooseEndsError("this clone has no server yet; give its URL, or set LOOSEENDS_SYNC_URL")
    synced = _sync(workspace, url, _project(workspace, project), private, PERSON, on_page)
    file = _last_sync_file(workspace)
    with suppress(OSError):  # the next sync will then ask for the URL
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        write_atomically(file, json.dumps({"server": synced.server, "project": synced.project}).encode())
    return synced


def sync_before_a_job(workspace: Workspace, url: str | None) -> list[str]:
    """Sync the shared events if a server is known, and return warnings. The job goes on whatever happens."""
    url = url or _server(workspace)
    if url is None:
        return []
    try:
        return _sync(workspace, url, _project(workspace, None), False, JOB).skipped
    except LooseEndsError as error:
        return [f"going on with what this clone has: {error}"]


def _sync(
    workspace: Workspace,
    url: str,
    project: str,
    private: bool,
    timeouts: Timeouts,
    on_page: Callable[[str, int, int], None] | None = None,
) -> Synced:
    try:
        from looseends.sync.address import parse_address
        from looseends.sync.connection import Connection
        from looseends.sync.exchange import exchange
        from looseends.sync.remote import Remote
    except ImportError:
        remedy = "install looseends with its `postgres` extra, as in `pip install '.[postgres]'` in its clone"
        raise LooseEndsError(f"syncing needs psycopg; {remedy}") from None
    address = parse_address(url)
    local = Replica(workspace.log, trusted_only=workspace.repository is not None)
    local.changes_since("", 0)  # the index catches up before the clock starts
    with Connection(address, timeouts.per_query, timeouts.total) as connection:
        remote = Remote(connection, project, private)
        tally = exchange(local, remote, on_page)
        is_empty = remote.head()[0] == 0
    skipped = [f"{problem}, so it was skipped" for problem in tally.problems.values()]
    return Synced(
        address.public, project, remote.role, tally.sent, tally.received, tally.erased, skipped, is_empty
    )


def _server(workspace: Workspace) -> str | None:
    return os.environ.get("LOOSEENDS_SYNC_URL") or _remembered(workspace, "server")


def _project(workspace: Workspace, name: str | None) -> str:
    if name is None:
        name = os.environ.get("LOOSEENDS_SYNC_PROJECT") or _remembered(workspace, "project")
    if name is None:
        if workspace.repository is None:
            raise LooseEndsError(f"{workspace.root} is not in a git repository; {_NAME_IT}")
        return _first_commit(workspace.repository)
    if not (name.strip() and name.isprintable() and len(name) <= 200) or _ADDRESS.search(name):
        raise LooseEndsError(
            "that cannot name a project; give up to 200 printable characters, not an address"
        )
    return name.strip()


def _first_commit(repository: Repository) -> str:
    """Return the root commit's id: the default project name, as it is the same in every clone."""
    for revision in ("refs/remotes/origin/HEAD", *DEFAULT_BRANCHES, "HEAD"):
        with suppress(GitError):
            roots = repository.git("rev-list", "--first-parent", "--max-parents=0", revision, "--")
            root = roots.decode().strip()
            if b"\nparent " in repository.git("cat-file", "commit", root).partition(b"\n\n")[0]:
                raise LooseEndsError(
                    "this clone is shallow, and lacks the first commit, which names the project; "
                    "give --project or LOOSEENDS_SYNC_PROJECT the name that `sync` prints in a full clone"
                )
            return root
    raise LooseEndsError(f"{repository.root} has no commits yet; commit something first, or {_NAME_IT}")


def _remembered(workspace: Workspace, key: str) -> str | None:
    with suppress(OSError, ValueError, LookupError, TypeError):
        value = json.loads(_last_sync_file(workspace).read_bytes())[key]
        return value if isinstance(value, str) else None
    return None


def _last_sync_file(workspace: Workspace) -> Path:
    """Return the file that names the server. It is outside the tree, so that no commit can change it."""
    return (workspace.private if workspace.repository else cache_folder(workspace.root)) / "sync.json"
