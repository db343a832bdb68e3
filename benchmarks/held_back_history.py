"""Read a clone's commits as changed lines, and tell what each file is for.

Nothing here comes from looseends: the labels must not share its blind spots.
"""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

MOST_FILES = 40
MOST_LINES = 2500
CODE = r"\.(py|pyi|[cm]?[jt]sx?|vue|svelte|go|rs|java|kt|rb|php|cs|c|cc|cpp|h|hpp|swift|sh|bash)$"
# The first match wins. "never" files record the past or are written by a program.
SETTINGS = {
    "never": r"change_?log|(^|/)(changes|history|news|releases?|release.?notes?|upgrad\w*|migrat\w*)\b"
    r"|\.changeset/|\.lock$|-lock\.|go\.sum$|\.resolved$|\.min\.|\.(map|svg|snap|po|pbxproj|ipynb|api)$"
    r"|(^|/)(vendor|third.?party|node_modules|dist|bundled|pods|carthage|versioned_docs|i18n|locales?)/"
    r"|snapshot|generated|[._]gen\.|\.pb\.|golden|expected|cassettes|fixtures?/|testdata/|swagger"
    r"|(^|/)(adrs?|blog|_posts|plans?|archive|completions?)/|baseline|\.\w*ignore$|(^|/)(authors|license)",
    "agent": r"(^|/)(agents|claude|gemini|skill|copilot-instructions)\.md$|^\.(claude|cursor|codex|agents)",
    "ci": r"^\.github/(workflows|actions)/|^\.(circleci|gitlab-ci|travis|drone|cirrus)|appveyor|-pipelines",
    "docs": r"\.(mdx?|rst|adoc|ronn|[15])$|(^|/)readme[^/]*$",
    "tests": r"(^|/)(\w*[._-])?(tests?|tst|spec|e2e|__tests__)/|(^|/)test_|[._-](test|spec)s?\.|\.bats$"
    r"|(?-i:[a-z.]Tests?)(\.\w+)*/",
    "examples": r"(^|/)(examples?|samples?|demos?)/",
    "scripts": r"^(scripts?|hack|ci)/|^tools/.*\.sh$|(^|/)((make|just|rake|docker)file[^/]*|noxfile\.py)$",
    "config": r"\.(ya?ml|toml|ini|cfg|conf|jsonc?|properties|gradle|kts|gemspec|csproj|props|service|in)$"
    r"|(^|/)(\.[^/]+|codeowners|gemfile|procfile|pom\.xml|go\.mod|setup\.py|cmakelists\.txt)$"
    r"|\.(example|sample|template|env)$|\.config\.[cm]?[jt]s$|requirements[^/]*\.txt$",
    "source": CODE,
}
HELD_BACK = {"agent", "ci", "docs", "tests", "examples", "scripts", "config"}


@cache
def setting_of(path: str) -> str:
    return next((name for name, pattern in SETTINGS.items() if re.search(pattern, path, re.I)), "other")


def git(clone: Path, *arguments: str, given: str = "", allowed: tuple[int, ...] = (0,)) -> str:
    command = ["git", "-C", str(clone), "-c", "core.quotePath=false", *arguments]
    done = subprocess.run(command, input=given.encode(), capture_output=True, check=False)
    if done.returncode not in allowed:
        raise RuntimeError(f"{' '.join(command)}: {done.stderr.decode(errors='replace')}")
    return done.stdout.decode(errors="replace")


class Clone:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        command = ["git", "-C", str(folder), "cat-file", "--batch"]
        self.reader = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def close(self) -> None:
        self.reader.communicate()

    def text(self, revision: str, path: str) -> str:
        assert self.reader.stdin and self.reader.stdout
        self.reader.stdin.write(f"{revision}:{path}\n".encode())
        self.reader.stdin.flush()
        header = self.reader.stdout.readline().split()
        if header[-1] == b"missing":
            return ""
        return self.reader.stdout.read(int(header[-1]) + 1)[:-1].decode(errors="replace")


@dataclass
class Hunk:
    start: int
    removed: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)


