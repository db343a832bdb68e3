"""Cue words and patterns: one folder for each human language, and in it one TOML file for each topic.

In a file's `[cues]` table, each value is a list of regular expressions, or a string of single words.
`{name}` stands for any cue of that list. A long cue may wrap; the break and the indent are dropped.
`[edges]` gives what must stand before and after a cue, by list or as the `default`. `script` matches text in
the language. Other tables are plain data. A language may leave out any file or list.
"""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

_REFERENCE = re.compile(r"\{([a-z_]+)\}")
_LINE_BREAK = re.compile(r"\n *")

Parts = Mapping[str, Callable[["Language"], str]]
"""Patterns that the code supplies for references, by name."""


class Language(dict[str, re.Pattern[str]]):
    """One topic's cues in one language. It maps a list's name to its pattern, compiled on first use."""

    def __init__(self, file: Path, flags: int, parts: Parts) -> None:
        self.code = file.parent.name
        self.data: dict[str, Any] = tomllib.loads(file.read_text("utf-8"))
        self._flags = flags
        self._parts = parts

    def __missing__(self, name: str) -> re.Pattern[str]:
        self[name] = re.compile(self.bounded(name, self.source(name)), self._flags)
        return self[name]

    @cached_property
    def script(self) -> re.Pattern[str]:
        return re.compile(self.data["script"])

    def words(self, name: str) -> list[str]:
        cues = self.data.get("cues", {}).get(name, [])
        return cues.split() if isinstance(cues, str) else list(cues)

    def expanded(self, name: str) -> list[str]:
        return [
            _REFERENCE.sub(lambda found: self.source(found[1]), _LINE_BREAK.sub("", cue))
            for cue in self.words(name)
        ]

    def source(self, name: str) -> str:
        choices = self._parts[name](self) if name in self._parts else "|".join(self.expanded(name))
        return f"(?:{choices or '(?!)'})"

    def bounded(self, name: str, source: str) -> str:
        edges = self.data.get("edges", {})
        before, after = edges.get(name) or edges.get("default") or ("", "")
        spaced = source.replace(" ", r"\s") if self.data.get("spaces_match_line_breaks") else source
        return f"{before}(?:{spaced}){after}"


class Cues:
    """One topic's cues in every language. Nothing is read or compiled until it is needed."""

    def __init__(self, topic: str, flags: int = re.IGNORECASE, parts: Parts | None = None) -> None:
        self._topic, self._flags, self._parts = topic, flags, parts or {}
        self.pattern = cache(self._pattern)
        self.forms = cache(self._forms)

    @cached_property
    def languages(self) -> list[Language]:
        folder = Path(__file__).parent
        files = (folder / code / f"{self._topic}.toml" for code in language_codes())
        return [Language(file, self._flags, self._parts) for file in files if file.exists()]

    def written_in(self, text: str) -> list[Language]:
        return [language for language in self.languages if language.script.search(text)]

    def words(self, name: str) -> list[str]:
        return [word for language in self.languages for word in language.words(name)]

    def table(self, name: str) -> Iterator[tuple[str, Any]]:
        return (entry for language in self.languages for entry in language.data.get(name, {}).items())

    def source(self, name: str) -> str:
        """Return a pattern for any cue of the list, to build a larger one with."""
        sources = [one.bounded(name, one.source(name)) for one in self.languages if one.words(name)]
        return f"(?:{'|'.join(sources) or '(?!)'})"

    def found(self, name: str, text: str) -> bool:
        return self.pattern(name).search(text) is not None

    def offsets(self, name: str, text: str) -> list[int]:
        """Return where any of a list of plain substrings stands. This is far quicker than a pattern."""
        lowered = text.lower()
        if len(lowered) != len(text):  # a few letters grow when lowered, which would shift the offsets
            lowered = text
        offsets = []
        for word in self.words(name):
            offset = lowered.find(word)
            while offset >= 0:
                offsets.append(offset)
                offset = lowered.find(word, offset + 1)
        return sorted(offsets)

    def _pattern(self, name: str) -> re.Pattern[str]:
        return re.compile(self.source(name), self._flags)

    def _forms(self, name: str) -> list[re.Pattern[str]]:
        """Return each cue as a pattern of its own, so that they can use the same names for groups."""
        sources = (one.bounded(name, cue) for one in self.languages for cue in one.expanded(name))
        return [re.compile(source, self._flags) for source in sources]


@cache
def language_codes() -> list[str]:
    return sorted(entry.name for entry in Path(__file__).parent.iterdir() if entry.name.isalpha())
