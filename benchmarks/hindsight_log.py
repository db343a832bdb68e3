"""Read a clone's main line from its first commit on, as edits with one line of context."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from held_back_history import entries, git

UNREAD = "*.lock *-lock.* *.sum *.svg *.map *.min.* *.po *.snap *.ipynb *.html *.css *.csv *.jsonl".split()


@dataclass
class Hunk:
    removed: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    beside: list[str] = field(default_factory=list)
    """The unchanged lines just above and below."""


@dataclass
class Patch:
    old_path: str | None
    new_path: str | None
    hunks: list[Hunk]

    @cached_property
    def removed(self) -> list[str]:
        return [line for hunk in self.hunks for line in hunk.removed]

    @cached_property
    def added(self) -> list[str]:
        return [line for hunk in self.hunks for line in hunk.added]


@dataclass
class Step:
    number: int
    id: str
    message: str
    patches: list[Patch]

    @cached_property
    def size(self) -> int:
        return sum(len(patch.removed) + len(patch.added) for patch in self.patches)


def steps(clone: Path, tip: str) -> Iterator[Step]:
    options = "log --reverse --first-parent -m -p -U1 -M -l300 --format=%x00%H%n%B%x01".split()
    unread = [f":(exclude){pattern}" for pattern in (*UNREAD, *_absent(clone, tip))]
    command = ["git", "-C", str(clone), "-c", "core.quotePath=false", *options, tip, "--", *unread]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as log:
        assert log.stdout
        for number, entry in enumerate(entries(log.stdout)):
            header, *patches = entry[1:].split("\ndiff --git ")
            commit, _, message = header.partition("\n")
            yield Step(number, commit, message, [_patch(text) for text in patches])
    if log.returncode:
        raise RuntimeError(f"git log failed in {clone}")


def _absent(clone: Path, tip: str) -> set[str]:
    """Return the paths of which a partial clone lacks a version."""
    log = git(clone, *"log --first-parent -m --raw --no-abbrev --no-renames --format=".split(), tip)
    rows = re.findall(r"^:\d+ 1[02]\d+ \w+ (\w+) \w\t(.*)", log, re.MULTILINE)
    listed = git(clone, "cat-file", "--batch-check", given="\n".join({blob for blob, _ in rows}))
    missing = set(re.findall(r"^(\w+) missing", listed, re.MULTILINE))
    return {path for blob, path in rows if blob in missing}


def _patch(text: str) -> Patch:
    header, *blocks = text.split("\n@@ -")
    names = header.partition("\n")[0]
    path = names[2 : len(names) // 2]
    hunks = [hunk for block in blocks for hunk in _hunks(block.replace("\r", "").split("\n")[1:])]
    if renamed := re.search(r"^rename from (.*)\nrename to (.*)", header, re.MULTILINE):
        return Patch(renamed[1], renamed[2], hunks)
    return Patch(
        None if "\nnew file" in header else path, None if "\ndeleted file" in header else path, hunks
    )


def _hunks(lines: list[str]) -> Iterator[Hunk]:
    hunk = Hunk()
    for line in lines:
        if line[:1] == "-":
            hunk.removed.append(line[1:])
        elif line[:1] == "+":
            hunk.added.append(line[1:])
        elif line[:1] == " ":
            if hunk.removed or hunk.added:
                hunk.beside.append(line[1:])
                yield hunk
            hunk = Hunk(beside=[line[1:]])
    if hunk.removed or hunk.added:
        yield hunk
