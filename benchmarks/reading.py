"""Print places with their context, for a reader who is to say whether each is stale.

python3 scripts/run.py python benchmarks/reading.py CLONES PLACES.jsonl

A place has a repo, a standpoint (`at`), a subject, its cause, a path and a line. Nothing that is printed
comes from looseends or from a label, so the reader cannot be led.
"""

import argparse
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from corpus import clone_of
from held_back_history import git
from hindsight import read_rows
from hindsight_mining import Row

QUESTION = """\
Each subject below is something that a commit took away, renamed or changed. For each numbered place, judge
the line marked >>> as the repository stood at the standpoint:
  y  the line is stale: it still presents or relies on that very thing, and a maintainer would accept a fix
  n  the line is fine: it tells history or a plan, means something else of the same name, is only an
     illustration, tests the removal or a shim, or the thing still exists in some way
  ?  you looked, and cannot tell
"""
AROUND = 5  # lines
SHOWN = 4
WIDTH = 170


@lru_cache(maxsize=64)
def git_lines(clone: Path, *arguments: str) -> list[str]:
    """A search may find nothing, and a partial clone may lack a file."""
    return git(clone, *arguments, allowed=(0, 1, 128)).replace("\r", "").split("\n")


def packet(clones: Path, places: list[tuple[int, Row]]) -> Iterator[str]:
    for (repository, at, subject), group in groupby(places, key=lambda pair: _subject_of(pair[1])):
        numbered, clone = list(group), clone_of(clones, repository)
        row = numbered[0][1]
        yield f"\n===== `{subject}` ({row['kind']}) in {repository}, standpoint {at}"
        yield from _cause(clone, row)
        yield from _today(clone, row)
        for number, place in numbered:
            yield f"--- PLACE {number}: {place['path']}:{place['line']}"
            yield from _context(git_lines(clone, "show", f"{at}:{place['path']}"), place)


def _subject_of(row: Row) -> tuple[str, str, str]:
    return row["repo"], row["at"], row["subject"]


def _term(row: Row) -> str:
    """Return the part of the subject that code is likely to spell."""
    name = row["subject"].partition(" = ")[0].lstrip("-")
    return name.rpartition("/")[2] or name if row["kind"] == "path" else name.rpartition(".")[2]


def _cause(clone: Path, row: Row) -> Iterator[str]:
    cause, term = row["cause"], _term(row)
    yield f"cause {cause}: {' '.join(git_lines(clone, 'log', '-1', '--format=%as %s', cause))[:WIDTH]}"
    if row["kind"] == "path":
        changed = git_lines(clone, "diff", "--name-status", "-l300", f"{cause}^", cause)
        yield from [f"  {line}" for line in changed if f"\t{row['subject']}" in line][:2]
        return
    path, shown = "", []
    for line in git_lines(clone, "diff", "-U0", "--no-renames", f"{cause}^", cause):
        if line.startswith("diff --git "):
            path = line.rpartition(" b/")[2]
        elif line[:1] in "+-" and term in line and not line.startswith(("+++", "---")):
            shown.append((_is_aside(path), f"  {path[-50:]}: {line[0]} {line[1:].strip()[:WIDTH]}"))
    yield from (line for _, line in sorted(shown, key=lambda pair: pair[0])[:SHOWN])


def _today(clone: Path, row: Row) -> Iterator[str]:
    at, term = row["at"], _term(row)
    if row["kind"] == "path":
        alike = [
            path
            for path in git_lines(clone, "ls-tree", "-rt", "--name-only", at)
            if f"/{path}".endswith(f"/{term}")
        ]
        yield f"paths of that name at the standpoint: {', '.join(alike[:SHOWN]) or 'none'}"
        return
    found = [line.partition(":")[2] for line in git_lines(clone, "grep", "-InwF", "-m2", "-e", term, at)]
    in_code = [line for line in found if not _is_aside(line.partition(":")[0])]
    yield f"`{term}` outside docs and tests at the standpoint:{'' if in_code else ' nowhere'}"
    yield from (f"  {' '.join(line.split())[:WIDTH]}" for line in in_code[:SHOWN])


def _is_aside(path: str) -> bool:
    return "test" in path.lower() or path.endswith((".md", ".mdx", ".rst", ".txt", ".adoc", ".lock", ".snap"))


def _context(lines: list[str], place: Row) -> Iterator[str]:
    index, term = place["line"] - 1, _term(place)
    first = max(0, index - AROUND)
    if place["path"].endswith((".md", ".mdx")):
        yield from [f"  (under {line[:80]})" for line in lines[:first] if line.startswith("#")][-1:]
    for at, line in enumerate(lines[first : index + AROUND - 1], first):
        start = max(0, line.find(term) - WIDTH) if at == index else 0
        if line.strip():
            yield f">>> {line[start : start + 2 * WIDTH]}" if at == index else f"    {line[:WIDTH]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", type=Path, help="a folder of clones named OWNER+NAME")
    parser.add_argument("places", type=Path)
    args = parser.parse_args()
    places = sorted(enumerate(read_rows(args.places), 1), key=lambda pair: _subject_of(pair[1]))
    print(QUESTION, *packet(args.clones, places), sep="\n")


if __name__ == "__main__":
    main()
