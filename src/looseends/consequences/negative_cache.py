"""Remembering what led nowhere, so that a rescan follows up only what has changed.

Nearly every nominated name is a negative result: it is alive, or unmentioned, or was never declared. That
depends on the files that hold it and the commits that lost it. So it stays a negative result until a change
touches a file that holds it, or something that every name depends on. A name that one file proves alive
has that file as its witness, and stays a negative result until the witness changes.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from looseends.consequences.files.roles import Role, role_of
from looseends.consequences.files.tree import Tree
from looseends.consequences.history import Change, History
from looseends.text import identifiers

_MOST_EDITS = 300  # beyond this, starting afresh is quicker

_Witnesses = dict[str, str | None]
"""For each name, the path of its witness, if it has one."""


class NegativeCache:
    def __init__(self, tree: Tree, history: History, context: object, enabled: bool) -> None:
        self._enabled = enabled
        self._tree = tree
        self._uncommitted, *commits = history.changes
        self._tip = self._uncommitted.parent
        historical = [path for path, document in tree.documents.items() if document.historical]
        self._context = fingerprint(
            context, historical, history.unseen, commits[-1].source if commits else None
        )
        stored = (enabled and tree.cache.get("dead ends")) or {}
        since = list(takewhile(lambda change: change.source != stored.get("tip"), history.changes))
        is_usable = stored.get("context") == self._context and len(since) <= len(commits)
        self._known: dict[str, _Witnesses] = {}
        if is_usable and sum(len(change.edits) for change in since) <= _MOST_EDITS:
            self._known = self._untouched(stored["topics"], since)
        self._found: dict[str, _Witnesses] = {}

    def unknown(self, topic: str, names: Iterable[str]) -> list[str]:
        """Return the names that have to be followed up."""
        wanted, known = set(names), self._known.get(topic, {})
        self._found[topic] = {name: known[name] for name in wanted & known.keys()}
        return sorted(wanted - known.keys())

    def note(self, topic: str, name: str, witness: str | None = None) -> None:
        self._found[topic].setdefault(name, witness)

    def save(self) -> None:
        """Store what is true of the last commit, whatever becomes of the uncommitted changes."""
        if self._enabled and len(self._uncommitted.edits) <= _MOST_EDITS:
            topics = self._untouched(self._found, [self._uncommitted])
            self._tree.cache.put("dead ends", {"tip": self._tip, "context": self._context, "topics": topics})

    def _untouched(self, topics: dict[str, _Witnesses], changes: Sequence[Change]) -> dict[str, _Witnesses]:
        edited = {
            path for change in changes for edit in change.edits for path in (edit.old_path, edit.new_path)
        }
        if not edited:
            return topics
        touched = {_squeezed(term) for term in set(self._terms(changes))}
        return {
            topic: {
                name: witness
                for name, witness in names.items()
                if not (witness in edited if witness else _is_among(name, touched))
            }
            for topic, names in topics.items()
        }

    def _terms(self, changes: Sequence[Change]) -> Iterator[str]:
        for edit in (edit for change in changes for edit in change.edits):
            for path, blob in ((edit.old_path, edit.old_blob), (edit.new_path, edit.new_blob)):
                if path and role_of(path) is not Role.DATA and (document := self._tree.version(path, blob)):
                    yield from identifiers.words(f"{path} {document.text}")


def fingerprint(*things: object) -> str:
    return hashlib.sha256(ascii(things).encode()).hexdigest()[:32]


def _squeezed(name: str) -> str:
    """Make `--client-id`, `client_id` and `clientId` alike, as one can keep another alive."""
    return name.lower().replace("_", "").replace("-", "")


def _is_among(name: str, touched: set[str]) -> bool:
    bare = name.removeprefix("--no-")
    if _squeezed(name) in touched or _squeezed(bare) in touched:
        return True
    return not name.isidentifier() and all(_squeezed(word) in touched for word in identifiers.words(bare))
