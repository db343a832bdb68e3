"""Finds globs that match nothing, and any evidence that they were meant to match."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from functools import cache

from looseends.audit import globs
from looseends.audit.hosts.host import Entry
from looseends.audit.model import DeadGlob, Evidence
from looseends.audit.survey import Survey, is_vendored
from looseends.audit.tree import Tree, join

_MOST_FOLDERS_LEFT_OUT = 2


def dead_globs_in(survey: Survey, deleted: Callable[[], Collection[str]]) -> Iterator[DeadGlob]:
    """Yield the unmatched globs. `deleted` lists the paths deleted in history, and is called lazily."""
    tree, deleted = survey.tree, cache(deleted)
    for entry in survey.all_entries():
        fires = survey.fires(entry)
        for glob, line in entry.globs.items():
            matters = not fires or globs.names_a_missing_place(tree, glob, entry.base)
            if matters and not globs.can_fire(tree, glob, entry.base):
                path = tree.files[entry.path]
                if corrected := _near_miss(tree, entry, glob):
                    yield DeadGlob(path, line, glob, Evidence.NEAR_MISS, corrected)
                elif not fires and _names_a_missing_folder(tree, entry, glob):
                    yield DeadGlob(path, line, glob, Evidence.NO_SUCH_FOLDER)
                elif _lost_its_files(tree, entry, glob, deleted()):
                    yield DeadGlob(path, line, glob, Evidence.FILES_GONE)
                else:
                    yield DeadGlob(path, line, glob)


def _near_miss(tree: Tree, entry: Entry, glob: str) -> str | None:
    """Return the glob with its typo corrected, if that matches files which the rule now misses."""
    place = globs.place_of(glob)
    if not place or tree.has(join(entry.base, place)):
        return None
    rest = glob.partition(place)[2]
    candidates = tree.folders if rest else tree.files
    similar = (one for one in candidates if _is_a_typo(place, one))
    for real in sorted(similar, key=lambda one: (len(one), one)):
        if not is_vendored(f"{real}/") and _is_missed(entry, set(globs.matching(tree.files, real + rest))):
            return real + rest
    return None


def _is_a_typo(written: str, real: str) -> bool:
    """Whether they differ only in case, separators or a plural, or by folders that were left out."""
    ours, theirs = _spelling(written), _spelling(real)
    remaining = iter(theirs)
    is_close = len(theirs) - len(ours) <= min(len(ours), _MOST_FOLDERS_LEFT_OUT)
    return ours[-1] == theirs[-1] and is_close and all(part in remaining for part in ours)


def _spelling(path: str) -> list[str]:
    return re.sub(r"[-_]|s(?=/|$)", "", path.lower()).split("/")


def _names_a_missing_folder(tree: Tree, entry: Entry, glob: str) -> bool:
    """Whether the glob needs a folder that does not exist, as when it was written for another layout."""
    if globs.names_a_missing_place(tree, glob, entry.base):
        return True
    names = {name for folder in tree.folders for name in folder.split("/")}
    return all(
        any(not re.search(r"[*?\[]", part) and part not in names for part in pattern.split("/")[:-1])
        for pattern in globs.patterns_of(glob.removeprefix("./"))
    )


def _lost_its_files(tree: Tree, entry: Entry, glob: str, deleted: Collection[str]) -> bool:
    """Whether the glob matched deleted files, unless they moved to where the rule still matches."""
    lost = set(globs.matching(deleted, glob, entry.base))
    namesakes = {path for gone in lost for path in tree.named(posixpath.basename(gone))}
    return _is_missed(entry, namesakes) if namesakes else bool(lost)


def _is_missed(entry: Entry, paths: set[str]) -> bool:
    """Whether there are paths, and no glob of the rule matches any."""
    return bool(paths) and not any(any(globs.matching(paths, glob, entry.base)) for glob in entry.globs)
