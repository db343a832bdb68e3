"""Searching only those lines of a file that can hold a match.

The regex engine skips ahead to a literal, but tries any other pattern at every character.
"""

import re
from collections.abc import Iterable, Iterator


def matches_near(sign: re.Pattern[str], pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """Yield the pattern's matches on the lines that have the sign, which starts with a literal."""
    end = 0
    while found := sign.search(text, end):
        start, end = _line_at(text, found.start())
        yield from pattern.finditer(text, start, end)


def matches_beside(strings: Iterable[str], pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """Yield the pattern's matches on the lines that have one of the strings, in the order of the text."""
    lines = set()
    for string in strings:
        end = 0
        while (at := text.find(string, end)) >= 0:
            start, end = _line_at(text, at)
            lines.add((start, end))
    for start, end in sorted(lines):
        yield from pattern.finditer(text, start, end)


def _line_at(text: str, offset: int) -> tuple[int, int]:
    return text.rfind("\n", 0, offset) + 1, text.find("\n", offset) + 1 or len(text)
