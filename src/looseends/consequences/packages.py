"""The packages of a monorepo: the one that a file belongs to, and those whose code it uses."""

from functools import cache, cached_property

from looseends.consequences.declarations import manifests
from looseends.consequences.files.tree import folders_of
from looseends.consequences.identity import Identity
from looseends.text.identifiers import folded


class Packages:
    """A package is known by its folder. The root, which is "", has whatever no other package has."""

    def __init__(self, identity: Identity) -> None:
        self._identity = identity
        self._used_by = cache(self._with_dependencies)

    @property
    def are_several(self) -> bool:
        return len(self._manifests.keys() - {""}) > 1

    def of(self, path: str) -> str:
        return next((folder for folder in folders_of(path) if folder in self._manifests), "")

    def is_used_by(self, package: str, path: str) -> bool:
        """Whether the file is the package's own, the root's, or that of a package which it requires."""
        return self.of(path) in self._used_by(package)

    def _with_dependencies(self, package: str) -> set[str]:
        found, pending = {"", package}, [package]
        while pending:
            required = {folded(name) for one in self._manifests[pending.pop()] for name in one.dependencies}
            for folder, declared in self._manifests.items():
                names = (folded(name) for one in declared for name in one.packages)
                if folder not in found and not required.isdisjoint(names):
                    found.add(folder)
                    pending.append(folder)
        return found

    @cached_property
    def _manifests(self) -> dict[str, list[manifests.Manifest]]:
        found: dict[str, list[manifests.Manifest]] = {}
        for path, manifest in self._identity.manifests.items():
            folder, _, name = path.rpartition("/")
            if manifest.packages or name == "package.json":
                found.setdefault(folder, []).append(manifest)
        return found
