"""What git is told to ignore."""

from functools import cached_property

from looseends.consequences.files.tree import Tree
from looseends.consequences.rules import Doubt
from looseends.model.reasons import Reason
from looseends.model.scan import Evidence, Suppression
from looseends.text.decoding import decode
from looseends.text.globs import Globs

_IGNORED = Doubt(
    "ignored_by_git", Reason.GENERATED, "git ignores the old path, so it may be built now", is_serious=True
)


class Ignores:
    """The `.gitignore` files. A deleted path that they match is now built, or local to each user."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @cached_property
    def _specs(self) -> dict[str, Globs]:
        files = self._tree.by_name.get(".gitignore", ())
        texts = {path: decode(self._tree.snapshot.read(path) or b"") or "" for path in files}
        return {path: Globs(text.splitlines()) for path, text in texts.items()}

    def suppression(self, path: str, is_folder: bool = False) -> Suppression | None:
        for file, spec in self._specs.items():
            folder = file.removesuffix(".gitignore")
            if path.startswith(folder) and spec.match(path.removeprefix(folder) + "/" * is_folder):
                return _IGNORED.at(Evidence(f"ignores `{path}`", file))
        return None
