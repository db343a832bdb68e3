"""Label mentions by what maintainers later did to them: corrected them on purpose, or edited around them."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from held_back_history import Clone, setting_of
from hindsight_log import Hunk, Patch, Step, steps
from hindsight_retirements import MANIFEST, PIECE, Retired, Retirements, is_talk

Row = dict[str, Any]
STANDPOINTS = 12  # a repository
PLACES_OF_A_SUBJECT = 3
SUBJECTS_OF_A_COMMIT = 6  # one sweep of the docs must not make a repository's whole set
MOST_OF_A_LABEL = 36  # a repository
SMALL_HUNK = 8
SMALL_COMMIT = 60
TIDYING = re.compile(
    r"(?i)\b(?:stale|outdated|out.of.date|obsolete|left.?overs?|no longer|non.?exist\w+|broken|dead|wrong)\b"
)


@dataclass(frozen=True)
class Fate:
    label: str
    retired: Retired
    path: str
    text: str
    since: int
    """The first commit at which this line named something that had gone."""
    edit: int
    """The commit that corrected the line, or left the name in it."""


def mine(repository: str, folder: Path, tip: str) -> list[Row]:
    commits, fates, moves = [], [], []
    retirements, born = Retirements(), dict[str, int]()
    for step in steps(folder, tip):
        commits.append(step.id)
        for patch in step.patches:
            fates += _fates(step, patch, retirements, born)
            if patch.old_path and patch.new_path and patch.old_path != patch.new_path:
                moves.append((step.number, patch.old_path, patch.new_path))
        for line in (line for patch in step.patches for line in patch.added):
            born.setdefault(line, step.number)
        retirements.advance(step)
    with closing(Clone(folder)) as clone:
        rows = []
        for standpoint, fate in _chosen(_settled(fates, retirements), random.Random(repository)):
            path = _path_at(fate, standpoint, moves)
            lines = clone.text(commits[standpoint], path).replace("\r", "").split("\n")
            if fate.text in lines:
                place = {"path": path, "line": lines.index(fate.text) + 1}
                subject = {"subject": fate.retired.name, "kind": fate.retired.kind}
                edits = {"cause": commits[fate.retired.cause][:12], "edit": commits[fate.edit][:12]}
                at = {"repo": repository, "at": commits[standpoint][:12]}
                rows.append(at | {"label": fate.label} | subject | place | edits)
    return rows


def _fates(step: Step, patch: Patch, retirements: Retirements, born: dict[str, int]) -> Iterator[Fate]:
    path = patch.old_path
    if not (path and patch.new_path) or setting_of(path) == "other":
        return

    def fate(label: str, retired: Retired, line: str) -> Fate:
        return Fate(label, retired, path, line, max(retired.cause, born.get(line, 0)), step.number)

    is_tended = setting_of(path) != "never"
    for hunk in (one for one in patch.hunks if len(one.removed) <= SMALL_HUNK):
        for line in (one for one in hunk.removed if _may_mention(path, one)):
            rewritten = _counterpart(line, hunk)
            named = set(retirements.named_in(path, line))
            if rewritten and not named and (followed := retirements.followed_by(line, rewritten)):
                named = {followed}
            still = {one for added in hunk.added for one in retirements.named_in(patch.new_path, added)}
            for retired in sorted(named):
                if retired in still:
                    yield from [fate("stood", retired, line)] if rewritten else []
                elif (
                    is_tended
                    and not _is_test_code(path, line)
                    and _is_on_purpose(step, hunk, retired, line, rewritten)
                ):
                    yield fate("fixed", retired, line)
        for line in (one for one in hunk.beside if _may_mention(path, one)):
            yield from (fate("stood", one, line) for one in sorted(set(retirements.named_in(path, line))))


def _may_mention(path: str, line: str) -> bool:
    is_code = setting_of(path) == "source" and not is_talk(line)
    return len(line) < 400 and not is_code and not (MANIFEST.search(path) and "/" not in line)


def _is_test_code(path: str, line: str) -> bool:
    """A test fails when what it calls is missing, so a name that lasted there was the test's own."""
    return setting_of(path) == "tests" and not is_talk(line)


def _counterpart(line: str, hunk: Hunk) -> str | None:
    """Return the added line that is this one after a small edit."""
    matcher = SequenceMatcher(None, b=PIECE.findall(line), autojunk=False)
    best, likeness = None, 0.6
    for added in hunk.added[: 2 * SMALL_HUNK]:
        matcher.set_seq1(PIECE.findall(added[:400]))
        if added.split() != line.split() and matcher.quick_ratio() > likeness < matcher.ratio():
            best, likeness = added, matcher.ratio()
    return best


def _is_on_purpose(step: Step, hunk: Hunk, retired: Retired, line: str, rewritten: str | None) -> bool:
    """Whether the edit was about this name, and did not merely sweep it away with its passage."""
    is_moved = any(line in patch.added for patch in step.patches)
    if is_moved or (retired.kind != "path" and any(retired.name in added for added in hunk.added)):
        return False
    is_said = retired.name in step.message or TIDYING.search(step.message[:300]) is not None
    if rewritten is None:
        return is_said or (step.size <= SMALL_COMMIT and len(hunk.removed) <= 3)
    dropped = Counter(PIECE.findall(line)) - Counter(PIECE.findall(rewritten))
    is_narrow = dropped.total() <= len(PIECE.findall(retired.name)) + 2
    return is_said or is_narrow or step.size <= SMALL_COMMIT


def _settled(fates: list[Fate], retirements: Retirements) -> list[Fate]:
    """Drop a line that stood, if its subject was corrected anywhere later or came back."""
    fixed = {fate.retired.name for fate in fates if fate.label == "fixed"}
    stood = (one for one in fates if one.label == "stood" and one.retired.name not in fixed)
    lasting = [one for one in stood if retirements.is_gone(one.retired)]
    distinct = {replace(one, edit=0): one for one in (*lasting, *(f for f in fates if f.label == "fixed"))}
    return [fate for fate in distinct.values() if fate.since < fate.edit]


def _chosen(fates: list[Fate], rng: random.Random) -> Iterator[tuple[int, Fate]]:
    """Choose the few standpoints from which most subjects can be seen, since each costs a scan."""
    rng.shuffle(fates)
    taken = Counter[object]()

    def sample(standpoint: int, counts: Counter[object]) -> Iterator[Fate]:
        for fate in (one for one in fates if one.since <= standpoint < one.edit):
            name, is_new = fate.retired.name, not counts[fate.retired.name]
            limits = {name: PLACES_OF_A_SUBJECT, (name, fate.path): 1, fate.label: MOST_OF_A_LABEL}
            limits |= {(fate.label, fate.edit): SUBJECTS_OF_A_COMMIT} if is_new else {}
            if all(counts[key] < limit for key, limit in limits.items()):
                counts.update(limits.keys())
                yield fate

    def worth(standpoint: int) -> int:
        return sum(4 if fate.label == "fixed" else 1 for fate in sample(standpoint, taken.copy()))

    standpoints = {fate.edit - 1 for fate in fates}
    for _ in range(min(STANDPOINTS, len(standpoints))):
        best = max(sorted(standpoints, reverse=True), key=worth)
        standpoints.remove(best)
        yield from ((best, fate) for fate in list(sample(best, taken)))


def _path_at(fate: Fate, standpoint: int, moves: list[tuple[int, str, str]]) -> str:
    path = fate.path
    for number, old, new in reversed(moves):
        if standpoint < number < fate.edit and new == path:
            path = old
    return path
