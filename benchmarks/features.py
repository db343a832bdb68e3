"""Scan at every labelled place, and write the features that the finders give it, for `train.py`.

python3 scripts/run.py python benchmarks/features.py CLONES FOLDER

It writes one file a repository and skips those that FOLDER has, so empty it when the finders change.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from corpus import LABELS, clone_of
from held_back import Scratch
from hindsight import FOLDER, read_rows, write_rows
from hindsight_mining import Row

from looseends.consequences.candidate_set import CandidateSet
from looseends.consequences.gate import STAGED_V1
from looseends.consequences.negative_cache import NegativeCache
from looseends.services.scan.scanner import open_view
from looseends.text.identifiers import words


class OnlyNames(NegativeCache):
    """Following every name that history lost is most of a scan, and only the labelled ones matter."""

    names: Collection[str] = ()

    def unknown(self, topic: str, names: Iterable[str]) -> list[str]:
        return [name for name in super().unknown(topic, names) if topic != "names" or name in self.names]


def candidates(
    folder: Path, at: str, base: str | None = None, subjects: Collection[str] = ()
) -> Iterator[Row]:
    """Yield each place that a commit's removal makes a candidate of, vetoed or not."""
    with open_view(folder, at) as view:
        project = view.project(base, STAGED_V1, thorough=True)
        if subjects:
            only = OnlyNames(project.tree, project.history, (), enabled=False)
            only.names = {*subjects, *words(" ".join(subjects))}
            project = replace(project, negative_cache=only)
        for one in CandidateSet(project).candidates:
            if one.current and one.expected and not one.expected.is_decided:
                found = STAGED_V1.suppressions(one, view.standpoint.date)
                yield {
                    "subject": one.subject.name,
                    "kind": one.subject.kind,
                    "cause": one.expected.source[:12],
                    "path": one.current.path,
                    "line": one.current.line,
                    "vetoed": any(each.doubt is None for each in found),
                    "doubts": [each.evidence.rule for each in found if each.doubt],
                    "traits": [trait.name for trait in one.traits],
                }


def of_history(clone: Path, labels: list[Row]) -> Iterator[Row]:
    by_standpoint = defaultdict(list)
    for label in labels:
        by_standpoint[label["at"]].append(label)
    for at, rows in by_standpoint.items():
        if all(row.get("label") == "stood" for row in rows):
            continue  # it would cost a scan, and teach little
        lines = {(row["path"], row["line"]) for row in rows}
        found = candidates(clone, at, subjects={row["subject"] for row in rows})
        yield from ({"at": at} | one for one in found if (one["path"], one["line"]) in lines)


def of_changes(scratch: Scratch, cases: list[Row]) -> Iterator[Row]:
    for case in cases:
        parent, new = scratch.hold_back(case["commit"], [file["path"] for file in case["files"]])
        stale = {file["path"]: file["lines"] for file in case["files"]}
        for one in candidates(scratch.folder, new, parent):
            is_stale = one["line"] in stale.get(one["path"], ())
            # Of another line in such a file, nobody knows whether the commit went on to change it.
            if not one["vetoed"] and (is_stale or one["path"] not in stale):
                yield one | {"at": case["commit"][:12], "cause": case["commit"][:12], "held_back": is_stale}


def write(clones: Path, folder: Path, repository: str, rows: list[Row]) -> None:
    file = folder / f"{repository.replace('/', '+')}.jsonl"
    if file.exists():
        return
    found = list(of_history(clone_of(clones, repository), [row for row in rows if "at" in row]))
    if changes := [row for row in rows if "files" in row]:
        with tempfile.TemporaryDirectory() as temporary:
            found += of_changes(Scratch(clones, repository, Path(temporary)), changes)
    write_rows(file, [{"repo": repository} | row for row in found])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", type=Path, help="a folder of clones named OWNER+NAME")
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    mined = read_rows(FOLDER / "training.jsonl")
    read = [row for row in read_rows(FOLDER / "training-read.jsonl") if row["sample"] == "scan"]
    changes = [row for file in sorted((LABELS / "held-back").glob("*.jsonl")) for row in read_rows(file)]
    by_repository = {row["repo"]: [] for row in (*mined, *read)}  # never those of the corpus
    for row in (*mined, *read, *changes):
        by_repository.get(row["repo"], []).append(row)
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(write, args.clones, args.folder), by_repository, by_repository.values()))


if __name__ == "__main__":
    main()
