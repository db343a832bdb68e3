"""Front matter, read as leniently as hosts do. A YAML parser would refuse Cursor's own `globs: *.ts`."""

import re
from dataclasses import dataclass, field

_BLOCK = re.compile(r"\s*+---[ \t]*\n(.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_KEY = re.compile(r"""["']?([A-Za-z][\w-]*)["']?[ \t]*:(.*)""")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_ITEM = re.compile(r"(?:\{[^{}]*\}|[^,])+")
_NOTHING = ("", "null", "~", "[]")


@dataclass(frozen=True)
class Page:
    body: str
    skipped: int = 0
    """The lines before the body."""
    fields: dict[str, dict[int, str]] = field(default_factory=dict)
    """The lines of each value, by number."""

    def text(self, key: str) -> str:
        lines = [line for line in self.fields.get(key, {}).values() if not line.startswith("#")]
        text = re.sub(r"^[|>][-+\d]*", "", " ".join(lines)).strip().strip("\"'")
        return "" if text in _NOTHING else text

    def word(self, key: str) -> str:
        return _COMMENT.sub("", self.text(key)).strip("\"' ").lower()

    def is_true(self, key: str) -> bool:
        return self.word(key) in ("true", "yes", "on", "1")

    def globs(self, key: str) -> dict[str, int]:
        """Return each pattern with its line, from a list in either style or a string with commas."""
        return {
            glob: number
            for number, line in self.fields.get(key, {}).items()
            for item in _ITEM.findall(_unbracketed(_COMMENT.sub("", line).removeprefix("- ").strip()))
            if (glob := item.strip(" \t\"'`")) not in _NOTHING and not re.fullmatch(r"[|>][-+]?|-", glob)
        }


def page_of(text: str) -> Page:
    block = _BLOCK.match(text)
    if block is None:
        return Page(text)
    fields: dict[str, dict[int, str]] = {}
    value: dict[int, str] = {}
    for number, line in enumerate(block[1].split("\n"), text.count("\n", 0, block.start(1)) + 1):
        if key := _KEY.match(line):
            value = fields[key[1]] = {}
        value[number] = (key[2] if key else line).strip()
    return Page(text[block.end() :], block[0].count("\n"), fields)


def _unbracketed(line: str) -> str:
    """Drop the brackets of a list, which may span lines, and keep those of `*.[ch]`."""
    if line.startswith("[") and not re.match(r"\[\w+\][^,]", line):
        line = line[1:]
    return line[:-1] if line.endswith("]") and line.count("]") > line.count("[") else line
