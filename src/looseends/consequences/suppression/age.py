"""Whether a mention is older than the removal.

Somebody who writes a name after its removal knows something that we do not: it is history, or a
namesake. Blame would answer this badly, because files get moved and paragraphs rewrapped.
"""

from bisect import bisect_left
from difflib import SequenceMatcher

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.history import Change
from looseends.consequences.project import Project
from looseends.text import identifiers

_CONTEXT = 120  # characters on each side
_SMALL_EDIT = 0.6
_TWINS_COMPARED = 12


class Ages:
    """The mentions that stood in each file's ancestors, just before one removal."""

    def __init__(self, project: Project, cause: Change) -> None:
        self._project = project
        self._cause = cause
        self._earlier: dict[tuple[Document, str], tuple[list[Occurrence], set[str]]] = {}

    def predates(self, occurrence: Occurrence) -> bool:
        key = (occurrence.document, occurrence.text)
        if key not in self._earlier:
            twins = sorted(self._twins(*key), key=_position)
            self._earlier[key] = twins, {twin.line.strip() for twin in twins}
        twins, lines = self._earlier[key]
        if occurrence.line.strip() in lines:
            return True
        # An edited line stays about where it was, so only the nearest twins need the dear comparison.
        first = max(0, bisect_left(twins, _position(occurrence), key=_position) - _TWINS_COMPARED // 2)
        nearest = twins[first : first + _TWINS_COMPARED]
        return any(
            _alike(twin.line, occurrence.line) or _alike(_around(twin), _around(occurrence))
            for twin in nearest
        )

    def _twins(self, document: Document, name: str) -> list[Occurrence]:
        ancestors = self._project.history.ancestors(document.path, document.blob, self._cause)
        versions = (self._project.tree.version(path, blob) for path, blob in ancestors)
        return [twin for version in versions if version for twin in version.find(name)]


def _position(occurrence: Occurrence) -> float:
    return occurrence.start / len(occurrence.document.text)


def _around(occurrence: Occurrence) -> str:
    return occurrence.document.text[max(0, occurrence.start - _CONTEXT) : occurrence.end + _CONTEXT]


def _alike(one: str, other: str) -> bool:
    matcher = SequenceMatcher(None, identifiers.words(one), identifiers.words(other), autojunk=False)
    return matcher.quick_ratio() >= _SMALL_EDIT and matcher.ratio() >= _SMALL_EDIT
