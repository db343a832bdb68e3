"""A kind that manifests define, each for its own package."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from looseends.consequences.declarations import manifests
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role
from looseends.consequences.files.tree import folders_of
from looseends.consequences.project import Project
from looseends.consequences.references.kind import Kind, Reference
from looseends.text.cues import Cues

Scope = tuple[str, ...] | None

cues = Cues("packages")
_MOST_VERSIONS_READ = 200


class PackageKind(Kind):
    manifest_names: str
    """A pattern for the names of the files that define it."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.is_in_code = len(self.events) > _MOST_VERSIONS_READ

    def defines(self, path: str) -> bool:
        return manifests.is_manifest(path) and bool(
            re.fullmatch(self.manifest_names, path.rpartition("/")[2])
        )

    def may_define(self, document: Document, reference: Reference | None = None) -> bool:
        return reference is None or re.split(r"[-_.]", reference.name)[0].lower() in document.text.lower()

    def may_be_defined_on(self, lines: str, reference: Reference) -> bool:
        return re.split(r"[-_.]", reference.name)[0].lower() in lines.lower()

    def package_at(self, folder: str | None) -> Scope:
        """Return the manifests of the nearest package. None, for any package, means that it is unknown."""
        folders = () if folder is None else (folder, *folders_of(folder), "")
        return next((self._by_folder[one] for one in folders if one in self._by_folder), None)

    def package_named(self, name: str) -> Scope:
        return self.packages.get(normalized(name))

    @cached_property
    def current(self) -> dict[str, manifests.Manifest]:
        documents = self.project.tree.documents
        return {path: manifests.read(documents[path]) for path in documents if self.defines(path)}

    @cached_property
    def packages(self) -> dict[str, tuple[str, ...]]:
        index: dict[str, tuple[str, ...]] = defaultdict(tuple)
        for path, manifest in self.current.items():
            for name in filter(None, manifest.packages):
                index[normalized(name)] += self._by_folder[path.rpartition("/")[0]]
        return dict(index)

    @cached_property
    def _by_folder(self) -> dict[str, tuple[str, ...]]:
        """Former manifests are included, so that a move from `setup.py` to `pyproject.toml` is followed."""
        index: dict[str, set[str]] = {path.rpartition("/")[0]: set() for path in self.current}
        for path in (*self.current, *filter(self.defines, self.project.history.departures)):
            index.get(path.rpartition("/")[0], set()).add(path)
        return {folder: tuple(sorted(paths)) for folder, paths in index.items()}


def normalized(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def line_of(document: Document, name: str, after: str = "") -> int:
    """Return the line on which the name is a key, looking first below the text `after`."""
    key = re.compile(rf"""(?<![\w:.-]){re.escape(name)}(?=["']?\s*[=:\].(]| )""")
    found = key.search(document.code, max(0, document.code.find(after))) or key.search(document.code)
    return document.index_at(found.start() if found else max(0, document.code.find(name)))


def doubt_about(occurrence: Occurrence) -> str | None:
    is_data = occurrence.role is Role.TEST and occurrence.region is Region.STRING
    return (
        "a test's data may describe another project" if is_data and not occurrence.document.is_setup else None
    )


def called(document: Document, noun: str) -> Iterator[tuple[Occurrence, str | None]]:
    """Yield the names in "the `a` and `b` features", each with a doubt if it is said to be someone's."""
    if not any(word in document.text for word in cues.words(f"{noun}_hints")):
        return
    for phrase in _phrases(document, noun):
        whole = Occurrence(document, *phrase.span())
        is_owned = cues.found("owner_before", whole.before[-60:]) or cues.found("owner_after", whole.after)
        for name in re.compile(r"""[`"]([\w+-]+)[`"]""").finditer(document.text, *phrase.span()):
            if whole.is_running_text:
                doubt = f"it may be another package's {noun}" if is_owned else None
                yield Occurrence(document, *name.span(1)), doubt


def _phrases(document: Document, noun: str) -> Iterable[re.Match[str]]:
    return cues.pattern(f"{noun}_phrase").finditer(document.text)
