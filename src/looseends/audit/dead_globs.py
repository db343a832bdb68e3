"""The evidence that a glob which matches nothing was meant to. Others provide for files yet to be written."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from functools import cache

from looseends.audit import globs
from looseends.audit.hosts.host import Entry
from looseends.audit.model import DeadGlob, Evidence
from looseends.audit.survey import Survey, is_foreign
from looseends.audit.tree import Tree, join

_MOST_FOLDERS_LEFT_OUT = 2


def dead_globs_in(survey: Survey, deleted: Callable[[], Collection[str]]) -> Iterator[DeadGlob]:
    """`deleted` lists the paths that history once had, and is asked only if it matters."""
    tree, deleted = survey.tree, cache(deleted)
    for entry in survey.all_entries():
        fires = survey.fires(entry)
        for glob, line in entry.globs.items():
            matters = not fires or globs.names_a_missing_place(tree, glob, entry.base)
            if matters and not globs.can_fire(tree, glob, entry.base):
                path = tree.files[entry.path]
                if mended := _near_miss(tree, entry, glob):
                    yield DeadGlob(path, line, glob, Evidence.NEAR_MISS, mended)
                elif not fires and _names_a_missing_folder(tree, entry, glob):
                    yield DeadGlob(path, line, glob, Evidence.NO_SUCH_FOLDER)
                elif _lost_its_files(tree, entry, glob, deleted()):
                    yield DeadGlob(path, line, glob, Evidence.FILES_GONE)
                else:
                    yield DeadGlob(path, line, glob)


def _near_miss(tree: Tree, entry: Entry, glob: str) -> str | None:
    """Return the glob as it was surely meant, if that takes in files which the rule now misses."""
    place = globs.place_of(glob)
    if not place or tree.has(join(entry.base, place)):
        return None
    rest = glob.partition(place)[2]
    candidates = tree.folders if rest else tree.files
    for real in sorted(
        (one for one in candidates if _is_a_slip(place, one)), key=lambda one: (len(one), one)
    ):
        if not is_foreign(f"{real}/") and _is_missed(entry, set(globs.matching(tree.files, real + rest))):
            return real + rest
    return None


def _is_a_slip(written: str, real: str) -> bool:
    """Whether they differ only in case, separators or a plural, or by folders that were left out."""
    ours, theirs = _spelling(written), _spelling(real)
    remaining = iter(theirs)
    is_close = len(theirs) - len(ours) <= min(len(ours), _MOST_FOLDERS_LEFT_OUT)
    return ours[-1] == theirs[-1] and is_close and all(part in remaining for part in ours)


def _spelling(path: str) -> list[str]:
    return re.sub(r"[-_]|s(?=/|$)", "", path.lower()).split("/")


def _names_a_missing_folder(tree: Tree, entry: Entry, glob: str) -> bool:
    """A rule that hangs on a folder which is not there is about some other layout than this one."""
    if globs.names_a_missing_place(tree, glob, entry.base):
        return True
    names = {name for folder in tree.folders for name in folder.split("/")}
    return all(
        any(not re.search(r"[*?\[]", part) and part not in names for part in pattern.split("/")[:-1])
        for pattern in globs.patterns_of(glob.removeprefix("./"))
    )


def _lost_its_files(tree: Tree, entry: Entry, glob: str, deleted: Collection[str]) -> bool:
    """It once matched. That is harmless if the files only moved to where the rule still takes them in."""
    lost = set(globs.matching(deleted, glob, entry.base))
    namesakes = {path for gone in lost for path in tree.named(posixpath.basename(gone))}
    return _is_missed(entry, namesakes) if namesakes else bool(lost)


def _is_missed(entry: Entry, paths: set[str]) -> bool:
    """Whether there are such files, and no glob of the rule takes one in."""
    return bool(paths) and not any(any(globs.matching(paths, glob, entry.base)) for glob in entry.globs)
