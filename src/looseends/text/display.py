"""Turning a user's bytes into text, and that text into something safe to show."""

import re

# C0 and C1 controls, line separators, the marks that reorder text, and undecodable bytes.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Return the text on one line, without anything that a terminal would act on."""
    return _UNPRINTABLE.sub("\ufffd", text.replace("\t", " "))


def excerpt(line: str, around: int = 0, limit: int = 200) -> str:
    """Trim a line to `limit` characters, keeping the column `around` in view."""
    if len(line.strip()) <= limit:
        return printable(line.strip())
    start = max(0, min(around - limit // 3, len(line) - limit))
    window = line[start : start + limit].strip()
    return printable(("…" if line[:start].strip() else "") + window + ("…" if line[start + limit :] else ""))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
