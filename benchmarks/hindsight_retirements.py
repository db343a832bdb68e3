"""Follow a history, and know at each commit which names, paths and values the project has given up.

Nothing here comes from looseends: the labels must not share its blind spots. So there is no parser
and no veto, only counts of words and the look of a line.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from held_back_history import setting_of
from hindsight_log import Patch, Step

WORD = re.compile(r"(?<![\w-])--[a-z][\w-]*\w|[A-Za-z_]\w{2,}")
HYPHENATED = re.compile(r"\b[a-z]+(?:-[a-z\d]+)+")
PIECE = re.compile(r"(?<![\w-])--[a-z][\w-]*\w|v?\d+(?:\.\d+)*\b|\w+|\S")
PATH = re.compile(r"[\w.@-]*(?:/[\w.@-]+)+|[\w@-]*(?:\.[\w-]+)+")
PACKAGE = re.compile(r"@?[A-Za-z][\w-]*(?:[./][A-Za-z][\w-]*)*")
SCRIPT_CALL = re.compile(
    r"(?<![a-z] )\b(?:(?:npm|pnpm|bun) run|yarn(?: run)?|pnpm|make|just) ([a-z][\w:-]*\w)"
)
ANCHOR_LINK = re.compile(r"\]\(([\w./-]*)#([\w-]+)\)")
COMMENT = re.compile(r"\s*(?:#(?! *define|\[|include)|//|/\*|\*[ /]|\"\"\"|:\w+[ :]|>>>)|.{400}")
SENTENCE = re.compile(r"[^\"'`]*(?:``|\b(?:[a-z]+,? ){4})")
RUNTIME = re.compile(r"(?i)python|\"node\"|rust-version|^go |ruby|\"php\"")
MANIFEST = re.compile(
    r"(?:^|/)(?:package\.json|pyproject\.toml|setup\.(?:py|cfg)|[\w/-]*requirements[\w/-]*\.(?:txt|in)"
    r"|Cargo\.toml|go\.mod|Gemfile|[\w-]+\.gemspec|composer\.json|Pipfile)$"
)
REQUIREMENT = re.compile(
    r"""^\s*["']?(?!(?:node|npm|php|python|version|edition)\W)(@?[A-Za-z][\w./-]*)(?:\[[\w,]+\])?["']?"""
    r"""(?:: ["'][\^~>]?=?\d| ?[<>=~]=+ ?\d| v\d| = ["'][\^~]?\d| = \{ ?version)"""
    r"""|^\s*(?:gem|\w+\.add_\w*dependency)[ (]["']([\w-]+)|^(?: +["'])?([a-z][\w-]+)(?:["'],)?$""",
    re.MULTILINE,
)
SCRIPT = re.compile(r'^([a-z][\w-]*\w):(?!=)|^\s+"([a-z][\w:-]*\w)": "[a-z.][\w./-]* ', re.MULTILINE)
RUNNER = re.compile(r"(?i)^(?:package\.json|makefile|justfile)$")
CODE_SPAN = re.compile(r"(?<!``)`[\w.]*?(\w+)[(=`]")
HEADING = re.compile(r"^#{1,6} +(.+)", re.MULTILINE)
DEFINED = re.compile(
    r"\b(?:def|class|function|func|fun|fn|struct|enum|trait|interface|type|module|export const|pub const)"
    r" +(?:\([^()]*\) )?(?:self\.)?([A-Za-z_]\w{2,})"
)
DECLARES_A_FLAG = r"""(?i)opt|argument|flag|arg\b|long|^\W*--[\w-]+\W*$|^\s+\w+: (?:bool|Option)|\w\)$"""
# How the last line that had a word declared it. The first match wins.
DECLARATIONS = {
    "env": r"""(?i:env)\w*[.(\[: ]+(?:\w+\()?["']?(?=[A-Z_\d]+\b){0}\b""",
    "symbol": r"^{0}\b *[:=]"
    r"|^\s*(?:pub(?:lic)?|protected|static|async|const|val|export|#define)\b[^=(]* {0}\b"
    r"|^\s*{0}\([^()]*\).*\{{$|\b(?:self|this|prototype|exports)\.{0} = ",
    "parameter": r"\b(?:def|function|func|fun|fn)\b[^(]*\(.*\b{0}\b|^\s+{0}(?:: [^=]+)? ?= ?[^=]+,$",
    "config_key": r"""["']{0}["',]|^\s+{0}\??(?::| +[\w.*\[\]]+ *(?:`|$)| = )|(?i:opt|conf|sett)\w*\.{0}\b""",
}


class Retired(NamedTuple):
    kind: str
    name: str
    cause: int
    """The number of the commit, from the oldest."""


