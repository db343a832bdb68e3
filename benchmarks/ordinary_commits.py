#!/usr/bin/env python3
"""Check the latest commits of each repository of a held-back set as they are, for a reader to judge.

Writes one JSON line a commit, and prints how many commits had findings of each tier.
"""

import argparse
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from held_back import Row, Scratch, cases, scan_options
from held_back_history import git


def check(repository: str, scratch: Scratch, count: int) -> list[Row]:
    log = git(scratch.folder, "log", "--first-parent", "--min-parents=1", f"-{count}", "--format=%H %P%x00%s")
    rows = []
    for line in reversed(log.split("\n")[:-1]):
        ids, subject = line.split("\0")
        commit, parent = ids.split()[:2]
        result = scratch.scan(commit, parent)
        found = {"sure": result["loops"], "possible": result.get("possible", [])}
        rows.append({"repo": repository, "commit": commit, "subject": subject} | found)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, parents=[scan_options()])
    parser.add_argument("--commits", type=int, default=46, help="a repository; 46 of 11 make just over 500")
    parser.add_argument("--output", type=Path, required=True)
    args = parser.parse_args()
    rows: list[Row] = []
    with (
        tempfile.TemporaryDirectory() as temporary,
        args.output.open("w", encoding="utf-8") as output,
        ThreadPoolExecutor(args.jobs) as pool,
    ):

        def run(repository: str) -> list[Row]:
            scratch = Scratch(args.clones, repository, args.scratch or Path(temporary))
            return check(repository, scratch, args.commits)

        for checked in pool.map(run, cases(args)):
            output.writelines(json.dumps(row) + "\n" for row in checked)
            rows += checked
    sure, possible = (sum(bool(row[tier]) for row in rows) for tier in ("sure", "possible"))
    print(f"{len(rows)} commits: {sure} with sure findings, {possible} with possible ones")


if __name__ == "__main__":
    main()