@dataclass
class File:
    commit: "Commit"
    path: str  # in the parent, unless the file is new
    status: str = "modified"
    hunks: list[Hunk] = field(default_factory=list)

    @property
    def setting(self) -> str:
        return setting_of(self.path)

    @cached_property
    def removed(self) -> str:
        return "\n".join(line for hunk in self.hunks for line in hunk.removed)

    @cached_property
    def added(self) -> str:
        return "\n".join(line for hunk in self.hunks for line in hunk.added)

    @cached_property
    def before(self) -> str:
        return self.commit.clone.text(self.commit.parent, self.path)

    @cached_property
    def after(self) -> str:
        return self.commit.clone.text(self.commit.id, self.path)

    @cached_property
    def lines(self) -> list[str]:
        return self.before.split("\n")

    def above(self, number: int, count: int) -> str:
        """Return the parent's line of that number, preceded by so many more."""
        return "\n".join(self.lines[max(0, number - 1 - count) : number])

    def removed_lines(self) -> Iterator[tuple[int, str, Hunk]]:
        for hunk in self.hunks:
            for number, line in enumerate(hunk.removed, hunk.start):
                if len(line) < 1000:
                    yield number, line, hunk


@dataclass
class Commit:
    clone: Clone
    id: str
    parent: str
    files: list[File] = field(default_factory=list)

    @cached_property
    def followers(self) -> list[File]:
        """The files whose update could be held back."""
        return [f for f in self.files if f.status == "modified" and f.setting in HELD_BACK and f.removed]

    @cached_property
    def followed(self) -> str:
        return "\n".join(file.removed for file in self.followers)

    @cached_property
    def paths(self) -> set[str]:
        """Files and folders after the commit."""
        return set(git(self.clone.folder, "ls-tree", "-rtz", "--name-only", self.id).split("\0"))

    def grep(self, word: str) -> list[tuple[str, str]]:
        """Return the path and text of the lines that hold the word after the commit."""
        found = git(self.clone.folder, "grep", "-IFz", "-e", word, self.id, allowed=(0, 1))
        rows = [row[len(self.id) + 1 :].partition("\0") for row in found.split("\n") if row]
        return [(path, line[:1000]) for path, _, line in rows]


def moderate_commits(folder: Path, depth: int) -> list[str]:
    """Choose by file names alone, since diffs cost more and a partial clone cannot make them all."""
    log = git(
        folder,
        *f"log --first-parent -m --raw --no-abbrev --no-renames --min-parents=1 -{depth}".split(),
        "--format=%x00%H",
    )
    blobs = {}
    for entry in log.split("\0")[1:]:
        rows = re.findall(r"^:\d+ (\d+) (\w+) (\w+) (\w)\t(.*)", entry, re.M)
        if 2 <= len(rows) <= MOST_FILES and any(r[3] == "M" and setting_of(r[4]) in HELD_BACK for r in rows):
            blobs[entry.split()[0]] = {b for r in rows if r[0] != "160000" for b in r[1:3] if b.strip("0")}
    listed = git(folder, "cat-file", "--batch-check", given="\n".join(set().union(*blobs.values())))
    absent = set(re.findall(r"^(\w+) missing", listed, re.M))
    return [commit for commit, needed in blobs.items() if not needed & absent]


def read_file(commit: Commit, patch: str) -> File:
    header, *hunks = patch.split("\n@@ -")
    names = header.partition("\n")[0]
    file = File(commit, names[2 : len(names) // 2])
    if renamed := re.search(r"^rename from (.*)", header, re.M):
        file.path, file.status = renamed[1], "renamed"
    elif mode := re.search(r"^(new|deleted) file mode", header, re.M):
        file.status = mode[1]
    for hunk in hunks:
        place, *lines = hunk.split("\n")
        removed, added = ([line[1:].rstrip("\r") for line in lines if line[:1] == sign] for sign in "-+")
        file.hunks.append(Hunk(int(re.split("[ ,]", place)[0]), removed, added))
    return file


def entries(log: Iterator[bytes]) -> Iterator[str]:
    entry: list[bytes] = []
    for line in log:
        if line.startswith(b"\0") and entry:
            yield b"".join(entry).decode(errors="replace")
            entry = []
        entry.append(line)
    yield b"".join(entry).decode(errors="replace")


def commits(clone: Clone, depth: int) -> Iterator[Commit]:
    if not (chosen := moderate_commits(clone.folder, depth)):
        return
    options = "log --no-walk=unsorted --diff-merges=first-parent -p -U0 -M --format=%x00%H%x20%P".split()
    command = ["git", "-C", str(clone.folder), "-c", "core.quotePath=false", *options, *chosen]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as log:
        assert log.stdout
        for entry in entries(log.stdout):
            header, *patches = entry[1:].split("\ndiff --git ")
            commit = Commit(clone, *header.split()[:2])
            commit.files = [file for p in patches if (file := read_file(commit, p)).setting != "never"]
            if sum(len(h.removed) + len(h.added) for f in commit.files for h in f.hunks) <= MOST_LINES:
                yield commit
    if log.returncode:
        raise RuntimeError(f"git log failed in {clone.folder}")
