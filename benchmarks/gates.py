"""Measure two gates side by side on a hindsight set: recall by later fixes, precision by a reader.

python3 scripts/run.py python benchmarks/gates.py scan CLONES FOLDER [--set unseen]
python3 scripts/run.py python benchmarks/gates.py draw FOLDER > places.jsonl   # for reading.py
python3 scripts/run.py python benchmarks/gates.py report FOLDER

The reader's answers go to `labels/hindsight/SET-read.jsonl`: each drawn row, with `stale` added.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean

from corpus import clone_of
from examples import candidates_in, line_of
from held_back_history import git
from hindsight import FOLDER, read_rows, tips, write_rows
from hindsight_mining import Row

from looseends.consequences.candidate_set import CandidateSet
from looseends.consequences.gate import STAGED_V1, STAGED_V2
from looseends.services.scan.scanner import open_view

SEED = 0
DRAWN = 2  # places of each finding and tier
SHARES = (0, 0.25, 0.5)  # of the history, back from its tip, at which findings are drawn
POINTER = ("repo", "at", "subject", "kind", "path", "line", "cause")
Lists = Callable[[Row], bool]


def judged(clone: Path, at: str) -> Iterator[Row]:
    with open_view(clone, at) as view:
        today = view.standpoint.date
        for one in CandidateSet(view.project(None, STAGED_V2, thorough=True)).candidates:
            if one.current and one.expected and not one.expected.is_decided:
                stop, doubt, weighing = STAGED_V2.judge(one, today)
                yield {
                    "at": at,
                    "subject": one.subject.name,
                    "kind": one.subject.kind,
                    "cause": one.expected.source[:12],
                    "path": one.current.path,
                    "line": one.current.line,
                    "v1": STAGED_V1.admits(one, today),
                    "tier": "sure" if stop is None else "possible" if doubt else None,
                    "chance": weighing and weighing.chance,
                    "serious": stop is not None and stop.is_serious,
                }


def scan_one(args: argparse.Namespace, repository: str, tip: str) -> None:
    clone, file = clone_of(args.clones, repository), args.folder / f"{repository.replace('/', '+')}.jsonl"
    if file.exists():
        return
    commits = git(clone, "rev-list", "--first-parent", tip).split()
    plain = [commits[int(share * len(commits))][:12] for share in SHARES]
    fixed = {line_of(row) for row in fixes(args) if row["repo"] == repository}
    rows, told = [], set[str]()
    for at in dict.fromkeys([*plain, *sorted(line[1] for line in fixed)]):
        found = [{"repo": repository} | row for row in judged(clone, at)]
        for row in found:
            is_drawn = at in plain and (row["v1"] or row["tier"]) and row["subject"] not in told
            if is_drawn or line_of(row) in fixed:
                rows.append(row | {"drawn": bool(is_drawn)})
        told |= {row["subject"] for row in rows if row["drawn"]}
    write_rows(file, rows)


def scan(args: argparse.Namespace) -> None:
    args.folder.mkdir(parents=True, exist_ok=True)
    chosen = tips(args.set)
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(scan_one, args), chosen, chosen.values()))


def fixes(args: argparse.Namespace) -> list[Row]:
    return [row for row in read_rows(FOLDER / f"{args.set}.jsonl") if row["label"] == "fixed"]


def drawn(args: argparse.Namespace) -> Iterator[Row]:
    """Yield a few places of each finding, each with the number of lines that it stands for."""
    groups, rng = defaultdict(list), random.Random(SEED)
    for row in (row for rows in candidates_in(args.folder).values() for row in rows if row["drawn"]):
        groups[row["repo"], row["subject"], row["v1"], row["tier"]].append(row)
    for rows in groups.values():
        chosen = rng.sample(rows, min(DRAWN, len(rows)))
        yield from (row | {"lines": len(rows) / len(chosen)} for row in chosen)


def draw(args: argparse.Namespace) -> None:
    places = {(line_of(row), row["subject"]): row for row in (*fixes(args), *drawn(args))}
    print(*(json.dumps({key: row[key] for key in POINTER}) for row in places.values()), sep="\n")


class Results:
    def __init__(self, args: argparse.Namespace) -> None:
        answers = read_rows(FOLDER / f"{args.set}-read.jsonl")
        stale = {(line_of(row), row["subject"]): row["stale"] for row in answers}
        self.candidates = candidates_in(args.folder)
        self.fixes, self.places = (
            [row | {"stale": bool(stale[line_of(row), row["subject"]])} for row in rows]
            for rows in (fixes(args), drawn(args))
        )

    def figures(self, lists: Lists, kind: str | None = None) -> list[str]:
        """Return the share of findings that are right, that of lines, and the recall of fixes."""
        listed = [row for row in self.places if lists(row) and kind in (None, row["kind"])]
        findings = defaultdict(list)
        for row in listed:
            findings[row["repo"], row["subject"]].append(row)
        fixed = [row for row in self.fixes if kind in (None, row["kind"])]
        found = [any(map(lists, self.candidates.get(line_of(row), ()))) for row in fixed]
        confirmed = [hit for hit, row in zip(found, fixed, strict=True) if row["stale"]]
        lines = f"{_right(listed):.2f} of {sum(row['lines'] for row in listed):.0f}" if listed else "-"
        return [_share([_right(rows) for rows in findings.values()]), lines, _share(confirmed), _share(found)]


def _right(places: list[Row]) -> float:
    return fmean([row["stale"] for row in places], [row["lines"] for row in places])


def _share(values: list[float] | list[bool]) -> str:
    return f"{fmean(values):.2f} of {len(values)}" if values else "-"


def _from(least: float, row: Row) -> bool:
    return (row["chance"] or 0) >= least and not row["serious"]


def report(args: argparse.Namespace) -> None:
    results = Results(args)
    tiers: dict[str, Lists] = {
        "staged-v1": lambda row: row["v1"],
        "staged-v2, sure": lambda row: row["tier"] == "sure",
        "staged-v2, possible": lambda row: row["tier"] == "possible",
        "staged-v2, both": lambda row: row["tier"] is not None,
    }
    curve = {f"from {least}": partial(_from, least) for least in (0.9, 0.8, 0.68, 0.6, 0.5, 0.4, 0.3, 0.2)}
    print("| findings right | lines right | recall of confirmed fixes | of all fixes")
    for name, lists in (tiers | curve).items():
        print(name, *results.figures(lists), sep=" | ")
    print("nominated", *results.figures(lambda _: True)[2:], sep=" | ")
    for kind in sorted({row["kind"] for row in (*results.fixes, *results.places)}):
        for name, lists in (tiers | {"nominated": lambda _: True}).items():
            print(f"{kind}: {name}", *results.figures(lists, kind), sep=" | ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for run in (scan, draw, report):
        command = commands.add_parser(run.__name__)
        if run is scan:
            command.add_argument("clones", type=Path, help="a folder of clones named OWNER+NAME")
        command.add_argument("folder", type=Path)
        command.add_argument("--set", default="unseen")
        command.set_defaults(run=run)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
