"""Which files may be decision records, by their paths."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from looseends.text.cues import Cues

SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc", ".txt")
KEP_HEADER = "kep.yaml"

_CUES = Cues("record_paths")
_DECISIONS = _CUES.source("decisions")
_ORDER = r"(?:[._]|\d{1,3}[-_. ]{1,2})?"
_RECORD_FOLDER = rf"(?:^|/)(?:[._]|\w+[-_. ]{{1,2}})?(?:{_DECISIONS})/"
_PROPOSAL_FOLDER = r"(?:^|/)(?:[a-z]eps|[a-z]ips|rfcs?|rfds?|(?:design[-_])?proposals|enhancements)/"
_LOG_NAME = rf"{_ORDER}(?:{_DECISIONS})"
_RECORD_NAME = r"m?adr[-_ ]?\d|\d+[-_]adr[-_]"
_PROPOSAL_NAME = r"[a-z]ep-\d{3}"
_NUMBERED_NAME = r"(?:[a-z]{1,12}[-_ ]?){0,3}?(?<!\bv)\d"
_OPENING_PAGES = ("readme", "index", "_index")
# Records in these belong to another project, or are only shown.
_FOREIGN_FOLDER = (
    r"(?:^|/)(?:node_modules|vendor|third[-_]party|site-packages|(?:\w+[-_])?tests?|__tests__|testdata"
    r"|_*fixtures_*|examples?|samples?|_?templates?|skills|_build|_sources|i18n|versioned_docs)/"
)


class LocationKind(Enum):
    """Why a file may be a record. This sets how much evidence its content must give."""

    RECORDS = auto()
    PROPOSALS = auto()
    LOG = auto()
    NAMED_FILE = auto()


@dataclass(frozen=True)
class Location:
    path: str
    kind: LocationKind
    is_numbered: bool
    is_odd_one_out: bool
    """Whether it has no number, although most files beside it do."""


def locations_among(
    paths: Collection[str], read: Callable[[str], str | None], named: Sequence[str]
) -> list[Location]:
    chosen = {posixpath.normpath(name.replace("\\", "/")) for name in named}
    if ".adr-dir" in paths and (adr_tools_folder := (read(".adr-dir") or "").strip()):
        chosen.add(posixpath.normpath(adr_tools_folder))
    folders = tuple("" if name == "." else f"{name}/" for name in chosen)
    kinds = {
        path: kind
        for path in paths
        if (kind := LocationKind.NAMED_FILE if path in chosen else _kind_of(path, folders))
        and not (is_opening_page(path) and posixpath.join(posixpath.dirname(path), KEP_HEADER) in paths)
    }
    numbered = {path for path in kinds if re.match(_NUMBERED_NAME, name_of(path))}
    numbered_lead: Counter[str] = Counter()
    for path in kinds:
        numbered_lead[posixpath.dirname(path)] += 1 if path in numbered else -1
    odd = {path for path in kinds.keys() - numbered if numbered_lead[posixpath.dirname(path)] > 0}
    return [Location(path, kind, path in numbered, path in odd) for path, kind in sorted(kinds.items())]


def name_of(path: str) -> str:
    """Return a record's name in lower case: its file's, or its folder's if it has a folder to itself."""
    folder, _, file = path.lower().rstrip("/").rpartition("/")
    if file == KEP_HEADER or is_opening_page(file):
        return posixpath.basename(folder)
    return file.rpartition(".")[0] if file.endswith((*SUFFIXES, ".html")) else file


def is_opening_page(path: str) -> bool:
    return posixpath.basename(path).lower().partition(".")[0] in _OPENING_PAGES


def _kind_of(path: str, named_folders: tuple[str, ...]) -> LocationKind | None:
    lower = path.lower()
    if not lower.endswith((*SUFFIXES, KEP_HEADER)):
        return None
    is_named = path.startswith(named_folders)
    if not is_named and (not _CUES.found("hint", lower) or re.search(_FOREIGN_FOLDER, lower)):
        return None
    name = name_of(path)
    if re.fullmatch(_LOG_NAME, name):
        return None if is_opening_page(path) else LocationKind.LOG
    if is_named or re.search(_RECORD_FOLDER, lower) or re.match(_RECORD_NAME, name):
        return LocationKind.RECORDS
    if re.search(_PROPOSAL_FOLDER, lower) or re.match(_PROPOSAL_NAME, name):
        is_an_index = is_opening_page(path) and not re.match(_NUMBERED_NAME, name)
        return None if is_an_index else LocationKind.PROPOSALS
    return None
