"""Whether a mention is older than the removal.

A name written after its removal is usually history or a namesake. Blame is not used, because files
get moved and paragraphs rewrapped.
"""

from bisect import bisect_left
from difflib import SequenceMatcher

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.history import Change
from looseends.consequences.project import Project
from looseends.text import identifiers

_CONTEXT = 120  # characters on each side
_SMALL_EDIT = 0.6
_MOST_COMPARED = 12


class Ages:
    """The mentions that stood in each file's ancestors, just before one removal."""

    def __init__(self, project: Project, cause: Change) -> None:
        self._project = project
        self._cause = cause
        self._earlier: dict[tuple[Document, str], tuple[list[Occurrence], set[str]]] = {}

    def predates(self, occurrence: Occurrence) -> bool:
        key = (occurrence.document, occurrence.text)
        if key not in self._earlier:
            earlier = sorted(self._in_ancestors(*key), key=_position)
            self._earlier[key] = earlier, {old.line.strip() for old in earlier}
        earlier, lines = self._earlier[key]
        if occurrence.line.strip() in lines:
            return True
        # An edited line stays about where it was, so only the nearest ones need the slow comparison.
        first = max(0, bisect_left(earlier, _position(occurrence), key=_position) - _MOST_COMPARED // 2)
        nearest = earlier[first : first + _MOST_COMPARED]
        line, around = occurrence.line, _around(occurrence)
        return any(_alike(old.line, line) or _alike(_around(old), around) for old in nearest)

    def _in_ancestors(self, document: Document, name: str) -> list[Occurrence]:
        ancestors = self._project.history.ancestors(document.path, document.blob, self._cause)
        versions = (self._project.tree.version(path, blob) for path, blob in ancestors)
        return [old for version in versions if version for old in version.find(name)]


def _position(occurrence: Occurrence) -> float:
    return occurrence.start / len(occurrence.document.text)


def _around(occurrence: Occurrence) -> str:
    return occurrence.document.text[max(0, occurrence.start - _CONTEXT) : occurrence.end + _CONTEXT]


def _alike(one: str, other: str) -> bool:
    matcher = SequenceMatcher(None, identifiers.words(one), identifiers.words(other), autojunk=False)
    return matcher.quick_ratio() >= _SMALL_EDIT and matcher.ratio() >= _SMALL_EDIT