@dataclass(frozen=True)
class Swap:
    """A line of code in which one word or number took the place of another."""

    cause: int
    context: frozenset[str]
    is_runtime: bool


class Retirements:
    def __init__(self) -> None:
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._gone: dict[str, dict[str, Retired]] = defaultdict(dict)
        self._last_uses: dict[str, _LastUse] = {}
        self._swaps: dict[tuple[str, str], list[Swap]] = defaultdict(list)

    def advance(self, step: Step) -> None:
        changes: dict[str, Counter[str]] = defaultdict(Counter)
        removed_code = []
        for patch in step.patches:
            for topic, names in _declared(patch.old_path, patch.removed, patch.old_path != patch.new_path):
                changes[topic].subtract(Counter(names))
            for topic, names in _declared(patch.new_path, patch.added, patch.old_path != patch.new_path):
                changes[topic].update(Counter(names))
            if patch.old_path and patch.new_path and patch.old_path != patch.new_path:
                self._move_anchors(patch, changes["anchor"])
            if setting_of(patch.old_path or "") == "source":
                removed_code += _code(patch.removed)
            self._note_swaps(step.number, patch)
        for topic, change in changes.items():
            counts, gone = self._counts[topic], self._gone[topic]
            lost = [name for name, by in change.items() if counts[name] > 0 >= counts[name] + by]
            counts.update(change)
            for name in (name for name, by in change.items() if by > 0):
                gone.pop(name, None)
            if topic == "word":
                self._last_uses |= {name: _LastUse(name, step.number, removed_code) for name in lost}
            else:
                gone.update({name: Retired(topic, name, step.number) for name in lost})

    def named_in(self, path: str, line: str) -> Iterator[Retired]:
        """Yield all that has gone and that the line may name."""
        folder = posixpath.dirname(path)
        yield from filter(None, (self._word(word, line) for word in WORD.findall(line)))
        yield from filter(None, (self._path(written, folder) for written in PATH.findall(line)))
        yield from filter(None, (self._package(name, line) for name in PACKAGE.findall(line)))
        yield from filter(None, map(self._gone["script"].get, SCRIPT_CALL.findall(line)))
        for page, slug in ANCHOR_LINK.findall(line):
            target = posixpath.normpath(posixpath.join(folder, page)) if page else path
            if found := self._gone["anchor"].get(f"{target}#{slug}"):
                yield found._replace(name=slug)

    def followed_by(self, old: str, new: str) -> Retired | None:
        """Return what the code gave up, if this edit repeats one that was made there."""
        pair = swapped(old, new)
        if pair is None:
            return None
        is_value = _is_literal(pair[0])
        if not (is_value or is_distinctive(pair[0]) or pair[0] in CODE_SPAN.findall(old)):
            return None
        context = _context(old)
        for swap in reversed(self._swaps.get(pair, ())):
            if len(swap.context & context) >= (0 if is_distinctive(pair[0]) else 1 if swap.is_runtime else 2):
                kind = "value" if is_value else "flag" if pair[0].startswith("--") else "symbol"
                return Retired(kind, pair[0], swap.cause)
        return None

    def is_gone(self, retired: Retired) -> bool:
        topic = retired.kind if retired.kind in ("path", "dependency", "script") else "word"
        return self._counts[topic][retired.name] <= 0

    def _word(self, word: str, line: str) -> Retired | None:
        if word in self._gone["symbol"] and is_distinctive(word):
            return self._gone["symbol"][word]
        spellings = (word, word[2:], word[2:].replace("-", "_")) if word[0] == "-" else (word,)
        lost = next(filter(None, map(self._last_uses.get, spellings)), None)
        if lost is None or any(self._counts["word"][one] > 0 for one in spellings):
            return None
        is_marked = is_distinctive(word) or word in CODE_SPAN.findall(line)
        return (lost.as_flag(word) if word[0] == "-" else lost.as_name) if is_marked else None

    def _path(self, written: str, folder: str) -> Retired | None:
        tails = (
            written.split("/", cut)[-1] for cut in range(written.count("/") + 1 if "/blob/" in written else 1)
        )
        choices = [posixpath.normpath(posixpath.join(folder, written)), *(tail.lstrip("/") for tail in tails)]
        if any(self._counts["path"][choice] > 0 for choice in choices):
            return None
        return next(filter(None, (self._gone["path"].get(one) for one in choices if not one.isalpha())), None)

    def _package(self, name: str, line: str) -> Retired | None:
        found = self._gone["dependency"].get(name.lower())
        if found is None or any(self._counts["word"][one] > 0 for one in (name, name.replace("-", "_"))):
            return None
        is_set_off = any(opening + name in line for opening in ("`", "[", "install ", "run "))
        return found if is_set_off or is_distinctive(name) else None

    def _note_swaps(self, number: int, patch: Patch) -> None:
        path = patch.old_path or ""
        is_manifest = MANIFEST.search(path) is not None
        if not (is_manifest or setting_of(path) == "source"):
            return
        for hunk in (one for one in patch.hunks if len(one.removed) == len(one.added) <= 3):
            for old, new in zip(hunk.removed, hunk.added, strict=True):
                is_read = RUNTIME.search(old) if is_manifest else not is_talk(old)
                pair = swapped(old, new) if is_read else None
                if pair is None or re.search(
                    r"(?i)^\W*(?:\w+ )*_*version_*\W|\d\.\d+\.\d", old
                ):  # a release is no change
                    continue
                is_declared = DEFINED.search(old) or any(
                    _declares(kind, pair[0], old) for kind in DECLARATIONS
                )
                if _is_literal(pair[0]) or (is_declared and not is_manifest and len(pair[0]) > 2):
                    self._swaps[pair].append(Swap(number, _context(old) - _context(pair[0]), is_manifest))

    def _move_anchors(self, patch: Patch, change: Counter[str]) -> None:
        if (patch.old_path or "").endswith(".md"):
            for name in (one for one in self._counts["anchor"] if one.startswith(f"{patch.old_path}#")):
                change[f"{patch.new_path}#{name.partition('#')[2]}"] += self._counts["anchor"][name]


