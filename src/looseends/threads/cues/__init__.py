"""The words that signal each thing a sentence can do. They are data: one TOML file for each language.

A cue is a regular expression over lower-case text. `{name}` stands for any cue of that list. A long cue
goes on in the next line; the line break and the indent are no part of it.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_REFERENCE = re.compile(r"\{([a-z_]+)\}")
_LINE_BREAK = re.compile(r"\n *")
_WORD_EDGES = (r"(?<![\w'-])", r"(?!(?<=\w)[\w'-])")  # not `\b`, as a cue may begin or end with a mark
_HINT_EDGES = (
    r"[?？]|[ *(_'’/—-]",
    "",
)  # a pattern that starts with a set is tried only where the set matches


class Language(dict[str, re.Pattern[str]]):
    """The pattern for each list of cues, compiled when it is first needed."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data
        self.script = re.compile(data["script"])

    def __missing__(self, name: str) -> re.Pattern[str]:
        edges = _HINT_EDGES if name.startswith("hints") else _WORD_EDGES
        self[name] = re.compile(
            self._source(name).join(edges if self.data["cues_are_whole_words"] else ("", ""))
        )
        return self[name]

    def _source(self, name: str) -> str:
        cues = self.data["cues"].get(name, [])
        choices = _LINE_BREAK.sub("", "|".join(cues.split() if isinstance(cues, str) else cues)) or "(?!)"
        return f"(?:{_REFERENCE.sub(lambda reference: self._source(reference[1]), choices)})"


class CueText:
    """A piece of lower-case text, to be searched for the cues of each language that it is written in."""

    __slots__ = ("_languages", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        written_in = () if text.isascii() else [one for one in languages() if one.script.search(text)]
        self._languages = written_in or _written_in_ascii()

    def find(self, cue: str, before: str = "") -> re.Match[str] | None:
        for language in self._languages:
            if found := language[cue].search(before + self.text):
                return found
        return None

    def hints_at(self, hints: str) -> bool:
        return self.find(hints, before=" ") is not None

    def before(self, cue: str) -> "CueText":
        found = self.find(cue)
        return CueText(self.text[: found.start()]) if found else self

    def has(self, cue: str) -> bool:
        for language in self._languages:  # noqa: SIM110 - a generator would cost more than most searches
            if language[cue].search(self.text):
                return True
        return False


@cache
def languages() -> list[Language]:
    files = sorted(Path(__file__).parent.glob("*.toml"))
    return [Language(tomllib.loads(file.read_text("utf-8"))) for file in files]


@cache
def _written_in_ascii() -> list[Language]:
    return [language for language in languages() if language.script.search("these are words")]
