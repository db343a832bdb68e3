"""Reads the YAML or TOML block that opens a page.

Each top-level key is parsed apart, because real front matter is often invalid, as Cursor's own `globs: *.ts`
is. Hosts and site generators take such a value as it is written, and so do we.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_FENCES = ("---", "+++")
_KEY = re.compile(r"""["']?([^\W\d_][\w ()/&-]{0,60}?)["']?(?:[ \t]*[:：]| = )(.*)""")
_COMMENT = re.compile(r"(?:^|\s)#(?!\d).*")  # "#12" is a reference
_ITEM = re.compile(r"(?:\{[^{}]*\}|[^,])+")
_NOTHING = ("", "null", "~", "[]")


@dataclass(frozen=True)
class Entry:
    key: str
    lines: dict[int, str]
    """The value as it is written, by line number."""

    @property
    def text(self) -> str:
        written = "\n".join(self.lines.values()).strip()
        if written.startswith(tuple("\"'|>")):
            return _parsed(written)
        plain = "\n".join(_COMMENT.sub("", line) for line in written.split("\n")).strip()
        return "" if plain in _NOTHING else plain

    def items(self) -> dict[str, int]:
        """Return each item with its line, from a list in either style or a string with commas."""
        return {
            bare: number
            for number, line in self.lines.items()
            for item in _ITEM.findall(_unbracketed(_COMMENT.sub("", line).strip().removeprefix("- ").strip()))
            if (bare := item.strip(" \t\"'`")) not in _NOTHING and not re.fullmatch(r"[|>][-+]?|-", bare)
        }


def front_matter_length(lines: Sequence[str]) -> int:
    """Return the number of lines up to and including the closing fence, or 0 if there is no block."""
    top = next((index for index, line in enumerate(lines) if line.strip()), None)
    if top is None or (fence := lines[top].strip()) not in _FENCES:
        return 0
    return next((index + 1 for index in range(top + 1, len(lines)) if lines[index].rstrip() == fence), 0)


def entries_in(lines: Sequence[str]) -> list[Entry]:
    """Take the lines of a block, or of a whole YAML file."""
    entries: list[Entry] = []
    for number, line in enumerate(lines, 1):
        if found := _KEY.match(line):
            entries.append(Entry(found[1], {number: found[2]}))
        elif entries and line.rstrip() not in _FENCES:
            entries[-1].lines[number] = line
    return entries


def _parsed(scalar: str) -> str:
    import yaml  # slow to import, and most values are plain

    try:
        return str(yaml.load(scalar, yaml.BaseLoader)).strip()
    except (yaml.YAMLError, RecursionError):
        return scalar.strip("\"'")


def _unbracketed(line: str) -> str:
    """Drop the brackets of a list, which may span lines, and keep those of `*.[ch]`."""
    if line.startswith("[") and not re.match(r"\[\w+\][^,]", line):
        line = line[1:]
    return line[:-1] if line.endswith("]") and line.count("]") > line.count("[") else line
