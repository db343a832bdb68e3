"""What the sync tests do on a host."""

import json

from looseends.model.events import new_event
from looseends.store.event_sources import path_of
from looseends.store.serialization import as_bytes, finalize


def moved(host, *arguments):
    """Sync, and return how many events were sent and received."""
    done = host.json("sync", *arguments)
    return done["sent"], done["received"]


def logged(host):
    """Return the id on each line of the journal and the private scope."""
    files = host.folder.glob(".git/looseends/*/*.jsonl")
    return sorted(json.loads(line)["id"] for file in files for line in file.read_bytes().splitlines())


def strangers(type, item, **fields):
    return finalize(new_event(type, item, **fields), "2025-01-01", "them")


def commit_events(repo, *events):
    repo.commit({path_of(event): as_bytes(event) for event in events})
