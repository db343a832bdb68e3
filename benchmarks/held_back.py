#!/usr/bin/env python3
"""Replay real commits with their updates of mentions held back, and see which stale files looseends tells.

`mine` writes the labels of a set, and `score` measures against them. All three sets have been seen, so mine a
new one, with `--labels`, to measure on unseen commits.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from corpus import LABELS, clone_of
from held_back_history import git
from held_back_mining import KINDS, mine

Row = dict[str, Any]


def cases(args: argparse.Namespace) -> dict[str, list[Row]]:
    by_repository = defaultdict(list)
    for row in map(json.loads, (args.labels / f"{args.set}.jsonl").read_text("utf-8").splitlines()):
        if args.only in row["repo"]:
            by_repository[row["repo"]].append(row)
    return by_repository


class Scratch:
    """A bare repository that borrows a clone's objects, so that nothing is written to the clone."""

    def __init__(self, clones: Path, repository: str, root: Path) -> None:
        clone = clone_of(clones, repository)
        self.home = root.resolve() / repository.replace("/", "+")
        self.folder = self.home / "repo"
        self.folder.mkdir(parents=True, exist_ok=True)
        git(self.folder, "init", "--bare", "--initial-branch=main")
        objects = git(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
        (self.folder / "objects" / "info" / "alternates").write_bytes(objects.encode())
        tags = git(clone, "for-each-ref", "--format=update %(refname) %(objectname)", "refs/tags")
        head = git(clone, "rev-parse", "HEAD")
        git(self.folder, "config", "remote.origin.url", f"https://github.com/{repository}")  # as a clone has
        git(self.folder, "update-ref", "--stdin", given=f"{tags}update refs/heads/main {head}")

    def hold_back(self, commit: str, paths: list[str]) -> tuple[str, str]:
        """Return the parent, and a commit like the real one but for those files."""
        parent = git(self.folder, "rev-parse", f"{commit}^").strip()
        git(self.folder, "read-tree", commit)
        entries = git(self.folder, "--literal-pathspecs", "ls-tree", "-z", parent, "--", *paths)
        git(self.folder, "update-index", "-z", "--index-info", given=entries)
        tree = git(self.folder, "write-tree", "--missing-ok").strip()  # a partial clone lacks large files
        (self.folder / "index").unlink()
        # The real dates and message keep the standpoint real and the id the same on every run.
        date, message = git(self.folder, "log", "-1", "--format=%cI%n%B", commit).split("\n", 1)
        identity = {"NAME": "Benchmark", "EMAIL": "benchmark@example.invalid", "DATE": date}
        env = {
            f"GIT_{who}_{key}": value for who in ("AUTHOR", "COMMITTER") for key, value in identity.items()
        }
        command = ["git", "-C", str(self.folder), "commit-tree", "--no-gpg-sign", "-p", parent, tree]
        new = subprocess.check_output(command, input=message.encode(), env=os.environ | env)
        return parent, new.decode().strip()

    def scan(self, commit: str, parent: str, *options: str) -> Row:
        """A failure stops the run, so that it cannot pass for silence."""
        command = [sys.executable, "-m", "looseends", "-C", str(self.folder), "scan"]
        command += ["--at", commit, "--base", parent, "--json", *options]
        env = os.environ | {"LOOSEENDS_CACHE_DIR": str(self.home / "cache")}
        done = subprocess.run(command, capture_output=True, env=env, timeout=900, check=False)
        if done.returncode:
            sys.exit(f"{' '.join(command)} exited {done.returncode}\n{done.stderr.decode(errors='replace')}")
        result: Row = json.loads(done.stdout)
        return result


def tier(result: Row, file: Row) -> str:
    for name, key in (("sure", "loops"), ("possible", "possible")):
        places = [place for row in result.get(key, []) for place in row["current"]]
        if any(place["path"] == file["path"] and place["line"] in file["lines"] for place in places):
            return name
    return "missed"


def replay(args: argparse.Namespace, scratch: Scratch, case: Row) -> list[Row]:
    parent, new = scratch.hold_back(case["commit"], [file["path"] for file in case["files"]])
    result = scratch.scan(new, parent, *(["--explain"] if args.save else []))
    if args.save:
        args.save.mkdir(parents=True, exist_ok=True)
        saved = args.save / f"{scratch.home.name}-{case['commit']}.json"
        saved.write_text(json.dumps(result, indent=1), "utf-8")
    outcomes = [file | {"kind": case["kind"], "tier": tier(result, file)} for file in case["files"]]
    for file in outcomes:
        if args.verbose and file["tier"] != "sure":
            line = file["lines"][0]
            text = git(scratch.folder, "cat-file", "blob", f"{parent}:{file['path']}").split("\n")[line - 1]
            print(
                f"{file['tier']} {case['repo']} {case['commit'][:10]} (replayed as {new[:10]}) {case['kind']}"
                f" {case['subject']}\n    {file['path']}:{line}: {text.strip()[:200]}",
                flush=True,
            )
    return outcomes


def figures(name: str, files: list[Row]) -> str:
    told = sum(file["tier"] != "missed" for file in files)
    sure = sum(file["tier"] == "sure" for file in files)
    return f"{name:<16}{len(files):>6}{told:>6} {told / len(files):.2f}{sure:>6} {sure / len(files):.2f}"


def score(args: argparse.Namespace) -> None:
    chosen = {repo: [c for c in rows if args.kind in (None, c["kind"])] for repo, rows in cases(args).items()}
    chosen = {repo: rows for repo, rows in chosen.items() if rows}
    if not chosen:
        sys.exit("no case matches")
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(args.jobs) as pool:

        def run(repository: str) -> list[Row]:
            scratch = Scratch(args.clones, repository, args.scratch or Path(temporary))
            return [file for case in chosen[repository] for file in replay(args, scratch, case)]

        files = [file for outcomes in pool.map(run, chosen) for file in outcomes]
    print(f"{sum(map(len, chosen.values()))} commits of {len(chosen)} repositories")
    print(f"{'':<16}{'files':>6}{'told':>11}{'sure':>11}\n{figures('all', files)}")
    for key in ("kind", "setting"):
        print(f"\nby {key}")
        for name in sorted({file[key] for file in files}):
            print(figures(name, [file for file in files if file[key] == name]))


def write_labels(args: argparse.Namespace) -> None:
    repositories = sorted(args.repositories or cases(args))
    folders = [clone_of(args.clones, repository) for repository in repositories]
    with ProcessPoolExecutor(args.jobs) as pool:
        rows = [row for mined in pool.map(mine, repositories, folders) for row in mined]
    args.labels.mkdir(parents=True, exist_ok=True)
    (args.labels / f"{args.set}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    print(f"{len(rows)} commits, {sum(len(row['files']) for row in rows)} stale files")


def set_options() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--clones", type=Path, required=True, help="a folder of clones named OWNER+NAME")
    parser.add_argument("--set", choices=["tuning", "final", "further"], required=True)
    parser.add_argument("--labels", type=Path, default=LABELS / "held-back")
    parser.add_argument("--jobs", type=int, default=1, help="repositories at a time")
    return parser


def scan_options() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False, parents=[set_options()])
    parser.add_argument("--only", default="", help="only repositories whose name holds this text")
    parser.add_argument("--scratch", type=Path, help="keep the scratch repositories and their caches here")
    return parser


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    mining = commands.add_parser("mine", parents=[set_options()], help="replace the labels of a set")
    mining.add_argument("repositories", nargs="*", metavar="OWNER/NAME", help="default: those of the set")
    mining.set_defaults(run=write_labels, only="")
    scoring = commands.add_parser("score", parents=[scan_options()], help="measure against the labels")
    scoring.add_argument("--kind", choices=KINDS)
    scoring.add_argument("--save", type=Path, help="store each explained result here")
    scoring.add_argument("-v", "--verbose", action="store_true", help="print each file not told as sure")
    scoring.set_defaults(run=score)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
