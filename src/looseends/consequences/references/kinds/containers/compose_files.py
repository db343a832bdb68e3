"""Which Compose files go together, and the services that each defines."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from looseends.consequences.files.document import Document
from looseends.consequences.files.tree import folders_of
from looseends.consequences.project import Project
from looseends.consequences.references.key_paths import Entries
from looseends.consequences.references.kind import Definition

HOST = "host"
"""The detail of a name that only the network knows."""
_DEFAULT = r"(?:^|/)(?:docker-)?compose(?:\.override)?\.ya?ml$"


def is_compose_file(path: str) -> bool:
    is_named_so = "compose" in path and re.search(r"compose(?:[^/a-z][^/]*|/[^/]+)?\.ya?ml$", path)
    return bool(is_named_so) and "/workflows/" not in path


def names_in(file: Entries) -> Iterator[Definition]:
    """A service that does not say what it runs only adds to one that another file defines."""
    whole = {entry.keys[1] for entry in file.keys("services.*.image|build|extends|provider|<<")}
    for entry in file.keys("services.*"):
        if entry.keys[1] in whole or file.document.text.startswith("*", _after_key(file, entry.key_at)):
            yield file.key_defined(entry)
    for entry in file.values("services.*.container_name|hostname", "services.*.networks.*.aliases"):
        if "$" not in str(entry.value) and entry.value != "localhost":
            yield file.value_defined(entry, HOST)
    for entry in file.values("services.*.links|external_links"):
        if alias := str(entry.value).partition(":")[2]:
            yield file.value_defined(entry, HOST)._replace(name=alias)


def _after_key(file: Entries, key_at: int) -> int:
    """Return where the value is written. The entry of an alias has the place of its anchor."""
    return file.document.text.find(":", key_at) + 2


class ComposeFiles:
    """Those that were deleted count too, as a reference may have resolved in them."""

    def __init__(self, project: Project) -> None:
        self._tree = project.tree
        self.all = sorted(filter(is_compose_file, {*project.tree.documents, *project.history.departures}))

    def near(self, document: Document) -> list[str]:
        """Return the files of the nearest folder above that has any, or else all of them."""
        folders = (*folders_of(document.path), "")
        groups = ([path for path in self.all if posixpath.dirname(path) == folder] for folder in folders)
        nearest = next((group for group in groups if set(group) - {document.path}), None)
        return self.all if nearest is None else nearest

    def named(self, written: Iterable[str], document: Document) -> list[str]:
        """Return the files that a command or a key names, from its own folder or one above."""
        found = []
        for name in written:
            paths = (posixpath.normpath(posixpath.join(up, name)) for up in (*folders_of(document.path), ""))
            found += [path for path in paths if path in self.all][:1]
        return found

    def defaults(self, paths: Iterable[str]) -> list[str]:
        """Return those that Compose reads when it is given no file."""
        return [path for path in paths if re.search(_DEFAULT, path)]

    def with_includes(self, paths: Iterable[str]) -> tuple[str, ...]:
        files = list(dict.fromkeys(paths))
        for path in files:  # grows as it is read
            files += [one for one in self._includes.get(path, ()) if one not in files]
        return tuple(sorted(files))

    @cached_property
    def _includes(self) -> dict[str, list[str]]:
        documents = filter(None, map(self._tree.documents.get, self.all))
        return {
            document.path: [
                posixpath.normpath(posixpath.join(document.folder, str(entry.value)))
                for entry in Entries(document).values("include", "include.path")
            ]
            for document in documents
            if "include" in document.text
        }
