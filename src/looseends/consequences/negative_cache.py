"""The names that gave no removal in the last scan, so that a rescan checks only what has changed.

Nearly every name from the prefilter is still in use, unmentioned, or was never declared. That result
holds until a change touches a file with the name, or the context that all names depend on. If one
file proves that a name is in use, the result holds until that file changes.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from looseends.consequences.files.roles import Role, role_of
from looseends.consequences.files.tree import Tree
from looseends.consequences.history import Change, History
from looseends.text import identifiers

_KEY = "negative cache"
_MOST_EDITS = 300  # beyond this, starting afresh is quicker

_Proofs = dict[str, str | None]
"""For each name, the path of the file that proves it in use, if there is one."""


class NegativeCache:
    def __init__(self, tree: Tree, history: History, context: object, enabled: bool) -> None:
        self.is_enabled = enabled
        self._tree = tree
        self._uncommitted, *commits = history.changes
        self._tip = self._uncommitted.parent
        historical = [path for path, document in tree.documents.items() if document.historical]
        oldest = commits[-1].source if commits else None
        self._context = fingerprint(context, historical, history.unseen, oldest)
        stored = (enabled and tree.cache.get(_KEY)) or {}
        since = list(takewhile(lambda change: change.source != stored.get("tip"), history.changes))
        is_usable = stored.get("context") == self._context and len(since) <= len(commits)
        self._known: dict[str, _Proofs] = {}
        self.since: Sequence[Change] | None = None
        """The changes since the last scan, if that scan's results can be used."""
        self.watched: dict[str, list[str]] = {}
        """For each kind of reference, the files that must be read again even if no change bears on them."""
        if is_usable and sum(len(change.edits) for change in since) <= _MOST_EDITS:
            self._known = self._untouched(stored["topics"], since)
            self.since, self.watched = since, stored["watched"]
        self._found: dict[str, _Proofs] = {}

    def unknown(self, topic: str, names: Iterable[str]) -> list[str]:
        """Return the names that have to be followed up."""
        wanted, known = set(names), self._known.get(topic, {})
        self._found[topic] = {name: known[name] for name in wanted & known.keys()}
        return sorted(wanted - known.keys())

    def note(self, topic: str, name: str, proof: str | None = None) -> None:
        self._found[topic].setdefault(name, proof)

    def save(self) -> None:
        """Store the results that hold for the last commit, without those that uncommitted changes affect."""
        if self.is_enabled and len(self._uncommitted.edits) <= _MOST_EDITS:
            topics = self._untouched(self._found, [self._uncommitted])
            self._tree.cache.put(
                _KEY, {"tip": self._tip, "context": self._context, "topics": topics, "watched": self.watched}
            )

    def _untouched(self, topics: dict[str, _Proofs], changes: Sequence[Change]) -> dict[str, _Proofs]:
        edits = (edit for change in changes for edit in change.edits)
        edited = {path for edit in edits for path in (edit.old_path, edit.new_path)}
        if not edited:
            return topics
        touched = {_squeezed(term) for term in set(self._terms(changes))}
        return {
            topic: {
                name: proof
                for name, proof in names.items()
                if not (proof in edited if proof else _is_among(name, touched))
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
