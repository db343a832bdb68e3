"""Join the features of labelled places with their labels."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from hindsight import FOLDER, read_rows
from hindsight_mining import Row
from score import overlaps

from looseends.consequences.evidence import PLAIN_CASE, UNDOUBTED
from looseends.consequences.rules import DOUBTS


@dataclass(frozen=True)
class Example:
    repository: str
    subject: str
    kind: str
    doubts: frozenset[str]
    traits: frozenset[str]
    is_stale: bool
    sample: str
    """`scan`: drawn from a scan's candidates. `mined`: by hindsight. `change`: of one commit."""
    weight: float = 1.0

    @property
    def features(self) -> frozenset[str]:
        """As the scan would give them, also once a doubt has been taken away."""
        if self.doubts:
            return self.doubts | self.traits
        is_plain = not self.traits.isdisjoint({PLAIN_CASE.name, "recent_change"})
        return frozenset({PLAIN_CASE.name}) if is_plain else self.traits | {UNDOUBTED.name}

    @property
    def is_serious(self) -> bool:
        return any(DOUBTS[name].is_serious for name in self.doubts)

    def without(self, features: set[str]) -> "Example":
        return replace(self, doubts=self.doubts - features, traits=self.traits - features)


def line_of(row: Row) -> tuple[str, str, str, int]:
    return row["repo"], row["at"], row["path"], row["line"]


def candidates_in(folder: Path) -> dict[object, list[Row]]:
    by_line = defaultdict(list)
    for row in (row for file in sorted(folder.glob("*.jsonl")) for row in read_rows(file)):
        by_line[line_of(row)].append(row)
    return by_line


def labels() -> list[Row]:
    """A reader's answer goes before hindsight, which is wrong for a third of the fixes."""
    mined = read_rows(FOLDER / "training.jsonl")
    rows = [row | {"sample": "mined", "stale": row["label"] == "fixed"} for row in mined]
    rows += read_rows(FOLDER / "training-read.jsonl")
    return list({(line_of(row), row["subject"]): row for row in rows}.values())


def examples_in(folder: Path) -> list[Example]:
    candidates = candidates_in(folder)
    labelled = labels()
    # A line that a commit left is taken to be right, unless its subject was in such doubt that it was read.
    read = {(row["at"], row["subject"]) for row in labelled if row["sample"] == "change"}
    found: dict[int, tuple[Row, bool, str]] = {
        id(row): (row, row["held_back"], "change")
        for rows in candidates.values()
        for row in rows
        if "held_back" in row and (row["held_back"] or (row["at"], row["subject"]) not in read)
    }
    for label in labelled:
        for row in candidates.get(line_of(label), ()):
            is_of_a_change = "held_back" in row
            if overlaps(row["subject"], label["subject"]) and is_of_a_change == (label["sample"] == "change"):
                found[id(row)] = row, label["stale"], label["sample"]
    return _weighted([_example(*one) for one in found.values() if not one[0]["vetoed"]])


def _example(row: Row, is_stale: bool, sample: str) -> Example:
    doubts, traits = frozenset(row["doubts"]), frozenset(row["traits"]) - {UNDOUBTED.name}
    return Example(row["repo"], row["subject"], row["kind"], doubts, traits, is_stale, sample)


def _weighted(examples: list[Example]) -> list[Example]:
    """The places of one subject are nearly one example, and the subjects of one repository are alike too."""

    def subject(one: Example) -> tuple[str, str, str, bool]:
        return one.repository, one.sample, one.subject, one.is_stale

    places = Counter(map(subject, examples))
    subjects = Counter(key[:2] for key in places)
    crowding = {key: math.sqrt(max(1, count / 15)) for key, count in subjects.items()}
    return [replace(one, weight=1 / places[subject(one)] / crowding[subject(one)[:2]]) for one in examples]