@dataclass
class _LastUse:
    """A word that left the code. Its kind is worked out only if something still names it."""

    word: str
    cause: int
    lines: list[str]

    def as_flag(self, flag: str) -> Retired | None:
        is_option = any(re.search(DECLARES_A_FLAG, line) for line in self._uses)
        return Retired("flag", flag, self.cause) if is_option else None

    @cached_property
    def as_name(self) -> Retired | None:
        if any(re.match(r"\s*(?:import|from|use) ", line) for line in self._uses):
            return None
        if any(self.word in DEFINED.findall(line) for line in self._uses):
            return Retired("symbol", self.word, self.cause)
        kinds = (kind for kind in DECLARATIONS if any(_declares(kind, self.word, one) for one in self._uses))
        return next((Retired(kind, self.word, self.cause) for kind in kinds), None)

    @cached_property
    def _uses(self) -> list[str]:
        return [line for line in self.lines if self.word in line]


def is_talk(line: str) -> bool:
    return bool(COMMENT.match(line) or SENTENCE.match(line))


def is_distinctive(word: str) -> bool:
    return re.search(r"[a-z\d][A-Z]|[A-Za-z][_-][A-Za-z]|^--", word) is not None


def swapped(old: str, new: str) -> tuple[str, str] | None:
    """Return the one word or number in which two lines differ."""
    before, after = PIECE.findall(old), PIECE.findall(new)
    pairs = {(a, b) for a, b in zip(before, after, strict=False) if a != b}
    if len(before) != len(after) or len(pairs) != 1:
        return None
    pair = pairs.pop()
    return pair if all(piece[-1].isalnum() for piece in pair) else None


def _is_literal(piece: str) -> bool:
    return piece[0].isdigit() or piece.lower() in ("true", "false")


def _context(line: str) -> frozenset[str]:
    parts = re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}", line)
    return frozenset(map(str.lower, parts)) - {"the", "true", "false", "self", "const", "and", "for", "int"}


def _declares(kind: str, word: str, line: str) -> bool:
    return re.search(DECLARATIONS[kind].format(re.escape(word)), line) is not None


def _code(lines: list[str]) -> list[str]:
    return [line for line in lines if not is_talk(line)]


def _declared(path: str | None, lines: list[str], with_path: bool) -> Iterator[tuple[str, list[str]]]:
    if path is None:
        return
    if with_path:
        parts = path.split("/")
        yield "path", ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]
    setting = setting_of(path)
    if setting == "source" and not MANIFEST.search(path):
        code = "\n".join(_code(lines))
        yield "word", WORD.findall(code) + HYPHENATED.findall(code)
        yield "symbol", DEFINED.findall(code)
    if MANIFEST.search(path) and setting not in ("never", "tests", "examples"):
        yield "dependency", ["".join(name).lower() for name in REQUIREMENT.findall("\n".join(lines))]
    if RUNNER.search(posixpath.basename(path)):
        yield "script", [make or npm for make, npm in SCRIPT.findall("\n".join(lines))]
    if path.endswith(".md") and setting != "never":
        titles = (
            re.sub(r"[^\w -]", "", title.lower().strip()) for title in HEADING.findall("\n".join(lines))
        )
        yield "anchor", [f"{path}#{title.replace(' ', '-')}" for title in titles]
